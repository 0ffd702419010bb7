package driver

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// drawAttempts is how many commands are tried before a setting makes do with its plainest.
const drawAttempts = 4

// aspects lists what is to be varied.
type aspects []string

// has reports whether an aspect is named, or is open in a command of which all is to be varied.
func (a aspects) has(aspect string, open bool) bool {
	return slices.Contains(a, aspect) || open && slices.Contains(a, judge.VaryAll)
}

func (filter) Settings([]string) []judge.Setting { return nil }

// settingsOnce remembers a tool's settings, since each shard asks for them.
func (f filter) settingsOnce(vary []string, list func(aspects) []judge.Setting) []judge.Setting {
	f.varied.Store(true)
	return f.settings.get(f.command.String()+"\n"+strings.Join(vary, ","), func() []judge.Setting { return list(vary) })
}

// mustConfine reports whether a command may hold a drawn pass of which nothing is known.
func (f filter) mustConfine() bool {
	return f.varied.Load() && f.command.Unvetted() != "" && f.processes.CanConfine() == nil
}

// mayDraw reports whether a campaign may add these options of its own accord.
func (f filter) mayDraw(options ...string) bool {
	c := f.bare(options...)
	effect, _ := c.Effect()
	return effect != toolcmd.Changes && c.LoadsCode() == nil && (c.Unvetted() == "" || f.processes.CanConfine() == nil)
}

// takes reports whether the tool compiles a program under a command with no more complaint than under its own. A
// warning means an option that is ignored or does not fit another, or a pass that only prints.
func (f filter) takes(c toolcmd.Command, program string) bool {
	r := f.probe(c, program)
	return r.Ending == judge.Finished && (len(r.Stderr) == 0 || len(f.probe(f.command, program).Stderr) > 0)
}

// firstTaken draws commands until the tool takes one.
func (f filter) firstTaken(program string, draw func() toolcmd.Command) (toolcmd.Command, bool) {
	for range drawAttempts {
		c := draw()
		if f.takes(c, program) {
			return c, true
		}
	}
	return toolcmd.Command{}, false
}

func pick[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

// section returns the names that a help text lists with an indent under a heading, up to the next that is as shallow.
func section(help []byte, heading string, indent int) (names []string) {
	_, rest, _ := strings.Cut(string(help), heading+"\n")
	for line := range strings.Lines(rest) {
		words := strings.Fields(line)
		switch depth := len(line) - len(strings.TrimLeft(line, " ")); {
		case len(words) == 0:
		case depth == indent:
			names = append(names, words[0])
		case depth < indent && strings.HasSuffix(words[len(words)-1], ":") && !strings.HasPrefix(words[0], "="):
			return names
		}
	}
	return names
}
