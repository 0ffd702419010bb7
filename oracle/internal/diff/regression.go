package diff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
)

// Text compares the functions of one file that has been read already.
func (d *Differ) Text(ctx context.Context, name string, text []byte) ([]Function, error) {
	var r Report
	err := d.file(ctx, name, text, &r)
	countCycles(ctx, r.Functions)
	nameCauses(r.Functions)
	return r.Functions, cmp.Or(err, r.untested)
}

// Programs returns what to reduce for a function that changed or failed: its program with only the functions that it
// calls defined, if that can be made, and then the whole program.
func (f Function) Programs(ctx context.Context) (programs [][]byte) {
	m, err := judge.Read(ctx, f.from.sides[target].target, f.from.program())
	if err == nil && m.Func(f.Function) != nil {
		programs = append(programs, irtext.Print(m.Keeping(m.Uses().ReachedFrom([]string{f.Function}))))
	}
	return append(programs, f.from.Text)
}

// StillWorse compiles another program as a worse function was compiled. It returns a function of it that is worse
// in the same way: by the same measure, and with more of an operation of which the first had more. For a slower
// function, it returns one that is slower in the same pass.
func (f Function) StillWorse(ctx context.Context, program []byte) (_ Function, found bool, _ error) {
	u := *f.from
	u.Text = program
	limit := min(u.limit, firstLimit(program))
	if f.Status == Slower {
		limit = u.limit
	}
	var both [2]compilation
	for i, s := range u.sides {
		c, err := s.compile(ctx, u.program(), limit)
		both[i] = c
		if err != nil || !c.done {
			return f, false, err
		}
	}
	if f.Status == Slower {
		slower, err := u.slower(ctx, both)
		i := slices.IndexFunc(slower, func(g Function) bool { return g.Cause == f.Cause })
		if i >= 0 {
			return slower[i], true, nil
		}
		return f, false, err
	}
	grew, _ := f.Growth()
	added := slices.DeleteFunc(f.effects(), func(effect string) bool { return !strings.HasPrefix(effect, "+") })
	candidates := slices.DeleteFunc(u.rated(both[baseline].output, both[target].output), func(g Function) bool {
		grows, _ := g.Growth()
		return g.After == nil || g.Reason != "" || grew > 0 && grows <= 0 ||
			len(added) > 0 && !slices.ContainsFunc(g.effects(), func(effect string) bool { return slices.Contains(added, effect) })
	})
	countCycles(ctx, candidates)
	nameCauses(candidates)
	i := slices.IndexFunc(candidates, func(g Function) bool { return g.Status == Worse })
	if i >= 0 {
		return candidates[i], true, nil
	}
	return f, false, ctx.Err()
}
