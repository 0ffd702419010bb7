// Package record holds what the store keeps. Package corpus exports these types and they are written to
// disk as JSON, so their names and tags must not change.
package record

import (
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Status is what became of a finding.
type Status string

// The statuses.
const (
	Failing Status = "failing"
	// Fixed is a finding that passed when it was last replayed.
	Fixed Status = "fixed"
	// Back is a finding that was fixed and has failed since.
	Back Status = "back"
)

// Finding is one bug.
type Finding struct {
	// ID stays valid for good, even when reduction changes the signature or shows the bug to be another's.
	ID        string       `json:"id"`
	Verdict   verdict.Kind `json:"verdict"`
	Signature string       `json:"signature"`
	Status    Status       `json:"status"`
	// Ignored findings do not fail a campaign or a replay.
	Ignored bool `json:"ignored,omitempty"`
	// IgnoreReason is what the user gave for ignoring it: a few words, or a link to a tracker.
	IgnoreReason string `json:"ignore_reason,omitempty"`
	// Undef says that the miscompile rests on undef.
	Undef bool `json:"undef,omitempty"`
	// Opcodes lists what reduction left, where that is part of the signature.
	Opcodes []string `json:"opcodes,omitempty"`
	// TenSeconds is how many instructions take a blow-up that long to compile. The fewer, the more it matters.
	TenSeconds int `json:"ten_seconds,omitempty"`
	// Relevance is nil until the finding has been explained, and for a compiler other than LLVM's and MLIR's tools.
	Relevance *Relevance `json:"relevance,omitempty"`
	// Count is how often the bug showed. Occurrences that were not reduced count for the bug they most resemble.
	Count     int64     `json:"count"`
	FirstSeen time.Time `json:"first_seen"`
	LastSeen  time.Time `json:"last_seen"`
	// Builds lists the compilers on which it was last seen or replayed, the latest last.
	Builds []Build `json:"builds"`
}

// IsOpen reports whether the finding is neither fixed nor ignored.
func (f Finding) IsOpen() bool { return f.Status != Fixed && !f.Ignored }

// Build is one version of one target, and what it made of a finding.
type Build struct {
	Target  string `json:"target"`
	Version string `json:"version"`
	Fails   bool   `json:"fails"`
}

// maxBuilds bounds Finding.Builds. The oldest go first.
const maxBuilds = 12

// Observe notes what a build made of the finding.
func (f *Finding) Observe(b Build) {
	others := slices.DeleteFunc(slices.Clone(f.Builds), func(o Build) bool { return o.Target == b.Target && o.Version == b.Version })
	f.Builds = slices.Concat(others[max(0, len(others)+1-maxBuilds):], []Build{b})
}

// Case is a program that shows a bug.
type Case struct {
	// Result is the verdict on the smallest program here.
	Result verdict.Result `json:"result"`
	// Target and Version name the compiler on which Original failed.
	Target  string `json:"target"`
	Version string `json:"version"`
	// Seed is that of the campaign that found it.
	Seed     uint64 `json:"seed"`
	Original string `json:"original"`
	// Reduced is empty until reduction has removed something. It fails on ReducedTarget, which may name
	// fewer passes than Target.
	Reduced       string `json:"reduced,omitempty"`
	ReducedTarget string `json:"reduced_target,omitempty"`
	// Minimal says that reduction ran to its end.
	Minimal     bool   `json:"minimal"`
	Explanation string `json:"explanation,omitempty"`
	// Outdated marks a hang that a release without the tracer signed, until a campaign has checked it again.
	Outdated bool `json:"outdated,omitempty"`
	// These are the parts of the explanation that a bug report shows. An older store has only the text.
	Exhibits verdict.Exhibits  `json:"exhibits,omitzero"`
	Notes    []string          `json:"notes,omitempty"`
	Versions []verdict.Attempt `json:"versions,omitempty"`

	Relevance *Relevance `json:"relevance,omitempty"`
	// Variants holds a case for each other operation that the bug has shown on, if a back end lacks a whole class of types.
	Variants []Case `json:"variants,omitempty"`
}

// Smallest returns the smallest program of the case and the target on which it fails.
func (c Case) Smallest() (program, target string) {
	if c.Reduced != "" {
		return c.Reduced, c.ReducedTarget
	}
	return c.Original, c.Target
}

// Novelty is what a finding meant to the campaign that met it.
type Novelty string

// The novelties.
const (
	New       Novelty = "new"
	Known     Novelty = "known"
	BackAgain Novelty = "back"
)

// Met is a finding that a campaign came across.
type Met struct {
	ID      string  `json:"id"`
	Novelty Novelty `json:"novelty"`
}

// Campaign is how far a campaign has come.
type Campaign struct {
	// Name is a digest of the targets, seed and settings.
	Name    string    `json:"name"`
	Targets []string  `json:"targets"`
	Seed    uint64    `json:"seed"`
	Started time.Time `json:"started"`
	// Updated is when the record was last written. An older store does not say.
	Updated  time.Time `json:"updated,omitzero"`
	Finished bool      `json:"finished"`
	// NextSeed is the seed with which the campaign starts again, if it was given none.
	NextSeed uint64 `json:"next_seed"`
	// Shards is how many shards have been counted, which is also the index of the next.
	Shards int `json:"shards"`
	Sample
	// Timeline holds earlier samples, ever more thinly.
	Timeline []Sample `json:"timeline"`
	Met      []Met    `json:"met"`
	// Tallies has an entry for each of Targets.
	Tallies []Tally `json:"tallies,omitempty"`
}

// Sample is a campaign's counters at one moment.
type Sample struct {
	// Elapsed leaves out the time between a stop and the resumption.
	Elapsed  time.Duration `json:"elapsed"`
	Programs int64         `json:"programs"`
	Judged   int64         `json:"judged"`
	Findings int           `json:"findings"`
	// Blocks counts the basic blocks of its compilers that have run, in this campaign or an earlier one.
	Blocks int64 `json:"blocks,omitempty"`
}
