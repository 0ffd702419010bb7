package gen

import (
	"cmp"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

const softFloat ir.Attr = `"use-soft-float"="true"`

func (w *Writer) useStrict() bool {
	if w.target.OnlyJudged {
		return false
	}
	w.has[floats], w.has[intrinsics], w.has[scalable], w.floatMode = true, true, false, "strictfp"
	return true
}

// useSoftFloat makes a code generator compute with floats in integer registers.
func (w *Writer) useSoftFloat() bool {
	if !w.target.Tool.MachineCode || w.machine.GPU || w.target.OnlyJudged {
		return false
	}
	w.has[floats], w.has[intrinsics], w.has[scalable], w.has[vectors] = true, true, false, w.c.Intn(3) == 2
	w.floatMode = softFloat
	return true
}

// Finish restores what must hold of a whole function once it has been written or edited.
func (w *Writer) Finish(m *ir.Module, f *ir.Func) {
	dropUnsoundHints(m, f)
	if !f.Attrs.Fn.Has("strictfp") {
		return
	}
	// In a function that heeds the floating-point environment, every operation and call must.
	for _, op := range slices.Collect(f.Ops()) {
		op = constrained(op)
		if op.Call != nil || op.Code.Is(ir.Intrinsic) {
			info := cmp.Or(op.Call, &ir.CallInfo{})
			op.Call = new(*info)
			op.Call.Fn = info.Fn.With("strictfp")
		}
	}
}

// constrained replaces op by its constrained intrinsic, if it has one.
func constrained(op *ir.Op) *ir.Op {
	name, args := op.Code.String()+"."+llvm.Suffix(op.Type()), slices.Clone(op.Args)
	rounding := metadata("round.dynamic")
	switch op.Code {
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem, ir.FMA, ir.FMulAdd, ir.Sqrt, ir.Rint, ir.NearbyInt:
		args = append(args, rounding)
	case ir.Floor, ir.Ceil, ir.FTrunc, ir.Round, ir.RoundEven, ir.MinNum, ir.MaxNum:
	case ir.FPTrunc, ir.SIToFP, ir.UIToFP:
		name, args = name+"."+llvm.Suffix(args[0].Type), append(args, rounding)
	case ir.Ldexp:
		name, args = name+"."+llvm.Suffix(args[1].Type), append(args, rounding)
	case ir.FPExt, ir.FPToSI, ir.FPToUI:
		name += "." + llvm.Suffix(args[0].Type)
	case ir.FCmp:
		if op.Pred == ir.FFalse || op.Pred == ir.FTrue {
			return op
		}
		// Half of the comparisons signal.
		name, args = [...]string{"fcmp.", "fcmps."}[op.ID%2]+llvm.Suffix(args[0].Type), append(args, metadata(op.Pred.String()))
	default:
		return op
	}
	call := ir.Before(op).Call("llvm.experimental.constrained."+name, op.Type(), append(args, metadata("fpexcept.strict"))...)
	op.Result().ReplaceWith(call.Result())
	op.Erase()
	return call
}

func metadata(text string) *ir.Value {
	return &ir.Value{Kind: ir.ConstText, Type: ir.OpaqueType("metadata"), Name: `!"` + text + `"`}
}
