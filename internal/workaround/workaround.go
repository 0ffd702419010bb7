// Package workaround finds the narrowest flag with which a command that fails gets through. It has no list of bugs: it
// asks the compiler for its options, and tries those that are named after the passes at fault.
package workaround

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// Search is one search. Its callbacks may be called from several goroutines.
type Search struct {
	Compiler Compiler
	// Passes holds the pass at fault, and then any that made its input so large.
	Passes []string
	// Frames names the calls in which it fails, the innermost first.
	Frames []string
	// Machine names the back end, if it is known.
	Machine string
	// Limit is the most CPU time that a try may take.
	Limit time.Duration
	Jobs  int
	// Ask returns what the user's command prints with more words, which ask for help.
	Ask func(ctx context.Context, words []string) string
	// Try runs the user's command with more words for at most that much CPU time, and says whether all went well.
	Try func(ctx context.Context, words []string, cpu time.Duration) (took time.Duration, works bool, err error)
}

const (
	// optimizedCost is more than how many times longer a healthy compilation takes with optimization than without.
	optimizedCost = 12
	// slack covers the noise in the time of a compiler that has only just started.
	slack = 150 * time.Millisecond
	// patience is the CPU time for trying limits, most of which do not help. A large file gets only the likeliest.
	patience = 8 * time.Second
)

// Find returns the words to add to the command, or none. They have been seen to work. A limit of a pass is narrower than
// a switch, the pass at fault comes before the one that fed it, and a lower level of optimization comes last.
func (s Search) Find(ctx context.Context) ([]string, error) {
	levels := s.Compiler.lowerLevels()
	// What takes a third of the limit without optimization would not end within it with any.
	unoptimized, err := s.first(ctx, levels[len(levels)-1:], max(s.Limit/3, min(s.Limit, time.Second)))
	if err != nil {
		return nil, err
	}
	// Each try that fails takes all its time, so that is cut to what a healthy compilation needs.
	cpu := min(s.Limit, time.Second)
	if unoptimized.words != nil {
		cpu = min(s.Limit, slack+optimizedCost*unoptimized.took)
	}
	known := s.options(ctx, unoptimized.words)
	var switches, limits [][]string
	for i, pass := range s.Passes {
		switches = append(switches, known.switches(pass)...)
		limits = append(limits, known.limits(termsOfPass(pass))...)
		if i == 0 {
			limits = append(limits, known.limits(termsOfFrames(s.Frames))...)
		}
	}
	broad, err := s.first(ctx, switches, cpu)
	if err != nil {
		return nil, err
	}
	if broad.words != nil {
		cpu = min(cpu, slack+2*broad.took)
	}
	narrow, err := s.first(ctx, limits[:min(len(limits), int(patience/max(slack, cpu)))], cpu)
	if err != nil || narrow.words != nil || broad.words != nil {
		return firstOf(narrow, broad), err
	}
	lower, err := s.first(ctx, levels[:len(levels)-1], cpu)
	return firstOf(lower, unoptimized), err
}

// A success is a try that worked. The zero value stands for none.
type success struct {
	words []string
	took  time.Duration
}

func firstOf(a, b success) []string {
	if a.words != nil {
		return a.words
	}
	return b.words
}

// first returns the first of some flags that works, trying a few at a time.
func (s Search) first(ctx context.Context, flags [][]string, cpu time.Duration) (success, error) {
	for chunk := range slices.Chunk(flags, max(1, s.Jobs)) {
		results := make([]success, len(chunk))
		var group errgroup.Group
		for i, words := range chunk {
			group.Go(func() error {
				took, works, err := s.Try(ctx, words, cpu)
				if works {
					results[i] = success{words, took}
				}
				return err
			})
		}
		err := group.Wait()
		if err != nil {
			return success{}, err
		}
		i := slices.IndexFunc(results, func(r success) bool { return r.words != nil })
		if i >= 0 {
			return results[i], nil
		}
	}
	return success{}, nil
}
