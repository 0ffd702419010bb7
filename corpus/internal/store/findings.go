package store

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

func (t *tx) Finding(id string) record.Finding {
	f, err := resolve[record.Finding](t.batch, findingKey, id)
	t.check(err)
	return f
}

func (t *tx) Case(id string) record.Case {
	c, err := resolve[record.Case](t.batch, caseKey, id)
	t.check(err)
	return c
}

func groupPrefix(group string) string { return groupKey + group + "\x00" }

func (t *tx) InGroup(group string) (findings []record.Finding) {
	seen := map[string]bool{}
	for pair, err := range pairs(t.batch, groupPrefix(group)) {
		t.check(err)
		f := t.Finding(strings.TrimPrefix(pair.Key, groupPrefix(group)))
		if f.Status != record.Fixed && !seen[f.ID] {
			seen[f.ID] = true
			findings = append(findings, f)
		}
	}
	return findings
}

func (t *tx) Add(c record.Case) record.Met {
	now := time.Now().UTC()
	f := record.Finding{Status: record.Failing, Count: 1, FirstSeen: now, LastSeen: now}
	f.Observe(record.Build{Target: c.Target, Version: c.Version, Fails: true})
	return t.file(f, c)
}

func (t *tx) Credit(id string, on record.Build, occurrences int) {
	f := t.Finding(id)
	f.Count += int64(occurrences)
	f.LastSeen = time.Now().UTC()
	f.Observe(on)
	put(t, findingKey+f.ID, f)
}

func (t *tx) Revise(id string, c record.Case) record.Met {
	f := t.Finding(id)
	t.delete(signatureKey + f.Signature)
	return t.refile(f, c)
}

// refile files a finding that is in the store but not under a signature.
func (t *tx) refile(f record.Finding, c record.Case) record.Met {
	t.delete(findingKey + f.ID)
	t.delete(caseKey + f.ID)
	met := t.file(f, c)
	if met.ID != f.ID {
		t.batch.Durable = true
		put(t, mergedKey+f.ID, met.ID)
		t.moveVariants(f.ID, met.ID)
	}
	return met
}

// file puts f, which is not in the store, under the signature of its case, or into the finding that is there.
func (t *tx) file(f record.Finding, c record.Case) record.Met {
	id, taken := get[string](t, signatureKey+c.Result.Signature)
	if !taken {
		if f.ID == "" {
			f.ID = t.freeID(c.Result.Signature)
		}
		t.write(f, c)
		return record.Met{ID: f.ID, Novelty: record.New}
	}
	known := t.Finding(id)
	met := record.Met{ID: id, Novelty: record.Known}
	if known.Status == record.Fixed && f.Status != record.Fixed {
		known.Status, met.Novelty = record.Back, record.BackAgain
	}
	absorb(&known, f)
	t.AddVariant(id, c)
	// After a partial fix the old case may pass, so the case that came back replaces it.
	if met.Novelty == record.BackAgain || c.Minimal && !t.Case(id).Minimal {
		t.write(known, c)
	} else {
		put(t, findingKey+id, known)
	}
	return met
}

func absorb(into *record.Finding, f record.Finding) {
	into.Count += f.Count
	into.Ignored = into.Ignored || f.Ignored
	if !strings.Contains(into.IgnoreReason, f.IgnoreReason) {
		into.IgnoreReason = strings.TrimPrefix(into.IgnoreReason+"; "+f.IgnoreReason, "; ")
	}
	if f.FirstSeen.Before(into.FirstSeen) {
		into.FirstSeen = f.FirstSeen
	}
	if f.LastSeen.After(into.LastSeen) {
		into.LastSeen = f.LastSeen
	}
	for _, b := range f.Builds {
		into.Observe(b)
	}
}

func (t *tx) write(f record.Finding, c record.Case) {
	f.Verdict, f.Signature, f.Opcodes = c.Result.Verdict, c.Result.Signature, c.Result.Opcodes
	g := c.Result.Growth
	if g != nil {
		f.TenSeconds = g.TenSeconds
	}
	f.Relevance = c.Relevance
	f.Undef = c.Result.Witness != nil && c.Result.Witness.Undef
	t.batch.Durable = true
	put(t, findingKey+f.ID, f)
	// Reduction may arrive at another variant, so the case is kept under its own too.
	t.AddVariant(f.ID, c)
	c.Variants = nil
	put(t, caseKey+f.ID, c)
	put(t, signatureKey+f.Signature, f.ID)
	put(t, groupPrefix(verdict.Group(c.Result))+f.ID, true)
}

// freeID derives an ID from a signature, so that two stores mostly give one bug one ID.
func (t *tx) freeID(signature string) string {
	for sum := sha256.Sum256([]byte(signature)); ; sum = sha256.Sum256(sum[:]) {
		id := hex.EncodeToString(sum[:4])
		_, used := get[record.Finding](t, findingKey+id)
		_, merged := get[string](t, mergedKey+id)
		if !used && !merged {
			return id
		}
	}
}
