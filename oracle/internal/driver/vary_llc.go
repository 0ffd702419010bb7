package driver

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// Settings has one for each back end, and one more for its GlobalISel.
func (t llc) Settings(vary []string) []judge.Setting { return t.settingsOnce(vary, t.listSettings) }

func (t llc) listSettings(vary aspects) (settings []judge.Setting) {
	c := t.command
	// A CPU or a feature belongs to one machine.
	anyCPU := !c.Has("mcpu", "mattr", "mtune", "target-abi")
	triples, cpus := vary.has(judge.VaryTriples, anyCPU && c.Triple() == ""), vary.has(judge.VaryCPUs, anyCPU)
	all := slices.Contains(vary, judge.VaryAll)
	machines := []toolcmd.Machine{ownMachine(t.machine(nil))}
	if triples {
		machines, c = t.machines(), c.Without("mtriple", "march", "target-abi", "mtune")
	}
	if triples || cpus {
		c = c.Without("mcpu", "mattr")
	}
	levels := all && !slices.ContainsFunc(c.Options, toolcmd.Option.IsLevel) && !c.Has("O")
	for _, m := range machines {
		s := llcSetting{llc: t, base: c, triples: m.Triples, defaultCPU: m.DefaultCPU, pinned: triples || cpus && c.Triple() == "", cpus: cpus, levels: levels}
		weight := weightOf(m)
		settings = append(settings, judge.Setting{Name: m.Name, Weight: defaultSelectorWeight * weight, Draw: s.draw})
		if all && !c.Has("global-isel", "global-isel-abort", "fast-isel") {
			// What GlobalISel does not support goes on to the DAG, as it does under clang.
			s.base = c.Plus("-global-isel", "-global-isel-abort=0")
			settings = append(settings, judge.Setting{Name: m.Name + " GlobalISel", Weight: weight, Draw: s.draw})
		}
	}
	return settings
}

// The weights give most of a campaign to code that many people run. A back end that few use has shallow bugs, which its
// small share finds too.
const (
	commonMachineWeight   = 4
	defaultSelectorWeight = 3
	// mostFormsWeighed keeps a machine with many triples from taking much more than one with few.
	mostFormsWeighed = 3
)

func weightOf(m toolcmd.Machine) int {
	weight := min(len(m.Triples), mostFormsWeighed)
	if m.Common {
		return weight * commonMachineWeight
	}
	return weight
}

// machines returns those that the build has. One that the table lacks is known by the names that it registers.
func (t llc) machines() (found []toolcmd.Machine) {
	for _, name := range section(t.probe(t.bare("--version"), "").Stdout, "Registered Targets:", 4) {
		m := toolcmd.MachineOf(name)
		i := slices.IndexFunc(found, func(other toolcmd.Machine) bool { return other.Name == m.Name })
		if i < 0 {
			i, found = len(found), append(found, m)
		}
		if len(m.Triples) == 0 {
			found[i].Triples = append(found[i].Triples, toolcmd.Triple{Name: name})
		}
	}
	return found
}

type llcSetting struct {
	llc
	base       toolcmd.Command
	triples    []toolcmd.Triple
	defaultCPU string
	// pinned says that the triple is to be named.
	pinned, cpus, levels bool
}

func (s llcSetting) draw(random *rand.Rand) (toolcmd.Command, bool) {
	triple, plain := pick(random, s.triples), s.base
	if s.pinned {
		plain = plain.With(toolcmd.Option{"-mtriple=" + triple.Name}).Plus(plain.Arguments()...)
	}
	if s.pinned && s.defaultCPU != "" && !plain.Has("mcpu") {
		plain = plain.Plus("-mcpu=" + s.defaultCPU)
	}
	if !s.takes(plain, plainProgram) {
		return plain, false
	}
	drawn, ok := s.firstTaken(s.basics(plain), func() toolcmd.Command {
		c := plain
		if s.cpus {
			processor := c.With().Plus(s.drawProcessor(random, plain, triple)...)
			if processor.Has("mcpu") {
				c = c.Without("mcpu")
			}
			c = c.Plus(processor.Arguments()...)
		}
		if s.levels {
			// The default is -O2.
			c = c.Plus(strings.Fields(pick(random, []string{"-O0", "-O1", "", "", "", "-O3", "-O3"}))...)
		}
		return c
	})
	if !ok {
		return plain, true
	}
	return drawn, true
}

// basics returns the simplest uses of each kind of register that a back end compiles by default. A CPU or a mix of
// features under which it cannot compile them does not fit the triple.
func (s llcSetting) basics(plain toolcmd.Command) string {
	uses := []string{
		"define i64 @wide(i64 %x, ptr %p) {\n  %y = load i64, ptr %p\n  %z = shl i64 %x, %y\n  ret i64 %z\n}\n",
		"define double @real(double %x, float %y) {\n  %z = fpext float %y to double\n  %s = fadd double %x, %z\n  ret double %s\n}\n",
		"define <4 x i32> @lanes(<4 x i32> %x) {\n  %y = add <4 x i32> %x, %x\n  ret <4 x i32> %y\n}\n",
		"declare i32 @callee(i32)\ndefine i32 @caller() {\n  %x = call i32 @callee(i32 1)\n  ret i32 %x\n}\n",
	}
	if !s.takes(plain, plainProgram+strings.Join(uses, "")) {
		uses = slices.DeleteFunc(uses, func(use string) bool { return !s.takes(plain, use) })
	}
	return plainProgram + strings.Join(uses, "")
}
