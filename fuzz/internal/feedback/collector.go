package feedback

import (
	"context"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/record"
)

// Collector gathers what one shard reaches. A nil one only passes batches on.
type Collector struct {
	gain   Gain
	seeded bool
}

// NewCollector tells a target what a campaign knows of it. It returns nil if the target has no coverage.
// seeded says that the shard's programs may come from files.
func NewCollector(target judge.Target, campaign string, known *Corpus, seeded bool) *Collector {
	tool, ok := target.(judge.Tool)
	if !ok || campaign == "" {
		return nil
	}
	coverage, err := tool.Coverage()
	if err != nil {
		return nil // the campaign has said so
	}
	var blocks []judge.Block
	if known != nil && known.Build == coverage.Build() {
		blocks = known.Blocks
	}
	coverage.Know(campaign, blocks)
	return &Collector{gain: Gain{Build: coverage.Build()}, seeded: seeded}
}

// Gain returns what has been reached so far, or nil.
func (c *Collector) Gain() *Gain {
	if c == nil || c.gain.Len() == 0 {
		return nil
	}
	return &c.gain
}

// CheckBatch has a batch judged, and keeps the programs that run new blocks.
func (c *Collector) CheckBatch(ctx context.Context, target judge.Target, programs []*ir.Module, o judge.Options) ([]judge.Outcome, error) {
	if c == nil {
		return target.CheckBatch(ctx, programs, o)
	}
	o.Trace = &judge.Trace{}
	outcomes, err := target.CheckBatch(ctx, programs, o)
	c.gain.Uncredited = append(c.gain.Uncredited, o.Trace.Uncredited...)
	for i, outcome := range outcomes {
		if outcome.Verdict.IsFailure() { // most of its mutants would fail too
			c.gain.Uncredited = append(c.gain.Uncredited, outcome.Reach...)
		} else if len(outcome.Reach) > 0 {
			kept := record.Kept{Text: string(irtext.Print(programs[i])), Target: o.Trace.Command, Size: programs[i].Size(), Seeded: c.seeded}
			c.gain.Programs = append(c.gain.Programs, Program{kept, outcome.Reach})
		}
	}
	return outcomes, err
}
