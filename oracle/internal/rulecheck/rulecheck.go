// Package rulecheck tests rewrite rules: that each is sound, and that none loops with the others.
package rulecheck

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/fixpoint/fixpoint/internal/engine"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// The search for loops draws about totalPrograms over all rules, but for each at least minPrograms and at most
// maxPrograms. Programs grow from one pattern to maxPatterns, so that the first to loop is small.
const (
	totalPrograms = 40_000
	minPrograms   = 200
	maxPrograms   = 8000
	maxPatterns   = 4
)

// At the widths that programs have, the rules share totalAttempts functions, within bounds for each. The first
// samples of a rule get thousands of inputs, and the rest a few.
const (
	totalAttempts = 200_000
	minAttempts   = 1000
	maxAttempts   = 50_000
	// attemptsPerThorough gives the number of those first samples.
	attemptsPerThorough = 200
)

var orders = [...]string{judge.Topological, judge.Reverse, "random:1", "random:2"}

// Report is what a Checker found out about one rule.
type Report struct {
	Name string `json:"name"`
	// Place is the file, line and column of the rule.
	Place string `json:"place"`
	// The verdict is miscompile for a rule that is unsound, hang for one that loops, and unknown for one that
	// applied to nothing. For a miscompile, Steps holds the function before and after the rule.
	verdict.Result
	// Program shows the finding.
	Program string `json:"program,omitempty"`
	// Instances counts the functions that were compared before and after the rule, and Programs those that
	// were compiled in search of a loop.
	Instances int `json:"instances"`
	Programs  int `json:"programs"`
}

// Checker tests the rules of one compiler. Its methods may be called from several goroutines.
type Checker struct{ Rules []engine.Rule }

// Check tests rule i.
func (c Checker) Check(ctx context.Context, i int) (Report, error) {
	t := trial{Checker: c, rule: c.Rules[i]}
	t.Name, t.Place, t.Verdict = t.rule.Name, t.rule.Place, verdict.OK
	t.checkSound(ctx)
	if t.Verdict == verdict.OK {
		t.seekLoop(ctx)
	}
	if t.Verdict == verdict.OK && !t.Judged {
		t.Verdict, t.Reason = verdict.Unknown, "no well-defined function was found that the rule applies to"
	}
	return t.Report, ctx.Err()
}

type trial struct {
	Checker
	Report
	rule engine.Rule
	// applied holds a sample of the functions that the rule applied to. They meet its guard, which a
	// function drawn at random may never do.
	applied []*ir.Module
}

func (t *trial) checkSound(ctx context.Context) {
	thorough, quick := refine.New(judge.Thorough), refine.New(judge.Quick)
	for before, after := range t.rule.Instances {
		if !t.refines(ctx, thorough, before, after) {
			return
		}
	}
	attempts, sampled := min(maxAttempts, max(minAttempts, totalAttempts/len(t.Rules))), 0
	for before, after := range t.rule.Samples(attempts) {
		checker := thorough
		sampled++
		if sampled > attempts/attemptsPerThorough {
			checker = quick
		}
		if !t.refines(ctx, checker, before, after) {
			return
		}
	}
}

// refines compares one instance, and records a miscompile. It also reports false once the context ends.
func (t *trial) refines(ctx context.Context, checker *refine.Checker, before, after *ir.Module) bool {
	t.Instances++
	if t.Instances < minPrograms || t.Instances%minPrograms == 0 {
		t.applied = append(t.applied, before)
	}
	r := checker.Check(ctx, before, nil, after)[0]
	t.Judged = t.Judged || r.Judged
	if r.Verdict == verdict.Miscompile {
		t.Program = string(llvm.Print(before))
		r.Rules, r.Steps = []string{t.Name}, []verdict.Step{{IR: t.Program}, {Rule: t.Name, IR: string(llvm.Print(after))}}
		t.Result = verdict.Signed(r)
	}
	return r.Verdict != verdict.Miscompile && ctx.Err() == nil
}

func (t *trial) seekLoop(ctx context.Context) {
	if slices.ContainsFunc(t.applied, func(m *ir.Module) bool { return t.loops(ctx, m) }) {
		return
	}
	random := rand.New(rand.NewPCG(1, 1))
	count := min(maxPrograms, max(minPrograms, totalPrograms/len(t.Rules)))
	for i := range count {
		m := t.rule.Program(random, i*maxPatterns/count)
		if m == nil || t.loops(ctx, m) {
			return
		}
	}
}

// loops compiles m in every order, and records a failure unless another rule's report will show it.
// It also reports true once the context ends.
func (t *trial) loops(ctx context.Context, m *ir.Module) bool {
	t.Programs++
	for _, name := range orders {
		order, _ := engine.ParseOrder(name)
		out, err := t.rule.Pass.Compile(ctx, m, engine.Run{Order: order})
		switch {
		case err != nil:
			return true
		case out.Failure == nil || t.belongsElsewhere(out.Failure.Rules):
			continue
		case t.Program == "":
			t.Result, t.Program = *out.Failure, string(llvm.Print(m))
		}
		t.Orders = append(t.Orders, name)
	}
	return t.Program != ""
}

func (t *trial) belongsElsewhere(loop []string) bool {
	return !slices.Contains(loop, t.Name) &&
		slices.ContainsFunc(t.Rules, func(r engine.Rule) bool { return slices.Contains(loop, r.Name) })
}
