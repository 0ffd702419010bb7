package build

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

// A suspect is a compiler that was seen to fail, with its IR.
type suspect struct {
	seen  observe.Sighting
	known verdict.Result
	// command is the compiler's own, and args are its words with any response files read.
	command Command
	args    arguments
	source  string
	others  []string
	stderr  string
	// early is set if a command is already being tried.
	early *earlyCheck
	// mayBeSlow says that it only reached a limit, and that the tool which repeats it judges better.
	mayBeSlow  bool
	lastResort func(ctx context.Context, stage string) []lastResort
}

// A lastResort is a command to try on the IR that a stage was given, once the usual ones have not failed.
type lastResort struct {
	// program is empty for the stage's own tool.
	program string
	options []string
	note    string
}

func newSuspect(seen observe.Sighting, known verdict.Result) suspect {
	sus := suspect{seen: seen, known: verdict.Signed(known), command: commandOf(seen.Launch)}
	sus.args = sus.command.Words[1:]
	expanded, err := sus.command.Expand(sus.args, shellquote.Split)
	if err == nil { // the files may be gone
		sus.args = expanded
	}
	sus.source = sus.findSource()
	if sus.isForeign() {
		sus.args = nil
	}
	return sus
}

// isForeign reports whether the compiler is another user's, whose programs and options must not be run with this one's rights.
func (sus suspect) isForeign() bool {
	owner := sus.seen.Launch.Owner
	return owner != 0 && owner != os.Geteuid() && strconv.Itoa(owner) != os.Getenv("SUDO_UID")
}

// commandOf keeps of a process's variables those that differ from Fixpoint's, but for make's means of sharing out jobs.
func commandOf(l proc.Launch) Command {
	own := os.Environ()
	env := slices.DeleteFunc(slices.Clone(l.Env), func(variable string) bool {
		return slices.Contains(own, variable) || !assignment.MatchString(variable) || strings.Contains(variable, "--jobserver")
	})
	return Command{Dir: l.Dir, Env: env, Words: l.Args}
}

func (sus suspect) isFatalError() bool { return strings.HasPrefix(sus.seen.Message, "LLVM ERROR") }

func (sus suspect) name() string { return filepath.Base(sus.command.Words[0]) }

var (
	sourceLine      = regexp.MustCompile(`(?m)^source_filename = "(.*)"$`)
	sourceExtension = regexp.MustCompile(`\.(c|cc|cpp|cxx|cu|m|mm|ii?|rs|d|zig|swift|f90|f|py|jl|ll|bc|mlir|cr)$`)
)

// findSource returns the file that the module names, or else the first source on the command line. Failing those, it returns the
// output or the program.
func (sus suspect) findSource() string {
	exists := func(file string) bool {
		info, err := os.Stat(sus.command.Path(file))
		return err == nil && info.Mode().IsRegular()
	}
	inputs := sus.args.without("-o ", "-main-file-name ")
	i := slices.IndexFunc(inputs, func(word string) bool { return sourceExtension.MatchString(word) && exists(word) })
	var named string
	programs := sus.seen.Programs()
	if len(programs) > 0 {
		start, _, _ := bytes.Cut(programs[0], []byte("\ndefine "))
		match := sourceLine.FindSubmatch(start)
		if match != nil {
			named = string(match[1])
		}
	}
	switch {
	case sourceExtension.MatchString(named) && (i < 0 || slices.Contains(inputs, named)):
		return named
	case i >= 0:
		return inputs[i]
	}
	return cmp.Or(sus.args.value("-o "), sus.name())
}
