package ir_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
)

func verified(t *testing.T, f *ir.Func) {
	t.Helper()
	err := f.Verify()
	if err != nil {
		t.Fatal(err)
	}
}

func randomGraph(random *rand.Rand) *ir.Func {
	f := ir.NewFunc("f", ir.Void())
	cond := f.AddParam(ir.Bool(), "c")
	for range 2 + random.IntN(9) {
		f.Body.NewBlock("")
	}
	pick := func() *ir.Block { return f.Body.Blocks[1+random.IntN(len(f.Body.Blocks)-1)] }
	for _, b := range f.Body.Blocks {
		if random.IntN(3) == 0 {
			ir.At(b).Br(pick())
		} else {
			ir.At(b).CondBr(cond, pick(), pick())
		}
	}
	return f
}

// reaches is the naive test that dominance is checked against.
func reaches(from, to, avoiding *ir.Block, seen map[*ir.Block]bool) bool {
	if from == avoiding || seen[from] {
		return false
	}
	seen[from] = true
	return from == to || slices.ContainsFunc(from.Succs(), func(next *ir.Block) bool { return reaches(next, to, avoiding, seen) })
}

func TestDominatorsMatchTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		f := randomGraph(random)
		tree := f.Body.Dominators()
		for _, a := range f.Body.Blocks {
			for _, b := range f.Body.Blocks {
				want := !reaches(f.Entry(), b, a, map[*ir.Block]bool{})
				if tree.Dominates(a, b) != want {
					t.Fatalf("block %d dominates block %d: want %v", a.ID, b.ID, want)
				}
			}
		}
	}
}

// diamond joins 1 and 2, through a phi or a block parameter.
func diamond(withParam bool) (f *ir.Func, join *ir.Block) {
	i8 := ir.Int(8)
	f = ir.NewFunc("f", i8)
	entry, side, join := f.Body.NewBlock(""), f.Body.NewBlock(""), f.Body.NewBlock("")
	if withParam {
		join.AddParam(i8)
	} else {
		ir.At(join).Op(ir.Phi, i8)
	}
	ir.At(join).Op(ir.Ret, ir.Void(), join.Inputs()[0])
	branch := ir.At(entry).Op(ir.CondBr, ir.Void(), f.AddParam(ir.Bool(), "c"))
	branch.AddSucc(join, ir.IntConst(i8, 1))
	branch.AddSucc(side)
	ir.At(side).Br(join, ir.IntConst(i8, 2))
	return f, join
}

func incoming(b *ir.Block) (values []uint64) {
	for _, e := range b.Preds() {
		for _, v := range e.Values() {
			values = append(values, v.Bits)
		}
	}
	slices.Sort(values)
	return values
}

func TestEdgesEditPhisAndParametersAlike(t *testing.T) {
	for _, withParam := range []bool{false, true} {
		f, join := diamond(withParam)
		expect := func(want ...uint64) {
			t.Helper()
			verified(t, f)
			if !slices.Equal(incoming(join), want) {
				t.Fatalf("with a parameter %v: the edges carry %v, want %v", withParam, incoming(join), want)
			}
		}
		expect(1, 2)
		middle := join.Preds()[0].Split()
		expect(1, 2)
		ir.Edge{Op: middle.Last()}.Redirect(join, ir.IntConst(ir.Int(8), 3))
		expect(2, 3)
		ir.Edge{Op: f.Entry().Last(), Index: 1}.KeepOnly()
		f.Body.RemoveUnreachable()
		expect(2)
		join.RemoveInput(join.Inputs()[0])
		expect()
	}
}

func TestCloneIsEqualAndSeparate(t *testing.T) {
	f, _ := diamond(true)
	key, clone := f.AppendKey(nil), f.Clone()
	verified(t, clone)
	if !bytes.Equal(key, clone.AppendKey(nil)) {
		t.Fatal("a clone has another key")
	}
	clone.Params[0].ReplaceWith(ir.BoolConst(true))
	if bytes.Equal(key, clone.AppendKey(nil)) || !bytes.Equal(key, f.AppendKey(nil)) || len(f.Params[0].Uses()) != 1 {
		t.Fatal("an edit must change the clone, and only the clone")
	}
}

func TestRegionsScopeTheirValues(t *testing.T) {
	f := ir.NewFunc("f", ir.Bool())
	entry := f.Body.NewBlock("")
	outer := ir.At(entry).Value(ir.Freeze, ir.Bool(), ir.BoolConst(true))
	nested := f.NewRegion(ir.At(entry).Op(ir.Unknown, ir.Void()))
	body := nested.NewBlock("")
	inner := ir.At(body).Value(ir.Freeze, ir.Bool(), outer)
	ir.At(body).Op(ir.Unknown, ir.Void(), inner)
	ret := ir.At(entry).Op(ir.Ret, ir.Void(), outer)
	refused := func(why string) {
		t.Helper()
		err := f.Verify()
		if err == nil || !strings.Contains(err.Error(), "does not dominate") {
			t.Fatalf("%s: got %v", why, err)
		}
	}
	verified(t, f)

	nested.Isolated = true
	refused("an isolated region uses an outer value")
	inner.Def.SetArg(0, inner)
	refused("a value uses itself")
	nested.Graph = true
	verified(t, f)
	ret.SetArg(0, inner)
	refused("a value leaves its region")
}

func TestKeysTellVariadicFunctionsAndCallsApart(t *testing.T) {
	edits := map[string]func(*ir.Func, *ir.CallInfo){
		"nothing":              func(*ir.Func, *ir.CallInfo) {},
		"a variadic function":  func(f *ir.Func, _ *ir.CallInfo) { f.Variadic = true },
		"a variadic callee":    func(_ *ir.Func, c *ir.CallInfo) { c.Variadic = ir.FuncType(ir.Void(), nil, true) },
		"a call that forwards": func(_ *ir.Func, c *ir.CallInfo) { c.Forwards = true },
	}
	seen := map[string]string{}
	for name, edit := range edits {
		f := ir.NewFunc("f", ir.Void())
		edit(f, ir.At(f.Body.NewBlock("")).Call("g", ir.Void()).Call)
		key := string(f.AppendKey(nil))
		if seen[key] != "" {
			t.Errorf("%s has the key of %s", name, seen[key])
		}
		seen[key] = name
	}
}

func TestACalleeInAConstantExpressionIsReached(t *testing.T) {
	f := ir.NewFunc("f", ir.Void())
	call := ir.At(f.Body.NewBlock("")).Call("g", ir.Void())
	call.SetArg(0, ir.Expr(ir.BitCast, ir.Ptr(), call.Args[0]))
	reached := (&ir.Module{Funcs: []*ir.Func{f}}).Uses().ReachedFrom([]string{"f"})
	if !reached("g") || reached("h") {
		t.Errorf("g is reached: %v, h is reached: %v", reached("g"), reached("h"))
	}
}
