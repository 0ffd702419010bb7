package explain

import (
	"context"
	"fmt"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// withinVisit looks inside a visit that leaves the function as it was, and returns "" if it sees nothing.
//
// A visit first sinks its instruction towards its users, then combines it, and no counter stops it in between.
// But sinking takes the instruction's debug record along, and nothing brings that back. So with a record on every
// value, one that has left its value's block shows where the instruction has been.
func (c combiner) withinVisit(ctx context.Context, r *verdict.Result, steady []state) (string, error) {
	run, err := c.stopped(ctx, steady[0].visit)
	if err != nil {
		return "", err
	}
	marking := c.tool.With(c.tool.Profile().With().Plus("-strip-debug", "-passes=debugify,instcombine<no-verify-fixpoint>", c.option(steady[0].visit)))
	if run, err = marking.Run(ctx, judge.Invocation{Input: run.Stdout}); err != nil {
		return "", err
	}
	f := functionIn(run.Stdout, r.Function)
	if f == nil {
		return "", nil
	}
	moved, away := strayRecord(f)
	if stripDebug(f); moved == nil || string(f.AppendKey(nil)) != steady[0].key {
		return "", nil
	}
	run, err = c.tool.Run(ctx, judge.Invocation{Input: c.text, Extra: []string{"-instcombine-code-sinking=false"}, Discard: true, CPU: ample, Fixpoint: judge.OneIteration})
	if err != nil || run.Ending != judge.Finished {
		return "", err
	}
	home := moved.Block()
	away.Insert(moved, away.Start())
	r.Steps = []verdict.Step{
		{IR: steady[0].text},
		{Rule: fmt.Sprintf("the %v is sunk into %s", moved.Code, describe(away)), IR: llvm.PrintFunc(f)},
		{Rule: fmt.Sprintf("combining the %v moves it back to %s", moved.Code, describe(home)), IR: steady[0].text},
	}
	return fmt.Sprintf("The function is the same after each of %d visits, because each visit moves the %v away and back.\n"+
		"The middle state is told by the debug record that sinking leaves behind. With -instcombine-code-sinking=false the loop ends.",
		len(steady), moved.Code), nil
}

// strayRecord returns an operation whose debug record stands in another block, and that block.
func strayRecord(f *ir.Func) (*ir.Op, *ir.Block) {
	for record := range f.Ops() {
		for _, v := range record.Args {
			if record.Code == ir.Debug && v.Kind == ir.Result && v.Def.Block() != record.Block() {
				return v.Def, record.Block()
			}
		}
	}
	return nil, nil
}

func describe(b *ir.Block) string {
	if b.Name == "" {
		return "another block"
	}
	return "%" + b.Name
}
