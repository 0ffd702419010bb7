package oracle_test

import (
	"testing"

	"github.com/fixpoint/fixpoint/oracle"
)

func TestBuiltInRulesPassTheLab(t *testing.T) {
	reports, err := oracle.CheckRules(t.Context())
	if err != nil || len(reports) < 150 {
		t.Fatalf("checked %d rules: %v", len(reports), err)
	}
	for _, r := range reports {
		if r.Verdict != "ok" {
			t.Errorf("%s: %s: %s%s", r.Place, r.Name, r.Describe(), r.Program)
		}
	}
}
