package command

import (
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/compiler"
)

func faultsCommand() *cli.Command {
	return &cli.Command{
		Name:  "faults",
		Usage: "list the faults that the built-in compiler can switch on",
		Description: `Each fault is a small, realistic bug with the verdict that it earns. To hunt for one:

   fixpoint fuzz --target 'builtin --fault brcond-freeze' --stop-after 1`,
		Flags:  []cli.Flag{jsonFlag()},
		Action: listFaults,
	}
}

func listFaults(c *cli.Context) error {
	if c.Args().Present() {
		return errors.New("faults takes no arguments")
	}
	if c.Bool("json") {
		return printJSONLines(c, compiler.Faults())
	}
	table := tabwriter.NewWriter(c.App.Writer, 0, 0, 2, ' ', 0)
	for _, f := range compiler.Faults() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", f.Name, f.Verdict, f.Summary)
	}
	return table.Flush()
}
