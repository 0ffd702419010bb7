package command

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/corpus"
)

func failOnFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "fail-on", Value: "any", Usage: "exit with 1 on `WHICH` findings: any, or new for those that are new or back again",
		Action: func(_ *cli.Context, which string) error {
			if which != "any" && which != "new" {
				return fmt.Errorf("--fail-on takes any or new, not %q", which)
			}
			return nil
		},
	}
}

func junitFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "junit", Usage: "write a JUnit report to `FILE`",
		Action: func(c *cli.Context, file string) error {
			err := startJUnit(c, file)
			if err != nil {
				return fmt.Errorf("--junit: %w", err)
			}
			return nil
		},
	}
}

// startJUnit writes a report that says that the command has not ended. So a night's campaign is not the way to learn
// that the file cannot be written, and a job that is killed does not leave an earlier green report.
func startJUnit(c *cli.Context, file string) error {
	if file == "" {
		return errors.New("the file name is empty")
	}
	info, err := os.Lstat(file)
	if file != "-" && (err != nil || info.Mode().IsRegular()) {
		return newJUnit(c).write(errors.New("it did not run to its end"))
	}
	// What may be a stream gets only the real report, and the reader of a pipe would take a first close for the end.
	info, err = os.Stat(file)
	if file == "-" || err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0 {
		return nil
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	return f.Close()
}

type testSuite struct {
	XMLName  xml.Name   `xml:"testsuite"`
	Name     string     `xml:"name,attr"`
	Tests    int        `xml:"tests,attr"`
	Failures int        `xml:"failures,attr"`
	Errors   int        `xml:"errors,attr"`
	Skipped  int        `xml:"skipped,attr"`
	Time     string     `xml:"time,attr"`
	Cases    []testCase `xml:"testcase"`
}

type testCase struct {
	Class   string    `xml:"classname,attr"`
	Name    string    `xml:"name,attr"`
	Failure *testNote `xml:"failure"`
	Error   *testNote `xml:"error"`
	Skipped *testNote `xml:"skipped"`
}

type testNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// outcomeOf makes a finding a test, which fails if and only if the finding fails the command.
func outcomeOf(c *cli.Context, f corpus.Finding, bug corpus.Case, isNew bool) testCase {
	test := testCase{Class: "fixpoint." + string(f.Verdict), Name: plain(f.ID + " " + f.Signature)}
	switch {
	case f.Status == corpus.Fixed:
	case f.Ignored:
		test.Skipped = &testNote{Message: plain(ignoredBecause(f))}
	case !isNew && c.String("fail-on") == "new":
		test.Skipped = &testNote{Message: "known"}
	default:
		test.Failure = &testNote{plain(f.Signature), plain(string(corpus.LitTest(bug)) + "\n" + bug.Explanation)}
	}
	return test
}

// junit collects the outcome of a command, for its exit status and for --junit.
type junit struct {
	c     *cli.Context
	began time.Time
	// elapsed replaces the time since began if it is set.
	elapsed time.Duration
	cases   []testCase
}

func newJUnit(c *cli.Context) *junit { return &junit{c: c, began: time.Now()} }

// verdict returns errFinding if a test failed.
func (j *junit) verdict() error {
	return findingIf(slices.ContainsFunc(j.cases, func(test testCase) bool { return test.Failure != nil }))
}

// conclude writes the report if one was asked for. It is deferred, so that the report shows any error.
func (j *junit) conclude(err *error) {
	if !j.c.IsSet("junit") {
		return
	}
	failure := *err
	if errors.Is(failure, errFinding) {
		failure = nil
	}
	*err = cmp.Or(failure, j.write(failure), *err)
}

func (j *junit) write(failure error) error {
	name := j.c.Command.Name
	ran := testCase{Class: "fixpoint", Name: name + " ran"}
	if failure != nil {
		ran.Error = &testNote{Message: plain(failure.Error())}
	}
	seconds := cmp.Or(j.elapsed, time.Since(j.began)).Seconds()
	suite := testSuite{Name: "fixpoint " + name, Tests: len(j.cases) + 1, Time: fmt.Sprintf("%.3f", seconds), Cases: append(slices.Clip(j.cases), ran)}
	for _, test := range suite.Cases {
		switch {
		case test.Failure != nil:
			suite.Failures++
		case test.Error != nil:
			suite.Errors++
		case test.Skipped != nil:
			suite.Skipped++
		}
	}
	report, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   testSuite
	}{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	return writeOutput(j.c, j.c.String("junit"), fmt.Appendf(nil, "%s%s\n", xml.Header, report))
}
