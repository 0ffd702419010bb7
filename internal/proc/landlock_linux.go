//go:build amd64 || arm64

package proc

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The versions of Landlock that brought moves between folders, truncation, and limits on signals.
const landlockRefer, landlockTruncate, landlockScopes = 2, 3, 6

const (
	deviceAccess = unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK
	writeAccess  = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_FIFO |
		unix.LANDLOCK_ACCESS_FS_MAKE_SYM
)

func landlockVersion() (int, error) {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0, fmt.Errorf("the kernel has no Landlock (%w)", errno)
	}
	return int(version), nil
}

// newRuleset returns the descriptor of the rules for running a program.
func newRuleset(version int, program string, c Confinement) (int, error) {
	var write uint64 = writeAccess
	if version >= landlockRefer {
		write |= unix.LANDLOCK_ACCESS_FS_REFER
	}
	if version >= landlockTruncate {
		write |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	attr := unix.LandlockRulesetAttr{Handled_access_fs: write | deviceAccess}
	if version >= landlockScopes {
		attr.Scoped = unix.LANDLOCK_SCOPE_SIGNAL
	}
	allowed := map[string]uint64{os.DevNull: unix.LANDLOCK_ACCESS_FS_WRITE_FILE}
	for _, folder := range c.Writable {
		allowed[folder] = write
	}
	if !c.Children {
		attr.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_EXECUTE
		allowed[program] = unix.LANDLOCK_ACCESS_FS_EXECUTE
		loader := loaderOf(program)
		if loader != "" {
			allowed[loader] = unix.LANDLOCK_ACCESS_FS_EXECUTE
		}
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return 0, os.NewSyscallError("landlock_create_ruleset", errno)
	}
	for path, access := range allowed {
		err := allow(ruleset, path, access)
		if err != nil {
			unix.Close(int(ruleset))
			return 0, &os.PathError{Op: "open", Path: path, Err: err}
		}
	}
	return int(ruleset), nil
}

func allow(ruleset uintptr, path string, access uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}

// enforceRuleset restricts the calling thread alone. Go's Landlock libraries restrict all threads.
func enforceRuleset(ruleset int) error {
	_, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(ruleset), 0, 0)
	if errno != 0 {
		return os.NewSyscallError("landlock_restrict_self", errno)
	}
	return nil
}

// loaderOf returns the dynamic loader that a program names, if any.
func loaderOf(program string) string {
	file, err := elf.Open(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_INTERP {
			path, _ := io.ReadAll(segment.Open()) // the program then fails to start, and that is reported
			return string(bytes.TrimRight(path, "\x00"))
		}
	}
	return ""
}
