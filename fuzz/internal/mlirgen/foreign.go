package mlirgen

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/mlir"
)

// The rules of a foreign dialect are unknown, so these edits keep to what most dialects allow. The target has the
// last word on each mutant.

const (
	floatArithmetic   = "arith.addf arith.subf arith.mulf arith.divf"
	integerArithmetic = "arith.addi arith.subi arith.muli arith.andi arith.ori arith.xori arith.maxsi arith.minsi arith.maxui arith.minui"
	// siblings has a line for each group of operations with one syntax and one rule for types.
	siblings = floatArithmetic + "\n" + integerArithmetic + `
arith.maximumf arith.minimumf arith.maxnumf arith.minnumf
math.absf math.ceil math.floor math.exp math.log math.sqrt math.rsqrt math.sin math.cos math.tanh
math.absi math.ctlz math.cttz math.ctpop
linalg.add linalg.sub linalg.mul linalg.div linalg.max linalg.min
linalg.abs linalg.ceil linalg.floor linalg.exp linalg.log linalg.negf
index.add index.sub index.mul index.and index.or index.xor index.maxs index.mins
llvm.add llvm.sub llvm.mul llvm.shl
llvm.and llvm.or llvm.xor llvm.lshr llvm.ashr llvm.udiv llvm.sdiv llvm.urem llvm.srem
llvm.fadd llvm.fsub llvm.fmul llvm.fdiv
tosa.add tosa.sub tosa.maximum tosa.minimum
gpu.thread_id gpu.block_id gpu.block_dim gpu.grid_dim
affine.min affine.max`
)

func isForeign(op *ir.Op) bool { return op.Code == ir.Unknown }

// isImplied reports whether op is in the body of a named linalg operation. Only the generic form shows that body.
// The verifier does not check it and passes rely on it, so a failure after an edit there would be no bug.
func isImplied(op *ir.Op) bool {
	parent := op.Block().Region().Parent
	return parent != nil && !mlir.IsCarried(parent) && strings.HasPrefix(mlir.Name(parent), "linalg.") && mlir.Name(parent) != "linalg.generic"
}

// mustBeLast reports whether op may be a terminator, or the one operation that its parent wraps. The affine dialect
// is known to leave its terminators out.
func mustBeLast(op *ir.Op) bool {
	parent := op.Block().Region().Parent
	implied := parent != nil && strings.HasPrefix(mlir.Name(parent), "affine.") && mlir.Name(op) != "affine.yield"
	return op.Next() == nil && !implied
}

// editForeign makes one edit at an operation of a program that has foreign ones, and reports whether it could.
func (w *Writer) editForeign(f *ir.Func, op *ir.Op, seed string) bool {
	if isImplied(op) || mlir.DefinesSymbol(op) {
		return false
	}
	switch w.c.Intn(7) {
	case 0:
		return w.duplicate(f, op)
	case 1:
		return strings.Contains(seed, "arith.") && w.combine(f, op)
	case 2:
		return w.castAndBack(op, seed)
	case 3:
		return w.rename(op)
	case 4:
		return w.renumber(op)
	}
	return w.edit(f, op)
}

func (w *Writer) rename(op *ir.Op) bool {
	name := mlir.Name(op)
	for line := range strings.Lines(siblings) {
		group := strings.Fields(line)
		if isForeign(op) && slices.Contains(group, name) {
			other, _ := choose.Where(w.c, group, func(other string) bool { return other != name })
			op.Text = other + op.Text[len(name):]
			return true
		}
	}
	return false
}

// renumber changes a number, such as a bound or a tile size. Those that go with a shape must fit it, and stay.
func (w *Writer) renumber(op *ir.Op) bool {
	numbers := mlir.Numbers(op)
	if len(numbers) == 0 || len(dimensionsOf(op.Args)) > 0 && !strings.HasPrefix(mlir.Name(op), "affine.") {
		return false
	}
	part := choose.From(w.c, numbers)
	old, number := part.In(op), strconv.Itoa(choose.Of(w.c, 1, 1, 2, 2, 3, 4, 4, 7, 8, 16, 32, 64))
	if strings.Contains(old, ".") {
		number = choose.Of(w.c, "0.0", "0.5", "1.0", "2.0", "3.0")
	}
	mlir.Replace(op, part, number)
	return number != old
}

// duplicate puts a copy after an operation. The copy often works on the result of the first, and takes over its uses.
func (w *Writer) duplicate(f *ir.Func, op *ir.Op) bool {
	if op.Code == ir.Constant || mustBeLast(op) || !isStraight(op) {
		return false
	}
	twin := copyOp(f, op, map[*ir.Value]*ir.Value{})
	op.Block().Insert(twin, op.Next())
	for i, v := range op.Results {
		takeUses(v, twin.Results[i])
	}
	i := w.c.Intn(max(1, len(op.Args)))
	if i < len(op.Args) {
		v, ok := choose.Where(w.c, op.Results, func(v *ir.Value) bool { return canReplace(v, op.Args[i], op) })
		if ok {
			twin.SetArg(i, v)
		} else {
			w.replaceOperand(f, twin, i)
		}
	}
	return true
}

