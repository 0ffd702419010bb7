package repeat

import (
	"slices"
	"testing"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/fuzz/internal/gen"
	"github.com/fixpoint/fixpoint/fuzz/internal/mlirgen"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/pattern"
)

// Each shape must make valid programs of most functions, and the reducer must find the pattern in them again.
func TestShapesAreValidAndAreFoundAgain(t *testing.T) {
	const draws, copies = 20, 9
	c := choose.Seeded(1, 0)
	llvmWriter, mlirWriter := gen.NewWriter(c, judge.Abilities{}), mlirgen.NewWriter(c, judge.Abilities{})
	for i, s := range slices.Concat(llvmShapes(), mlirShapes()) {
		valid, found := 0, 0
		for range draws {
			llvmWriter.Restyle()
			m := llvmWriter.Program("small")
			if i >= len(llvmShapes()) {
				m, _ = mlirWriter.Program("small")
			}
			p, ok := s.pattern(c, m)
			if !ok {
				continue
			}
			valid++
			large, err := irtext.Parse("", p.At(copies))
			if err != nil {
				t.Fatalf("%s: %v\n%s", s.name, err, p.At(copies))
			}
			each := p.Instructions(2) - p.Instructions(1)
			if slices.ContainsFunc(pattern.Repeats(large), func(q pattern.Pattern) bool { return 2*(q.Instructions(2)-q.Instructions(1)) > each }) {
				found++
			}
		}
		if valid < draws/4 || found < valid*3/4 {
			t.Errorf("%s: %d of %d are valid, and %d of those are found again", s.name, valid, draws, found)
		}
	}
}
