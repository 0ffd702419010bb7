package command

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce"
)

// isBuild reports whether a process is named, or the arguments are a command. Only what follows "--" can be one.
func isBuild(c *cli.Context) bool {
	return c.IsSet("pid") || c.Bool(afterDashes) && reduce.IsBuild(c.Args().Slice())
}

func pidFlag() cli.Flag {
	return &cli.IntFlag{Name: "pid", Usage: "look at the running process `ID` and those below it, and leave them running", DefaultText: "none"}
}

// examineBuild runs the build that the arguments name, or watches the process. The caller closes the results.
func examineBuild(c *cli.Context) ([]reduce.Build, error) {
	for _, flag := range []string{"target", "test", "baseline", "orders", "lit", "bisect", "baseline-bin", "function"} {
		if c.IsSet(flag) {
			return nil, fmt.Errorf("--%s is for files of IR: a build names its own compiler", flag)
		}
	}
	if c.IsSet("pid") && c.Args().Present() {
		return nil, errors.New("--pid names a process that is already running: give no file or command with it")
	}
	limits, err := limitsFrom(c)
	if err != nil {
		return nil, err
	}
	progress := startReduceProgress(c)
	defer progress.stop()
	o := oracle.BuildOptions{
		Limits: limits, Stdin: os.Stdin, Stdout: c.App.Writer, Stderr: c.App.ErrWriter, Activity: progress.turnTo, Notice: progress.notice,
	}
	if c.Bool("json") || isStdout(c.String("output")) || c.String("output") == "-" {
		o.Stdout = o.Stderr // standard output is for the answer alone
	}
	if c.IsSet("pid") {
		return reduce.ExamineProcess(c.Context, c.Int("pid"), o)
	}
	return reduce.ExamineBuilds(c.Context, c.Args().Slice(), o)
}

// eachBuild calls f for each bug. An error for one does not cost the results for the others.
func eachBuild(c *cli.Context, builds []reduce.Build, f func(int, *reduce.Build) error) (outcome error) {
	for _, b := range builds {
		defer b.Close()
	}
	for i := range builds {
		err := f(i, &builds[i])
		switch {
		case err == nil:
		case len(builds) == 1 || c.Err() != nil:
			return err
		case errors.Is(err, errFinding):
			outcome = cmp.Or(outcome, err)
		default:
			printError(c.App, err)
			outcome = errReported
		}
	}
	return outcome
}

// buildRecord is what JSON says of a build, beside its verdict.
type buildRecord struct {
	Command      string   `json:"command,omitempty"`
	Stage        string   `json:"stage,omitempty"`
	Source       string   `json:"source,omitempty"`
	OtherSources []string `json:"other_sources,omitempty"`
	Workaround   []string `json:"workaround,omitempty"`
	// advice is the workaround as a line of text.
	advice string
}

func recordOf(b reduce.Build) buildRecord {
	return buildRecord{b.Command, b.Stage, b.Source, b.Others, b.Workaround, b.Advice()}
}

// findWorkaround adds one to a build, unless the user wants no explanation or has interrupted.
func findWorkaround(c *cli.Context, b *reduce.Build, r oracle.Result) error {
	if c.Bool("no-explain") || c.Err() != nil {
		return nil
	}
	progress := startReduceProgress(c)
	defer progress.stop()
	progress.turnTo("looking for a workaround")
	err := b.FindWorkaround(c.Context, r, jobsFrom(c))
	if c.Err() != nil {
		return nil // what was found before is still worth keeping
	}
	return err
}

