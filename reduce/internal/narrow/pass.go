// Package narrow reduces the command of a failure: to the guilty pass, and to the options that matter.
package narrow

import (
	"context"
	"slices"

	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

// ToPass replaces a pipeline by its guilty pass, and the program by what that pass was given.
// It reports false if there is only one pass, or if the pass does not fail alone.
func ToPass(ctx context.Context, c judge.Case) (judge.Case, bool, error) {
	tool, passes, err := passesOf(ctx, c)
	if err != nil || len(passes) < 2 {
		return c, false, err
	}
	guilty, input, err := tool.Isolate(ctx, c.Program, c.Result)
	if err != nil || input == nil {
		return c, false, err
	}
	alone, tried := c, map[string]bool{}
	alone.Module, alone.Text, alone.Result.Pass = input, irtext.Print(input), guilty
	// A pass may go wrong only with an analysis that it does not ask for itself.
	analyses := slices.DeleteFunc(slices.Clone(passes), func(p toolcmd.Pass) bool { return p.Name() != "require" || len(p.Within) > 0 })
	for _, before := range [][]toolcmd.Pass{nil, analyses} {
		for _, pass := range passes {
			for _, form := range pass.Forms() {
				pipeline := append(slices.Clip(before), form)
				if pass.Name() != guilty || tried[toolcmd.SpellPipeline(pipeline)] || len(pipeline) >= len(passes) {
					continue
				}
				tried[toolcmd.SpellPipeline(pipeline)], alone.Target = true, tool.WithPasses(pipeline)
				if same, err := trial.Suggests(ctx, alone); same || err != nil {
					return alone, same, err
				}
			}
		}
	}
	return c, false, nil
}

// passesOf returns the passes of a case's tool, or none if they cannot be changed.
func passesOf(ctx context.Context, c judge.Case) (judge.Tool, []toolcmd.Pass, error) {
	tool, ok := c.Target.(judge.Tool)
	if !ok || !c.Result.Verdict.IsFailure() {
		return tool, nil, nil
	}
	passes, err := tool.Passes(ctx)
	return tool, passes, err
}
