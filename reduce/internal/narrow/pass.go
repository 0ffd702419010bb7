// Package narrow reduces the command of a failure: to the guilty pass, and to the options that matter.
package narrow

import (
	"context"
	"slices"
	"strings"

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
	alone := c
	alone.Module, alone.Text, alone.Result.Pass = input, irtext.Print(input), guilty
	for _, pipeline := range Pipelines(guilty, passes) {
		alone.Target = tool.WithPasses(pipeline)
		same, err := trial.Suggests(ctx, alone)
		if same || err != nil {
			return alone, same, err
		}
	}
	return c, false, nil
}

// Pipelines lists ways to run little more than one of the passes, the plainest first. The pass may go wrong only
// after an analysis that it does not ask for itself, or only when it alternates with the others of its loop pipeline.
func Pipelines(guilty string, passes []toolcmd.Pass) [][]toolcmd.Pass {
	analyses := slices.DeleteFunc(slices.Clone(passes), func(p toolcmd.Pass) bool { return p.Name() != "require" || len(p.Within) > 0 })
	var alone, analysed, byTurns [][]toolcmd.Pass
	for i, pass := range passes {
		if pass.Name() != guilty {
			continue
		}
		for _, form := range pass.Forms() {
			alone = append(alone, []toolcmd.Pass{form})
			analysed = append(analysed, append(slices.Clip(analyses), form))
		}
		adaptor := pass.Within[max(0, len(pass.Within)-1):]
		if len(adaptor) > 0 && strings.HasPrefix(adaptor[0], "loop") {
			first := i
			for first > 0 && slices.Equal(passes[first-1].Within, pass.Within) {
				first--
			}
			var turns []toolcmd.Pass
			for ; first < len(passes) && slices.Equal(passes[first].Within, pass.Within); first++ {
				turns = append(turns, toolcmd.Pass{Within: adaptor, Text: passes[first].Text})
			}
			byTurns = append(byTurns, turns)
		}
	}
	listed := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(alone, byTurns, analysed), func(pipeline []toolcmd.Pass) bool {
		spelled := toolcmd.SpellPipeline(pipeline)
		again := listed[spelled]
		listed[spelled] = true
		return again || len(pipeline) >= len(passes)
	})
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
