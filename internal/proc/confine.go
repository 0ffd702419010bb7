package proc

import "errors"

// Confinement is what the kernel lets a process do. It may read files, but it writes only below the writable
// folders and to its own standard streams and /dev/null, opens no socket, signals or traces no other process, and
// starts no other program.
type Confinement struct {
	Writable []string
}

// CanConfine returns nil if this kernel confines processes, and otherwise says why not.
func (r *Runner) CanConfine() error { return errors.ErrUnsupported }