// judgeBuild prints the verdict on each bug of a build, with or without the explanation.
func judgeBuild(c *cli.Context, explained bool) error {
	builds, err := examineBuild(c)
	if err != nil {
		return err
	}
	return eachBuild(c, builds, func(_ int, b *reduce.Build) (err error) {
		e, text := &reduce.Explanation{Result: b.Result}, b.String()
		if b.Target != nil {
			e.Target = b.Target.String()
			if explained {
				e, err = reduce.Explain(c.Context, b.Target, b.Program, buildOptions(c, *b))
				if err != nil {
					return err
				}
			}
			text += e.String()
		}
		if explained || b.Result.Verdict.IsFailure() {
			err := findWorkaround(c, b, e.Result)
			if err != nil {
				return err
			}
		}
		e.Notes = append(e.Notes, b.Notes...)
		err = printAnswer(c, struct {
			buildRecord
			*reduce.Explanation
			// Both of the above have this field, and JSON would take neither.
			Workaround []string `json:"workaround,omitempty"`
		}{recordOf(*b), e, b.Workaround}, text+b.Advice())
		return cmp.Or(err, findingIf(b.Result.Verdict.IsFailure() || string(b.Result.Verdict) == c.String("fail-on")))
	})
}

func buildOptions(c *cli.Context, b reduce.Build) reduce.Options {
	return reduce.Options{Name: "the IR of " + b.Source, Known: &b.Result, Bins: c.StringSlice("bin"), Jobs: c.Int("jobs")}
}

func reduceBuild(c *cli.Context) error {
	builds, err := examineBuild(c)
	if err != nil {
		return err
	}
	var first *reduceOutput
	return eachBuild(c, builds, func(i int, b *reduce.Build) error {
		if b.Stage == "" {
			return fmt.Errorf("no failure: %s is %s: %s", b.Command, b.Result.Verdict, b.Result.Reason)
		}
		if b.Program == nil {
			fmt.Fprint(c.App.ErrWriter, plain(b.String()))
			return fmt.Errorf("there is nothing to reduce, since what %s was given could not be had", b.Version)
		}
		out, err := newBuildOutput(c, *b, first, i)
		if err != nil {
			return err
		}
		first = cmp.Or(first, out)
		if b.Target == nil {
			return keepBuild(c, b, out)
		}
		fmt.Fprint(c.App.ErrWriter, plain(b.String()))
		return reduceTo(c, out, b, b.Program, buildOptions(c, *b))
	})
}

// newBuildOutput names the result for the build's source, in the current folder. The bugs after the first have their number in
// their names, and go beside it.
func newBuildOutput(c *cli.Context, b reduce.Build, first *reduceOutput, index int) (*reduceOutput, error) {
	name := filepath.Base(b.Source)
	o := &reduceOutput{c: c, path: c.String("output"), stem: strings.TrimSuffix(name, filepath.Ext(name)) + ".reduced", extension: b.Extension}
	if first != nil {
		o.path, o.stem = "", fmt.Sprintf("%s.bug%d", o.stem, index+1)
		if !first.stream {
			o.stem = filepath.Join(filepath.Dir(first.path), o.stem)
		}
	}
	o.input, _ = os.Stat(b.Path) // the output of a link is not there
	return o, o.choosePath(b.Extension)
}

// keepBuild saves what a stage was given, where that cannot be reduced.
func keepBuild(c *cli.Context, b *reduce.Build, out *reduceOutput) (err error) {
	text := b.String()
	if out.path == "-" {
		if c.Bool("json") {
			return fmt.Errorf("what fails in %s cannot be reduced, so --json has no place for it: give -o a file", b.Source)
		}
		fmt.Fprint(c.App.ErrWriter, plain(text))
		_, err := c.App.Writer.Write(b.Program)
		return err
	}
	_, err = out.finish(reduce.Reduction{Case: reduce.Case{Text: b.Program}})
	if err != nil {
		return err
	}
	err = findWorkaround(c, b, b.Result)
	if err != nil {
		return err
	}
	record := reductionRecord{Result: &b.Result, buildRecord: recordOf(*b), File: out.path, Notes: b.Notes}
	text += b.Advice() + "\nKept what the stage was given: " + out.path + "\n"
	record.Script, err = out.leave(".sh", b.Script(out.beside(".sh"), out.path))
	if err != nil {
		return err
	}
	if record.Script != "" {
		err := os.Chmod(record.Script, 0o755) // C-Vise runs it
		if err != nil {
			return err
		}
		text += "The test for C-Vise: " + record.Script + "\n"
	}
	record.Report, err = out.leave(".md", b.Report(nil, out.path))
	if err != nil {
		return err
	}
	return printAnswer(c, record, text+reportLine(record.Report))
}
