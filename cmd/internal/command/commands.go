package command

import "github.com/urfave/cli/v2"

// commands lists the commands of fixpoint in the order of its help.
func commands() []*cli.Command {
	return []*cli.Command{
		// Hunting.
		genCommand(),
		fuzzCommand(),
		serveCommand(),
		workerCommand(),

		// One file.
		checkCommand(),
		reduceCommand(),
		explainCommand(),

		// A test suite.
		diffCommand(),

		// The interpreter.
		runCommand(),
		compareCommand(),

		// The built-in compiler.
		compileCommand(),
		faultsCommand(),
		rulesCommand(),

		// The store.
		findingsCommand(),
		seedsCommand(),
		replayCommand(),
		reportCommand(),

		completionCommand(),
	}
}
