package command

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz"
)

func importCommand() *cli.Command {
	return &cli.Command{
		Name:      "import",
		Usage:     "turn the failing inputs of go test -fuzz or go-fuzz into reduced findings",
		ArgsUsage: "PATH...",
		Description: `The target must be the one that was fuzzed, or a command that wraps the Go function that was.

Example:
  fixpoint findings import testdata/fuzz/FuzzOptimize crashers --target './my-optimizer {}'`,
		Flags: []cli.Flag{targetsFlag(), jobsFlag(), timeoutFlag(), memoryFlag(), dbFlag(), jsonFlag()},
		Action: func(c *cli.Context) error {
			if !c.Args().Present() {
				return errors.New("import needs the files or folders that hold the fuzzer's inputs")
			}
			return runCampaign(c, func(store *corpus.Store, s fuzz.Settings) (fuzz.Summary, error) {
				return fuzz.Import(c.Context, store, s, c.Args().Slice())
			})
		},
	}
}
