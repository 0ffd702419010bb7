// Package corpus is the store of findings, seeds and campaign state, and the reports made from it.
//
// A store is a folder. Any number of processes may have it open, but only one campaign.
package corpus

import (
	"io"

	"github.com/fixpoint/fixpoint/corpus/internal/kv"
	"github.com/fixpoint/fixpoint/corpus/internal/report"
	"github.com/fixpoint/fixpoint/corpus/internal/store"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/sealed"
)

// Finding is one bug. Its fields are:
//
//   - ID string: valid for good, even when reduction changes the signature or shows the bug to be another's
//   - Verdict oracle.Verdict
//   - Signature string
//   - Status Status
//   - Ignored bool: it fails no campaign and no replay
//   - IgnoreReason string: why it is ignored, or a link to a tracker
//   - Undef bool: the miscompile rests on undef
//   - TenSeconds int: for a blow-up, how many instructions take that long to compile
//   - Relevance *Relevance: how much it matters, once it has been explained
//   - Opcodes []string: what reduction left, where that is part of the signature
//   - Count int64: how often the bug occurred
//   - FirstSeen, LastSeen time.Time
//   - Builds []Build: the compilers on which it was last seen or replayed, the latest last
//
// Its method IsOpen reports whether it is neither fixed nor ignored, and Matters whether it is known to have no needs.
type Finding = record.Finding

// Relevance is what decides how much a finding matters to the compiler's maintainers. Its fields are:
//
//   - Needs []Need: what the bug does not show without, and real builds seldom have
//   - Since string: the first version that fails, if an older one passes
//   - Traits []string: what stands out in the reduced program; findings that share one often have one cause
//
// Its method String says that in a few words.
type Relevance = record.Relevance

// Need is "options", "rare machine", "unoptimized IR", "unusual types", "rare operations" or "undef or poison".
type Need = record.Need

// Case is the program that shows a bug, as found and as reduced. Its fields are:
//
//   - Result oracle.Result: the verdict on the smallest program here
//   - Target, Version string: the compiler on which Original failed
//   - Seed uint64: that of the campaign that found it
//   - Original string
//   - Reduced string: empty until reduction has removed something
//   - ReducedTarget string: the command on which Reduced fails, which may name fewer passes than Target
//   - Minimal bool: reduction ran to its end
//   - Outdated bool: a hang that an older release signed, and that no campaign has checked since
//   - Explanation string
//   - Exhibits oracle.Exhibits: what the compiler prints as it crashes or miscompiles
//   - Notes []string: sentences on what further runs showed
//   - Versions []oracle.Attempt: the verdict of each version of the tool that was installed
//   - Relevance *Relevance
//   - Variants []Case: one for each other operation that the bug has shown on, if a back end lacks a whole class of types
//
// Its method Smallest returns the smallest program and the target on which that fails.
type Case = record.Case

// Build is one version of one target. Its fields are:
//
//   - Target, Version string
//   - Fails bool: the finding fails on it
type Build = record.Build

// Status is what became of a finding.
type Status = record.Status

// The statuses.
const (
	Failing = record.Failing
	// Fixed is a finding that passed when it was last replayed.
	Fixed = record.Fixed
	// Back is a finding that was fixed and has failed since.
	Back = record.Back
)

type ledger = sealed.Box[record.Ledger]

// Store is an open store. Its methods may be called from several goroutines.
type Store struct {
	ledger
	records store.Store
}

// Open opens a store that exists, even while a campaign runs on it.
func Open(dir string) (*Store, error) {
	db, err := kv.Open(dir)
	if err != nil {
		return nil, err
	}
	return newStore(db), nil
}

// Hold opens a store for a campaign, and creates it if there is none. It fails if a campaign holds it already.
func Hold(dir string) (*Store, error) {
	db, err := kv.Hold(dir)
	if err != nil {
		return nil, err
	}
	s := newStore(db)
	err = s.records.MigrateSignatures()
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// IsStore reports whether a path is the folder of a store.
func IsStore(dir string) bool { return kv.IsStore(dir) }

func newStore(db *kv.DB) *Store {
	records := store.Store{DB: db}
	return &Store{sealed.New[record.Ledger](withLivePage{records}), records}
}

// withLivePage adds to the store what it cannot import.
type withLivePage struct{ store.Store }

func (s withLivePage) WriteLivePage(w io.Writer, h record.Health) error {
	return report.WriteLiveHTML(w, s.Store, h)
}

// Close lets go of the store.
func (s *Store) Close() error { return s.records.DB.Close() }

// Findings returns every finding, the oldest first.
func (s *Store) Findings() ([]Finding, error) { return s.records.Findings() }

// Finding returns one finding with its case. An ID that was ever given out is valid; if its finding has been
// merged into another, that one is returned.
func (s *Store) Finding(id string) (Finding, Case, error) {
	f, err := s.records.Finding(id)
	if err != nil {
		return f, Case{}, err
	}
	c, err := s.records.Case(f.ID)
	return f, c, err
}

// Ignore sets whether a finding is kept from failing campaigns and replays.
func (s *Store) Ignore(id string, ignored bool) (Finding, error) {
	return s.records.Amend(id, func(f *Finding) {
		f.Ignored = ignored
		if !ignored {
			f.IgnoreReason = ""
		}
	})
}

// IgnoreBecause ignores a finding, and keeps a reason or a link to a tracker with it.
func (s *Store) IgnoreBecause(id, reason string) (Finding, error) {
	return s.records.Amend(id, func(f *Finding) { f.Ignored, f.IgnoreReason = true, reason })
}

// WriteReport writes one HTML page that needs no other file.
func (s *Store) WriteReport(w io.Writer) error { return report.WriteHTML(w, s.records) }
