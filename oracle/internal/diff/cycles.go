package diff

import (
	"context"
	"errors"
	"slices"

	"github.com/fixpoint/fixpoint/internal/judge"
)

// countCycles times the machine code that changed, and rates it again. Starting the timer costs more than a function
// does, so all functions for one processor go together.
func countCycles(ctx context.Context, functions []Function) {
	byProcessor := map[string][]*Function{}
	for i := range functions {
		f := &functions[i]
		if f.After == nil || f.After.assembly == nil || f.Status.IsFailure() {
			continue
		}
		c := f.from.sides[target].command
		processor := c.Only("mcpu", "mattr", "x86-asm-syntax").Plus(c.TripleFor(f.from.Text)).String()
		byProcessor[processor] = append(byProcessor[processor], f)
	}
	for _, group := range byProcessor {
		const tries = 6
		timeTogether(ctx, group, tries)
	}
}

// timeTogether halves a group a few times, since one instruction that the timer does not know fails all of it.
func timeTogether(ctx context.Context, group []*Function, tries int) {
	var sequences [][]string
	for _, f := range group {
		sequences = append(sequences, f.Before.assembly, f.After.assembly)
	}
	u := group[0].from
	cycles, err := u.sides[target].target.(judge.Tool).Cycles(ctx, u.Text, sequences)
	if errors.Is(err, judge.ErrRejected) && len(group) > 1 && tries > 1 {
		for half := range slices.Chunk(group, (len(group)+1)/2) {
			timeTogether(ctx, half, tries-1)
		}
	}
	for i := 0; err == nil && i < len(group); i++ {
		group[i].Before.Cycles, group[i].After.Cycles = cycles[2*i], cycles[2*i+1]
		group[i].rate()
	}
}
