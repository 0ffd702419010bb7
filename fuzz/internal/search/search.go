// Package search runs one shard of a campaign: it draws programs, has them judged, and says what failed and
// what it learned.
//
// Programs are fresh from the generator, or mutants of the user's seeds and of programs that earlier shards
// kept. Without coverage a shard depends only on what [Shard] holds, so it gives the same result on any machine and
// beside any number of others.
package search

import (
	"context"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/fuzz/internal/feedback"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Settings are a campaign's choices that bear on a shard.
type Settings struct {
	// Orders defaults to all that the target has.
	Orders []string `json:"orders,omitempty"`
	// Only lists the verdicts that are findings. The default is hang, crash and miscompile.
	Only []verdict.Kind `json:"only,omitempty"`
	// NoUndef drops the miscompiles that rest on undef.
	NoUndef bool `json:"no_undef,omitempty"`
	// Vary names what changes in the target's command from shard to shard.
	Vary []string `json:"vary,omitempty"`
	// Explore keeps most programs fresh however few the seeds are.
	Explore bool `json:"explore,omitempty"`
	// Coverage names the run of the campaign, if that is guided by coverage.
	Coverage string `json:"coverage,omitempty"`
}

// Wants reports whether a verdict is a finding.
func (s Settings) Wants(k verdict.Kind) bool {
	return len(s.Only) == 0 && k.IsFailure() || slices.Contains(s.Only, k)
}

// Drops reports whether a failure is left out although its verdict is wanted.
func (s Settings) Drops(r verdict.Result) bool {
	return s.NoUndef && r.Witness != nil && r.Witness.Undef
}

// Shard is one unit of work.
type Shard struct {
	Seed uint64
	// Index counts the shards of one target from 0.
	Index int
	// Count is how many programs to draw.
	Count int
	// MayEndEarly lets the shard end before Count if it is slow, in a campaign that is not bound to a number of programs.
	MayEndEarly bool
	Settings    Settings
	// Seeds and Pool may be nil.
	Seeds *Seeds
	Pool  *Pool
	// Baseline, if set, is the build without the patch at which the shard aims.
	Baseline judge.Target
	// SkipConfirm is passed on as [judge.Options.SkipConfirm].
	SkipConfirm func(suspect verdict.Result) bool

	// Known lists the groups of the failures that the campaign has met.
	Known []string

	// A shard that varies its target ends once it has run for the time lasts, counted from began.
	began time.Time
	lasts time.Duration
	// turn counts the earlier shards that had these seeds.
	turn int
	// varies says that the shard's command is one of the many that the seeds have.
	varies bool
}

// Result is what a shard gives back.
type Result struct {
	// The tally's Programs may fall short of the shard's Count: see endsEarly.
	record.Tally
	// Hangs counts the programs that ran out of time, whether or not hangs are findings.
	Hangs int `json:"hangs,omitempty"`
	// NewBlocks counts the basic blocks of the compiler that ran and that the shard's pool did not know.
	NewBlocks int `json:"new_blocks,omitempty"`
	// Trial is set if the target was varied.
	Trial *Trial `json:"trial,omitempty"`
	// Gain holds those blocks, and the programs that ran them.
	Gain *feedback.Gain `json:"gain,omitempty"`
	// Findings has one entry for each signature and variant.
	Findings []Finding `json:"findings,omitempty"`
	// Feedback has the key that format 1 of the store gave it.
	Feedback Feedback `json:"lessons"`
}

// Finding is the smallest of a shard's programs that fail with one signature.
type Finding struct {
	// The case's Target differs from the campaign's under [Settings.Vary].
	record.Case `json:"case"`
	// Count is how many programs failed so.
	Count int `json:"count"`
	// Unconfirmed says that SkipConfirm accepted all of them, so they can only count towards a known finding.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
}

// Run draws and judges the programs of one shard. With an error it returns what the batches before it gave.
func Run(ctx context.Context, target judge.Target, shard Shard) (result Result, err error) {
	target, shard, err = underOwnOptions(target, shard)
	if err != nil {
		return Result{Tally: record.Tally{NotCompiled: err.Error()}}, nil
	}
	target, setting := varied(target, shard)
	shard.began, shard.lasts = time.Now(), shard.Pool.turnOf(setting)
	if setting == "" && shard.varies {
		setting, shard.lasts = settingOf(target.Profile()), laterTurn
	}
	shard.Pool = shard.Pool.under(setting)
	if shard.huntsBlowups(target) {
		result, err = runBlowups(ctx, target.(judge.Meter), shard)
		result.Trial = newTrial(setting, time.Since(shard.began), result.Findings)
		return result, err
	}
	profile := target.Profile()
	if setting != "" {
		shard.Settings.Orders = shard.variedOrders(profile)
	}
	options := shard.options(profile)
	abilities := target.Abilities()
	abilities.OnlyJudged = !shard.Settings.Wants(verdict.Hang) && !shard.Settings.Wants(verdict.Crash) && options.Effort != judge.Skip
	if options.Effort == judge.Skip {
		abilities.RunsCode = nil
	}
	source := newSource(abilities, shard, 0)
	source.aim = newAim(profile, shard)
	novelty := newNovelty(source.pool)
	options.Keep, options.IsNovel = source.aim != nil, novelty.isNovel
	observer := newObserver(source.pool, min(profile.ShardSize, shard.batchSize(profile, Result{Tally: record.Tally{Programs: shard.Count}})))
	collector := feedback.NewCollector(target, shard.Settings.Coverage, source.pool.Corpus, !options.Generated)
	defer func() { result.Gain, result.NewBlocks = collector.Gain(), collector.Gain().Len() }()
	for ops := 0; result.Programs < shard.Count; {
		batch, size := source.draw(min(shard.Count-result.Programs, shard.batchSize(profile, result)))
		ops += size
		tracing := collector
		if shard.MayEndEarly && shard.Index == 0 && result.Programs == 0 {
			tracing = nil // the first traced run takes seconds, which may be all that a campaign has
		}
		outcomes, err := tracing.CheckBatch(ctx, target, modulesOf(batch), options)
		if err != nil {
			return result, err
		}
		for i, outcome := range outcomes {
			result.Count(outcome)
			if shard.Settings.Wants(outcome.Verdict) && !shard.Settings.Drops(outcome.Result) {
				result.add(batch[i].module, outcome, profile)
			}
			observer.observe(batch[i], outcome)
		}
		err = source.aim.compare(ctx, batch, outcomes, &result)
		if err != nil {
			return result, err
		}
		if profile.Tool.InProcess {
			if shard.MayEndEarly && ops >= maxShardOps && !source.hasReplays() {
				break
			}
			continue
		}
		observer.noteAttempts(batch, outcomes)
		if shard.Pool == nil && result.Judged == 0 && result.Compiled > 0 && options.Effort != judge.Skip {
			err := result.diagnose(ctx, target, batch, outcomes)
			if err != nil {
				return result, err
			}
		}
		if shard.varies && options.Effort != judge.Skip && result.Judged*leastJudgedPart < result.Programs {
			shard.lasts = firstTurn
		}
		if !source.hasReplays() && shard.endsEarly(result, ops) {
			break
		}
		if shard.Pool == nil || setting != "" {
			source.pool = shard.Pool.Merge(Result{Feedback: Feedback{Suspects: observer.suspects(), Attempts: observer.attempts}})
		}
	}
	result.Feedback, result.Trial = observer.feedback, newTrial(setting, time.Since(shard.began), result.Findings)
	result.Feedback.Attempts, result.Feedback.Aimed = observer.attemptsOfNote(), source.aim.proposed()
	result.Feedback.Suspects, result.Feedback.Tried = observer.suspects(), source.triedNearSeeds
	result.Feedback.Written = novelty.counted
	return result, nil
}

// isFocused reports whether the shard stays near its seeds.
func (s Shard) isFocused() bool { return s.Seeds.AreFew() && !s.Settings.Explore && !s.varies }

// isTimed reports whether the shard has one command of many, and so ends by the clock.
func (s Shard) isTimed() bool { return s.varies || len(s.Settings.Vary) > 0 }

func (s Shard) options(p judge.Profile) judge.Options {
	wants := s.Settings.Wants
	o := judge.Options{
		Orders: s.Settings.Orders, Effort: judge.Quick,
		Feedback:  p.Tool.InProcess,
		Costs:     wants(verdict.Order),
		Generated: s.Seeds.Len() == 0 && (s.Pool == nil || s.Pool.Corpus == nil || !s.Pool.Corpus.Seeded),
	}
	if s.SkipConfirm != nil {
		o.SkipConfirm = func(suspect verdict.Result) bool {
			// What runs out of time may turn out to be only slow.
			return !wants(suspect.Verdict) && (suspect.Verdict != verdict.Hang || !wants(verdict.Slow)) || s.SkipConfirm(suspect)
		}
	}
	if !wants(verdict.Miscompile) && (!wants(verdict.Order) || p.Tool.MachineCode) {
		o.Effort, o.Disposable = judge.Skip, o.Generated && s.MayEndEarly && !o.Costs
	}
	return o
}

// NewFinding returns the finding of one program that failed on a target.
func NewFinding(program []byte, outcome judge.Outcome, p judge.Profile) Finding {
	bug := record.Case{Result: outcome.Result, Target: p.String(), Version: p.Version, Original: string(program)}
	return Finding{Case: bug, Count: 1, Unconfirmed: outcome.Unconfirmed}
}

func (r *Result) add(m *ir.Module, outcome judge.Outcome, p judge.Profile) {
	if outcome.Failing != nil {
		m = outcome.Failing
	}
	found := NewFinding(irtext.Print(m), outcome, p)
	i := slices.IndexFunc(r.Findings, func(f Finding) bool {
		return f.Result.Signature == outcome.Signature && verdict.Variant(f.Result) == verdict.Variant(outcome.Result)
	})
	if i < 0 {
		r.Findings = append(r.Findings, found)
		return
	}
	best := &r.Findings[i]
	best.Count++
	if !found.Unconfirmed && (best.Unconfirmed || len(found.Original) < len(best.Original)) {
		found.Count = best.Count
		*best = found
	}
}

// Module returns, in one module, the first count programs that a campaign without seeds or feedback draws.
// Unlike a pack, it takes programs that declare one name differently, and keeps the first declaration.
func Module(a judge.Abilities, seed uint64, count int) *ir.Module {
	all := &ir.Module{NewFloats: a.Reads.NeedsNewFloats(), MLIR: a.Tool.MLIR}
	declared := map[string]bool{}
	size := a.ShardSize
	for first := 0; first < count; first += size {
		source := newSource(a, Shard{Seed: seed, Index: first / size}, first)
		if !all.MLIR {
			source.regions = nil // one module cannot hold both LLVM IR and MLIR
		}
		for range min(size, count-first) {
			m := source.one().module
			all.Globals = appendNew(all.Globals, m.Globals, declared, func(g *ir.Global) string { return g.Name })
			all.Metadata = appendNew(all.Metadata, m.Metadata, declared, func(node ir.Metadata) string { return node.Name })
			all.Funcs = appendNew(all.Funcs, m.Funcs, declared, func(f *ir.Func) string { return f.Name })
		}
	}
	return all
}

func appendNew[T any](list, more []T, seen map[string]bool, name func(T) string) []T {
	for _, item := range more {
		if !seen[name(item)] {
			seen[name(item)], list = true, append(list, item)
		}
	}
	return list
}
