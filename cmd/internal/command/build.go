package command

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce"
)

func isBuild(c *cli.Context) bool { return reduce.IsBuild(c.Args().Slice()) }

// examineBuild runs the build that the arguments name. The caller closes its target, if it has one.
func examineBuild(c *cli.Context) (reduce.Build, error) {
	for _, flag := range []string{"target", "test", "baseline", "orders"} {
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

func checkBuild(c *cli.Context) error {
	b, err := examineBuild(c)
	if err != nil {
		return err
	}
	e := &reduce.Explanation{Result: b.Result}
	if b.Target != nil {
		defer b.Target.Close()
		e.Target = b.Target.String()
	}
	return printBuild(c, b, e)
}

func explainBuild(c *cli.Context) error {
	b, err := examineBuild(c)
	if err != nil {
		return err
	}
	e := &reduce.Explanation{Result: b.Result}
	if b.Target != nil {
		defer b.Target.Close()
		if e, err = reduce.Explain(c.Context, b.Target, b.Program, buildOptions(c, b)); err != nil {
			return err
		}
	}
	return printBuild(c, b, e)
}

func buildOptions(c *cli.Context, b reduce.Build) reduce.Options {
	return reduce.Options{Name: "the IR of " + b.Source, Known: &b.Result, Jobs: c.Int("jobs")}
}

func printBuild(c *cli.Context, b reduce.Build, e *reduce.Explanation) (err error) {
	switch text := b.String(); {
	case c.Bool("json"):
		e.Notes = append(e.Notes, b.Notes...)
		err = printJSON(c, struct {
			buildRecord
			*reduce.Explanation
		}{recordOf(b), e})
	case b.Target != nil:
		_, err = fmt.Fprint(c.App.Writer, plain(text), e)
	default:
		_, err = fmt.Fprint(c.App.Writer, plain(text))
	}
	if kind := b.Result.Verdict; err == nil && (kind.IsFailure() || kind == oracle.Verdict(c.String("fail-on"))) {
		return errFinding
	}
	return err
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
	if _, err := out.finish(reduce.Reduction{Case: reduce.Case{Text: b.Program}}); err != nil {
		return err
	}
	record := reductionRecord{Result: &b.Result, buildRecord: recordOf(b), File: out.path, Notes: b.Notes}
	text := b.String() + "\nKept what the stage was given: " + out.path + "\n"
	if script := b.Script(out.beside(".sh"), out.path); script != nil && !out.stream {
		if record.Script, err = out.leave(".sh", script); err != nil {
			return err
		}
		if err := os.Chmod(record.Script, 0o755); err != nil { //nolint:gosec // C-Vise runs it
			return err
		}
		text += "The test for C-Vise: " + record.Script + "\n"
	}
	if record.Report, err = out.leaveReport(b.Report(nil, out.path)); err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(c, record)
	}
	summary := c.App.Writer
	if out.path == "-" {
		summary = c.App.ErrWriter
		if _, err := c.App.Writer.Write(b.Program); err != nil {
			return err
		}
	}
	_, err = fmt.Fprint(summary, plain(text+reportLine(record.Report)))
	return err
}
