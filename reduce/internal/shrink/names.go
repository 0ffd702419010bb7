package shrink

import (
	"context"
	"slices"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// renamed ends the search by giving plain names to whatever no other text refers to, if the test allows it.
func (s *subject) renamed(ctx context.Context, test Test) (*ir.Module, error) {
	m, changed := s.Clone(), false
	set := func(name *string, to string) { *name, changed = to, changed || *name != to }
	free := slices.Collect(s.free())
	if len(free) == 1 && m.Func("f") == nil && m.Global("f") == nil &&
		len(free[0].Trail) == 0 && len(takenAddresses(m)) == 0 {
		set(&m.Func(free[0].Name).Name, "f")
	}
	for f := range m.Definitions() {
		if !s.referenced[f.Name] && len(f.Meta) == 0 {
			orderParams(f)
		}
		nameLocals(f, set)
	}
	err := ctx.Err()
	if err != nil || !changed {
		return s.Module, err
	}
	first, err := test(ctx, slices.Values([]*ir.Module{m}))
	if err == nil && first == 0 {
		s = s.accept(m)
	}
	return s.Module, err
}

// orderParams puts the parameters in the order of their first uses.
func orderParams(f *ir.Func) {
	var order []*ir.Value
	seen := map[*ir.Value]bool{}
	note := func(values []*ir.Value) {
		for _, v := range values {
			if v.Kind == ir.Param && v.Block == nil && !seen[v] {
				seen[v], order = true, append(order, v)
			}
		}
	}
	for op := range f.Ops() {
		note(op.Args)
	}
	note(f.Params)
	attrs := make([]ir.Attrs, len(order))
	for i, p := range order {
		attrs[i] = f.Attrs.Param(slices.Index(f.Params, p))
	}
	f.Params, f.Attrs.Params = order, attrs
}

func nameLocals(f *ir.Func, set func(name *string, to string)) {
	counts := map[string]int{}
	next := func(name *string, prefix string) {
		set(name, prefix+strconv.Itoa(counts[prefix]))
		counts[prefix]++
	}
	for _, p := range f.Params {
		next(&p.Name, "a")
	}
	for _, r := range regions(f) {
		for _, b := range r.Blocks {
			switch {
			case b.AddressTaken:
			case len(r.Blocks) == 1:
				set(&b.Name, "")
			default:
				next(&b.Name, "bb")
			}
			for _, p := range b.Params {
				next(&p.Name, "v")
			}
			for op := range b.Ops() {
				for _, v := range op.Results {
					next(&v.Name, "v")
				}
			}
		}
	}
}
