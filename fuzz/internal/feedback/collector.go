package feedback

import (
	"cmp"
	"context"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Collector gathers what one shard reaches. A nil one only passes batches on.
type Collector struct {
	gain   Gain
	seeded bool
	// modules holds the programs of the gain.
	modules []*ir.Module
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
			c.gain.Uncredited = append(c.gain.Uncredited, outcome.Reach.Blocks...)
		} else {
			c.keep(programs[i], outcome.Reach, o.Trace.Command)
		}
	}
	return outcomes, err
}

func (c *Collector) keep(m *ir.Module, reach judge.Reach, command string) {
	if len(reach.Blocks) > 0 {
		c.gain.Programs, c.modules = append(c.gain.Programs, c.program(m, reach, command)), append(c.modules, m)
	}
}

func (c *Collector) program(m *ir.Module, reach judge.Reach, command string) Program {
	kept := record.Kept{Text: string(irtext.Print(m)), Target: command, Size: m.Size(), Rewrites: reach.Rewrites, Seeded: c.seeded}
	return Program{kept, reach.Blocks}
}

// A program that runs more than maxTrimmedBlocks new blocks is not trimmed. It would need nearly all its instructions.
const maxTrimmedBlocks = 32

// Trim compiles some of the kept programs once more, each beside a few smaller forms of it that shrink returns under
// new names. The smallest form that runs the same new blocks takes its place, with its rewrites counted. It spends
// at most that many programs, in one process.
func (c *Collector) Trim(ctx context.Context, target judge.Target, o judge.Options, most int, shrink func(*ir.Module) []*ir.Module) error {
	if c == nil {
		return nil
	}
	var chosen []int
	for i, p := range c.gain.Programs {
		if len(p.Blocks) <= maxTrimmedBlocks {
			chosen = append(chosen, i)
		}
	}
	slices.SortStableFunc(chosen, func(a, b int) int { return cmp.Compare(c.gain.Programs[b].Size, c.gain.Programs[a].Size) })
	var forms []*ir.Module
	var origins []int
	trace := &judge.Trace{}
	for _, i := range chosen {
		if len(forms) >= most {
			break
		}
		for _, form := range append(shrink(c.modules[i]), c.modules[i]) {
			forms, origins = append(forms, form), append(origins, i)
		}
		trace.Watched = append(trace.Watched, c.gain.Programs[i].Blocks...)
	}
	if len(forms) == 0 {
		return nil
	}
	o = judge.Options{Orders: []string{judge.Written}, Effort: judge.Skip, Trace: trace, Slack: 1, SkipConfirm: o.SkipConfirm}
	outcomes, err := target.CheckBatch(ctx, forms, o)
	c.gain.Uncredited = append(c.gain.Uncredited, trace.Uncredited...)
	for i, outcome := range outcomes {
		reach, p := outcome.Reach, &c.gain.Programs[origins[i]]
		if outcome.Verdict == verdict.OK && forms[i].Size() <= p.Size && containsAll(reach.Blocks, p.Blocks) {
			*p = c.program(forms[i], judge.Reach{Blocks: p.Blocks, Rewrites: reach.Rewrites}, p.Target)
		}
		// A form may run new blocks of its own.
		reach.Blocks = slices.DeleteFunc(reach.Blocks, func(b judge.Block) bool { return slices.Contains(trace.Watched, b) })
		c.keep(forms[i], reach, trace.Command)
	}
	return err
}

func containsAll(blocks, wanted []judge.Block) bool {
	return !slices.ContainsFunc(wanted, func(b judge.Block) bool { return !slices.Contains(blocks, b) })
}
