package driver

import (
	"context"
	"errors"
	"fmt"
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
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
)

// binary is what all uses of one executable share.
type binary struct {
	name, path string
	// files holds the executable first, and then the libraries that have its compiler's code.
	files     []loadedFile
	control   ending.Control
	limits    judge.Limits
	processes *proc.Runner
	// probing outlives the call that opened the binary, since probes run when their answers are first needed.
	probing   context.Context
	probes    memo[ending.Run]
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
type memo[T ending.Run | bool | runnerOrReason | []judge.Setting] struct {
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
		return nil, judge.Missing(fmt.Errorf("%s is not installed, or not on PATH", name))
	}
	if err != nil {
		return nil, judge.Missing(fmt.Errorf("cannot run %s: %w", name, errors.Unwrap(err)))
	}
	b := &binary{name: name, path: path, limits: limits, probing: context.WithoutCancel(ctx)}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	b.processes, err = proc.NewRunner()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", judge.ErrSetup, err)
	}
	b.files = append([]loadedFile{{path, info}}, b.libraries(ctx)...)
	return b, nil
}

func (b *binary) Close() {
	b.processes.Close()
	b.covered.close()
}

func (b *binary) Limits() judge.Limits { return b.limits }

func (b *binary) Startup() time.Duration { return b.startup }

func (b *binary) confined() bool { return b.limits.Confined && b.processes.CanConfine() == nil }

func (b *binary) MayRun(c toolcmd.Command) error {
	setting := c.Unvetted()
	if setting != "" && b.limits.Confined && !b.confined() {
		return fmt.Errorf("%s may write files, and %s cannot be confined (%w); if you trust it, pass the command with --target",
			setting, b.name, b.processes.CanConfine())
	}
	return nil
}

// Sibling finds another tool of the same installation: beside the real file, or with the same suffix.
func (f filter) Sibling(name string) (string, error) {
	resolved, err := filepath.EvalSymlinks(f.path)
	if err == nil {
		path, err := exec.LookPath(filepath.Join(filepath.Dir(resolved), name))
		if err == nil {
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
