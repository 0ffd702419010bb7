package cleanup

import (
	"maps"
	"testing"

	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// nested is a function with one operation that holds a region.
type nested struct {
	fn           *ir.Func
	x            *ir.Value
	outer, inner ir.Builder
}

func newNested() nested {
	f := ir.NewFunc("f", ir.Void())
	x, entry := f.AddParam(ir.Int(8), "x"), ir.At(f.Body.NewBlock(""))
	holder := entry.Op(ir.Unknown, ir.Void())
	entry.Op(ir.Ret, ir.Void())
	return nested{f, x, ir.Before(holder), ir.At(f.NewRegion(holder).NewBlock(""))}
}

func square(b ir.Builder, x *ir.Value) *ir.Value { return b.Value(ir.Mul, x.Type, x, x) }

func use(b ir.Builder, values ...*ir.Value) { b.Op(ir.Unknown, ir.Void(), values...) }

func (n nested) expect(t *testing.T, run pass.Func, want map[string]int) {
	t.Helper()
	ctx, got := &pass.Context{Func: n.fn}, map[string]int{}
	ctx.Observe = func(_ *ir.Func, _, rule string) { got[rule]++ }
	run(ctx)
	if !maps.Equal(got, want) {
		t.Errorf("made %v, want %v", got, want)
	}
	err := n.fn.Verify()
	if err != nil {
		t.Error(err)
	}
}

func TestNestedRegionSeesOuterValues(t *testing.T) {
	n := newNested()
	use(n.outer, square(n.outer, n.x))
	use(n.inner, square(n.inner, n.x))
	n.expect(t, CSE{}.Run, map[string]int{"merge-equal": 1})
}

func TestIsolatedRegionStartsEmpty(t *testing.T) {
	n, two := newNested(), ir.IntConst(ir.Int(8), 2)
	n.inner.Block.Region().Isolated = true
	use(n.outer, square(n.outer, two))
	use(n.inner, square(n.inner, two))
	n.expect(t, CSE{}.Run, map[string]int{})
}

func TestReadsAreNotMergedIntoARegion(t *testing.T) {
	n := newNested()
	p := n.fn.AddParam(ir.Ptr(), "p")
	use(n.inner, n.outer.Value(ir.Load, ir.Int(8), p), n.inner.Value(ir.Load, ir.Int(8), p))
	n.expect(t, CSE{}.Run, map[string]int{})
}

func TestDeathReachesTheParentInOneRun(t *testing.T) {
	for _, run := range []pass.Func{CSE{}.Run, DCE} {
		n := newNested()
		square(n.inner, square(n.outer, square(n.outer, n.x)))
		use(n.inner)
		n.expect(t, run, map[string]int{pass.EraseDead: 3})
		n.expect(t, run, map[string]int{})
	}
}

func TestValueThatDiedInARegionMayBeRevived(t *testing.T) {
	n := newNested()
	square(n.inner, square(n.outer, n.x))
	use(n.inner)
	after := ir.Before(n.fn.Entry().Last())
	use(after, square(after, n.x))
	n.expect(t, CSE{}.Run, map[string]int{pass.EraseDead: 1, "merge-equal": 1})
}

func TestGraphRegionKeepsTheOperandsOfListedOperations(t *testing.T) {
	n := newNested()
	n.inner.Block.Region().Graph = true
	early, first := square(n.inner, ir.Poison(n.x.Type)), square(n.inner, n.x)
	usedEarly, usedLate := square(n.inner, n.x), square(n.inner, n.x)
	early.Def.SetArg(0, usedEarly)
	use(n.inner, early, first, usedLate)
	n.expect(t, CSE{}.Run, map[string]int{"merge-equal": 1})
}
