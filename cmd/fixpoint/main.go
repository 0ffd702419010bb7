// Fixpoint fuzzes optimizers for hangs, crashes and miscompiles. Run `fixpoint help` for its commands.
package main

import (
	"os"

	"github.com/fixpoint/fixpoint/cmd/internal/command"
)

func main() { os.Exit(command.Fixpoint(os.Args)) }
