package store

import (
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

func variantsOf(id string) string { return variantKey + id + "/" }

func (t *tx) AddVariant(id string, c record.Case) {
	name := verdict.Variant(c.Result)
	if name == "" {
		return
	}
	key := variantsOf(id) + name
	known, found := get[record.Case](t, key)
	if !found || c.Minimal && !known.Minimal {
		c.Variants = nil
		put(t, key, c)
	}
}

// moveVariants hands those of a finding to the one that it has become.
func (t *tx) moveVariants(from, to string) {
	variants, err := loadAll[record.Case](t.batch, variantsOf(from))
	t.check(err)
	for _, c := range variants {
		t.AddVariant(to, c)
	}
	t.check(t.batch.DeleteAll(variantsOf(from)))
}
