// Package ptrace looks inside a running process on x86-64 Linux: it finds functions, stops at them, reads and writes
// memory, calls functions, walks the stack and forks it.
//
// Only the thread that an event concerns is stopped, and the others run on. Signals reach the process as ever.
package ptrace

import (
	"errors"
	"os"
	"sync/atomic"
	"syscall"
	"time"
)

var (
	// ErrCannotTrace starts the errors that say why a process cannot be traced.
	ErrCannotTrace = errors.New("cannot trace")
	// ErrEnded says that the process has exited, was killed, or has become another program.
	ErrEnded = errors.New("the process has ended")
	// ErrMissed says that a thread could not be kept stopped, because it ended or had a signal to take. Another try may work.
	ErrMissed = errors.New("the thread could not be kept stopped")
)

// Tracee is a traced process. All its methods must be called from the goroutine that it was given to.
type Tracee struct {
	*Space
	// Registers are those of the stopped thread. Changes take effect when it runs again.
	Registers Registers

	// OnCrash, if it is set, is called with a thread that is about to get the signal of a fault, or of an abort by its own
	// process. The signal is delivered afterwards.
	OnCrash func(syscall.Signal)

	// OnExec, if it is set, is called when the process has become another program, which then stays traced. It must call
	// Update. Otherwise that ends the tracing.
	OnExec func() error

	// Unpinned keeps the tracer from sharing a core with the process, whose new threads would stay on that core.
	Unpinned bool

	// tracer is the thread that traces.
	tracer int
	// guest says that the process must survive its tracer, and isCopy that it is the fork of another.
	guest, isCopy bool
	// inherited is the CPU time with which the clock of a copy starts.
	inherited time.Duration
	refunded  atomic.Int64
	// newborn has the children whose first stop has come before their parent's report of them.
	newborn map[int]bool
	// suspended says that the last stop was for a signal such as that of Ctrl-Z.
	suspended bool
	// forking says that the next child is a copy.
	forking bool
	// stubAt is where stubCode lies, and systemCalls counts its uses.
	stubAt      uint64
	systemCalls int

	memory  *os.File
	threads map[int]bool
	// stopped is the thread that the last event concerned, or 0 if it is running. last stays set.
	stopped, last int
	// kernelHas is what the kernel holds of Registers.
	kernelHas Registers
	// queued are stops of other threads that came during a call or a step, and deferred are signals that did.
	queued   []stop
	deferred []syscall.Signal
	// scratch is how much of the stack Push has used since the last event.
	scratch uint64
	ended   bool
	breakpoints
	sharing
	patience
}

// Registers has the layout of the kernel's user_regs_struct.
type Registers struct {
	R15, R14, R13, R12, RBP, RBX, R11, R10, R9, R8, RAX, RCX, RDX, RSI, RDI uint64
	Syscall, RIP, CS, Flags, RSP, SS, FSBase, GSBase, DS, ES, FS, GS        uint64
}

func (r *Registers) arguments() []*uint64 {
	return []*uint64{&r.RDI, &r.RSI, &r.RDX, &r.RCX, &r.R8, &r.R9}
}

// Arg returns one of the first six words that a function was given, at its entry. A method's object comes first.
func (t *Tracee) Arg(i int) uint64 { return *t.Registers.arguments()[i] }

// Thread returns the id of the thread that the last event concerned.
func (t *Tracee) Thread() int { return t.last }

// CPU returns the CPU time that the process has used.
func (t *Tracee) CPU() time.Duration { return t.inherited + cpuTime(t.pid) - t.Refunded() }

// Refund takes time that the tracer has made the process spend off its clock. The watchdogs leave it out too.
func (t *Tracee) Refund(d time.Duration) { t.refunded.Add(int64(d)) }

// Refunded returns the sum of the refunds. Any goroutine may call it.
func (t *Tracee) Refunded() time.Duration { return time.Duration(t.refunded.Load()) }
