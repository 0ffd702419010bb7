package command

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/fuzz"
	"github.com/fixpoint/fixpoint/oracle"
)

func genCommand() *cli.Command {
	return &cli.Command{
		Name:  "gen",
		Usage: "print one module of programs, drawn as a campaign draws them",
		Description: "The same seed gives the same programs. They use all that LLVM 22 reads, unless a target is named.\n\n" +
			"Example:\n   fixpoint gen --seed 7 --count 1000 | opt-22 -O2 -S",
		Flags: []cli.Flag{
			&cli.GenericFlag{Name: "seed", Value: new(seedValue(1)), Usage: "draw from the seed `N`"},
			&cli.GenericFlag{Name: "count", Value: &intValue{n: 1}, Usage: "print `N` programs"},
			&cli.StringFlag{Name: "target", Usage: "fit the programs to the compiler `COMMAND`"},
			jsonFlag(),
		},
		Action: generate,
	}
}

func generate(c *cli.Context) (err error) {
	if c.Args().Present() {
		return fmt.Errorf("gen takes no file, but was given %q", c.Args().First())
	}
	var target *oracle.Target
	if c.IsSet("target") {
		target, err = oracle.NewTarget(c.Context, c.String("target"), oracle.Limits{})
		if err != nil {
			return err
		}
	}
	text, err := fuzz.Generate(target, c.Uint64("seed"), c.Int("count"))
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(c, map[string]string{"ir": string(text)})
	}
	_, err = c.App.Writer.Write(text)
	return err
}
