// Package observe watches what a running compiler does, in a build that was not made for it.
//
// A compiler that runs longer than it takes to start is looked at from time to time. Breakpoints on return addresses
// tell which call keeps running. Breakpoints on a few exported functions, the probes, tell whether it makes the same
// calls in the same order. If it does, the compiler's own printer shows the program at each, until that recurs.
package observe

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

// Report is what was seen of one run.
type Report struct {
	// SetupError says why the setups did not take effect, and Untraced why the run was not watched.
	SetupError, Untraced error

	// Cycle says that the run was ended because its rewrites repeat, or else the state of the whole process does.
	Cycle bool
	// Steps holds one period of the rewrites, or some of them if they have none.
	Steps []verdict.Step
	// Repeats names what one period rewrites.
	Repeats []string
	// Rewriting says that the compiler was changing the program when it was last looked at.
	Rewriting bool

	// Calls are those that did not return during the last stretch that was watched, innermost first.
	Calls []Call
	// ToTheEnd says that this stretch was the second half of the time limit.
	ToTheEnd bool
	// schedules says that an instruction scheduler kept meeting other instructions in that stretch.
	schedules bool
	// Running has LLVM's own lines on the passes that were running, if a cycle ended the run.
	Running []string
	// Function is the one that Steps shows, if they name it.
	Function string

	// Printed says that functions were called in the compiler, and Spoiled that one of them did not return.
	Printed, Spoiled bool
	// Abandoned says that the tracer got stuck, so that the run was killed and tells nothing.
	Abandoned bool
}

// Call is a function that is running.
type Call struct {
	// Symbol is mangled, or empty.
	Symbol string
	// Address is that of the instruction in progress, in File. HasLines says that the file can name its source line.
	File     string
	Address  uint64
	HasLines bool
}

// Observe arranges for a command to be traced as an invocation asks. The report is complete once the command has run.
func Observe(c *proc.Command, in judge.Invocation) *Report {
	report, limit := &Report{}, c.CPU
	// The tracer writes to a report of its own, since it may go on doing so after its watchdog has given it up.
	seen := &Report{}
	watch := func(p *proc.Process, t *ptrace.Tracee) error {
		w := newWatcher(t, in.Watch, limit, seen)
		if !in.Packed {
			w.largest = in.Watch.Size // a program that runs alone may be one large function
		}
		stuck, err := w.isStuck()
		if stuck {
			p.Expire()
		}
		if stuck || err != nil {
			return err
		}
		err = w.run()
		if seen.Cycle {
			p.End()
		}
		return err
	}
	finish := func(err error) {
		report.Abandoned = errors.Is(err, proc.ErrTracerStuck)
		if !report.Abandoned {
			*report = *seen
		}
	}
	switch {
	case len(in.Setups) > 0:
		c.HoldInput, c.Observe = true, func(p *proc.Process) {
			err := p.AttachAtStart(mangled.StreamWrite, func(t *ptrace.Tracee) error {
				for _, setup := range in.Setups {
					err := setup(t)
					if err != nil {
						return err
					}
				}
				p.SendInput()
				if in.Watch.From > 0 {
					err := watch(p, t)
					if err != nil {
						return err
					}
				}
				_, err := t.Next(ptrace.Forever)
				return err
			})
			finish(err)
			report.SetupError = unlessEnded(err)
			report.Untraced = report.SetupError
		}
	case in.Watch.From > 0:
		c.Observe = func(p *proc.Process) {
			// Behind a wrapper, the compiler may not have started yet.
			for from := cmp.Or(in.Watch.Stuck, in.Watch.From); p.Await(from); from *= 2 {
				err := p.Attach(func(t *ptrace.Tracee) error {
					_, err := t.Next(0)
					if err != nil {
						return err
					}
					if t.Address(mangled.StreamWrite) == 0 {
						return errNoSymbols
					}
					seen.Untraced = nil
					return watch(p, t)
				})
				finish(err)
				// If the command ended before this try, the reason of the previous try stands.
				report.Untraced = cmp.Or(unlessEnded(err), report.Untraced)
				if !errors.Is(err, errNoSymbols) {
					return
				}
				seen.Untraced = err
			}
		}
	}
	return report
}

var errNoSymbols = fmt.Errorf("%w, because it has none of LLVM's symbols", ptrace.ErrCannotTrace)

func unlessEnded(err error) error {
	if errors.Is(err, ptrace.ErrEnded) {
		return nil
	}
	return err
}
