package command

import (
	"cmp"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/reduce"
)

// isBuild reports whether the arguments are a command. Only what follows "--" can be one.
func isBuild(c *cli.Context) bool { return c.Bool(afterDashes) && reduce.IsBuild(c.Args().Slice()) }

// afterDashes names the flag by which flagsFirst says that all arguments followed "--", which the library does not tell.
const afterDashes = "after-dashes"

func afterDashesFlag() cli.Flag { return &cli.BoolFlag{Name: afterDashes, Hidden: true} }

// examineBuild runs the build that the arguments name. The caller closes its target, if it has one.
func examineBuild(c *cli.Context) (reduce.Build, error) {
	for _, flag := range []string{"target", "test", "baseline", "orders", "lit", "bisect", "baseline-bin", "function"} {
		if c.IsSet(flag) {
			return reduce.Build{}, fmt.Errorf("--%s is for files of IR: a build names its own compiler", flag)
		}
	}
	limits, err := limitsFrom(c)
	if err != nil {
		return reduce.Build{}, err
	}
	progress := startReduceProgress(c)
	defer progress.stop()
	progress.turnTo("running the build, to find the stage that fails")
	return reduce.ExamineBuild(c.Context, c.Args().Slice(), limits)
}

// buildRecord is what JSON says of a build, beside its verdict.
type buildRecord struct {
	Command string `json:"command,omitempty"`
	Stage   string `json:"stage,omitempty"`
	Source  string `json:"source,omitempty"`
}

func recordOf(b reduce.Build) buildRecord { return buildRecord{b.Command, b.Stage, b.Source} }

// judgeBuild prints the verdict on a build, with or without the explanation.
func judgeBuild(c *cli.Context, explained bool) error {
	b, err := examineBuild(c)
	if err != nil {
		return err
	}
	e, text := &reduce.Explanation{Result: b.Result}, b.String()
	if b.Target != nil {
		defer b.Target.Close()
		e.Target = b.Target.String()
		if explained {
			e, err = reduce.Explain(c.Context, b.Target, b.Program, buildOptions(c, b))
			if err != nil {
				return err
			}
		}
		text += e.String()
	}
	e.Notes = append(e.Notes, b.Notes...)
	err = printAnswer(c, struct {
		buildRecord
		*reduce.Explanation
	}{recordOf(b), e}, text)
	return cmp.Or(err, findingIf(b.Result.Verdict.IsFailure() || string(b.Result.Verdict) == c.String("fail-on")))
}

func buildOptions(c *cli.Context, b reduce.Build) reduce.Options {
	return reduce.Options{Name: "the IR of " + b.Source, Known: &b.Result, Bins: c.StringSlice("bin"), Jobs: c.Int("jobs")}
}

func reduceBuild(c *cli.Context) error {
	if c.IsSet("output") {
		if err := checkOutput(c.String("output")); err != nil {
			return err
		}
	}
	b, err := examineBuild(c)
	if err != nil {
		return err
	}
	if b.Stage == "" {
		return fmt.Errorf("no failure: %s is %s: %s", b.Command, b.Result.Verdict, b.Result.Reason)
	}
	if b.Target != nil {
		defer b.Target.Close()
	}
	out, err := newBuildOutput(c, b)
	if err != nil {
		return err
	}
	if b.Target == nil {
		return keepBuild(c, b, out)
	}
	fmt.Fprint(c.App.ErrWriter, plain(b.String()))
	return reduceTo(c, out, &b, b.Program, buildOptions(c, b))
}

// keepBuild saves what a stage was given, where that cannot be reduced.
func keepBuild(c *cli.Context, b reduce.Build, out *reduceOutput) (err error) {
	text := b.String()
	if out.path == "-" {
		if c.Bool("json") {
			return fmt.Errorf("what fails in %s cannot be reduced, so --json has no place for it: give -o a file", b.Source)
		}
		fmt.Fprint(c.App.ErrWriter, plain(text))
		_, err := c.App.Writer.Write(b.Program)
		return err
	}
	if _, err := out.finish(reduce.Reduction{Case: reduce.Case{Text: b.Program}}); err != nil {
		return err
	}
	record := reductionRecord{Result: &b.Result, buildRecord: recordOf(b), File: out.path, Notes: b.Notes}
	text += "\nKept what the stage was given: " + out.path + "\n"
	record.Script, err = out.leave(".sh", b.Script(out.beside(".sh"), out.path))
	if err != nil {
		return err
	}
	if record.Script != "" {
		if err := os.Chmod(record.Script, 0o755); err != nil { //nolint:gosec // C-Vise runs it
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
