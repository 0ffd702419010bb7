package command

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce"
)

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
	o := reduce.Options{Name: c.Args().First(), Order: strings.Join(listFrom(c, "orders"), ","), Jobs: c.Int("jobs"), Bins: c.StringSlice("bin"), Workaround: true}
	program, err := readProgram(c, o.Name)
	return program, o, err
}

// failingTarget opens --target. Without it, it finds one on which the program fails, and tells o how unless
// the user named the orders. The program becomes the one that this target is given.
func failingTarget(c *cli.Context, program *[]byte, o *reduce.Options) (*oracle.Target, error) {
	if c.IsSet("target") && len(o.Bins) == 0 {
		return newTarget(c, c.String("target"))
	}
	limits, err := limitsFrom(c)
	if err != nil {
		return nil, err
	}
	found, err := reduce.Search{Target: c.String("target"), Bins: o.Bins, Limits: limits}.Find(c.Context, o.Name, *program)
	fmt.Fprint(c.App.ErrWriter, plain(skippedLines(found.Skipped, "")))
	if err != nil {
		return nil, err
	}
	for _, attempt := range found.Attempts {
		fmt.Fprintln(c.App.ErrWriter, plain(fmt.Sprintf("tried %s: %s", placed(attempt.Target, attempt.Place), attempt.Verdict)))
	}
	*program = found.Program
	if o.Order == "" {
		o.Order, o.Known = found.Order, &found.Result
	}
	return found.Target, nil
}
