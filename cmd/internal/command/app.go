// Package command is the command line of both binaries: flags and printing, a file per command.
package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
)

// The exit statuses.
const (
	exitClean   = 0
	exitFinding = 1
	exitError   = 2
	// `git bisect run` skips a commit on the first of these, and stops on the second. It would take exitError for a bad commit.
	exitCannotTell  = 125
	exitBisectError = 128
)

var (
	// errFinding ends a command that has printed a finding.
	errFinding = errors.New("finding")
	// errReported ends a command that has printed its errors itself.
	errReported = errors.New("reported")
	// errCannotTell ends `check --bisect` once it has said why.
	errCannotTell = errors.New("cannot tell")
)

func findingIf(found bool) error {
	if found {
		return errFinding
	}
	return nil
}

// Fixpoint runs the fixpoint binary and returns its exit status.
func Fixpoint(args []string) int {
	return execute(&cli.App{
		Name:     "fixpoint",
		Usage:    "find, reduce and explain optimizer hangs, crashes and miscompiles",
		Commands: commands(),
		Action:   noSuchCommand,
	}, args)
}

// noSuchCommand is the action of a command that only holds others.
func noSuchCommand(c *cli.Context) error {
	if c.Args().Present() {
		return fmt.Errorf("unknown command %q: `%s help` lists the commands", c.Args().First(), c.Command.HelpName)
	}
	if len(c.Lineage()) > 2 {
		return cli.ShowSubcommandHelp(c)
	}
	return cli.ShowAppHelp(c)
}

func execute(app *cli.App, args []string) int {
	ctx, finished := withSignals(cleanStop, func() {
		printError(app, errors.New("interrupted"))
		os.Exit(errorStatus(args))
	})
	defer finished()

	app.Version = version()
	app.EnableBashCompletion = true
	app.DisableSliceFlagSeparator = true // targets hold commas
	app.ExitErrHandler = func(*cli.Context, error) {}
	app.OnUsageError = usageError
	shortenUsageErrors(app.Commands)

	err := app.RunContext(ctx, append(args[:1:1], flagsFirst(app.Commands, app.Flags, args[1:])...))
	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errFinding):
		return exitFinding
	case errors.Is(err, errCannotTell):
		return exitCannotTell
	case errors.Is(err, context.Canceled):
		printError(app, errors.New("interrupted"))
	case !errors.Is(err, errReported):
		printError(app, err)
	}
	return errorStatus(args)
}

// errorStatus reads the arguments itself, since the error may be that the library could not.
func errorStatus(args []string) int {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		name, value, _ := strings.Cut(arg, "=")
		on, _ := strconv.ParseBool(cmp.Or(value, "true"))
		if on && (name == "--bisect" || name == "-bisect") {
			return exitBisectError
		}
	}
	return exitError
}

func printError(app *cli.App, err error) {
	fmt.Fprintf(os.Stderr, "%s: %s\n", app.Name, plain(err.Error()))
}

func version() string {
	info, ok := debug.ReadBuildInfo()
	if ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func usageError(_ *cli.Context, err error, _ bool) error { return err }

func shortenUsageErrors(commands []*cli.Command) {
	for _, c := range commands {
		c.OnUsageError = usageError
		// Otherwise a file called "h" or "help" would be taken for a command.
		c.HideHelpCommand = len(c.Subcommands) == 0
		shortenUsageErrors(c.Subcommands)
	}
}
