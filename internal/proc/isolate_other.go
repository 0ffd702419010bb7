//go:build !linux || !amd64

package proc

import "github.com/fixpoint/fixpoint/internal/proc/ptrace"

// Isolate is not reached here, since there is no tracee.
func Isolate(*ptrace.Tracee) error { return ptrace.Supported() }

// NewStack is not reached either.
func NewStack(*ptrace.Tracee) error { return ptrace.Supported() }
