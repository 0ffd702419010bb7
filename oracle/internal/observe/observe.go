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
)

// llvmSymbol is in every tool that is built on LLVM and has symbols.
const llvmSymbol = "_ZN4llvm11raw_ostream5writeEPKcm"

// Report is what was seen of one run.
type Report struct {
	// SetupError says why the run lacked what its setups do, and Untraced why it was not watched.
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
	ToTheEnd  bool
	schedules bool
	// Running has LLVM's own lines on the passes that were running, if a cycle ended the run.
	Running []string
	// Function is the one that Steps shows, if they name it.
	Function string

	// Printed says that functions were called in the compiler, and Spoiled that one of them did not return.
	Printed, Spoiled bool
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
	watch := func(p *proc.Process, t *ptrace.Tracee) error {
		w := newWatcher(t, in.Watch, limit, report)
		if stuck, err := w.isStuck(); stuck || err != nil {
			if stuck {
				p.Expire()
			}
			return err
		}
		err := w.run()
		if report.Cycle {
			p.End()
		}
		return err
	}
	switch {
	case len(in.Setups) > 0:
		c.HoldInput, c.Observe = true, func(p *proc.Process) {
			report.SetupError = unlessEnded(p.AttachAtStart(llvmSymbol, func(t *ptrace.Tracee) error {
				for _, setup := range in.Setups {
					if err := setup(t); err != nil {
						return err
					}
				}
				p.SendInput()
				if in.Watch.From > 0 {
					if err := watch(p, t); err != nil {
						return err
					}
				}
				_, err := t.Next(ptrace.Forever)
				return err
			}))
			report.Untraced = report.SetupError
		}
	case in.Watch.From > 0:
		c.Observe = func(p *proc.Process) {
			// Behind a wrapper, the compiler may not have started yet.
			for from := cmp.Or(in.Watch.Stuck, in.Watch.From); p.Await(from); from *= 2 {
				err := p.Attach(func(t *ptrace.Tracee) error {
					if _, err := t.Next(0); err != nil {
						return err
					}
					if t.Address(llvmSymbol) == 0 {
						return errNoSymbols
					}
					report.Untraced = nil
					return watch(p, t)
				})
				// A try that comes too late leaves the reason that the one before it gave.
				report.Untraced = cmp.Or(unlessEnded(err), report.Untraced)
				if !errors.Is(err, errNoSymbols) {
					return
				}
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
