package store

import (
	"fmt"
	"slices"

	"github.com/fixpoint/fixpoint/internal/record"
)

// keptScopes bounds the disk that coverage takes where each night has a new build.
const keptScopes = 16

// scope counts the records of one build.
type scope struct {
	Name    string `json:"name"`
	Records int    `json:"records"`
}

func coverageOf(scope string) string { return coverageKey + scope + "/" }

func (t *tx) AddCoverage(c record.Coverage) {
	scopes, _ := get[[]scope](t, scopesKey)
	own := scope{Name: c.Scope}
	i := slices.IndexFunc(scopes, func(s scope) bool { return s.Name == c.Scope })
	if i >= 0 {
		own = scopes[i]
		scopes = slices.Delete(scopes, i, i+1)
	}
	for ; len(scopes) >= keptScopes; scopes = scopes[1:] {
		t.check(t.batch.DeleteAll(coverageOf(scopes[0].Name)))
	}
	put(t, fmt.Sprintf("%s%09d", coverageOf(c.Scope), own.Records), c)
	own.Records++
	put(t, scopesKey, append(scopes, own))
}

// Coverage implements record.Ledger.
func (s Store) Coverage(scope string) ([]record.Coverage, error) {
	if scope == "" {
		return loadAll[record.Coverage](s.DB, coverageKey)
	}
	return loadAll[record.Coverage](s.DB, coverageOf(scope))
}
