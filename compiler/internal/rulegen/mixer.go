package rulegen

import (
	"math/rand/v2"
	"slices"

	"github.com/fixpoint/fixpoint/compiler/internal/rules"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// typed is a rule at some widths.
type typed struct {
	rule   *rules.Rule
	typing rules.Typing
}

// Mixer draws programs in which the patterns of several rules feed one another.
type Mixer struct {
	byName map[string][]typed
	// giving lists, by width, the patterns whose value has it, and taking those with a variable of it.
	giving, taking map[int][]typed
}

// NewMixer takes the rules of one pass.
func NewMixer(all []*rules.Rule) *Mixer {
	m := &Mixer{map[string][]typed{}, map[int][]typed{}, map[int][]typed{}}
	for _, r := range all {
		for _, t := range r.Typings([]int{1, 8, 16, 32}) {
			m.byName[r.Name] = append(m.byName[r.Name], typed{r, t})
			m.giving[r.Width(t)] = append(m.giving[r.Width(t)], typed{r, t})
			for _, leaf := range r.Leaves(t) {
				if !leaf.Number {
					m.taking[leaf.Width] = append(m.taking[leaf.Width], typed{r, t})
				}
			}
		}
	}
	return m
}

// mix is one program being drawn.
type mix struct {
	*Mixer
	program
	random *rand.Rand
	// others is how many more patterns may be added.
	others int
}

func oneOf[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

// Program returns a function with the pattern of the named rule, and up to so many others above and below it.
// It returns nil if the rule has no typing.
func (m *Mixer) Program(name string, random *rand.Rand, others int) *ir.Module {
	if len(m.byName[name]) == 0 {
		return nil
	}
	x := &mix{m, newProgram(), random, others}
	top := oneOf(random, m.byName[name])
	v := x.pattern(top, nil)
	for ; x.others > 0 && !top.rule.IsBranch() && len(m.taking[v.Type.Bits()]) > 0; x.others-- {
		top = oneOf(random, m.taking[v.Type.Bits()])
		v = x.pattern(top, v)
	}
	return moduleOf(x.finish(v, top.rule.IsBranch() || v.Type == ir.Bool() && random.IntN(2) == 0))
}

// pattern inserts a pattern, with input, if there is one, for one of its variables.
func (x *mix) pattern(t typed, input *ir.Value) *ir.Value {
	leaves := t.rule.Leaves(t.typing)
	values := make([]*ir.Value, len(leaves))
	for _, i := range x.random.Perm(len(leaves)) {
		leaf := leaves[i]
		earlier := slices.IndexFunc(values, func(v *ir.Value) bool {
			return v != nil && v.Type.Bits() == leaf.Width && v.IsConst() == leaf.Number
		})
		switch {
		case input != nil && !leaf.Number && leaf.Width == input.Type.Bits():
			values[i], input = input, nil
		case earlier >= 0 && x.random.IntN(8) == 0:
			values[i] = values[earlier]
		case !leaf.Number && x.others > 0 && len(x.giving[leaf.Width]) > 0 && x.random.IntN(3) == 0:
			x.others--
			values[i] = x.pattern(oneOf(x.random, x.giving[leaf.Width]), nil)
		default:
			// Other rules' patterns and guards may want a constant where this one takes any value.
			leaf.Number = leaf.Number || x.random.IntN(6) == 0
			values[i] = oneOf(x.random, formsOf(leaf, t.typing, numbers))(x.program, leaf)
		}
	}
	return t.rule.Example(x.Builder, t.typing, values)
}