// isStraight reports whether no region within op has several blocks.
func isStraight(op *ir.Op) bool {
	for _, r := range op.Regions {
		for inner := range r.Ops() {
			if len(inner.Block().Region().Blocks) > 1 {
				return false
			}
		}
	}
	return true
}

func copyOp(f *ir.Func, op *ir.Op, copies map[*ir.Value]*ir.Value) *ir.Op {
	twin := f.NewOp(op.Code, ir.Void())
	twin.CopyAction(op)
	for _, arg := range op.Args {
		twin.AddArg(cmp.Or(copies[arg], arg))
	}
	for _, r := range op.Regions {
		region := f.NewRegion(twin)
		region.Graph, region.Isolated = r.Graph, r.Isolated
		for _, b := range r.Blocks {
			block := region.NewBlock(b.Name)
			for _, param := range b.Params {
				copies[param] = block.AddParam(param.Type)
			}
			for inner := range b.Ops() {
				block.Append(copyOp(f, inner, copies))
			}
		}
	}
	for _, v := range op.Results {
		copies[v] = f.AddResult(twin, v.Type)
	}
	return twin
}

// takeUses moves the uses of a value to another, but for those that compute the other.
func takeUses(from, to *ir.Value, spared ...*ir.Op) {
	for _, use := range slices.Clone(from.Uses()) {
		if use.Op != to.Def && !slices.Contains(spared, use.Op) {
			use.Op.SetArg(use.Index, to)
		}
	}
}

// after inserts an operation with one result. Its generic form is the same in every version of MLIR.
func after(op *ir.Op, name string, t ir.Type, args ...*ir.Value) *ir.Op {
	next := op.Block().Func().NewOp(ir.Unknown, t, args...)
	next.Text = name
	op.Block().Insert(next, op.Next())
	return next
}

var arithmeticType = regexp.MustCompile(`^(?:(?:tensor|vector)<(?:[\d?\[\]]+x)*)?(?:(f16|bf16|f32|f64)|i\d+)>?$`)

// combine passes the result of op through arithmetic, which works on vectors and tensors too.
func (w *Writer) combine(f *ir.Func, op *ir.Op) bool {
	if len(op.Results) != 1 || mustBeLast(op) {
		return false
	}
	match := arithmeticType.FindStringSubmatch(mlir.Spell(op.Type()))
	if match == nil {
		return false
	}
	names := integerArithmetic
	if match[1] != "" {
		names = floatArithmetic
	}
	sum := after(op, choose.From(w.c, strings.Fields(names)), op.Type(), op.Result(), op.Result())
	takeUses(op.Result(), sum.Result())
	w.replaceOperand(f, sum, w.c.Intn(2))
	return true
}

// castAndBack hides one dimension of a result and shows it again, which folders like to see through.
func (w *Writer) castAndBack(op *ir.Op, seed string) bool {
	if len(op.Results) != 1 || mustBeLast(op) {
		return false
	}
	spelled := mlir.Spell(op.Type())
	match := shape.FindStringSubmatch(spelled)
	if match == nil || !strings.HasPrefix(spelled, match[0]) || match[1] == "vector" || !strings.Contains(seed, match[1]+".") {
		return false
	}
	dimensions := strings.Split(match[2], "x")
	dimensions[w.c.Intn(len(dimensions)-1)] = "?"
	dynamic := ir.OpaqueType(strings.Replace(spelled, match[2], strings.Join(dimensions, "x"), 1))
	hidden := after(op, match[1]+".cast", dynamic, op.Result())
	shown := after(hidden, hidden.Text, op.Type(), hidden.Result())
	takeUses(op.Result(), shown.Result(), hidden)
	return true
}

// canReplace reports whether v may stand for an operand of op, as far as their types and origins say.
func canReplace(v, old *ir.Value, op *ir.Op) bool {
	if v == old || v.Type != old.Type || v.Type == mlir.Untyped() {
		return false
	}
	// An affine operation tells dimensions from symbols by where they come from.
	return !isForeign(op) || !v.Type.IsIndex() || !strings.HasPrefix(mlir.Name(op), "affine.") || origin(v) == origin(old) || origin(v) == "arith.constant"
}

// origin names the operation that gives a value, as a result or as a parameter. For a function it is "".
func origin(v *ir.Value) string {
	switch {
	case v.Kind == ir.Result:
		return mlir.Name(v.Def)
	case v.Block != nil && v.Block.Region().Parent != nil:
		return mlir.Name(v.Block.Region().Parent)
	}
	return ""
}
