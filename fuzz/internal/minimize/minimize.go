// Package minimize takes a case from a failure as found to a small, explained one.
package minimize

import (
	"context"
	"errors"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce"
)

// ErrPasses is the error for a case that does not fail again.
var ErrPasses = errors.New("it does not fail again on this machine")

// Reduce shrinks the smallest program of a case, which must fail on target. It also returns the other bugs that
// it came across. When ctx ends first it returns that error, with the case as far as it came if that is known to fail.
func Reduce(ctx context.Context, target *oracle.Target, bug record.Case, jobs int) (reduced *record.Case, others []record.Case, err error) {
	profile := sealed.Open(target).Profile()
	options := reduce.Options{Jobs: jobs, NoExplain: true}
	if bug.Version == profile.Version {
		options.Known = &bug.Result
	}
	program, _ := bug.Smallest()
	r, err := reduce.Reduce(ctx, target, []byte(program), options)
	_, passes := errors.AsType[*reduce.NoFailureError](err)
	if passes {
		return nil, nil, ErrPasses
	} else if err != nil {
		return nil, nil, err
	}
	if bug.Result.Generator() != "" && !r.Interrupted && r.Result.Generator() == "" {
		bug.Minimal = true
		return &bug, nil, nil // a smaller program is worth less than the pattern
	}
	smaller := bug
	smaller.Reduced, smaller.ReducedTarget = string(runline.Strip(r.Text)), r.Target
	switch {
	case r.Interrupted && (bug.Result.Verdict == verdict.Slow || bug.Result.Verdict == verdict.Hang && !profile.Tool.InProcess):
		return nil, nil, ctx.Err() // it may only be slow
	case r.Interrupted:
		smaller.Result.Witness, smaller.Result.Steps = r.Result.Witness, r.Result.Steps
		smaller.Result.Function = r.Result.Function
		return &smaller, nil, ctx.Err()
	case r.Flaky && r.Instructions == r.Original:
		return nil, nil, ErrPasses
	}
	kind := r.Result.Verdict
	if (kind == verdict.Crash || kind == verdict.Miscompile) && !profile.Tool.InProcess {
		text, wrong := firstWrongValue(ctx, target, r)
		if wrong != nil {
			options.Known = wrong
			cause, err := reduce.Reduce(ctx, target, text, options)
			if err == nil && !cause.Interrupted && !cause.Flaky {
				r.Case = cause.Case
				smaller.Reduced, smaller.ReducedTarget = string(runline.Strip(r.Text)), r.Target
			}
		}
	}
	smaller.Result, smaller.Minimal = r.Result, true
	for _, other := range r.Others {
		others = append(others, record.Case{
			Result: other.Result, Target: other.Target, Version: profile.Version, Seed: bug.Seed, Original: string(runline.Strip(other.Text)),
		})
	}
	return &smaller, others, nil
}

// Explain adds the explanation to a case whose smallest program fails on target. The signature stays as it is.
func Explain(ctx context.Context, target *oracle.Target, bug record.Case, jobs int) (*record.Case, error) {
	program, _ := bug.Smallest()
	e, err := reduce.Explain(ctx, target, []byte(program), reduce.Options{Jobs: jobs, Known: &bug.Result})
	if err != nil {
		return nil, err
	}
	if bug.Result.Verdict == verdict.Hang {
		bug.Result.Evidence, bug.Result.Steps = e.Evidence, e.Steps
	}
	e.Signature = bug.Result.Signature
	bug.Explanation, bug.Exhibits, bug.Notes, bug.Versions = e.String(), e.Exhibits, e.Notes, e.Versions
	bug.Relevance, err = relevanceOf(ctx, sealed.Open(target), bug)
	return &bug, err
}

// Retest asks whether the bug of a case shows in one of its programs, perhaps on another target.
func Retest(ctx context.Context, target *oracle.Target, program string, bug record.Case) (retest.Retest, error) {
	p := judge.Program{Name: "the case", Text: []byte(program)}
	return retest.Bug{Program: p, Result: bug.Result, Thorough: true}.On(ctx, sealed.Open(target))
}
