package command

import (
	"cmp"
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/oracle"
)

func compareCommand() *cli.Command {
	return &cli.Command{
		Name:      "compare",
		Usage:     "test whether the second program does only what the first may do",
		ArgsUsage: "SRC TGT | FILE",
		Description: `Takes two files, or one that defines @src and @tgt. Exit status is 1 for a miscompile.
A verdict of ok holds for the inputs tried; it is no proof.

   fixpoint compare before.ll after.ll
   fixpoint compare fold.ll --json`,
		Flags:  []cli.Flag{jsonFlag()},
		Action: compare,
	}
}

func compare(c *cli.Context) error {
	result, err := compareFiles(c, c.Args().Slice())
	if err != nil {
		return err
	}
	return cmp.Or(printAnswer(c, result, result.Describe()), findingIf(result.Verdict.IsFailure()))
}

func compareFiles(c *cli.Context, files []string) (oracle.Result, error) {
	if len(files) != 1 && len(files) != 2 {
		return oracle.Result{}, errors.New("compare takes two files, or one with @src and @tgt")
	}
	source, err := readProgram(c, files[0])
	if err != nil {
		return oracle.Result{}, err
	}
	if len(files) == 1 {
		return oracle.ComparePair(c.Context, files[0], source)
	}
	output, err := readProgram(c, files[1])
	if err != nil {
		return oracle.Result{}, err
	}
	return oracle.Compare(c.Context, files[0], source, files[1], output)
}
