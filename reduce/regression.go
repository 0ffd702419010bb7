package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/bugreport"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle"
)

// Regression compiles a program in two ways, as an [oracle.Differ] does, and reduces the gravest regression: a new
// failure, or else the function that got worst, which it keeps worse. If a function is named, only that one counts.
// A worse function has no result, and its text starts with both commands and the diff.
func Regression(ctx context.Context, ways oracle.DiffOptions, limits oracle.Limits, function string, program []byte, o Options) (Reduction, error) {
	differ, err := oracle.NewDiffer(ctx, ways, limits)
	if err != nil {
		return Reduction{}, err
	}
	defer differ.Close()
	program, err = irfile.Decode(o.name(), program)
	if err != nil {
		return Reduction{}, err
	}
	functions, err := differ.Text(ctx, o.name(), program)
	if err != nil {
		return Reduction{}, err
	}
	function = strings.TrimPrefix(function, "@")
	functions = slices.DeleteFunc(functions, func(f oracle.FunctionDiff) bool { return function != "" && f.Function != function })
	if len(functions) == 0 {
		return Reduction{}, fmt.Errorf("%s has no function @%s that is compiled", o.name(), function)
	}
	f := slices.MinFunc(functions, oracle.GraverDiff)
	if f.Status == oracle.Refused {
		return Reduction{}, fmt.Errorf("%s: %s", o.name(), f.Reason)
	}
	if !f.IsRegression() {
		message := fmt.Sprintf("nothing in %s is worse: @%s is %s", o.name(), f.Function, strings.TrimSuffix(string(f.Status)+": "+f.Reason, ": "))
		return Reduction{}, &NoFailureError{oracle.Result{Verdict: oracle.OK}, message}
	}
	limits.Confined = limits.Confined || ways.Lit
	var r Reduction
	for _, text := range f.Programs(ctx) {
		if f.New {
			r, err = reduceFailure(ctx, f, limits, text, o)
		} else {
			r, err = keepWorse(ctx, f, text, o)
		}
		_, passes := errors.AsType[*NoFailureError](err)
		if !passes {
			break
		}
	}
	return r, err
}

func reduceFailure(ctx context.Context, f oracle.FunctionDiff, limits oracle.Limits, program []byte, o Options) (Reduction, error) {
	target, err := oracle.NewTarget(ctx, f.Command, limits)
	if err != nil {
		return Reduction{}, err
	}
	defer target.Close()
	o.Order = f.Order
	return Reduce(ctx, target, program, o)
}

func keepWorse(ctx context.Context, f oracle.FunctionDiff, program []byte, o Options) (Reduction, error) {
	r, err := While(ctx, func(ctx context.Context, candidate []byte) (bool, error) {
		_, worse, err := f.StillWorse(ctx, candidate)
		return worse, err
	}, program, o)
	if err != nil {
		return r, err
	}
	// The best so far deserves its heading even if the reduction was interrupted.
	f, _, err = f.StillWorse(context.WithoutCancel(ctx), r.Text)
	if err != nil {
		return r, err
	}
	before, errBefore := toolcmd.Split(f.Baseline)
	after, errAfter := toolcmd.Split(f.Command)
	err = cmp.Or(errBefore, errAfter)
	if err != nil {
		return r, err
	}
	baseline, program := runline.Command{Command: before, Order: f.BaselineOrder}, runline.Strip(r.Text)
	r.command = runline.Command{Command: after, Order: f.Order}
	r.regression = &bugreport.Regression{Baseline: baseline, Costs: f.Costs(), Diff: f.Diff()}
	notes := fmt.Sprintf("@%s under the first and the second: %s\n%s", f.Function, f.Costs(), f.Diff())
	r.Text = append(r.command.Heading(program, []string{baseline.Line(), r.command.Line()}, notes), program...)
	return r, nil
}
