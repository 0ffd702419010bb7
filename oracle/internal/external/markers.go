package external

import (
	"context"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/pack"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/driver"
	"github.com/fixpoint/fixpoint/oracle/internal/listing"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// lostMarkers returns a miscompile for each function whose volatile or atomic accesses the code generator does not keep.
func (t *Tool) lostMarkers(ctx context.Context, m *ir.Module) []verdict.Result {
	if t.changesMeaning() != nil || !refine.HasMarkers(m) {
		return nil
	}
	return refine.Markers(m, func(m *ir.Module) (listing.MIR, bool) {
		text, ok := driver.MachineIR(ctx, t.driver, llvm.Print(m))
		if !ok {
			return listing.MIR{}, false
		}
		mir, err := listing.ReadMIR(string(text))
		return mir, err == nil
	})
}

// withMarkers returns the verdict on running a program, unless that is no failure and its markers show one.
func (t *Tool) withMarkers(ctx context.Context, m *ir.Module, ran verdict.Result) verdict.Result {
	if ran.Verdict.IsFailure() {
		return ran
	}
	lost := t.lostMarkers(ctx, m)
	if len(lost) == 0 {
		return ran
	}
	lost[0].Compared = max(ran.Compared, 1)
	return lost[0]
}

// checkMarkers checks those members of a pack that have volatile or atomic accesses, and have not failed.
func (b *batch) checkMarkers(ctx context.Context, members []int) error {
	marked := slices.DeleteFunc(slices.Clone(members), func(place int) bool {
		return b.confirmed[place] || b.outcomes[place].Verdict.IsFailure() || !refine.HasMarkers(b.programs[place])
	})
	if len(marked) == 0 {
		return nil
	}
	p, _ := pack.First(b.programs, marked, len(marked))
	for _, result := range b.tool.lostMarkers(ctx, p.Module) {
		place := p.Members[p.Owners[result.Function]]
		if !b.confirmed[place] {
			err := b.judged(ctx, place, result)
			if err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}
