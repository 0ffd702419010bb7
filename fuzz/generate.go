package fuzz

import (
	"fmt"

	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle"
)

// maxGenerated is the most programs that Generate puts in one module.
const maxGenerated = 100_000

// Generate returns one module of count programs, drawn as a campaign with that seed draws its fresh ones.
// They fit the target, or the newest supported opt if it is nil.
func Generate(target *oracle.Target, seed uint64, count int) ([]byte, error) {
	if count < 1 || count > maxGenerated {
		return nil, fmt.Errorf("the count must be from 1 to %d, not %d", maxGenerated, count)
	}
	abilities := judge.Abilities{Profile: judge.Profile{Command: toolcmd.New(toolcmd.Opt), ShardSize: 2500}, Reads: ir.AllSyntax &^ (ir.ShlExpr | ir.MulExpr)}
	abilities.Compiles = func(m *ir.Module) int { return len(m.Funcs) }
	if target != nil {
		abilities = sealed.Open(target).Abilities()
	}
	return irtext.Print(search.Module(abilities, seed, count)), nil
}
