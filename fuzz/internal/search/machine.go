package search

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// machine is what all the programs of a shard say about where they run.
type machine struct {
	layout, triple string
	// fixed says that the command line names the machine, so that programs must name none.
	fixed bool
	// drawn says that the campaign chose its processor, which a seed's own may not fit.
	drawn bool
	// machO says that the command's triple has sections within segments, and tagsMemory that the command turns on
	// AArch64's memory tags.
	machO, tagsMemory bool
}

var appleTriple = regexp.MustCompile(`darwin|macos|ios|tvos|watchos`)

// under returns the machine as a shard's command has it.
func (m machine) under(c toolcmd.Command, s Settings) machine {
	m.fixed = c.Triple() != ""
	m.drawn = m.fixed && s.variesMachine()
	m.machO = appleTriple.MatchString(cmp.Or(c.Triple(), m.triple))
	m.tagsMemory = strings.Contains(c.String(), tagFeature)
	return m
}

const tagFeature = "+mte"

// stamp makes a program one for the machine. It may come from a seed for another, so it loses what would not work here.
func (m machine) stamp(module *ir.Module) {
	module.DataLayout, module.Triple = m.layout, m.triple
	for f := range module.Definitions() {
		if m.drawn {
			f.Attrs.Fn = f.Attrs.Fn.Without(`"target-cpu"`, `"tune-cpu"`, `"target-features"`, `"target-abi"`)
		}
		if f.Attrs.Fn.Has("sanitize_memtag") && !m.tagsMemory && !slices.ContainsFunc(f.Attrs.Fn, turnsOnTags) {
			f.Attrs.Fn = f.Attrs.Fn.Without("sanitize_memtag")
		}
		f.Trail = m.withOwnSections(f.Trail)
	}
	if m.machO {
		for i, g := range module.Globals {
			module.Globals[i] = new(*g) // it is shared with the parent
			module.Globals[i].Trail = m.withOwnSections(g.Trail)
		}
	}
}

func turnsOnTags(a ir.Attr) bool { return strings.Contains(string(a), tagFeature) }

// withOwnSections drops a section that Mach-O cannot have, since it names no segment.
func (m machine) withOwnSections(trail ir.Attrs) ir.Attrs {
	isForeign := func(a ir.Attr) bool { return a.Name() == "section" && !strings.Contains(string(a), ",") }
	if m.machO && slices.ContainsFunc(trail, isForeign) {
		return trail.Without("section")
	}
	return trail
}

// header returns the lines of a seed that name its machine.
func header(text string) string {
	if !strings.HasPrefix(text, "target ") {
		return ""
	}
	lines, _, _ := strings.Cut(text, "\n\n")
	return lines
}

func compareMachines(a, b string) int { return strings.Compare(header(a), header(b)) }

// group returns the machine of seed i and all the seeds for it.
func (s *Seeds) group(i int) (machine, []string) {
	texts := s.Texts()
	first, _ := slices.BinarySearchFunc(texts, texts[i], compareMachines)
	end := i
	for end < len(texts) && compareMachines(texts[end], texts[i]) == 0 {
		end++
	}
	var found machine
	m, err := llvm.Parse("seed", []byte(header(texts[i])))
	if err == nil {
		found = machine{layout: m.DataLayout, triple: m.Triple}
	}
	return found, texts[first:end]
}
