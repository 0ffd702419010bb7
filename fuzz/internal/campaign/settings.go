// Package campaign runs a campaign: it hands out shards, counts their results in order, decides which
// failures are which bug, has them reduced, and keeps all of that in the store.
//
// One goroutine owns the state. Shards and reductions run in others and report to it.
package campaign

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
)

// Settings describe a campaign. All but Jobs, HTTP and the callbacks are part of its name.
type Settings struct {
	Targets []*oracle.Target
	// Baseline, if set, drops every failure that it shows too, and aims the campaign where its output differs.
	Baseline *oracle.Target
	// The campaign ends after this time, this many programs or this many findings. Zero is no limit.
	For       time.Duration
	Count     int
	StopAfter int
	// Seed chooses the programs. If it is nil the first seed is 1, and a campaign that ran out its time
	// starts again with the next.
	Seed *uint64
	// Seeds names files, folders and stores whose programs are mutated.
	Seeds []string
	// Lit compiles each seed with the options of its own RUN lines. The targets and the baseline must be confined.
	Lit bool
	// Orders defaults to those of each target.
	Orders []string
	// Only lists the verdicts that are findings. The default is hang, crash and miscompile.
	Only []verdict.Kind
	// Vary lists what else changes from shard to shard: "all", "passes", "pipelines", "triples", "cpus".
	Vary     []string
	NoReduce bool
	// NoCoverage runs real compilers untraced, and so keeps and mutates no programs for them.
	NoCoverage bool
	// NoUndef drops the miscompiles that rest on undef.
	NoUndef bool
	// Jobs is how many compilers run at once. The default is one for each core.
	Jobs int
	// HTTP is an address at which to serve the live report and /metrics. A bare port means loopback.
	HTTP string

	// Found is called once for each finding that the campaign meets, when it is on disk.
	Found func(Encounter)
	// Reduced is called for each of those when the campaign will make it no smaller.
	Reduced func(Encounter)
	// Progress is called a few times a second.
	Progress func(Progress)
	// Warn is told of trouble that does not end the campaign.
	Warn func(error)
}

// Encounter is a finding as a campaign met it.
type Encounter struct {
	record.Finding
	Novelty record.Novelty `json:"novelty"`
	Case    record.Case    `json:"-"`
}

// Progress is how far a campaign has come, over all the times it was resumed.
type Progress struct {
	Seed     uint64        `json:"seed"`
	Elapsed  time.Duration `json:"-"`
	Programs int64         `json:"programs"`
	// Judged counts the programs that were compared on at least one well-defined input.
	Judged int64 `json:"judged"`
	// Compiled counts those that the compiler took and finished.
	Compiled int64 `json:"-"`
	// Speed is in programs a second, of late. Stalled is how long none has been counted, once that is too long.
	Speed   float64       `json:"-"`
	Stalled time.Duration `json:"-"`
	Shards  int           `json:"shards"`
	// Blocks counts the basic blocks of real compilers that this and earlier campaigns have run.
	Blocks int64 `json:"blocks"`
	// Paired counts the programs whose output was held against the baseline's, and Reached those for which it differed.
	Paired  int `json:"paired,omitempty"`
	Reached int `json:"reached,omitempty"`
	// Met counts findings, and Queued the reductions that have not ended.
	Met    int `json:"-"`
	Queued int `json:"queued"`
	// Resumed says that the campaign was under way before this run.
	Resumed bool `json:"resumed"`
	// URL is where the live report is served, if it is.
	URL string `json:"-"`
}

// Summary is how a run ended.
type Summary struct {
	Progress
	// Finished is false if the run was interrupted. The same settings then resume the campaign.
	Finished bool        `json:"finished"`
	Findings []Encounter `json:"findings"`
	// Untested is set if a target has compiled nothing, and says why. It is also the error of a finished campaign.
	Untested error `json:"-"`
}

// Spec spells a target as the user would type it.
func Spec(t *oracle.Target) string { return profile(t).String() }

func profile(t *oracle.Target) judge.Profile { return sealed.Open(t).Profile() }

func (s Settings) search() search.Settings {
	return search.Settings{Orders: s.Orders, Only: s.Only, Vary: s.Vary, NoUndef: s.NoUndef}
}

func (s Settings) wants(k verdict.Kind) bool { return s.search().Wants(k) }

// Check reports settings that make no campaign.
func (s Settings) Check() error {
	switch {
	case len(s.Targets) == 0:
		return errors.New("a campaign needs a target")
	case s.For < 0 || s.Count < 0 || s.StopAfter < 0:
		return errors.New("a campaign's time, count and number of findings cannot be negative")
	case s.Lit && (len(s.Seeds) == 0 || len(s.Vary) > 0):
		return errors.New("--lit takes the options from the tests that --seeds names, so it needs --seeds and cannot go with --vary")
	case s.Baseline != nil && len(s.Vary) > 0:
		return errors.New("a baseline is one fixed command, so it says nothing of a target that varies: drop --baseline or --vary")
	}
	seen := map[string]bool{}
	for _, t := range s.Targets {
		if seen[Spec(t)] {
			return fmt.Errorf("the target %q is given twice", Spec(t))
		}
		seen[Spec(t)] = true
		p := profile(t)
		if s.Lit && (!p.Tool.Standard || !p.Limits.Confined) {
			return fmt.Errorf("--lit needs opt, llc or mlir-opt as the target, and confined: %q is not", Spec(t))
		}
		err := s.search().Check(profile(t))
		if err != nil {
			return err
		}
	}
	return nil
}

func (s Settings) name(source Source) string {
	digest := sha256.New()
	fmt.Fprintln(digest, source.Name)
	for _, t := range s.Targets {
		fmt.Fprintf(digest, "target %q %d %d\n", Spec(t), profile(t).Limits.CPU, profile(t).Limits.Memory)
	}
	if s.Baseline != nil {
		fmt.Fprintf(digest, "baseline %q\n", Spec(s.Baseline))
	}
	if s.Seed != nil {
		fmt.Fprintf(digest, "seed %d\n", *s.Seed)
	}
	fmt.Fprintf(digest, "%d %d %d %q %q %q %q %t", s.For, s.Count, s.StopAfter, s.Seeds, s.Orders, s.Only, s.Vary, s.NoReduce)
	if s.Lit {
		fmt.Fprint(digest, " lit")
	}
	if s.NoCoverage {
		fmt.Fprint(digest, " without coverage")
	}
	if s.NoUndef {
		fmt.Fprint(digest, " without undef")
	}
	return hex.EncodeToString(digest.Sum(nil)[:8])
}
