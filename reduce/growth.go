package reduce

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
)

// growth says how the time of the result grows with its size, or returns "" if no smaller program was slow.
func (s *session) growth() string {
	size := s.best().Module.Size()
	var points []string
	for _, t := range s.timings {
		if t.Instructions < size && t.CPU < s.best().Target.Profile().Limits.CPU {
			points = append(points, fmt.Sprintf("%v for %d instructions", t.CPU.Round(10*time.Millisecond), t.Instructions))
		}
	}
	if len(points) == 0 {
		return ""
	}
	return fmt.Sprintf("This may end, but the time grows steeply with the size: %s, and more than %v for these %d.",
		strings.Join(points, ", "), s.best().Target.Profile().Limits.CPU, size)
}

// whileShrinking returns a context that ends once a while has passed in which the program has not lost a fifth of its
// size. At the edge of the time limit each step costs that limit, and the last ones gain little.
func whileShrinking(ctx context.Context, c judge.Case) (_ context.Context, shrunk func(size int), stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	while, mark := 10*time.Second+2*c.Target.Profile().Limits.CPU, c.Module.Size()
	timer := time.AfterFunc(while, cancel)
	shrunk = func(size int) {
		if size <= mark*4/5 {
			mark = size
			timer.Reset(while)
		}
	}
	return ctx, shrunk, func() { timer.Stop(); cancel() }
}
