package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// isolate reports the functions at which a side did not finish, and then compares the others without them.
func (u unit) isolate(ctx context.Context, both [2]compilation, r *Report) error {
	failed := both[baseline].Verdict.IsFailure() || both[target].Verdict.IsFailure()
	var names []string
	m, unreadable := judge.Read(ctx, u.sides[target].target, u.program())
	if unreadable == nil {
		names = definedNames(m)
	}
	var culprits []string
	for _, c := range both {
		if !c.done && slices.Contains(names, c.Function) && !slices.Contains(culprits, c.Function) {
			culprits = append(culprits, c.Function)
		}
	}
	switch {
	case both[baseline].stalled || both[target].stalled:
		reason := cmp.Or(both[target].Reason, both[baseline].Reason)
		r.untested = cmp.Or(r.untested, fmt.Errorf("%s: %s", u.file, reason))
		u.giveUp(ctx, reason, r)
	case u.expectsCrash && both[target].Verdict == verdict.Crash:
		u.giveUp(ctx, "the test expects the crash: "+both[target].Reason, r)
	case !failed && len(culprits) == 0 && both[baseline].done && !u.expectsFailure:
		r.Functions = append(r.Functions, u.failure("", both))
	case !failed && len(culprits) == 0:
		u.giveUp(ctx, cmp.Or(both[target].Reason, both[baseline].Reason), r)
	case len(names) < 2:
		name := cmp.Or(append(names, both[target].Function, both[baseline].Function)...)
		r.Functions = append(r.Functions, u.failure(name, both))
	case len(culprits) == 0:
		return u.halve(ctx, m, names, both, r)
	default:
		for _, name := range culprits {
			own, err := u.alone(ctx, m, name, both)
			if err != nil {
				return err
			}
			r.Functions = append(r.Functions, u.failure(name, own))
		}
		if len(culprits) < len(names) {
			u.Text = irtext.Print(m.Keeping(func(name string) bool { return !slices.Contains(culprits, name) }))
			return u.diff(ctx, r)
		}
	}
	return ctx.Err()
}

// alone returns what each side does with one function. A side that stopped at another has not said yet.
func (u unit) alone(ctx context.Context, m *ir.Module, name string, both [2]compilation) (_ [2]compilation, err error) {
	p := judge.Program{Name: u.file, Text: irtext.Print(m.Keeping(func(other string) bool { return other == name }))}
	for i, s := range u.sides {
		if both[i].done || both[i].Function == name {
			continue
		}
		both[i], err = s.compile(ctx, p, min(u.limit, firstLimit(p.Text)))
		if err == nil {
			both[i], err = s.settle(ctx, p, both[i])
		}
		if err != nil {
			break
		}
	}
	return both, err
}

// halve looks for a failure that names no function. If neither half has it, it is that of the whole program.
func (u unit) halve(ctx context.Context, m *ir.Module, names []string, both [2]compilation, r *Report) error {
	whole, first := u.failure("", both), len(r.Functions)
	for half := range slices.Chunk(names, (len(names)+1)/2) {
		u.Text = irtext.Print(m.Keeping(func(name string) bool { return slices.Contains(half, name) }))
		err := u.diff(ctx, r)
		if err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(r.Functions[first:], func(f Function) bool { return f.Failure != nil && f.Status == whole.Status && f.New == whole.New }) {
		r.Functions = append(r.Functions, whole)
	}
	return nil
}

// failure is the line for a function that a side did not finish.
func (u unit) failure(name string, both [2]compilation) Function {
	old, now := both[baseline], both[target]
	switch {
	case now.Verdict.IsFailure():
		f := u.function(name, Status(now.Verdict), "")
		u.blame(&f, now.Result, old.Result, old.done)
		return f
	case old.done && !now.done && now.Verdict == verdict.Unknown && !u.expectsFailure:
		f := u.function(name, Refused, now.Reason)
		f.New = true
		return f
	case now.done && old.Verdict.IsFailure():
		f := u.function(name, Better, "the baseline "+verb(old.Verdict))
		f.Failure = &old.Result
		return f
	}
	return u.function(name, Unknown, cmp.Or(now.Reason, old.Reason))
}

// blame gives a function the target's failure, which is new unless the baseline fails in the same way.
func (u unit) blame(f *Function, now, old verdict.Result, baselineCompiles bool) {
	f.from = &u
	f.Status, f.Failure, f.Reason = Status(now.Verdict), &now, now.Reason
	f.New = retest.Compare(now, old, retest.OtherBuild) != verdict.Fails
	switch {
	case !f.New:
		f.Reason += "; the baseline " + verb(old.Verdict) + " too"
	case old.Verdict == now.Verdict:
		f.Reason += "; the baseline has another bug: " + old.Signature
	case old.Verdict.IsFailure():
		f.Reason += "; the baseline " + verb(old.Verdict) + " instead"
	case !baselineCompiles:
		f.Reason += "; the baseline cannot tell whether that is new: " + old.Reason
	}
}

func verb(failure verdict.Kind) string {
	return map[verdict.Kind]string{verdict.Hang: "hangs", verdict.Crash: "crashes", verdict.Miscompile: "miscompiles it"}[failure]
}

func definedNames(m *ir.Module) (names []string) {
	for f := range m.Definitions() {
		if f.Name != ir.TopLevel {
			names = append(names, f.Name)
		}
	}
	return names
}
