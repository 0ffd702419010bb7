package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce"
)

func runFlag() cli.Flag {
	return &cli.StringFlag{Name: "run", Usage: "run the program that the build makes with the shell `LINE`, and compare it with one built without optimization"}
}

// examineProgram builds and runs the program. The caller closes its target, if it has one.
func examineProgram(c *cli.Context) (reduce.Program, error) {
	if !c.Bool(afterDashes) || !c.Args().Present() || strings.TrimSpace(c.String("run")) == "" {
		return reduce.Program{}, errors.New("--run takes the line that runs the program, and the build follows --: --run ./prog -- clang -O2 main.c -o prog")
	}
	for _, flag := range []string{"target", "test", "orders", "lit", "bisect", "baseline-bin", "function", "pid"} {
		if c.IsSet(flag) {
			return reduce.Program{}, fmt.Errorf("--%s does not go with --run", flag)
		}
	}
	limits, err := limitsFrom(c)
	if err != nil {
		return reduce.Program{}, err
	}
	progress := startReduceProgress(c)
	defer progress.stop()
	options := oracle.ProgramOptions{Run: c.String("run"), Baseline: c.String("baseline"), Jobs: jobsFrom(c), Activity: progress.turnTo}
	return reduce.ExamineProgram(c.Context, c.Args().Slice(), limits, options)
}

// programRecord is what JSON says of a program that was run.
type programRecord struct {
	Expected  string            `json:"expected,omitempty"`
	Actual    string            `json:"actual,omitempty"`
	Undefined *oracle.Undefined `json:"undefined,omitempty"`
	// Function has the name that it has in the program, which a reduced file has lost.
	Pass     string   `json:"pass,omitempty"`
	Function string   `json:"function,omitempty"`
	HiddenBy []string `json:"hidden_by,omitempty"`
	Before   string   `json:"before,omitempty"`
	After    string   `json:"after,omitempty"`
}

func programRecordOf(p reduce.Program) *programRecord {
	record := &programRecord{Expected: p.Expected, Actual: p.Actual, Undefined: p.Undefined, Pass: p.Pass, Function: p.Function, HiddenBy: p.HiddenBy}
	if p.Target == nil {
		record.Before, record.After = p.Listings()
	}
	return record
}

func buildRecordOf(p reduce.Program) buildRecord {
	return buildRecord{Command: p.Command.String(), Stage: p.Stage, Source: p.Source, Workaround: p.Workaround}
}

func programOptions(c *cli.Context, p reduce.Program) reduce.Options {
	return reduce.Options{Name: "the IR of " + p.Source, Known: &p.Result, Bins: c.StringSlice("bin"), Jobs: c.Int("jobs")}
}

// judgeProgram prints the verdict on a program, with or without the explanation.
func judgeProgram(c *cli.Context, explained bool) error {
	p, err := examineProgram(c)
	if err != nil {
		return err
	}
	return printProgram(c, p, explained)
}

// printProgram closes the program's target. A program that differs and proves nothing against the compiler is an error.
func printProgram(c *cli.Context, p reduce.Program, explained bool) (err error) {
	e, text := &reduce.Explanation{Result: p.Result}, p.String()
	if p.Target != nil {
		defer p.Target.Close()
		e.Target = p.Target.String()
		if explained {
			e, err = reduce.Explain(c.Context, p.Target, p.Text, programOptions(c, p))
			if err != nil {
				return err
			}
		}
		text += "\n" + e.String()
	} else if explained {
		text += p.Change()
	}
	e.Notes = append(e.Notes, p.Notes...)
	err = printAnswer(c, struct {
		buildRecord
		*reduce.Explanation
		Run *programRecord `json:"run"`
		// The two embedded records each have this field, and JSON would leave both out.
		Workaround []string `json:"workaround,omitempty"`
	}{buildRecordOf(p), e, programRecordOf(p), p.Workaround}, text)
	if err == nil && p.Result.Verdict == oracle.Unknown {
		return errReported
	}
	return cmp.Or(err, findingIf(p.Target != nil))
}

func reduceProgram(c *cli.Context) error {
	p, err := examineProgram(c)
	switch {
	case err != nil:
		return err
	case p.Result.Verdict == oracle.OK:
		return errors.New("no failure: " + p.Result.Reason)
	case p.Before == nil:
		return printProgram(c, p, false)
	case p.Target != nil:
		defer p.Target.Close()
	}
	out, err := newBuildOutput(c, reduce.Build{Source: p.Source, Path: p.Command.Path(p.Source), Extension: ".ll"}, nil, 0)
	if err != nil {
		return err
	}
	if p.Target == nil {
		return keepProgram(c, p, out)
	}
	r, record, err := reduceWith(c, out, programOptions(c, p), func(ctx context.Context, o reduce.Options) (reduce.Reduction, error) {
		return reduce.Reduce(ctx, p.Target, p.Text, o)
	})
	if err != nil {
		return err
	}
	addProgram(&record, p)
	record.Report, err = out.leave(".md", p.Report(r, out.path))
	if err != nil {
		return err
	}
	if !c.Bool("json") {
		fmt.Fprintln(out.commentary(), p)
	}
	return printReduction(c, r, record)
}

func addProgram(record *reductionRecord, p reduce.Program) {
	record.buildRecord, record.Run = buildRecordOf(p), programRecordOf(p)
	record.Notes = append(record.Notes, p.Notes...)
}

// keepProgram saves the module before and after the pass, where no witness was found. It writes no bug report.
func keepProgram(c *cli.Context, p reduce.Program, out *reduceOutput) error {
	_, err := out.finish(reduce.Reduction{Case: reduce.Case{Text: p.Before}})
	if err != nil {
		return err
	}
	extension := ".after.ll"
	if p.Stage == toolcmd.Llc {
		extension = ".after.s"
	}
	after, err := out.leave(extension, p.After)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		record := reductionRecord{Result: &p.Result, File: out.path, IR: string(p.Before)}
		addProgram(&record, p)
		return printJSON(c, record)
	}
	text := p.String() + p.Change() + "\nKept the module as the pass was given it: " + out.path + "\n"
	if after != "" {
		text += "What became of it: " + after + "\n"
	}
	_, err = fmt.Fprint(out.commentary(), plain(text))
	if err == nil && out.path == "-" {
		_, err = c.App.Writer.Write(p.Before)
	}
	return err
}
