package legalize

import (
	"math/big"

	"github.com/fixpoint/fixpoint/compiler/internal/known"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// builder adds shorthands for integer arithmetic.
type builder struct{ ir.Builder }

func (b builder) binary(code ir.Opcode, x, y *ir.Value) *ir.Value { return b.Value(code, x.Type, x, y) }

func (b builder) withConst(code ir.Opcode, x *ir.Value, n int) *ir.Value {
	return b.binary(code, x, ir.IntConst(x.Type, int64(n)))
}

func (b builder) choose(cond, yes, no *ir.Value) *ir.Value {
	return b.Value(ir.Select, yes.Type, cond, yes, no)
}

// resize truncates x, or extends it by the given opcode, or returns it as it is.
func (b builder) resize(extend ir.Opcode, x *ir.Value, width int) *ir.Value {
	switch {
	case width == x.Type.Bits():
		return x
	case width < x.Type.Bits():
		extend = ir.Trunc
	}
	return b.Value(extend, ir.Int(width), x)
}

// frozen must be applied to a value before one use of it becomes several, which could disagree about undef.
func (b builder) frozen(x *ir.Value) *ir.Value {
	if known.Defined(b.Block.Func(), x) {
		return x
	}
	return b.Value(ir.Freeze, x.Type, x)
}

// lowOnes returns the constant whose lowest n bits are set.
func lowOnes(t ir.Type, n int) *ir.Value {
	if n < wordBits {
		return ir.IntConst(t, 1<<n-1)
	}
	one := big.NewInt(1)
	return ir.BigConst(t, new(big.Int).Sub(new(big.Int).Lsh(one, uint(n)), one))
}

// pair builds the struct that an overflow intrinsic returns.
func (b builder) pair(fields ...*ir.Value) *ir.Value {
	v := ir.Poison(ir.Struct(ir.TypesOf(fields)...))
	for i, field := range fields {
		v = b.Value(ir.InsertValue, v.Type, v, field)
		v.Def.Indices = []int{i}
	}
	return v
}

func (b builder) field(pair *ir.Value, i int) *ir.Value {
	v := b.Value(ir.ExtractValue, pair.Type.Member(i), pair)
	v.Def.Indices = []int{i}
	return v
}
