package judge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Output returns what a tool prints for a program. It is an error if the tool does not finish.
func Output(ctx context.Context, target Target, program []byte) ([]byte, error) {
	tool, ok := target.(Tool)
	if !ok {
		return nil, fmt.Errorf("%s prints nothing for another compiler to read", target.Profile().Command)
	}
	r, err := tool.Run(ctx, Invocation{Input: program, Fixpoint: OneIteration})
	if err == nil && r.Ending != Finished {
		err = fmt.Errorf("%s gave no output: %s", target.Profile().Command, cmp.Or(r.Message, "it passed a limit"))
	}
	return r.Stdout, err
}

// Read parses a program as a target would have it read.
func Read(ctx context.Context, target Target, p Program) (*ir.Module, error) {
	tool, ok := target.(Tool)
	if ok {
		return tool.Read(ctx, p)
	}
	return irtext.Parse(p.Name, p.Text)
}

// Close removes the temporary files of a target, if it has any.
func Close(target Target) {
	closer, ok := target.(interface{ Close() })
	if ok {
		closer.Close()
	}
}

// CheckOrRefuse is Target.Check with the outcome of a batch for a program that is refused, in place of the error.
func CheckOrRefuse(ctx context.Context, target Target, p Program, o Options) (Outcome, error) {
	outcome, err := target.Check(ctx, p, o)
	if errors.Is(err, ErrRejected) {
		return Outcome{Result: verdict.Result{Verdict: verdict.Unknown, Reason: err.Error()}, Refused: true}, nil
	}
	return outcome, err
}

// PrintsOutput reports whether a target prints a compiled form of the program. IR of any dialect and assembly have
// this in common: they name the program's functions. Where no such name is known, any output counts.
func PrintsOutput(ctx context.Context, target Target, p Program) (bool, error) {
	tool, ok := target.(Tool)
	if !ok {
		return true, nil // the output of a compiler in this process has been verified
	}
	run, err := tool.Run(ctx, Invocation{Input: p.Text, Fixpoint: OneIteration})
	if err != nil || run.Ending != Finished {
		return false, err
	}
	printed := len(bytes.TrimSpace(run.Stdout)) > 0
	m, err := tool.Read(ctx, p)
	if err != nil {
		return printed, ctx.Err()
	}
	funcs := slices.DeleteFunc(slices.Collect(m.Definitions()), func(f *ir.Func) bool { return f.Name == ir.TopLevel })
	if len(funcs) == 0 {
		return printed, nil
	}
	return slices.ContainsFunc(funcs, func(f *ir.Func) bool { return namesFunction(run.Stdout, f.Name) }), nil
}

func namesFunction(output []byte, name string) bool {
	return slices.ContainsFunc([]string{"@" + name, name + ":", `"` + name + `"`}, func(spelling string) bool {
		return bytes.Contains(output, []byte(spelling))
	})
}

// Function is a target in this process, whose hangs only a clock can show.
type Function interface {
	// Within returns it with another time limit.
	Within(time.Duration) Target
}
