package llvm

import (
	"strconv"

	"github.com/fixpoint/fixpoint/internal/ir"
)

const intrinsicPrefix = "llvm."

// recognizeIntrinsic turns a call into the opcode of its intrinsic, if printing that gives the same callee.
func recognizeIntrinsic(op *ir.Op) {
	callee, info := op.Args[0], op.Call
	code, ok := ir.IntrinsicNamed(op.Callee())
	if !ok || len(info.Bundles) > 0 || !info.Variadic.IsVoid() {
		return
	}
	args := op.CallArgs()
	trial := &ir.Op{Code: code, Flags: op.Flags, Args: args, Results: op.Results}
	var room [64]byte
	if trial.CheckTypes() != nil || string(appendIntrinsicName(room[:0], trial)) != callee.Name {
		return
	}
	op.Code = code
	op.SetArgs(args...)
	if info.Tail == "" && info.Equal(&ir.AttrSet{}) {
		op.Call = nil
	}
}

// appendIntrinsicName spells the callee of an intrinsic opcode, with the suffixes that its types give.
func appendIntrinsicName(b []byte, op *ir.Op) []byte {
	b = append(append(b, intrinsicPrefix...), op.Code.String()...)
	switch op.Code.Form() {
	case ir.ThreeWay, ir.Cast:
		b = appendSuffix(b, op.Type())
	case ir.FloatScale:
		return appendSuffix(appendSuffix(b, op.Type()), op.Args[1].Type)
	case ir.FloatFold:
		return appendSuffix(b, op.Args[1].Type)
	}
	return appendSuffix(b, op.Args[0].Type)
}

// Suffix spells a number, a pointer or a vector of them as the name of an intrinsic does.
func Suffix(t ir.Type) string { return string(appendSuffix(nil, t)[1:]) }

func appendSuffix(b []byte, t ir.Type) []byte {
	b = append(b, '.')
	if t.IsScalable() {
		b = append(b, "nx"...)
	}
	if t.IsVector() {
		b = strconv.AppendInt(append(b, 'v'), int64(t.Lanes()), 10)
	}
	switch {
	case t.IsPointer():
		return strconv.AppendInt(append(b, 'p'), int64(t.AddrSpace()), 10)
	case t.IsInt():
		b = append(b, 'i')
	case t.Kind() == ir.BFloatKind:
		b = append(b, "bf"...)
	case t.Name() == "ppc_fp128":
		b = append(b, "ppcf"...)
	default:
		b = append(b, 'f')
	}
	return strconv.AppendInt(b, int64(t.Bits()), 10)
}
