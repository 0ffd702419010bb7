package machine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"

	"github.com/fixpoint/fixpoint/internal/proc"
)

// ErrSetup marks a failure that is no fault of the program, such as a full disk or a linker that cannot start.
var ErrSetup = errors.New("cannot run machine code")

func setupError(err error) error { return fmt.Errorf("%w: %w", ErrSetup, err) }

// diskFull matches what tools print when they cannot write their output.
var diskFull = regexp.MustCompile(`No space left on device|[Qq]uota exceeded`)

// DiskError returns an ErrSetup if a tool says that it failed for lack of space.
func DiskError(stderr []byte) error {
	message := diskFull.Find(stderr)
	if message != nil {
		return setupError(fmt.Errorf("writing to %s: %s", os.TempDir(), message))
	}
	return nil
}

// Classify marks an error as ErrSetup if it comes from a file or a system call.
func Classify(err error) error {
	_, file := errors.AsType[*fs.PathError](err)
	_, call := errors.AsType[*os.SyscallError](err)
	if (file || call) && !errors.Is(err, ErrSetup) {
		return setupError(err)
	}
	return err
}

// Confine returns a confinement with the given writable folders, or nil where the kernel has none.
func Confine(processes *proc.Runner, writable ...string) *proc.Confinement {
	if errors.Is(processes.CanConfine(), proc.ErrCannotConfine) {
		return nil
	}
	return &proc.Confinement{Writable: writable}
}

// unknownMachine matches what a linker says of an object for a machine that is newer than itself.
var unknownMachine = regexp.MustCompile(`unsupported e_machine|unknown target machine`)

// checkSetup links and starts the runtime alone. If that fails too, the code under test is not to blame.
func (r *Runner) checkSetup(ctx context.Context) error {
	if r.works.Load() {
		return nil
	}
	harness, err := r.compileHarness(ctx, r.config.Plain, nil, nil, nil)
	if err != nil {
		return err
	}
	err = r.withProgram(ctx, []object{harness}, true, func(e *executable) error {
		_, err := r.runProcess(ctx, e, "", nil)
		return err
	})
	if err != nil && !errors.Is(err, ErrSetup) && !unknownMachine.MatchString(err.Error()) {
		return setupError(err)
	}
	r.works.Store(err == nil)
	return err
}
