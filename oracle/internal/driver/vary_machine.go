package driver

import (
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// ownMachine returns the machine of a triple with that triple alone, and what the table says of its architecture.
func ownMachine(triple string) toolcmd.Machine {
	m, own := toolcmd.MachineOf(triple), toolcmd.Triple{}
	arch, _, _ := strings.Cut(strings.NewReplacer("x86-64", "x86_64", "arm64", "aarch64").Replace(triple), "-")
	i := slices.IndexFunc(m.Triples, func(t toolcmd.Triple) bool { return strings.HasPrefix(t.Name+"-", arch+"-") })
	if i >= 0 {
		own = m.Triples[i]
	}
	own.Name = triple
	m.Triples = []toolcmd.Triple{own}
	return m
}

// notExtension matches the features that are no part of an instruction set.
var notExtension = regexp.MustCompile(`reserve|call-saved|mode|^\d+bit|soft|abi`)

// drawProcessor returns the options for a CPU of a triple and some extensions, any of which may be missing.
func (t llvmTool) drawProcessor(random *rand.Rand, on toolcmd.Command, triple toolcmd.Triple) (options []string) {
	help := t.probe(on.Only("mtriple", "march").Plus("-mcpu=help"), "\n").Stderr
	cpus := matching(section(help, "Available CPUs for this target:", 2), triple.CPUs)
	features := section(help, "Available features for this target:", 2)
	if len(cpus) > 0 && random.IntN(3) > 0 {
		options = append(options, "-mcpu="+pick(random, cpus))
	}
	var added []string
	extensions := strings.Fields(triple.Extensions)
	switch {
	case len(toolcmd.MachineOf(triple.Name).Triples) == 0:
		// Nothing says which features of this machine go together, so each stands alone.
		features = slices.DeleteFunc(features, notExtension.MatchString)
		if len(options) == 0 && len(features) > 0 {
			added = []string{pick(random, features)}
		}
	case len(extensions) > 0:
		for range random.IntN(3 + len(extensions)/3) {
			added = append(added, drawExtension(random, pick(random, extensions), features)...)
		}
	}
	slices.Sort(added)
	if len(added) > 0 {
		options = append(options, "-mattr=+"+strings.Join(slices.Compact(added), ",+"))
	}
	return options
}

// drawExtension returns a feature for each pattern of an extension, or none if the build lacks one of them.
func drawExtension(random *rand.Rand, extension string, features []string) (drawn []string) {
	for pattern := range strings.SplitSeq(extension, ",") {
		fitting := matching(features, pattern)
		if len(fitting) == 0 {
			return nil
		}
		drawn = append(drawn, pick(random, fitting))
	}
	return drawn
}

// matching returns the names that fit one of some patterns, or all if there is no pattern.
func matching(names []string, patterns string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return patterns != "" && !slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
			fits, _ := path.Match(pattern, name) // a test checks the patterns
			return fits
		})
	})
}
