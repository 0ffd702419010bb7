package ending

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

// Judge gives the verdict on a run that did not pass.
type Judge struct {
	// Name stands for the compiler in a sentence.
	Name   string
	Limits judge.Limits
	// Rerun gives the compiler the same program again, and has it dump its stack after that much CPU time.
	Rerun func(ctx context.Context, cpu time.Duration, watched bool) (Run, error)
	// Size returns that of the named function, or of the whole program if there is no such function.
	Size func(function string) Size
	// Opaque says that the compiler prints nothing by which to compare two runs that were stopped.
	Opaque bool
	// Source, if it is set, returns file:line for the innermost of some calls that the compiler has lines for.
	Source func(context.Context, []observe.Call) string
}

// Size is how large a program is.
type Size struct {
	count int
	unit  string
	// onePass is more than any one pass should spend on the program.
	onePass time.Duration
}

// Instructions returns the size of IR.
func Instructions(n int) Size {
	return Size{n, "instructions", time.Duration(n) * 50 * time.Microsecond}
}

// SourceBytes returns the size of what a front end reads. rustc checks generic code at about 15 µs a byte.
func SourceBytes(n int) Size {
	return Size{n, "bytes of source", time.Duration(n) * 100 * time.Microsecond}
}

func (s Size) String() string { return fmt.Sprint(s.count, " ", s.unit) }

// Verdict returns a hang, a crash or slow if the compiler failed, and unknown if it declined a program that it had read.
// If nothing was tested, the error wraps [judge.ErrRejected].
func (j Judge) Verdict(ctx context.Context, r Run) (verdict.Result, error) {
	switch r.Ending {
	case judge.Finished:
		return verdict.Result{Verdict: verdict.OK}, nil
	case judge.Crashed:
		return Suspect(r), nil
	case judge.OutOfTime:
		return j.timeout(ctx, r)
	case judge.OutOfMemory:
		return j.growth(ctx, r)
	case judge.Unsupported:
		return unknown(r.Why(j.Name)), nil
	}
	return verdict.Result{}, judge.Reject(errors.New(r.Why(j.Name)))
}

// Suspect returns the verdict that one run suggests. A hang has yet to be told from slow progress.
func Suspect(r Run) verdict.Result {
	switch r.Ending {
	case judge.Crashed:
		return located(verdict.Crash, r)
	case judge.OutOfTime, judge.OutOfMemory:
		return hang(r)
	}
	return unknown(r.Message)
}

func located(kind verdict.Kind, r Run) verdict.Result {
	return verdict.Result{Verdict: kind, Reason: r.Message, Pass: r.Pass, Function: r.Function, Frames: r.Frames}
}

func slow(r Run, reason string) verdict.Result {
	return verdict.Result{Verdict: verdict.Slow, Reason: reason, Pass: r.Pass, Function: r.Function}
}

func unknown(reason string) verdict.Result {
	return verdict.Result{Verdict: verdict.Unknown, Reason: reason}
}
