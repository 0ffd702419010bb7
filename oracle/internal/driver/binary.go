package driver

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// binary is what all uses of one executable share.
type binary struct {
	name, path string
	file       fs.FileInfo
	limits     judge.Limits
	processes  *proc.Runner
	// probing outlives the call that opened the binary, since probes run when their answers are first needed.
	probing   context.Context
	probes    memo[Run]
	abilities memo[bool]
	runners   memo[runnerOrReason]
	// settings holds what campaigns may vary, and varied is set once one has asked.
	settings memo[[]judge.Setting]
	varied   atomic.Bool
	covered  covered
	// startup and pointerFlag, which is needed for text that has `ptr`, are set by start.
	startup     time.Duration
	pointerFlag string
	// silentDumps is set once a stack dump has named no function, as those of opt 16 and older never do.
	silentDumps atomic.Bool
}

// memo computes each of its values once, unless there are thousands.
type memo[T Run | bool | runnerOrReason | []judge.Setting] struct {
	mu     sync.Mutex
	values map[string]func() T
}

func (m *memo[T]) get(key string, compute func() T) T {
	m.mu.Lock()
	// A campaign that varies its command asks about new ones for as long as it runs.
	const most = 4096
	if m.values == nil || len(m.values) >= most {
		m.values = map[string]func() T{}
	}
	if m.values[key] == nil {
		m.values[key] = sync.OnceValue(compute)
	}
	value := m.values[key]
	m.mu.Unlock()
	return value()
}

func openBinary(ctx context.Context, name string, limits judge.Limits) (*binary, error) {
	path, err := exec.LookPath(name)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("%s is not installed, or not on PATH", name)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", name, errors.Unwrap(err))
	}
	b := &binary{name: name, path: path, limits: limits, probing: context.WithoutCancel(ctx)}
	b.file, err = os.Stat(path)
	if err != nil {
		return nil, err
	}
	b.processes, err = proc.NewRunner()
	return b, err
}

func (b *binary) Close() {
	b.processes.Close()
	b.covered.close()
}

func (b *binary) Limits() judge.Limits { return b.limits }

func (b *binary) Startup() time.Duration { return b.startup }

func (b *binary) confined() bool { return b.limits.Confined && b.processes.CanConfine() == nil }

func (b *binary) MayRun(c toolcmd.Command) error {
	if setting := c.Unvetted(); setting != "" && b.limits.Confined && !b.confined() {
		return fmt.Errorf("%s may write files, and %s cannot be confined (%w); if you trust it, pass the command with --target",
			setting, b.name, b.processes.CanConfine())
	}
	return nil
}

// unchanged keeps findings from being credited to a build that is no longer the one running.
func (b *binary) unchanged() error {
	now, err := os.Stat(b.path)
	if err != nil || !os.SameFile(now, b.file) || now.Size() != b.file.Size() || !now.ModTime().Equal(b.file.ModTime()) {
		return fmt.Errorf("%s was replaced or removed while in use: run the command again to go on with the new one", b.name)
	}
	return nil
}

// describe names the build. A release has a version; builds in between differ only in their files.
func (b *binary) describe(version string) string {
	if version != "" && !strings.Contains(version, "git") {
		return version
	}
	stamp := fmt.Appendf(nil, "%d %d", b.file.Size(), b.file.ModTime().Unix())
	return strings.TrimSpace(fmt.Sprintf("%s build %08x", version, crc32.ChecksumIEEE(stamp)))
}

// sibling finds another tool of the same installation: beside the real file, or with the same suffix.
func (f filter) sibling(name string) (string, error) {
	if resolved, err := filepath.EvalSymlinks(f.path); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(resolved), name)); err == nil {
			return path, nil
		}
	}
	name += strings.TrimPrefix(filepath.Base(f.path), f.command.Tool.Name)
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s is needed, but is neither beside %s nor on PATH", name, f.name)
	}
	return path, nil
}
