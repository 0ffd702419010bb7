//go:build amd64 || arm64

package proc

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

func startConfined(cmd *exec.Cmd, c Confinement) error {
	version, err := landlockVersion()
	if err != nil {
		return fmt.Errorf("%w: %w", ErrCannotConfine, err)
	}
	return startUnder(version, cmd, c)
}

// startUnder starts a command from a thread that restricts itself first, since a child inherits that.
//
// The thread ends at once. While it lives it is inside the confinement, where the child could signal it or open its
// descriptors, and it could not trace the child. So the child cannot have a parent-death signal either.
func startUnder(landlock int, cmd *exec.Cmd, c Confinement) error {
	ruleset, err := newRuleset(landlock, cmd.Path, c)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)
	// The filter must let this thread fork, but not the child. The kernel ignores the upper half of clone's flags,
	// and the filter looks there for a key that the child never learns.
	key := rand.Uint32() | 1
	cmd.SysProcAttr.Cloneflags, cmd.SysProcAttr.Pdeathsig = uintptr(key)<<32, 0
	filter := assemble(syscallRules(c.Children, landlock >= landlockScopes, key))
	return onDisposableThread(func() error {
		err := restrictThread(ruleset, filter)
		if err != nil {
			return fmt.Errorf("%w: %w", ErrCannotConfine, err)
		}
		return cmd.Start()
	})
}

func restrictThread(ruleset int, filter []unix.SockFilter) error {
	err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	if err != nil {
		return os.NewSyscallError("prctl", err)
	}
	err = dropCapabilities()
	if err != nil {
		return err
	}
	err = enforceRuleset(ruleset)
	if err != nil {
		return err
	}
	return installFilter(filter)
}

// dropCapabilities leaves root only its way past file permissions, which does not get it past Landlock.
func dropCapabilities() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held [2]unix.CapUserData
	err := unix.Capget(&header, &held[0])
	if err != nil {
		return os.NewSyscallError("capget", err)
	}
	kept := held[0].Effective & (1 << unix.CAP_DAC_OVERRIDE)
	held = [2]unix.CapUserData{{Effective: kept, Permitted: kept}}
	return os.NewSyscallError("capset", unix.Capset(&header, &held[0]))
}
