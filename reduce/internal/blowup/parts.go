package blowup

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/growth"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/reduce/internal/shrink"
)

// OverParts measures the growth over ever smaller parts of a program in which nothing repeats. It returns nil if the
// shrinker offers too few parts on which the slow pass still takes time.
func (b Blowup) OverParts(ctx context.Context, o shrink.Options) (*verdict.Scaling, error) {
	const enough, mostRuns = 4, 24
	var points []verdict.Point
	size, runs := b.Module.Size(), 0
	searching, stop := context.WithCancel(ctx)
	defer stop()
	_, err := shrink.Module(searching, b.Module, func(ctx context.Context, candidates iter.Seq[*ir.Module]) (int, error) {
		place := -1
		for m := range candidates {
			place++
			if m.Size() < size/4 || m.Size() > size*4/5 {
				continue
			}
			hot, cost, err := b.spent(ctx, irtext.Print(m), time.Second+healthyTime(m))
			runs++
			if len(points) >= enough || runs >= mostRuns {
				stop()
			}
			if err != nil {
				return -1, err
			}
			if hot.Seconds < (working / 4).Seconds() {
				continue
			}
			size = m.Size()
			if cost.Ending == judge.Finished {
				points = append(points, growth.PointOf(size, size, cost))
			}
			return place, nil
		}
		return -1, nil
	}, o)
	if ctx.Err() != nil || err != nil && searching.Err() == nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if len(points) < 2 {
		return nil, nil
	}
	empty, err := b.meter.Measure(ctx, irtext.Print(b.Module.Keeping(func(string) bool { return false })), time.Second, false)
	points = append(points, verdict.Point{Size: 1, Seconds: empty.CPU.Round(time.Millisecond).Seconds()})
	slices.Reverse(points)
	return new(growth.Of(points, "the number of instructions in a part of the program")), err
}
