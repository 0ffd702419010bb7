// Package shrink makes a module smaller while a test holds. It knows no compiler.
//
// The search is one lazy stream of candidates: each pass lists edits, and the stream tries them in chunks that
// halve, pass after pass, until it has gone all the way round. The first candidate that holds becomes the new
// module, and the stream goes on from the same place. So the result does not depend on how many candidates a
// [Test] looks at together. Every candidate verifies and is strictly smaller, which makes the search end.
package shrink

import (
	"context"
	"iter"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// A Test returns the place of the first candidate that still shows the failure, or -1.
// It may read ahead, and must not change the candidates.
type Test func(ctx context.Context, candidates iter.Seq[*ir.Module]) (int, error)

// Options tell the search what it cannot see in the IR.
type Options struct {
	// Prune drops the declarations and metadata that nothing mentions.
	Prune func(*ir.Module)
	// PointerTo gives the type of a pointer through which a value can be stored, to keep it alive.
	// It is nil for a format without stores.
	PointerTo func(ir.Type) ir.Type
	// Suspect names the function to try alone first.
	Suspect string
	// KeepTriple says that the failure must not come to depend on the host's triple.
	KeepTriple bool
	// Accepted is told of each step.
	Accepted func(*ir.Module)
}

// A pass lists the edits of one kind that a module allows.
type pass struct {
	edits func(*subject) []edit
	style style
	// sweeps also removes what the edits leave dead. That removes more at once, but loses a failure that needs dead code.
	sweeps bool
}

type style uint8

const (
	grouped style = iota // the edits are independent, so many are tried at once
	single               // each edit is tried alone
	ranked               // alone and boldest first, so a success starts the list again
)

// passes puts the edits that remove most first. A candidate that still hangs costs a time limit, while one that
// compiles costs little, so the result should be reached in few steps.
func passes() []pass {
	return []pass{
		{isolate, ranked, false},
		{dropDebug, single, false},
		{dropDefinitions, grouped, false},
		{isolate, ranked, false},
		{keepNest, ranked, false},
		{dropCarriedResults, grouped, false},
		{returnFromCarried, single, false},
		{shortenChains, grouped, true},
		{keepSlice, ranked, true},
		{keepWindow, ranked, true},
		{keepOneKind, ranked, false},
		{dropKinds, grouped, false},
		{foldBranches(0), grouped, true},
		{foldBranches(1), grouped, true},
		{deleteOps, grouped, true},
		{dropBlocks, grouped, false},
		{enterLater, single, true},
		{returnEarly, single, true},
		{forwardOperands, single, true},
		{bypassBlocks, single, true},
		{redirectEdges, single, true},
		{inlineRegions, single, false},
		{emptyRegions, single, false},
		{foldToConstants, single, true},
		{deleteOps, grouped, false},
		{returnEarly, single, false},
		{dropEdges, single, false},
		{forwardOperands, single, false},
		{simplifyUsers, single, true},
		{operandsToParams, grouped, false},
		{dropParams, grouped, false},
		{dropResults, grouped, false},
		{trimCarried, grouped, false},
		{narrowTypes, single, false},
		{simplifyConstants(0), grouped, false},
		{simplifyConstants(1), grouped, false},
		{dropDetails, grouped, false},
		{simplifyOpcodes, single, false},
	}
}

// A position is a place in the stream of candidates. A chunk of 0 stands for all the edits of the pass.
type position struct{ pass, chunk, index int }

// Module returns the smallest module that it found to pass the test, which m is taken to pass.
// With an error it returns the best so far. It leaves m unchanged.
func Module(ctx context.Context, m *ir.Module, test Test, o Options) (*ir.Module, error) {
	s, all := newSubject(m, &o), passes()
	for at := (position{}); ; {
		var offered []position
		first, err := test(ctx, func(yield func(*ir.Module) bool) {
			for place, edits := range s.stream(all, at) {
				if ctx.Err() != nil {
					return
				}
				candidate := s.apply(edits, all[place.pass].sweeps)
				if candidate != nil {
					offered = append(offered, place)
					if !yield(candidate) {
						return
					}
				}
			}
		})
		if err != nil {
			return s.Module, err
		}
		if first < 0 {
			return s.renamed(ctx, test)
		}
		// Building the winner again is cheaper than holding on to every candidate.
		at = offered[first]
		p := all[at.pass]
		s = s.accept(s.apply(chunkAt(p.edits(s), at), p.sweeps))
		if p.style == ranked {
			at.index = 0
		}
	}
}

func chunkAt(edits []edit, at position) []edit {
	return edits[at.index:min(at.index+at.chunk, len(edits))]
}

// stream yields the chunks of edits from a position on, and round again until it has covered the first pass whole.
func (s *subject) stream(all []pass, from position) iter.Seq2[position, []edit] {
	return func(yield func(position, []edit) bool) {
		at := from
		for range len(all) + 1 {
			edits := all[at.pass].edits(s)
			if all[at.pass].style != grouped {
				at.chunk = 1
			} else if at.chunk == 0 || at.chunk > len(edits) {
				at.chunk, at.index = len(edits), 0
			}
			for at.chunk > 0 {
				for ; at.index < len(edits); at.index += at.chunk {
					if !yield(at, chunkAt(edits, at)) {
						return
					}
				}
				if at.chunk == 1 {
					break
				}
				at.chunk, at.index = (at.chunk+1)/2, 0
			}
			at = position{pass: (at.pass + 1) % len(all)}
		}
	}
}
