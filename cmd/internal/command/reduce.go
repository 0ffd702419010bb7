package command

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce"
)

// Reduce runs the reduce binary and returns its exit status.
func Reduce(args []string) int {
	c := reduceCommand()
	return execute(&cli.App{
		Name: c.Name, Usage: c.Usage, ArgsUsage: c.ArgsUsage, Description: c.Description, Flags: c.Flags, Action: c.Action,
		HideHelpCommand: true,
	}, args)
}

func reduceCommand() *cli.Command {
	return &cli.Command{
		Name:      "reduce",
		Usage:     "shrink a program on which a compiler fails, and explain the failure",
		ArgsUsage: "FILE",
		Description: `FILE is LLVM text, bitcode or MLIR, or - for standard input. The result starts with a RUN line for
the narrowest command that fails. The best result so far is always on disk.

   reduce crash.ll
   reduce big.ll --target 'opt-19 -O2' --timeout 2s
   reduce big.ll --test ./interesting.sh -o small.ll`,
		Flags: []cli.Flag{
			failingTargetFlag(),
			&cli.StringFlag{Name: "test", Usage: "keep whatever makes `SCRIPT` exit with 0, as llvm-reduce does"},
			&cli.StringFlag{
				Name: "output", Aliases: []string{"o"}, DefaultText: "FILE with .reduced before its extension",
				Usage: "write the result to `OUT`, or with - to standard output",
			},
			&cli.BoolFlag{Name: "no-explain", Usage: "do not explain the failure", DisableDefaultText: true},
			jobsFlag(), timeoutFlag(), memoryFlag(), jsonFlag(),
		},
		Action: runReduce,
	}
}

func runReduce(c *cli.Context) error {
	if c.IsSet("test") && c.IsSet("target") {
		return errors.New("--test and --target both say what to keep: give one of them")
	}
	program, o, err := readFailing(c)
	if err != nil {
		return err
	}
	out, err := newReduceOutput(c.Args().First(), c.String("output"), program)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(c.Context)
	defer cancel(nil)
	show := reduceProgress(c)
	o.NoExplain, o.Progress = c.Bool("no-explain"), func(best reduce.Case) {
		if err := out.keep(best.Text); err != nil {
			cancel(err)
		}
		show(best)
	}
	r, err := reduceAsAsked(ctx, c, program, o)
	if c.Err() == nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		return err
	}
	others, err := out.finish(r)
	if err != nil {
		return err
	}
	return printReduction(c, r, out.path, others)
}

func reduceAsAsked(ctx context.Context, c *cli.Context, program []byte, o reduce.Options) (reduce.Reduction, error) {
	if c.IsSet("test") {
		return reduce.WithScript(ctx, c.String("test"), program, o)
	}
	target, err := failingTarget(c, program, &o)
	if err != nil {
		return reduce.Reduction{}, err
	}
	defer target.Close()
	return reduce.Reduce(ctx, target, program, o)
}

// reduceProgress returns a function that prints a line whenever the size or the command changes.
func reduceProgress(c *cli.Context) func(reduce.Case) {
	start, last := time.Now(), reduce.Case{}
	return func(best reduce.Case) {
		if best.Instructions == last.Instructions && best.Target == last.Target {
			return
		}
		line := fmt.Sprintf("%6.1fs  %s", time.Since(start).Seconds(), instructions(best.Instructions))
		if best.Target != last.Target {
			line += fmt.Sprintf(", %s on %s", best.Result.Verdict, best.Target)
		}
		last = best
		fmt.Fprintln(c.App.ErrWriter, plain(line))
	}
}

func instructions(n int) string { return english.Plural(n, "instruction", "") }

type otherBug struct {
	File      string         `json:"file"`
	Verdict   oracle.Verdict `json:"verdict"`
	Signature string         `json:"signature"`
}

func printReduction(c *cli.Context, r reduce.Reduction, path string, others []otherBug) error {
	if c.Bool("json") {
		return printJSON(c, reductionJSON(r, path, others))
	}
	const longestShown = 4 << 10
	report := c.App.Writer
	switch {
	case path == "-":
		report = c.App.ErrWriter
		if _, err := c.App.Writer.Write(r.Text); err != nil {
			return err
		}
	case len(r.Text) <= longestShown:
		fmt.Fprintln(report, plain(string(r.Text)))
	}
	if r.Explanation != nil {
		fmt.Fprintln(report, r.Explanation)
	}
	for _, other := range others {
		fmt.Fprintln(report, plain(fmt.Sprintf("Met another bug on the way, saved as %s: %s", other.File, other.Signature)))
	}
	if r.Flaky {
		fmt.Fprintln(report, "The failure is flaky: the same program both failed and passed, so the result may not fail every time.")
	}
	if r.Interrupted {
		fmt.Fprintln(report, "Interrupted: this is the best so far, not yet confirmed. Reduce it again to go on.")
	}
	_, err := fmt.Fprintf(report, "Reduced %s to %d in %s: %s\n", instructions(r.Original), r.Instructions,
		english.Plural(r.Candidates, "try", "tries"), plain(path))
	return err
}

type reductionRecord struct {
	*oracle.Result
	File         string           `json:"file"`
	IR           string           `json:"ir"`
	Target       string           `json:"target,omitempty"`
	Original     int              `json:"original_instructions"`
	Instructions int              `json:"instructions"`
	Candidates   int              `json:"candidates"`
	Flaky        bool             `json:"flaky"`
	Interrupted  bool             `json:"interrupted"`
	Notes        []string         `json:"notes,omitempty"`
	Versions     []reduce.Attempt `json:"versions,omitempty"`
	Others       []otherBug       `json:"others,omitempty"`
}

func reductionJSON(r reduce.Reduction, path string, others []otherBug) reductionRecord {
	record := reductionRecord{
		File: path, IR: string(r.Text), Target: r.Target, Original: r.Original, Instructions: r.Instructions,
		Candidates: r.Candidates, Flaky: r.Flaky, Interrupted: r.Interrupted, Others: others,
	}
	if r.Target != "" {
		record.Result = &r.Result
	}
	if r.Explanation != nil {
		record.Notes, record.Versions = r.Explanation.Notes, r.Explanation.Versions
	}
	return record
}
