package ptrace

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"syscall"
	"time"
)

// A Copy is a fork of a traced process. It has only the thread that was stopped, and no open file. It stays stopped until
// it is told to run, and dies with its tracer. The original is sent no signal for it, and its own waits do not see it.
type Copy struct {
	*Tracee
	// id is its process id as the original knows it, which differs in a container.
	id uint64
}

// Fork copies the process. If the error is ErrMissed, the thread may have been let go.
func (t *Tracee) Fork() (*Copy, error) {
	t.forking = true
	id, pid, err := t.enterStub(forkEntry, sysClone, nil)
	t.forking = false
	if errors.Is(err, syscall.Errno(restartAlways)) {
		return nil, ErrMissed // a signal is waiting
	}
	if pid == 0 && err != nil {
		return nil, fmt.Errorf("copying the process: %w", err)
	}
	if pid == 0 || !t.awaitBirth(pid) {
		return nil, ErrMissed
	}
	c := &Copy{t.heir(pid), id}
	c.isCopy, c.stubAt, c.onBreakpoint = true, t.stubAt, false
	if err == nil {
		err = c.settle(t.Registers)
	}
	if err != nil {
		c.Kill()
		return nil, fmt.Errorf("copying the process: %w", err)
	}
	return c, nil
}

// heir returns the tracee for a process that has this one's code and breakpoints.
func (t *Tracee) heir(pid int) *Tracee {
	return &Tracee{
		Space: &Space{pid: pid, Modules: t.Modules}, threads: map[int]bool{pid: true}, last: pid, tracer: t.tracer,
		breakpoints: breakpoints{set: maps.Clone(t.set)},
	}
}

// settle takes a new copy out of the stub. Until then it would exit if its tracer were killed.
func (c *Copy) settle(r Registers) error {
	err := errors.Join(request(requestSetOptions, c.pid, ownerOptions), c.hold(c.pid), c.openMemory())
	if err != nil {
		return err
	}
	c.Registers = r
	// If memory runs out, the kernel is to kill the copy first. It works without that.
	_ = os.WriteFile(c.procFile("oom_score_adj"), []byte("1000"), 0)
	// Others may be waiting for the end of a pipe. A kernel before 5.9 lacks the call, and they then wait for the copy.
	_, _ = c.SystemCall(sysCloseRange, 0, math.MaxUint32)
	return nil
}

// Examine calls f with a copy that has no breakpoints, and whose clock starts at cpu.
func (c *Copy) Examine(cpu time.Duration, w Watchdog, f func(*Tracee) error) error {
	c.inherited = cpu - cpuTime(c.pid)
	err := c.clearAll()
	if err != nil {
		return err
	}
	return c.guarded(w, f)
}

// Kill ends the copy. Its memory is freed, but it stays in the table of processes until it is buried or the original ends.
func (c *Copy) Kill() {
	if c.threads == nil {
		return
	}
	if isTracedHere(c.pid, c.pid) { // its number may be another's if something else has killed it
		signalThread(c.pid, c.pid, syscall.SIGKILL)
		reapThread(c.pid)
	}
	c.memory.Close()
	c.threads = nil
}

// Bury has the stopped thread of the original collect a copy that has been killed.
func (t *Tracee) Bury(c *Copy) error {
	const noHang, anyChild = 1, 0x40000000 // WNOHANG, __WALL
	_, err := t.SystemCall(sysWait4, c.id, 0, noHang|anyChild)
	return err
}
