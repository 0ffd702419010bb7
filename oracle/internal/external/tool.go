// Package external runs and judges compilers that are other programs: opt, llc, mlir-opt, and any command that prints IR.
package external

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/oracle/internal/machine"
)

// inputFile stands for the input in a command line.
const inputFile = "{}"

// Tool is a binary with options. It implements judge.Tool.
type Tool struct {
	*binary
	// written holds the options as the user gave them, and options those without input and output.
	written, options []string
	// abilities are probed when first needed, and shared with the tools that With makes.
	abilities func() abilities
	pace      *pace
	machines  *machines
}

// binary is what all uses of one executable share.
type binary struct {
	name, path string
	file       fs.FileInfo
	family     judge.Family
	limits     judge.Limits
	runner     *proc.Runner
	// pointerFlag is needed for text that has `ptr`.
	pointerFlag string
	// silentDumps is set once a stack dump has named no function, as those of opt 16 and older never do.
	silentDumps atomic.Bool
	lastBlamed  atomic.Pointer[string]
}

// New finds the tool that a command line names, and checks that it takes its options.
func New(ctx context.Context, words []string, limits judge.Limits) (*Tool, error) {
	path, err := exec.LookPath(words[0])
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("%s is not installed, or not on PATH", words[0])
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", words[0], errors.Unwrap(err))
	}
	b := &binary{name: words[0], path: path, family: familyOf(words[0]), limits: limits}
	if b.file, err = os.Stat(path); err != nil {
		return nil, err
	}
	if b.runner, err = proc.NewRunner(); err != nil {
		return nil, err
	}
	if b.builtOnMLIR(ctx) {
		b.family = judge.MLIROpt
	}
	t := b.with(words[1:])
	t.abilities = sync.OnceValue(func() abilities { return t.probe(context.WithoutCancel(ctx)) })
	if err := t.checkOptions(ctx); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

var llvmToolName = regexp.MustCompile(`^(opt|llc)([-._].*)?$`)

func familyOf(command string) judge.Family {
	if match := llvmToolName.FindStringSubmatch(filepath.Base(command)); match != nil {
		return judge.Family(match[1])
	}
	return judge.Filter
}

func (b *binary) with(options []string) *Tool {
	t := &Tool{binary: b, written: options, options: options, pace: &pace{}}
	t.machines = &machines{found: map[string]func() (*machine.Runner, error){}}
	if b.family != judge.Filter {
		t.options = withoutFiles(options)
	}
	return t
}

// withoutFiles drops the options that name input and output, since Fixpoint supplies those.
func withoutFiles(options []string) (kept []string) {
	for i := 0; i < len(options); i++ {
		switch name, _, hasValue := strings.Cut(strings.TrimLeft(options[i], "-"), "="); {
		case options[i] == inputFile || options[i] == "-":
		case !strings.HasPrefix(options[i], "-") || name != "o" && name != "S" && name != "disable-output":
			kept = append(kept, options[i])
		case name == "o" && !hasValue:
			i++
		}
	}
	return kept
}

// optionValue returns the last of the optionValues, or "".
func optionValue(options []string, names ...string) string {
	if values := optionValues(options, names...); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// optionValues returns the values of the options with one of the names, spelled -name=value or -name value.
func optionValues(options []string, names ...string) (values []string) {
	for i, option := range options {
		name, given, hasValue := strings.Cut(strings.TrimLeft(option, "-"), "=")
		switch {
		case !strings.HasPrefix(option, "-") || !slices.Contains(names, name):
		case hasValue:
			values = append(values, given)
		case i+1 < len(options):
			values = append(values, options[i+1])
		}
	}
	return values
}

// With returns the same binary under other options.
func (t *Tool) With(options []string) judge.Tool { return t.withOptions(options) }

func (t *Tool) withOptions(options []string) *Tool {
	other := t.with(options)
	other.abilities = t.abilities
	return other
}

// plus returns the tool with more options. It keeps what has been learned of its pace.
func (t *Tool) plus(options ...string) *Tool {
	other := *t
	other.options = slices.Concat(t.options, options)
	return &other
}

// Close ends the tool's guardian and removes its temporary files.
func (b *binary) Close() { b.runner.Close() }

// unchanged keeps findings from being credited to a build that is no longer the one running.
func (b *binary) unchanged() error {
	now, err := os.Stat(b.path)
	if err != nil || !os.SameFile(now, b.file) || now.Size() != b.file.Size() || !now.ModTime().Equal(b.file.ModTime()) {
		return fmt.Errorf("%s was replaced or removed while in use: run the command again to go on with the new one", b.name)
	}
	return nil
}

// sibling finds another tool of the same installation: beside the real file, or with the same version suffix.
func (b *binary) sibling(name string) (string, error) {
	if resolved, err := filepath.EvalSymlinks(b.path); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(resolved), name)); err == nil {
			return path, nil
		}
	}
	if match := llvmToolName.FindStringSubmatch(filepath.Base(b.path)); match != nil {
		name += match[2]
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s is needed, but is neither beside %s nor on PATH", name, b.name)
	}
	return path, nil
}
