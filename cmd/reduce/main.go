// Reduce shrinks a program on which a compiler hangs, crashes or miscompiles. It is `fixpoint reduce` by itself.
package main

import (
	"os"

	"github.com/fixpoint/fixpoint/cmd/internal/command"
)

func main() { os.Exit(command.Reduce(os.Args)) }
