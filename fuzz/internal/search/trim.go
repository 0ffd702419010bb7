package search

import (
	"slices"
	"strconv"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/fuzz/internal/gen"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
)

// trimBudget returns how many programs a shard may spend on trimming, after judging some. That takes another start of
// the tool and a trap for each rewrite, which costs most, in proportion, where programs are cheap. There, few shards trim.
func (s Shard) trimBudget(p judge.Profile, judged int) int {
	const share, costlyShard = 32, 700
	if every := 1 + p.ShardSize/costlyShard; s.Index%every != every-1 {
		return 0
	}
	return judged / share
}

// smaller returns a few ever smaller forms of a program. In each, one more value has become a parameter or one more
// store or call is gone, and so is all that only they needed.
func (s *source) smaller(m *ir.Module) (forms []*ir.Module) {
	const count, smallEnough = 3, 6
	for len(forms) < count && m.Size() > smallEnough {
		form := m.ShallowClone()
		for i, f := range form.Funcs {
			if !f.IsDeclaration() {
				form.Funcs[i] = f.Clone()
			}
		}
		bodies := slices.Collect(form.Definitions())
		f := choose.From(s.c, bodies)
		// A function that is called must keep its parameters.
		if !cut(s.c, f, len(bodies) == 1) || f.Verify() != nil {
			break
		}
		s.names.claim(form, "f"+strconv.Itoa(s.drawn))
		s.drawn++
		m, forms = form, append(forms, form)
	}
	return forms
}

// cut removes about a quarter of a function, and reports whether it removed anything.
func cut(c *choose.Chooser, f *ir.Func, mayAddParams bool) bool {
	before := f.Size()
	for f.Size() > before*3/4 {
		op, found := choose.Where(c, slices.Collect(f.Ops()), func(op *ir.Op) bool {
			return !op.Code.Is(ir.Terminator|ir.Pad) && op.Code != ir.Alloca && (op.Unused() || mayAddParams && gen.Handles(op.Type()))
		})
		if !found {
			break
		}
		if !op.Unused() {
			op.Result().ReplaceWith(f.AddParam(op.Type(), ""))
		}
		op.Erase()
		for _, op := range slices.Backward(slices.Collect(f.Ops())) {
			if op.Removable() {
				op.Erase()
			}
		}
	}
	return f.Size() < before
}
