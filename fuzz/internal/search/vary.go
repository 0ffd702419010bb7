package search

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/judge"
)

// What can be varied.
const (
	varyPasses    = "passes"
	varyPipelines = "pipelines"
	varyTriples   = "triples"
	varyCPUs      = "cpus"
)

// Check returns an error if the settings do not fit a target.
func (s Settings) Check(p judge.Profile) error {
	for _, what := range s.Vary {
		needs := judge.Opt
		switch what {
		case varyPasses, varyPipelines:
		case varyTriples, varyCPUs:
			needs = judge.Llc
		default:
			return fmt.Errorf("cannot vary %q: choose from passes, pipelines, triples and cpus", what)
		}
		if p.Family != needs {
			return fmt.Errorf("only an %s target can vary its %s, and %s is none", needs, what, p.Words[0])
		}
	}
	return nil
}

// singlePasses work on one function at a time and need no other to have run.
var singlePasses = []string{
	"instcombine", "instsimplify", "aggressive-instcombine", "vector-combine", "simplifycfg", "jump-threading",
	"correlated-propagation", "constraint-elimination", "reassociate", "nary-reassociate", "slsr", "early-cse", "gvn",
	"newgvn", "gvn-hoist", "gvn-sink", "sccp", "bdce", "adce", "dse", "sroa", "memcpyopt", "sink", "float2int",
	"div-rem-pairs", "dfa-jump-threading", "slp-vectorizer", "loop-vectorize", "scalarizer", "indvars", "loop-rotate",
	"loop-idiom", "loop-deletion", "loop-unroll", "loop-reduce", "simple-loop-unswitch", "loop-mssa(licm)",
}

// backEnd is a triple with sets of CPU features that lead to different lowerings.
type backEnd struct {
	triple string
	cpus   []string
}

var backEnds = []backEnd{
	{"x86_64-linux-gnu", []string{"-mcpu=x86-64", "-mcpu=x86-64-v2", "-mcpu=x86-64-v3", "-mcpu=x86-64-v4", "-mcpu=sandybridge", "-mcpu=bdver2", "-mcpu=knl", "-mcpu=sapphirerapids"}},
	{"aarch64-linux-gnu", []string{"-mattr=+neon", "-mattr=+fullfp16,+dotprod", "-mattr=+sve", "-mattr=+sve2,+bf16"}},
	{"riscv64-linux-gnu", []string{"-mattr=+m", "-mattr=+m,+f,+d,+zba,+zbb,+zbs", "-mattr=+m,+v", "-mattr=+m,+v,+zbb,+zfh"}},
	{"i686-linux-gnu", []string{"-mcpu=i686", "-mcpu=pentium4", "-mcpu=haswell"}},
	{"riscv32-linux-gnu", []string{"-mattr=+m", "-mattr=+m,+zbb,+zbs", "-mattr=+m,+v"}},
	{"armv7-linux-gnueabihf", []string{"-mattr=-neon", "-mattr=+neon"}},
	{"powerpc64le-linux-gnu", []string{"-mcpu=pwr8", "-mcpu=pwr10"}},
	{"s390x-linux-gnu", []string{"-mcpu=z10", "-mcpu=z15"}},
	{"wasm32-unknown-unknown", []string{"-mcpu=mvp", "-mattr=+simd128"}},
}

func isLevel(word string) bool { return len(word) == 3 && strings.HasPrefix(word, "-O") }

// runsPipeline reports whether an opt command runs one of the default pipelines.
func runsPipeline(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return isLevel(word) || strings.Contains(word, "default<") })
}

// varied returns the target with the options that this shard draws.
func varied(ctx context.Context, target judge.Target, shard Shard) (judge.Target, error) {
	tool, ok := target.(judge.Tool)
	if !ok || len(shard.Settings.Vary) == 0 {
		return target, nil
	}
	c := choose.Seeded(^shard.Seed, uint64(shard.Index))
	// A build may lack a pass or a back end, which an empty input shows.
	const attempts = 8
	for range attempts {
		variant := tool.With(drawOptions(c, tool.Profile(), shard.Settings.Vary))
		run, err := variant.Run(ctx, judge.Invocation{Input: []byte("\n"), Discard: true})
		if err != nil {
			return nil, err
		}
		if run.Ending == judge.Finished {
			return variant, nil
		}
	}
	return target, nil
}

func drawOptions(c *choose.Chooser, p judge.Profile, vary []string) []string {
	options := p.Words[1:]
	if p.Family == judge.Opt {
		options = slices.DeleteFunc(without(options, "passes", "p"), isLevel)
		return append(options, "-passes="+drawPasses(c, choose.From(c, vary)))
	}
	arch, _, _ := strings.Cut(p.Triple, "-")
	machine, known := choose.Where(c, backEnds, func(m backEnd) bool {
		return slices.Contains(vary, varyTriples) || strings.HasPrefix(m.triple, arch+"-")
	})
	if !known {
		return options
	}
	options = without(options, "mcpu", "mattr")
	if slices.Contains(vary, varyTriples) {
		options = append(without(options, "mtriple", "march"), "-mtriple="+machine.triple)
	}
	if slices.Contains(vary, varyCPUs) {
		options = append(options, choose.From(c, machine.cpus))
	}
	return options
}

func drawPasses(c *choose.Chooser, what string) string {
	if what == varyPipelines && c.Coin() {
		return "default<" + choose.Of(c, "O1", "O2", "O3", "Os") + ">"
	}
	passes := []string{choose.From(c, singlePasses)}
	if what == varyPipelines {
		for range c.Between(1, 3) {
			passes = append(passes, choose.From(c, singlePasses))
		}
	}
	return "function(" + strings.Join(passes, ",") + ")"
}

// without returns the words less some options, whose values may follow an equals sign or be the next word.
func without(words []string, names ...string) []string {
	var kept []string
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case !slices.ContainsFunc(names, func(name string) bool { return isOption(word, name) }):
			kept = append(kept, word)
		case !strings.Contains(word, "="):
			i++
		}
	}
	return kept
}
