package command

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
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
		// A night's campaign should not be the way to learn that the folder is missing.
		Action: func(_ *cli.Context, file string) error {
			if _, err := os.Stat(filepath.Dir(file)); err != nil {
				return fmt.Errorf("--junit: %w", err)
			}
			return nil
		},
	}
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
	Skipped *testNote `xml:"skipped"`
}

type testNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// outcomeOf makes a finding a test, which fails if and only if the finding fails the command.
func outcomeOf(c *cli.Context, f corpus.Finding, bug corpus.Case, isNews bool) testCase {
	test := testCase{Class: "fixpoint." + string(f.Verdict), Name: plain(f.ID + " " + f.Signature)}
	switch {
	case f.Status == corpus.Fixed:
	case f.Ignored:
		test.Skipped = &testNote{Message: "ignored"}
	case !isNews && c.String("fail-on") == "new":
		test.Skipped = &testNote{Message: "known"}
	default:
		test.Failure = &testNote{plain(f.Signature), plain(string(corpus.LitTest(bug)) + "\n" + bug.Explanation)}
	}
	return test
}

// conclude writes the JUnit report if one was asked for, and returns errFinding if a test failed.
func conclude(c *cli.Context, elapsed time.Duration, cases []testCase) error {
	// Some CI systems take a report with no test for an error.
	cases = append(cases, testCase{Class: "fixpoint", Name: c.Command.Name + " ran"})
	suite := testSuite{Name: "fixpoint " + c.Command.Name, Tests: len(cases), Time: fmt.Sprintf("%.3f", elapsed.Seconds()), Cases: cases}
	for _, test := range cases {
		if test.Failure != nil {
			suite.Failures++
		} else if test.Skipped != nil {
			suite.Skipped++
		}
	}
	if c.IsSet("junit") {
		report, err := xml.MarshalIndent(struct {
			XMLName xml.Name `xml:"testsuites"`
			Suite   testSuite
		}{Suite: suite}, "", "  ")
		if err != nil {
			return err
		}
		if err := writeOutput(c, c.String("junit"), fmt.Appendf(nil, "%s%s\n", xml.Header, report)); err != nil {
			return err
		}
	}
	if suite.Failures > 0 {
		return errFinding
	}
	return nil
}
