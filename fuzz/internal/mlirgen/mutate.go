package mlirgen

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/mlir"
)

// mostTries ends the search for edits in a seed that allows few or none.
const mostTries = 50

// readSeed returns a seed under a new name.
func (w *Writer) readSeed(text, name string) (*ir.Module, error) {
	read := mlir.ParseAny
	if w.target.Tool.InProcess { // it could not read such a finding back
		read = mlir.Parse
	}
	return read(name, []byte(strings.ReplaceAll(text, placeholder, "@"+name+".")))
}

// FromSeed returns a seed under a new name, after some edits. It is nil if that is known not to be valid.
func (w *Writer) FromSeed(text, name string, edits int) *ir.Module {
	m, err := w.readSeed(text, name)
	if err != nil {
		return nil
	}
	if slices.ContainsFunc(operations(m), isForeign) {
		return w.mutateForeign(m, text, edits)
	}
	f, ok := choose.Where(w.c, m.Funcs, func(f *ir.Func) bool { return f.Size() > 0 })
	if !ok {
		return m
	}
	ops := slices.Collect(f.Ops())
	for tries := 0; edits > 0 && tries < mostTries; tries++ {
		if w.edit(f, choose.From(w.c, ops)) {
			edits--
		}
	}
	if m.Verify() != nil || slices.ContainsFunc(ops, stepsBackwards) {
		return nil
	}
	return m
}

// mutateForeign is FromSeed for a program with operations that Fixpoint does not know.
func (w *Writer) mutateForeign(m *ir.Module, seed string, edits int) *ir.Module {
	if edits == 0 {
		return m
	}
	original, changesTypes := string(mlir.Print(m)), w.c.Chance(40)
	if changesTypes {
		edits--
	}
	for tries := 0; edits > 0 && tries < mostTries; tries++ {
		op := choose.From(w.c, operations(m))
		if w.editForeign(op.Block().Func(), op, seed) {
			edits--
		}
	}
	if m.Verify() != nil {
		return nil
	}
	text := string(mlir.Print(m))
	switch {
	case !changesTypes:
	case w.c.Chance(65):
		text = w.resize(m, text)
	default:
		text = w.retype(text)
	}
	m, err := mlir.ParseAny("mutant", []byte(text))
	if err != nil || text == original || slices.ContainsFunc(operations(m), stepsBackwards) {
		return nil
	}
	return m
}

func operations(m *ir.Module) (ops []*ir.Op) {
	for _, f := range m.Funcs {
		ops = slices.AppendSeq(ops, f.Ops())
	}
	return ops
}

// stepsBackwards reports whether op is a loop that MLIR 16 refuses for its constant step.
func stepsBackwards(op *ir.Op) bool {
	if op.Code != ir.For {
		return false
	}
	step := op.Args[2].Def
	return step != nil && step.Code == ir.Constant && step.Args[0].Kind == ir.ConstInt && step.Args[0].Signed() <= 0
}

// related lists the opcodes that can stand for each other.
func related(code ir.Opcode) []ir.Opcode {
	for _, group := range [][]ir.Opcode{
		{
			ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Shl, ir.LShr, ir.AShr, ir.SMax, ir.SMin, ir.UMax, ir.UMin,
			ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.CeilDivS, ir.CeilDivU, ir.FloorDivS,
		},
		{ir.FAdd, ir.FSub, ir.FMul, ir.FDiv}, {ir.ZExt, ir.SExt}, {ir.SIToFP, ir.UIToFP},
		{ir.IndexCast, ir.IndexCastUI}, {ir.MulSExtended, ir.MulUExtended},
	} {
		if slices.Contains(group, code) {
			return group
		}
	}
	return nil
}

// edit changes an operation's constant, opcode, predicate, successor or operand, and reports whether it could.
func (w *Writer) edit(f *ir.Func, op *ir.Op) bool {
	switch t := op.Type(); {
	case op.Code == ir.Constant && t.IsFloat():
		op.SetArg(0, mlir.FloatConstant(choose.Of(w.c, "0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5"), t))
	case op.Code == ir.Constant:
		if !t.IsInt() || t.IsVector() {
			return false
		}
		op.SetArg(0, ir.IntConst(t, number(w.c, min(64, t.Bits()))))
	case related(op.Code) != nil && w.c.Coin():
		op.Code = choose.From(w.c, related(op.Code))
		op.Flags &= mlir.Flags(op.Code)
	case op.Code == ir.ICmp && w.c.Coin():
		op.Pred = choose.Of(w.c, ir.EQ, ir.NE, ir.SLT, ir.SLE, ir.SGT, ir.SGE, ir.ULT, ir.ULE, ir.UGT, ir.UGE)
	case op.Code == ir.Br && len(op.Succs[0].Params) == 0:
		to, ok := choose.Where(w.c, op.Block().Region().Blocks[1:], func(b *ir.Block) bool { return len(b.Params) == 0 })
		if ok {
			ir.Edge{Op: op}.Redirect(to)
		}
		return ok
	case len(op.Args) == 0 || op.Code == ir.AffineApply:
		return false
	default:
		return w.replaceOperand(f, op, w.c.Intn(len(op.Args)))
	}
	return true
}

func (w *Writer) replaceOperand(f *ir.Func, op *ir.Op, i int) bool {
	old, scope, values := op.Args[i], ir.NewScope(f), slices.Clone(f.Params)
	// A foreign region that looks like a graph may only have an implied terminator, so later values are left out.
	ordered := op.Block().Region().Parent != nil
	for other := range f.Ops() {
		if other == op && ordered {
			values = slices.DeleteFunc(append(values, op.Block().Params...), func(v *ir.Value) bool { return encloses(v.Def, op) })
			break
		}
		values = append(append(values, other.Results...), other.Block().Params...)
	}
	v, ok := choose.Where(w.c, values, func(v *ir.Value) bool { return canReplace(v, old, op) && scope.VisibleAt(v, op) })
	ok = ok && !old.IsConst()
	if ok {
		op.SetArg(i, v)
	}
	return ok
}

func encloses(outer, op *ir.Op) bool {
	for op != nil && op != outer {
		op = op.Block().Region().Parent
	}
	return op != nil
}
