package ending

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
)

// ErrKilled is the fault of a run that another program or the kernel ended.
var ErrKilled = errors.New("was ended from outside")

// shellOffset is what a shell adds to the signal that ended its command, to give its own exit status.
const shellOffset = 128

// setupFault returns why a run that did not pass shows nothing about the compiler, or nil.
func setupFault(f Facts, stderr string) error {
	if f.Watchdog != proc.None || f.Seen.Cycle || f.Succeeded() {
		return nil
	}
	name := f.Command.Program
	complaint := diagnose.SystemError(stderr)
	if complaint != "" {
		return fmt.Errorf("%w: %s: %s", judge.ErrSetup, name, complaint)
	}
	signal := outsideSignal(f.Result)
	if signal != 0 {
		return fmt.Errorf("%w: %s %w (%v)", judge.ErrSetup, name, ErrKilled, signal)
	}
	// That is how a write to a mapped file fails.
	if crashSignal(f.Result) == syscall.SIGBUS && isFull(os.TempDir()) {
		return fmt.Errorf("%w: %s has no space left", judge.ErrSetup, os.TempDir())
	}
	return nil
}

// crashSignal returns the signal with which a process crashed, or 0.
func crashSignal(r proc.Result) syscall.Signal {
	return signalAmong(r, syscall.SIGSEGV, syscall.SIGABRT, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE, syscall.SIGTRAP)
}

// outsideSignal returns the signal with which something else ended a process, or 0.
func outsideSignal(r proc.Result) syscall.Signal {
	if r.Signal != 0 && crashSignal(r) == 0 {
		return r.Signal
	}
	return signalAmong(r, syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGXCPU, syscall.SIGXFSZ)
}

// signalAmong returns the one that ended a process or, as a shell reports it, the command that the process ran.
func signalAmong(r proc.Result, signals ...syscall.Signal) syscall.Signal {
	for _, signal := range signals {
		if r.Signal == signal || r.Status == shellOffset+int(signal) {
			return signal
		}
	}
	return 0
}

func isFull(dir string) bool {
	var disk syscall.Statfs_t
	return syscall.Statfs(dir, &disk) == nil && disk.Bavail == 0
}
