package command

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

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
		ArgsUsage: "FILE | -- COMMAND | --pid ID",
		Description: `FILE is LLVM text, bitcode or MLIR, or - for standard input. The result starts with a RUN line for
the narrowest command that fails. The best result so far is always on disk. An earlier result is
moved aside, and a file that -o names is replaced only by a finished result. A bug report in
Markdown is left beside a result that is a file.

After --, give any command in which a compiler hangs or crashes, clang's crash reproducer script,
or compile_commands.json and a source file.

   reduce -- make -j8
   reduce --pid 4711
   reduce --run './prog input.txt' -- clang -O2 main.c util.c -o prog
   reduce crash.ll
   reduce big.ll --target 'opt-19 -O2' --timeout 2s
   reduce big.ll --target llc-22 --baseline llc-19 --function slower
   reduce big.ll --test ./interesting.sh -o small.ll`,
		Flags: []cli.Flag{
			failingTargetFlag(), runFlag(), ordersFlag(),
			baselineFlag(), litFlag(), binsFlag(), baselineBinFlag(),
			&cli.StringFlag{Name: "function", Usage: "reduce the function `NAME`, and keep it worse than under the baseline", DefaultText: "the worst"},
			&cli.StringFlag{Name: "test", Usage: "keep whatever makes `SCRIPT` exit with 0, as llvm-reduce does"},
			&cli.StringSliceFlag{Name: "test-arg", KeepSpace: true, Usage: "give the script `WORD` before the file; may be repeated"},
			&cli.StringFlag{
				Name: "output", Aliases: []string{"o"}, DefaultText: "FILE with .reduced before its extension",
				Usage: "write the result to `OUT`, or with - to standard output",
			},
			&cli.BoolFlag{Name: "no-explain", Usage: "do not explain the failure", DisableDefaultText: true},
			jobsFlag(), timeoutFlag(), memoryFlag(), jsonFlag(), pidFlag(), afterDashesFlag(),
		},
		Action: runReduce,
	}
}

func runReduce(c *cli.Context) error {
	if c.IsSet("test") && c.IsSet("target") {
		return errors.New("--test and --target both say what to keep: give one of them")
	}
	if c.IsSet("test") && comparesSides(c) {
		return errors.New("--test and a baseline both say what to keep: give one of them")
	}
	if c.IsSet("test-arg") && !c.IsSet("test") {
		return errors.New("--test-arg is for the script that --test names")
	}
	// The output of a build is set up only after the build, which may take long.
	if c.IsSet("output") && (c.IsSet("run") || isBuild(c)) {
		err := checkOutput(c.String("output"))
		if err != nil {
			return err
		}
	}
	if c.IsSet("run") {
		return reduceProgram(c)
	}
	if isBuild(c) {
		return reduceBuild(c)
	}
	program, o, err := readFailing(c)
	if err != nil {
		return err
	}
	out, err := newReduceOutput(c, c.Args().First(), c.String("output"), program)
	if err != nil {
		return err
	}
	return reduceTo(c, out, nil, program, o)
}

// reduceTo reduces a program, which may be that of a build, and leaves the result and its report.
func reduceTo(c *cli.Context, out *reduceOutput, b *reduce.Build, program []byte, o reduce.Options) error {
	r, record, err := reduceWith(c, out, o, func(ctx context.Context, o reduce.Options) (reduce.Reduction, error) {
		if b != nil {
			return b.Reduce(ctx, o)
		}
		return reduceAsAsked(ctx, c, program, o)
	})
	if err != nil {
		return err
	}
	report := r.Report(out.path)
	if b != nil {
		record.buildRecord = recordOf(*b)
		record.Notes = append(record.Notes, b.Notes...)
		report = b.Report(&r, out.path)
	}
	record.Report, err = out.leave(".md", report)
	if err != nil {
		return err
	}
	return printReduction(c, r, record)
}

// A reducer runs one reduction under the options that it is given.
type reducer func(context.Context, reduce.Options) (reduce.Reduction, error)

// reduceWith shows the progress of a reduction, keeps its best program on disk, and saves the result.
func reduceWith(c *cli.Context, out *reduceOutput, o reduce.Options, run reducer) (reduce.Reduction, reductionRecord, error) {
	ctx, cancel := context.WithCancelCause(c.Context)
	defer cancel(nil)
	progress := startReduceProgress(c)
	o.Activity, o.TestArgs, o.NoExplain = progress.turnTo, c.StringSlice("test-arg"), c.Bool("no-explain")
	o.Progress = func(best reduce.Case) {
		err := out.keep(best.Text)
		if err != nil {
			cancel(err)
		}
		progress.show(best)
	}
	r, err := run(ctx, o)
	progress.stop()
	if c.Err() == nil && ctx.Err() != nil {
		return r, reductionRecord{}, context.Cause(ctx)
	}
	if err != nil {
		return r, reductionRecord{}, err
	}
	others, err := out.finish(r)
	record := reductionJSON(r, out.path, others)
	if err == nil && r.Result.Generator() != "" {
		record.Generator, err = out.leave(".py", []byte(r.Result.Generator()))
	}
	return r, record, err
}

func reduceAsAsked(ctx context.Context, c *cli.Context, program []byte, o reduce.Options) (reduce.Reduction, error) {
	if c.IsSet("test") {
		return reduce.WithScript(ctx, c.String("test"), program, o)
	}
	if comparesSides(c) {
		limits, err := limitsFrom(c)
		if err != nil {
			return reduce.Reduction{}, err
		}
		ways, err := diffOptions(c)
		if err != nil {
			return reduce.Reduction{}, err
		}
		return reduce.Regression(ctx, ways, limits, c.String("function"), program, o)
	}
	target, err := failingTarget(c, &program, &o)
	if err != nil {
		return reduce.Reduction{}, err
	}
	defer target.Close()
	return reduce.Reduce(ctx, target, program, o)
}

// comparesSides reports whether the flags are those of `fixpoint diff`. There one --bin holds a target against PATH.
func comparesSides(c *cli.Context) bool {
	return slices.ContainsFunc([]string{"baseline", "lit", "baseline-bin", "function"}, c.IsSet) ||
		c.IsSet("target") && len(c.StringSlice("bin")) == 1
}
