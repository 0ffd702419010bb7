package reduce

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce/internal/shrink"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

// A Test says whether a program is still interesting. With several jobs it is called from several goroutines.
type Test func(ctx context.Context, program []byte) (bool, error)

// While shrinks LLVM or MLIR text while a test holds. Of the options it heeds Name, Jobs and Progress, and its cases
// have no target and no result. It ends as [Reduce] does.
func While(ctx context.Context, test Test, program []byte, o Options) (Reduction, error) {
	input, err := read(ctx, nil, program, o)
	if err != nil {
		return Reduction{}, err
	}
	m, text := input.Module, input.Text
	if holds, err := test(ctx, text); err != nil {
		return Reduction{}, err
	} else if !holds {
		return Reduction{}, &NoFailureError{oracle.Result{Verdict: oracle.OK}, "the test does not find " + o.name() + " interesting"}
	}
	r := Reduction{Case: Case{Text: text, Instructions: m.Size()}, Original: m.Size()}
	o.report(r.Case)
	t, options := trial.Of(trial.Predicate(test), o.Jobs), shrinkOptions(m, !llvm.HasOpaquePointers(text))
	options.KeepTriple = true
	options.Accepted = func(m *ir.Module) {
		r.Case = Case{Text: irtext.Print(m), Instructions: countInstructions(m)}
		o.report(r.Case)
	}
	_, err = shrink.Module(ctx, m, t.First, options)
	for i := 1; i < repeats && err == nil && !r.Flaky; i++ {
		var holds bool
		holds, err = test(ctx, r.Text)
		r.Flaky = err == nil && !holds
	}
	if err != nil && ctx.Err() == nil {
		return Reduction{}, err
	}
	r.Candidates, r.Interrupted = t.Tried, err != nil
	return r, nil
}

// WithScript is [While] for a script as llvm-reduce takes it: it gets the name of a file, and exits with 0 if that
// is interesting. The script sets its own limits.
func WithScript(ctx context.Context, script string, program []byte, o Options) (Reduction, error) {
	path, err := filepath.Abs(script)
	if err != nil {
		return Reduction{}, err
	}
	if _, err := exec.LookPath(path); err != nil {
		return Reduction{}, fmt.Errorf("cannot run the test %s: %w", script, errors.Unwrap(err))
	}
	processes, err := proc.NewRunner()
	if err != nil {
		return Reduction{}, err
	}
	defer processes.Close()
	return While(ctx, func(ctx context.Context, candidate []byte) (bool, error) {
		dir, err := processes.Scratch()
		if err != nil {
			return false, err
		}
		defer os.RemoveAll(dir)
		file := filepath.Join(dir, "input"+irfile.FormatOf("", candidate).Extension())
		if err := os.WriteFile(file, candidate, 0o600); err != nil {
			return false, err
		}
		// The shell runs a script that has no #! line, as llvm-reduce's users expect.
		result, err := processes.Run(ctx, proc.Command{
			Path: "/bin/sh", Args: []string{"-c", `exec "$0" "$1" >/dev/null 2>&1`, path, file}, CPU: 1000 * time.Hour, Memory: 1 << 46,
		})
		return result.Succeeded(), err
	}, program, o)
}
