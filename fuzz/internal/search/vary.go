package search

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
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
		switch {
		case !slices.Contains([]string{varyPasses, varyPipelines, varyTriples, varyCPUs}, what):
			return fmt.Errorf("cannot vary %q: choose from passes, pipelines, triples and cpus", what)
		case (what == varyPasses || what == varyPipelines) && !p.Tool.OptimizesLLVM():
			return fmt.Errorf("only an opt target can vary its %s, and %s is none", what, p.Program)
		case (what == varyTriples || what == varyCPUs) && !p.Tool.MachineCode:
			return fmt.Errorf("only an llc target can vary its %s, and %s is none", what, p.Program)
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
		variant := tool.With(drawCommand(c, tool.Profile(), shard.Settings.Vary))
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

func drawCommand(c *choose.Chooser, p judge.Profile, vary []string) toolcmd.Command {
	if !p.Tool.MachineCode {
		rest := p.Where(func(o toolcmd.Option) bool { return !o.IsPipeline() && !o.IsLevel() })
		return rest.Plus("-passes=" + drawPasses(c, choose.From(c, vary)))
	}
	var triples []toolcmd.Triple
	for _, m := range toolcmd.Machines() {
		triples = append(triples, m.Triples...)
	}
	arch, _, _ := strings.Cut(p.Machine, "-")
	triple, known := choose.Where(c, triples, func(t toolcmd.Triple) bool {
		return slices.Contains(vary, varyTriples) || strings.HasPrefix(t.Name, arch+"-")
	})
	if !known {
		return p.Command
	}
	command := p.Without("mcpu", "mattr")
	if slices.Contains(vary, varyTriples) {
		command = command.Without("mtriple", "march").Plus("-mtriple=" + triple.Name)
	}
	if slices.Contains(vary, varyCPUs) {
		command = command.Plus(choose.From(c, triple.CPUs))
	}
	return command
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
