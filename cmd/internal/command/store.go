package command

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/corpus"
)

func withStore(action func(*cli.Context, *corpus.Store) error) cli.ActionFunc {
	return func(c *cli.Context) (err error) {
		if c.Command.ArgsUsage == "" && c.Args().Present() {
			return fmt.Errorf("%s takes no argument, but got %q", c.Command.Name, c.Args().First())
		}
		store, err := corpus.Open(c.String("db"))
		if err != nil {
			return err
		}
		defer closeStore(store, &err)
		return action(c, store)
	}
}

func withFinding(action func(*cli.Context, *corpus.Store, corpus.Finding, corpus.Case) error) cli.ActionFunc {
	return withStore(func(c *cli.Context, store *corpus.Store) error {
		if c.NArg() != 1 {
			return fmt.Errorf("%s takes one ID: `fixpoint findings list` shows them", c.Command.Name)
		}
		f, bug, err := store.Finding(c.Args().First())
		if err != nil {
			return err
		}
		return action(c, store, f, bug)
	})
}

// closeStore lets an error in closing outrank a finding, but not an earlier error.
func closeStore(store *corpus.Store, err *error) {
	closing := store.Close()
	if closing != nil && (*err == nil || errors.Is(*err, errFinding)) {
		*err = closing
	}
}
