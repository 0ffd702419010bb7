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

type (
	// Settings describe a campaign: its targets, when it ends, its seeds, and callbacks for what it finds.
	// Only Targets is required.
	Settings = campaign.Settings
	// Encounter is a finding with its case, and whether it was new to the store.
	Encounter = campaign.Encounter
	// Progress holds a campaign's counters.
	Progress = campaign.Progress
	// Summary is the last Progress and every finding that the campaign met.
	Summary = campaign.Summary
	// Novelty is what a finding meant to the campaign that met it.
	Novelty = record.Novelty
)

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
