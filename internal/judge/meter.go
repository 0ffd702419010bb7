package judge

import (
	"context"
	"time"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Meter is a Target that can say what compiling a program costs.
type Meter interface {
	Target
	// Measure compiles a program for at most that much CPU time, and judges nothing. A profile adds to the time.
	Measure(ctx context.Context, program []byte, cpu time.Duration, profiled bool) (Cost, error)
}

// Cost is what one run took. The built-in compiler counts its work, and gives that as time.
type Cost struct {
	Ending Ending
	CPU    time.Duration
	// PeakMemory is in bytes, or 0 if it is not known.
	PeakMemory uint64
	// Profile has the passes that took the most time, the most first.
	Profile []verdict.PassCost
}

// Ran reports whether the compiler worked on the program until it finished or reached a limit.
func (c Cost) Ran() bool {
	return c.Ending == Finished || c.Ending == OutOfTime || c.Ending == OutOfMemory
}
