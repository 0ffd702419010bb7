// Package fuzz runs campaigns: it generates and mutates programs, has them compiled and judged, reduces what
// fails, and keeps one finding for each bug in a store.
//
// A campaign is named by its settings. Running the same settings on the same store resumes a campaign that was
// interrupted, and starts one that has finished again. To fuzz an optimizer written in Go, see package fuzztest.
package fuzz

import (
	"context"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz/internal/campaign"
	"github.com/fixpoint/fixpoint/internal/record"
)

// Settings describe a campaign. Only Targets is required. The fields are:
//
//   - Targets []*oracle.Target
//   - Baseline *oracle.Target: drops every failure that it shows too, and aims the campaign where its output differs
//   - For time.Duration: the campaign ends after this time; zero is no limit
//   - Count, StopAfter int: it ends after this many programs, or this many findings; zero is no limit
//   - Seed *uint64: chooses the programs; if nil, the first is 1 and a campaign that ran out its time takes the next
//   - Seeds []string: files, folders, stores and compilation databases whose programs are mutated
//   - Lit bool: compile each seed with the options of its own RUN lines; the targets and the baseline must be confined
//   - Orders []string: worklist orders; by default, those of each target
//   - Only []oracle.Verdict: the verdicts that are findings; by default hang, crash and miscompile
//   - Vary []string: what else changes from shard to shard: "all", "passes", "pipelines", "triples", "cpus"
//   - NoReduce bool
//   - NoCoverage bool: run real compilers untraced, and so keep and mutate no programs for them
//   - NoUndef bool: drop the miscompiles that rest on undef
//   - Jobs int: how many compilers run at once; by default, one for each core
//   - HTTP string: where to serve the live report and /metrics; a bare port means loopback
//   - Found func(Encounter): called once for each finding that the campaign meets, when it is on disk
//   - Reduced func(Encounter): called for each of those when the campaign will make it no smaller
//   - Progress func(Progress): called a few times a second
//   - Warn func(error): told of trouble that does not end the campaign
type Settings = campaign.Settings

// Encounter is a finding as one campaign met it. Its fields are:
//
//   - Finding (embedded corpus.Finding)
//   - Novelty Novelty
//   - Case corpus.Case
type Encounter = campaign.Encounter

// Progress holds a campaign's counters. Its fields are:
//
//   - Seed uint64
//   - Elapsed time.Duration
//   - Programs int64
//   - Judged int64: the programs that were compared on at least one well-defined input
//   - Compiled int64: those that the compiler took and finished
//   - Speed float64: programs a second, of late
//   - Stalled time.Duration: how long no program has been counted, once that is too long
//   - Shards int
//   - Paired, Reached int: the programs whose output was held against the baseline's, and those for which it differed
//   - Blocks int64: the basic blocks of real compilers that this and earlier campaigns have run
//   - Met int: the findings so far
//   - Queued int: the reductions that have not ended
//   - Resumed bool: the campaign was under way before this run
//   - URL string: where the live report is served, if it is
type Progress = campaign.Progress

// Summary is the outcome of a run. Its fields are:
//
//   - Progress (embedded): the last counters
//   - Finished bool: false if the run was interrupted; the same settings then resume the campaign
//   - Findings []Encounter
//   - Untested error: set if a target has compiled nothing, and says why
type Summary = campaign.Summary

// Novelty is what a finding meant to the campaign that met it.
type Novelty = record.Novelty

// The novelties.
const (
	New   = record.New
	Known = record.Known
	// BackAgain is a finding that had been marked as fixed.
	BackAgain = record.BackAgain
)

// Run runs a campaign on a store that was opened with corpus.Hold. The end of ctx is no error: the campaign
// stops where it is, with Summary.Finished false. A finished campaign in which a target compiled nothing
// returns its summary together with an error that says why.
func Run(ctx context.Context, store *corpus.Store, s Settings) (Summary, error) {
	return campaign.Run(ctx, store, s, campaign.Source{})
}
