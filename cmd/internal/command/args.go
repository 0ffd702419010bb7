package command

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// afterDashes names the flag by which flagsFirst says that all arguments followed "--", which the library does not tell.
const afterDashes = "after-dashes"

func afterDashesFlag() cli.Flag { return &cli.BoolFlag{Name: afterDashes, Hidden: true} }

// flagsFirst moves flags in front of file names, since the library stops looking for flags at the first name.
func flagsFirst(commands []*cli.Command, flags []cli.Flag, args []string) []string {
	const completing = "--generate-bash-completion"
	if len(args) == 0 || args[len(args)-1] == completing {
		return args
	}
	i := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(args[0]) })
	if i >= 0 {
		return append(args[:1:1], flagsFirst(commands[i].Subcommands, commands[i].Flags, args[1:])...)
	}
	if len(commands) > 0 {
		return args
	}
	var options, names []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			if len(names) == 0 && slices.ContainsFunc(flags, func(f cli.Flag) bool { return f.Names()[0] == afterDashes }) {
				options = append(options, "--"+afterDashes)
			}
			return slices.Concat(options, []string{"--"}, names, args[i+1:])
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			names = append(names, arg)
		case !takesValue(flags, strings.TrimLeft(arg, "-")):
			options = append(options, arg)
		case i+1 == len(args):
			return append(options, arg) // for the library to say that the value is missing
		default:
			options = append(options, arg, args[i+1])
			i++
		}
	}
	return slices.Concat(options, []string{"--"}, names)
}

func takesValue(flags []cli.Flag, name string) bool {
	return slices.ContainsFunc(flags, func(f cli.Flag) bool {
		described, ok := f.(cli.DocGenerationFlag)
		return ok && described.TakesValue() && slices.Contains(f.Names(), name)
	})
}
