package gen

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// floatClasses is how many sets of classes llvm.is.fpclass can ask about.
const floatClasses = 1 << 10

func (w *Writer) floatArithmetic(t ir.Type, size int) *ir.Value {
	return w.binary(t, size, ir.FAdd, ir.FAdd, ir.FSub, ir.FSub, ir.FMul, ir.FMul, ir.FMul, ir.FDiv, ir.FDiv, ir.FRem)
}

func (w *Writer) floatSign(t ir.Type, size int) *ir.Value {
	if w.c.Intn(4) == 3 {
		return w.binary(t, size, ir.CopySign)
	}
	return w.op(choose.Of(w.c, ir.FNeg, ir.FAbs), t, w.value(t, size-1))
}

func (w *Writer) floatCall(t ir.Type, size int) *ir.Value {
	code := choose.Of(w.c, ir.MinNum, ir.MaxNum, ir.Minimum, ir.Maximum, ir.MinimumNum, ir.MaximumNum, ir.Sqrt, ir.Floor,
		ir.Ceil, ir.FTrunc, ir.Rint, ir.Round, ir.RoundEven, ir.Canonicalize, ir.FMA, ir.FMulAdd, ir.Ldexp)
	if !w.Knows(code) {
		return nil
	}
	switch code.Form() {
	case ir.FloatUnary:
		return w.op(code, t, w.value(t, size-1))
	case ir.FloatScale:
		return w.op(code, t, w.value(t, size-1), w.operand(t.WithScalar(ir.Int(32)), nil))
	case ir.FloatTernary:
		x, y := w.pair(t, size-1)
		return w.op(code, t, x, y, w.operand(t, x))
	}
	return w.binary(t, size, code)
}

func (w *Writer) floatCompare(t ir.Type, size int) *ir.Value {
	return w.comparePair(w.floatLike(t), size)
}

func (w *Writer) floatClass(t ir.Type, size int) *ir.Value {
	if !w.Knows(ir.IsFPClass) {
		return nil
	}
	// NaN, infinity, zero, subnormal, negative, positive.
	classes := choose.Of(w.c, 0x003, 0x204, 0x060, 0x090, 0x03c, 0x3c0, w.c.Intn(floatClasses))
	if w.c.Coin() {
		classes ^= choose.Of(w.c, floatClasses-1, 0x003, 0x060)
	}
	return w.op(ir.IsFPClass, t, w.value(w.floatLike(t), size-1), ir.IntConst(ir.Int(32), int64(classes)))
}
