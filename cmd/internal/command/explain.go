package command

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce"
)

func explainCommand() *cli.Command {
	return &cli.Command{
		Name:      "explain",
		Usage:     "show which pass fails on which function, and the steps of its loop or the witness",
		ArgsUsage: "FILE | -- BUILD COMMAND",
		Description: `The steps are easiest to read on a reduced file.

   fixpoint explain crash.reduced.ll
   fixpoint explain hang.ll --target 'opt-22 -passes=instcombine' --timeout 2s
   fixpoint explain -- clang -O2 -c slow.c`,
		Flags:  []cli.Flag{failingTargetFlag(), ordersFlag(), jobsFlag(), timeoutFlag(), memoryFlag(), jsonFlag()},
		Action: runExplain,
	}
}

func runExplain(c *cli.Context) error {
	if isBuild(c) {
		return explainBuild(c)
	}
	program, o, err := readFailing(c)
	if err != nil {
		return err
	}
	var e *reduce.Explanation
	target, err := failingTarget(c, &program, &o)
	if err == nil {
		defer target.Close()
		e, err = reduce.Explain(c.Context, target, program, o)
	}
	var passed *reduce.NoFailureError
	switch {
	case errors.As(err, &passed) && c.Bool("json"):
		return printJSON(c, passed.Result)
	case errors.As(err, &passed):
		_, err = fmt.Fprintln(c.App.Writer, plain(passed.Error()))
		return err
	case err != nil:
		return err
	case c.Bool("json"):
		err = printJSON(c, e)
	default:
		_, err = fmt.Fprint(c.App.Writer, e)
	}
	if err == nil && e.Verdict.IsFailure() {
		return errFinding
	}
	return err
}

func failingTargetFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "target", Usage: "the `COMMAND` that fails",
		DefaultText: "the file's RUN line, or else the first to fail of builtin and each opt and llc on PATH",
	}
}

// readFailing reads the one file of reduce or explain.
func readFailing(c *cli.Context) ([]byte, reduce.Options, error) {
	if c.NArg() != 1 {
		return nil, reduce.Options{}, fmt.Errorf("%s takes one file, or - for standard input, but got %d", c.Command.Name, c.NArg())
	}
	o := reduce.Options{Name: c.Args().First(), Order: strings.Join(listFrom(c, "orders"), ","), Jobs: c.Int("jobs")}
	program, err := irfile.Read(o.Name)
	return program, o, err
}

// failingTarget opens --target. Without it, it finds one on which the program fails, and tells o how.
// The program becomes the one that this target is given.
func failingTarget(c *cli.Context, program *[]byte, o *reduce.Options) (*oracle.Target, error) {
	if c.IsSet("target") {
		return newTarget(c, c.String("target"))
	}
	limits, err := limitsFrom(c)
	if err != nil {
		return nil, err
	}
	found, err := reduce.FindTarget(c.Context, o.Name, *program, limits)
	fmt.Fprint(c.App.ErrWriter, plain(skippedLines(found.Skipped, "")))
	if err != nil {
		return nil, err
	}
	for _, attempt := range found.Attempts {
		fmt.Fprintln(c.App.ErrWriter, plain(fmt.Sprintf("tried %s: %s", placed(attempt.Target, attempt.Place), attempt.Verdict)))
	}
	*program, o.Order, o.Known = found.Program, found.Order, &found.Result
	return found.Target, nil
}
