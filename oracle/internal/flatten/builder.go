package flatten

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// builder writes one flat function.
type builder struct {
	*lowering
	ir.Builder
	fn *ir.Func
	// values holds the flat form of each value, by ID.
	values []*ir.Value
	table  *ir.Value
}

func word(n int64) *ir.Value { return ir.IntConst(ir.Int(64), n) }

func (b *builder) bind(values, flat []*ir.Value) {
	for i, v := range values {
		b.values[v.ID] = flat[i]
	}
}

func flatConstant(v *ir.Value) *ir.Value {
	flat := &ir.Value{Kind: v.Kind, Type: flatType(v.Type), Name: v.Name, Bits: v.Bits, Big: v.Big}
	for _, elem := range v.Elems {
		flat.Elems = append(flat.Elems, flatConstant(elem))
	}
	return flat
}

func (b *builder) flat(values []*ir.Value) []*ir.Value {
	flat := make([]*ir.Value, len(values))
	for i, v := range values {
		if v.IsConst() {
			flat[i] = flatConstant(v)
		} else {
			flat[i] = b.values[v.ID]
		}
	}
	return flat
}

// newBlock returns a block with a parameter for each of the values.
func (b *builder) newBlock(like []*ir.Value) *ir.Block {
	block := b.fn.Body.NewBlock("")
	for _, v := range like {
		block.AddParam(flatType(v.Type))
	}
	return block
}

func (b *builder) binary(code ir.Opcode, x, y *ir.Value) *ir.Value {
	return b.Value(code, x.Type, x, y)
}

// require makes the run undefined unless a condition holds. The words are what a witness then says.
func (b *builder) require(holds *ir.Value, otherwise string) {
	b.unless(holds).Op(ir.Unreachable, ir.Void()).Text = otherwise
}

// modelOnly makes a run in which a condition does not hold one of which nothing is known.
func (b *builder) modelOnly(holds *ir.Value, otherwise string) {
	rest := b.unless(holds)
	rest.Op(ir.Unknown, ir.Void()).Text = otherwise
	rest.Op(ir.Unreachable, ir.Void())
}

// unless goes on where a condition holds, and returns the place where it does not.
func (b *builder) unless(holds *ir.Value) ir.Builder {
	good, bad := b.newBlock(nil), b.newBlock(nil)
	b.CondBr(holds, good, bad)
	b.Block = good
	return ir.At(bad)
}

// straight lowers a block up to its terminator, and returns that.
func (b *builder) straight(block *ir.Block) *ir.Op {
	for op := block.First(); op != block.Last(); op = op.Next() {
		results := b.operation(op, b.flat(op.Args))
		b.bind(op.Results, results)
		for i, v := range op.Results {
			if results[i].Kind == ir.Result && results[i].Name == "" {
				results[i].Name = v.Name
			}
		}
	}
	return block.Last()
}

func (b *builder) terminator(op *ir.Op, blocks []*ir.Block) {
	args := b.flat(op.OwnArgs())
	if op.Code == ir.Ret {
		b.ret(args)
		return
	}
	branch := b.Op(op.Code, ir.Void(), args...)
	for i, succ := range op.Succs {
		branch.AddSucc(blocks[succ.ID], b.flat(ir.Edge{Op: op, Index: i}.Values())...)
	}
}

func (b *builder) ret(values []*ir.Value) {
	if len(values) > 1 {
		all := ir.Zero(b.fn.Ret)
		for i, v := range values {
			insert := b.Op(ir.InsertValue, b.fn.Ret, all, v)
			insert.Indices, all = []int{i}, insert.Result()
		}
		values = []*ir.Value{all}
	}
	b.Op(ir.Ret, ir.Void(), values...)
}

// call takes the results of a function apart.
func (b *builder) call(callee string, ret ir.Type, args []*ir.Value) []*ir.Value {
	call := b.Call(callee, ret, args...)
	if ret.Kind() != ir.StructKind {
		return slices.Clone(call.Results)
	}
	var results []*ir.Value
	for i, field := range ret.Fields() {
		extract := b.Op(ir.ExtractValue, field, call.Result())
		extract.Indices, results = []int{i}, append(results, extract.Result())
	}
	return results
}

func (b *builder) operation(op *ir.Op, args []*ir.Value) []*ir.Value {
	one := func(v *ir.Value) []*ir.Value { return []*ir.Value{v} }
	t := flatType(op.Type())
	switch op.Code {
	case ir.Constant:
		return args
	case ir.IndexCast, ir.SExt:
		return one(b.resize(ir.SExt, args[0], t))
	case ir.IndexCastUI, ir.ZExt:
		return one(b.resize(ir.ZExt, args[0], t))
	case ir.CeilDivS, ir.CeilDivU, ir.FloorDivS:
		return one(b.roundedQuotient(op.Code, args[0], args[1]))
	case ir.AddUExtended:
		sum := b.binary(ir.Add, args[0], args[1])
		return []*ir.Value{sum, b.Compare(ir.ULT, sum, args[0])}
	case ir.MulSExtended, ir.MulUExtended:
		return b.wideProduct(op.Code, args[0], args[1])
	case ir.AffineApply:
		return one(b.affine(op.Text, args))
	case ir.If:
		return b.conditional(op, args[0])
	case ir.For:
		return b.forLoop(op, args)
	case ir.While:
		return b.while(op, args)
	case ir.MemAlloca, ir.MemAlloc, ir.MemDealloc, ir.MemLoad, ir.MemStore:
		return b.memory(op, args)
	case ir.Call:
		return b.callFunction(op, args[1:])
	}
	if op.Code.Form() == ir.Structured {
		return b.runtime(op, args)
	}
	flat := b.Op(op.Code, t, args...)
	flat.Pred, flat.Flags = op.Pred, op.Flags
	return flat.Results
}

func (b *builder) resize(extend ir.Opcode, v *ir.Value, t ir.Type) *ir.Value {
	switch {
	case v.Type == t:
		return v
	case v.Type.Bits() > t.Bits():
		extend = ir.Trunc
	}
	return b.Value(extend, t, v)
}

func (b *builder) roundedQuotient(code ir.Opcode, x, y *ir.Value) *ir.Value {
	t, zero := x.Type, ir.Zero(x.Type)
	if code == ir.CeilDivU {
		inexact := b.Compare(ir.NE, b.binary(ir.URem, x, y), zero)
		return b.binary(ir.Add, b.binary(ir.UDiv, x, y), b.resize(ir.ZExt, inexact, t))
	}
	// The quotient is truncated, so it is one off where it is inexact and on the other side of zero.
	side, step := ir.SGE, ir.Add
	if code == ir.FloorDivS {
		side, step = ir.SLT, ir.Sub
	}
	inexact := b.Compare(ir.NE, b.binary(ir.SRem, x, y), zero)
	off := b.binary(ir.And, inexact, b.Compare(side, b.binary(ir.Xor, x, y), zero))
	return b.binary(step, b.binary(ir.SDiv, x, y), b.resize(ir.ZExt, off, t))
}

func (b *builder) wideProduct(code ir.Opcode, x, y *ir.Value) []*ir.Value {
	extend, t := ir.ZExt, x.Type
	if code == ir.MulSExtended {
		extend = ir.SExt
	}
	wide := t.WithScalar(ir.Int(2 * t.Bits()))
	product := b.binary(ir.Mul, b.Value(extend, wide, x), b.Value(extend, wide, y))
	high := b.binary(ir.LShr, product, ir.IntConst(wide, int64(t.Bits())))
	return []*ir.Value{b.Value(ir.Trunc, t, product), b.Value(ir.Trunc, t, high)}
}
