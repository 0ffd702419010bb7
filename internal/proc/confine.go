package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// Confinement is what the kernel lets a process do. It may read files, but it writes only below the writable
// folders and to its own standard streams and /dev/null, opens no socket, signals or traces no other process, and
// starts no other program. It cannot change the mode, owner, times or attributes of any file.
type Confinement struct {
	Writable []string
	// Children lets it start programs, which are confined with it and share a TMPDIR of their own.
	// A script always may.
	Children bool
}

// ErrCannotConfine is why a confined run fails where the kernel lacks the means.
var ErrCannotConfine = errors.New("this system cannot confine a process")

// CanConfine returns nil if this kernel confines processes, and otherwise says why not.
func (r *Runner) CanConfine() error { return r.canConfine() }

// probeConfinement has a confined shell write to the root of the scratch folder, which must fail.
func (r *Runner) probeConfinement() error {
	forbidden := filepath.Join(r.scratch, "forbidden")
	result, err := r.Run(context.Background(), Command{
		Path: "/bin/sh", Args: []string{"-c", `echo started; echo >"$0"`, forbidden},
		CPU: time.Minute, Memory: 1 << 30, Stdout: 100, Stderr: 1000, Confine: &Confinement{},
	})
	switch {
	case err != nil:
		return err
	case len(result.Stdout) == 0:
		return fmt.Errorf("%w: a confined shell does not start", ErrCannotConfine)
	case os.Remove(forbidden) == nil:
		return fmt.Errorf("%w: a confined shell wrote a file", ErrCannotConfine)
	}
	return nil
}

// prepare sets the environment of a command and returns its whole confinement. It has a temporary folder if it may
// have children.
func (c Confinement) prepare(cmd *exec.Cmd, temporary string) Confinement {
	// LeakSanitizer traces its own process, and LLVM dies in its stack dump if it cannot write the symbolizer's input.
	cmd.Env = append(cmd.Env, "LSAN_OPTIONS=detect_leaks=0")
	if temporary == "" {
		cmd.Env = append(cmd.Env, "LLVM_DISABLE_SYMBOLIZATION=1")
		return c
	}
	cmd.Env = append(cmd.Env, "TMPDIR="+temporary)
	return Confinement{Writable: append(slices.Clip(c.Writable), temporary), Children: true}
}

func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [2]byte
	_, err = io.ReadFull(file, start[:])
	return err == nil && string(start[:]) == "#!"
}
