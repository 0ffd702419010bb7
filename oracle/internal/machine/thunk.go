package machine

import (
	"fmt"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// signature is the same for functions that one thunk can call.
func signature(f *ir.Func) string {
	call, caller := convention(f)
	return fmt.Sprint(f.Type(), call, caller)
}

// thunk returns `void name(ptr function, ptr arena)`, which calls a function like f with the frame's arguments.
// The compiler under test compiles it, so both sides agree on the calling convention.
func (fr *frame) thunk(name string, f *ir.Func) *ir.Func {
	thunk := ir.NewFunc(name, ir.Void())
	callee, arena := thunk.AddParam(ir.Ptr(), "function"), thunk.AddParam(ir.Ptr(), "arena")
	b := ir.At(thunk.Body.NewBlock(""))
	place := func(l leaf) *ir.Value {
		gep := b.Op(ir.GEP, ir.Ptr(), arena, ir.IntConst(ir.Int(32), int64(l.offset)))
		gep.Elem = ir.Int(8)
		return gep.Result()
	}
	args := []*ir.Value{callee}
	for i, param := range f.Params {
		arg := ir.Zero(param.Type)
		for _, l := range fr.params[i] {
			load := b.Op(ir.Load, l.carrier, place(l))
			load.Align = leafAlign
			part := load.Result()
			if l.typ != l.carrier {
				// A plain load would be narrowed, and the junk above the argument lost.
				load.Flags = ir.Volatile
				part = b.Value(ir.Trunc, l.typ, part)
			}
			if len(l.path) > 0 {
				insert := b.Op(ir.InsertValue, param.Type, arg, part)
				insert.Indices, part = l.path, insert.Result()
			}
			arg = part
		}
		args = append(args, arg)
	}
	call := b.Op(ir.Call, f.Ret, args...)
	call.Call = &ir.CallInfo{}
	call.Call.AttrSet, thunk.Attrs.Fn = convention(f)
	if f.Variadic {
		call.Call.Variadic = f.Type()
	}
	for _, l := range fr.result {
		part := call.Result()
		if len(l.path) > 0 {
			extract := b.Op(ir.ExtractValue, l.typ, part)
			extract.Indices, part = l.path, extract.Result()
		}
		if l.typ != l.carrier {
			part = b.Value(fr.extension, l.carrier, part)
		}
		b.Op(ir.Store, ir.Void(), part, place(l)).Align = leafAlign
	}
	b.Op(ir.Ret, ir.Void())
	return thunk
}
