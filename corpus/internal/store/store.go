// Package store gives the database's keys their meaning. Values are JSON.
//
//	finding/ID            a record.Finding; small, so that listing and counting are cheap
//	case/ID               its record.Case
//	variant/ID/NAME       another record.Case of it
//	merged/ID             the ID of the finding that this one became
//	signature/SIG         the ID of the finding with that signature
//	family/SIG\x00ID      that finding, or one merged into it, had that signature before reduction
//	job/KEY               a record.Job
//	campaign/NAME         a record.Campaign
//	seed/NAME/KEY         an entry of that campaign's seed pool
//	coverage/SCOPE/N      a record.Coverage
//	scopes                the scopes that have coverage, the latest added to last
//	signatures            the verdict.SignatureVersion that signed the findings
//	commits               reserved by package kv
package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/corpus/internal/kv"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const (
	findingKey   = "finding/"
	caseKey      = "case/"
	variantKey   = "variant/"
	mergedKey    = "merged/"
	signatureKey = "signature/"
	groupKey     = "family/"
	jobKey       = "job/"
	campaignKey  = "campaign/"
	seedKey      = "seed/"
	coverageKey  = "coverage/"
	scopesKey    = "scopes"
	versionKey   = "signatures"
)

// reader is a database or a batch.
type reader interface {
	Get(key string) ([]byte, error)
	Scan(prefix, after string) ([]kv.Pair, error)
}

func decode[T any](key string, data []byte) (value T, err error) {
	err = json.Unmarshal(data, &value)
	if err != nil {
		err = fmt.Errorf("the store's record %q is damaged: %w", key, err)
	}
	return value, err
}

func load[T any](from reader, key string) (value T, found bool, err error) {
	data, err := from.Get(key)
	if err != nil || data == nil {
		return value, false, err
	}
	value, err = decode[T](key, data)
	return value, err == nil, err
}

// pairs yields everything under a prefix, and stops after an error.
func pairs(from reader, prefix string) iter.Seq2[kv.Pair, error] {
	return func(yield func(kv.Pair, error) bool) {
		for after := ""; ; {
			page, err := from.Scan(prefix, after)
			if err != nil {
				yield(kv.Pair{}, err)
			}
			if err != nil || len(page) == 0 {
				return
			}
			for _, pair := range page {
				if !yield(pair, nil) {
					return
				}
			}
			after = page[len(page)-1].Key
		}
	}
}

func loadAll[T any](from reader, prefix string) ([]T, error) {
	var all []T
	for pair, err := range pairs(from, prefix) {
		if err != nil {
			return nil, err
		}
		value, err := decode[T](pair.Key, pair.Value)
		if err != nil {
			return nil, err
		}
		all = append(all, value)
	}
	return all, nil
}

// resolve follows merges from an ID to the record under prefix that now stands for it.
func resolve[T any](from reader, prefix, id string) (T, error) {
	for next := id; ; {
		value, found, err := load[T](from, prefix+next)
		if found || err != nil {
			return value, err
		}
		next, found, err = load[string](from, mergedKey+next)
		if err != nil {
			return value, err
		}
		if !found {
			return value, fmt.Errorf("there is no finding %q: `fixpoint findings list` shows the IDs", id)
		}
	}
}

// Store reads and writes records.
type Store struct{ DB *kv.DB }

// Dir implements record.Ledger.
func (s Store) Dir() string { return s.DB.Dir() }

// Finding returns the finding that stands for an ID.
func (s Store) Finding(id string) (record.Finding, error) {
	return resolve[record.Finding](s.DB, findingKey, id)
}

// Case returns the case of that finding, with its variants.
func (s Store) Case(id string) (record.Case, error) {
	c, err := resolve[record.Case](s.DB, caseKey, id)
	if err != nil || verdict.Variant(c.Result) == "" {
		return c, err
	}
	f, err := s.Finding(id)
	if err != nil {
		return c, err
	}
	variants, err := loadAll[record.Case](s.DB, variantsOf(f.ID))
	c.Variants = slices.DeleteFunc(variants, func(v record.Case) bool { return verdict.Variant(v.Result) == verdict.Variant(c.Result) })
	return c, err
}

// Findings returns every finding, the oldest first.
func (s Store) Findings() ([]record.Finding, error) {
	all, err := loadAll[record.Finding](s.DB, findingKey)
	slices.SortFunc(all, func(a, b record.Finding) int { return a.FirstSeen.Compare(b.FirstSeen) })
	return all, err
}

// FormerIDs gives, for the ID of a finding, those of the findings that were merged into it.
func (s Store) FormerIDs() (map[string][]string, error) {
	former := map[string][]string{}
	for pair, err := range pairs(s.DB, mergedKey) {
		if err != nil {
			return nil, err
		}
		id := strings.TrimPrefix(pair.Key, mergedKey)
		f, err := s.Finding(id)
		if err != nil {
			return nil, err
		}
		former[f.ID] = append(former[f.ID], id)
	}
	return former, nil
}

// Campaigns returns the campaigns, the one that ran last first.
func (s Store) Campaigns() ([]record.Campaign, error) { return campaigns(s.DB) }

func campaigns(from reader) ([]record.Campaign, error) {
	all, err := loadAll[record.Campaign](from, campaignKey)
	slices.SortFunc(all, func(a, b record.Campaign) int {
		return cmp.Or(b.Updated.Compare(a.Updated), b.Started.Compare(a.Started))
	})
	return all, err
}

// Amend changes a finding's status or flags, even while another process holds the store.
func (s Store) Amend(id string, change func(*record.Finding)) (record.Finding, error) {
	for {
		old, err := resolve[json.RawMessage](s.DB, findingKey, id)
		if err != nil {
			return record.Finding{}, err
		}
		f, err := decode[record.Finding](findingKey+id, old)
		if err != nil {
			return f, err
		}
		change(&f)
		value, err := json.Marshal(f)
		if err != nil {
			return f, err
		}
		swapped, err := s.DB.Swap(findingKey+f.ID, old, value)
		if swapped || err != nil {
			return f, err
		}
	}
}
