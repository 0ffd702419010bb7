// Package probe tells a compiler that did its work from one that only exited.
package probe

import (
	"bytes"
	"context"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Compiled reports whether the compiler took a program and ran to its end.
func Compiled(o judge.Outcome) bool {
	return !o.Refused && o.Verdict != verdict.Hang && o.Verdict != verdict.Crash
}

// PrintsOutput reports whether a target prints a compiled form of the program. IR of any dialect and assembly have
// this in common: they name the program's functions.
func PrintsOutput(ctx context.Context, target judge.Target, p judge.Program) (bool, error) {
	tool, ok := target.(judge.Tool)
	if !ok {
		return true, nil // the output of a compiler in this process has been verified
	}
	run, err := tool.Run(ctx, judge.Invocation{Input: p.Text, Fixpoint: judge.OneIteration})
	if err != nil || run.Ending != judge.Finished {
		return false, err
	}
	m, err := tool.Read(ctx, p)
	if err != nil {
		return len(bytes.TrimSpace(run.Stdout)) > 0, ctx.Err()
	}
	for f := range m.Definitions() {
		for _, spelling := range []string{"@" + f.Name, f.Name + ":", `"` + f.Name + `"`} {
			if bytes.Contains(run.Stdout, []byte(spelling)) {
				return true, nil
			}
		}
	}
	return false, nil
}
