package driver

import (
	"errors"

	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

// trace follows a standard tool from before it has read its input to its end.
func trace(p *proc.Process, setups []func(*ptrace.Tracee) error) error {
	err := p.AttachAtStart("_ZN4llvm8InitLLVM", func(t *ptrace.Tracee) error {
		for _, setup := range setups {
			if err := setup(t); err != nil {
				return err
			}
		}
		p.SendInput()
		_, err := t.Next(ptrace.Forever)
		return err
	})
	if errors.Is(err, ptrace.ErrEnded) {
		return nil
	}
	return err
}
