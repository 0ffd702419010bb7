package pipeline

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/fixpoint/fixpoint/compiler/internal/rulegen"
	"github.com/fixpoint/fixpoint/compiler/internal/x86"
	"github.com/fixpoint/fixpoint/internal/engine"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// Assemble selects instructions and allocates registers for a compiled module.
func (p *Pipeline) Assemble(m *ir.Module) ([]byte, error) { return x86.Assemble(m) }

// Cost counts machine instructions if the pipeline has a back end that can lower m, and otherwise operations.
func (p *Pipeline) Cost(m *ir.Module) int {
	if p.has(backEnd) {
		n, err := x86.Count(m)
		if err == nil {
			return n
		}
	}
	return m.Size()
}

// Uniform runs the uniformity analysis, if the pipeline has the pass that uses it.
func (p *Pipeline) Uniform(f *ir.Func) func(*ir.Op) bool {
	if !slices.ContainsFunc(p.steps, func(s step) bool { return s.name == uniformPass }) {
		return nil
	}
	return p.parts.uniformity.Analyze(f.Body.Dominators()).Uniform
}

// Rules returns rules with what is needed to check them.
func (p *Pipeline) Rules(onlyAdded bool) (list []engine.Rule) {
	for _, s := range p.parts.table() {
		all := p.parts.rules[s.name]
		mixer, alone := rulegen.NewMixer(all), &Pipeline{[]step{s}, p.parts}
		for len(all) > 0 {
			first, n := all[0], 1
			for n < len(all) && all[n].Name == first.Name {
				n++
			}
			variants := all[:n]
			all = all[n:]
			if onlyAdded && !slices.Contains(p.parts.added, first) {
				continue
			}
			list = append(list, engine.Rule{
				Name: first.Name, Place: first.At.String(), Instances: rulegen.Instances(variants), Pass: alone,
				Samples: func(attempts int) iter.Seq2[*ir.Module, *ir.Module] { return rulegen.Samples(variants, attempts) },
				Program: func(random *rand.Rand, others int) *ir.Module { return mixer.Program(first.Name, random, others) },
			})
		}
	}
	return list
}
