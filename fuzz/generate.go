package fuzz

import (
	"fmt"

	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle"
)

// MaxGenerated is the most programs that Generate puts in one module.
const MaxGenerated = 100_000

// Generate returns one module of count programs, drawn as a campaign with that seed draws its fresh ones.
// They fit the target, or the newest supported opt if it is nil.
func Generate(target *oracle.Target, seed uint64, count int) ([]byte, error) {
	if count < 1 || count > MaxGenerated {
		return nil, fmt.Errorf("the count must be from 1 to %d, not %d", MaxGenerated, count)
	}
	profile := judge.Profile{Family: judge.Opt, Reads: judge.AllSyntax &^ (judge.ShlExpr | judge.MulExpr)}
	if target != nil {
		profile = sealed.Open(target).Profile()
	}
	return irtext.Print(search.Module(profile, seed, count)), nil
}
