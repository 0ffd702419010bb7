// Package growth measures how the cost of compiling grows with the size of a program.
package growth

import (
	"context"
	"math"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/pattern"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const (
	// noise is more than the start of a compiler varies by.
	noise = 12 * time.Millisecond
	// shortRun is ample for a compiler to start and compile the smallest program of a pattern.
	shortRun = 300 * time.Millisecond
	// Healthy is more than a whole pipeline should spend on an instruction.
	Healthy = 100 * time.Microsecond
	// stride is the factor by which the time is meant to grow from one size to the next.
	stride = 3
	// overshoot is how much longer than enough a run may take when no size lies between it and the last that finished.
	overshoot = 1200 * time.Millisecond
)

// Bounds say how far to measure.
type Bounds struct {
	// Enough is the time at which the growth is clear.
	Enough time.Duration
	// Size and Instructions are the most that a program may have.
	Size, Instructions int
}

// Measure compiles ever larger programs of a pattern. It has no points if the compiler does not finish the first.
func Measure(ctx context.Context, meter judge.Meter, p pattern.Pattern, b Bounds) (verdict.Scaling, error) {
	if p.Repeats() {
		b.Size = min(b.Size, p.SizeFor(b.Instructions))
	}
	var points []verdict.Point
	// stopped is the least size that did not finish, and allowed the time that it had.
	var stopped verdict.Point
	for size := 1; size > 0; size = next(points, stopped, b) {
		limit := shortRun + Healthy*time.Duration(p.Instructions(size))
		if len(points) > 0 {
			limit = max(limit, stride*stride*points[len(points)-1].CPU())
		}
		// Past enough, one more run only has to show that the time goes on growing.
		final := len(points) > 0 && isEnough(points, b)
		if final {
			limit = stride * points[len(points)-1].CPU()
		} else if size == stopped.Size || limit > b.Enough+overshoot {
			limit = b.Enough + overshoot
		}
		cost, err := meter.Measure(ctx, p.At(size), limit, false)
		if err != nil {
			return verdict.Scaling{}, err
		}
		point := PointOf(size, p.Instructions(size), cost)
		if cost.Ending == judge.Finished {
			points = append(points, point)
			continue
		}
		point.Stopped = true
		if !cost.Ran() || len(points) == 0 {
			break
		}
		if size == stopped.Size || final {
			points = append(points, point)
			break
		}
		stopped = point
	}
	g := Of(points, p.Counts)
	g.Script = p.Script()
	return g, nil
}

// next returns the size to measure next, or 0. It halves the way back from one that did not finish.
func next(points []verdict.Point, stopped verdict.Point, b Bounds) int {
	last := points[len(points)-1]
	if isEnough(points, b) && len(significant(points)) > 1 || last.Size >= b.Size {
		return 0
	}
	factor := 2.0
	// An exponential has shown long before this size, so larger steps are safe while nothing is seen.
	const small = 32
	exponent := exponentOf(points)
	if last.CPU()-points[0].CPU() < noise && last.Size >= small {
		factor = 4
	} else if exponent > 1 {
		factor = min(factor, math.Pow(stride, 1/exponent))
	}
	size := min(b.Size, max(last.Size+1, int(float64(last.Size)*factor)))
	if stopped.Size > last.Size {
		size = min(size, (last.Size+stopped.Size+1)/2)
	}
	return size
}

func isEnough(points []verdict.Point, b Bounds) bool {
	return points[len(points)-1].CPU()-points[0].CPU() >= b.Enough
}

// PointOf returns the measurement of one run.
func PointOf(size, instructions int, cost judge.Cost) verdict.Point {
	return verdict.Point{Size: size, Instructions: instructions, Seconds: cost.CPU.Round(time.Millisecond).Seconds(), Bytes: cost.PeakMemory}
}
