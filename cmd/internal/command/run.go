package command

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/oracle"
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "interpret one function on the given arguments",
		ArgsUsage: "FILE [-- ARGS...]",
		Description: `Prints the calls that the function makes to unknown functions, the memory it writes, and its result.
An argument is a number, poison, a list such as '<1, 2>', null, or a buffer: buf0:16=01ff has 16 bytes,
of which the first two are given. Exit status is 1 for undefined behaviour.

   fixpoint run f.ll --func sum -- buf0:8=0100000002 -3`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "func", DefaultText: "the only one, or main", Usage: "run the function `NAME`"},
			&cli.StringFlag{Name: "surroundings", Usage: "let unknown functions and variables behave as in a witness's `SETTING`"},
			jsonFlag(),
		},
		Action: runFunction,
	}
}

func runFunction(c *cli.Context) error {
	if !c.Args().Present() {
		return errors.New("run needs a file: fixpoint run FILE --func NAME -- ARGS")
	}
	program, err := readProgram(c, c.Args().First())
	if err != nil {
		return err
	}
	b, err := oracle.Run(c.Args().First(), program, oracle.Call{
		Function: c.String("func"), Args: c.Args().Tail(), Surroundings: c.String("surroundings"),
	})
	if err != nil {
		return err
	}
	text := strings.Join(slices.Concat(b.Events, b.Memory, endingLines(b)), "\n") + "\n"
	return cmp.Or(printAnswer(c, b, text), findingIf(b.Ending == "ub"))
}

func endingLines(b oracle.Behaviour) []string {
	lines := []string{strings.TrimSpace("returns " + b.Value)}
	switch b.Ending {
	case "exit":
		lines[0] = "does not return"
	case "ub":
		lines[0] = "undefined behaviour: " + b.Reason
	case "unknown":
		lines[0] = "unknown: " + b.Reason
	}
	if b.DependsOn != "" {
		lines = append(lines, "this is one possible behaviour: it depends on "+b.DependsOn)
	}
	return lines
}
