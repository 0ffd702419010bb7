package machine

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// only keeps the attributes with the given names.
func only(attrs ir.Attrs, names ...string) ir.Attrs {
	return slices.DeleteFunc(slices.Clone(attrs), func(a ir.Attr) bool { return !slices.Contains(names, a.Name()) })
}

// convention returns the attributes of f that decide how it is called.
func convention(f *ir.Func) (call ir.AttrSet, caller ir.Attrs) {
	call.Lead = slices.DeleteFunc(slices.Clone(f.Attrs.Lead), func(a ir.Attr) bool { return !isConvention(a) })
	call.Ret = only(f.Attrs.Ret, "zeroext", "signext", "inreg")
	for i := range f.Params {
		attrs := only(f.Attrs.Param(i), "zeroext", "signext", "inreg", "byval", "sret", "align", "nest", "swiftself")
		if !attrs.Has("byval") {
			attrs = attrs.Without("align")
		}
		call.Params = append(call.Params, attrs)
	}
	return call, only(f.Attrs.Fn, `"target-cpu"`, `"target-features"`, `"min-legal-vector-width"`, `"prefer-vector-width"`)
}

// isConvention tells a calling convention from linkage and visibility.
func isConvention(a ir.Attr) bool {
	return !slices.Contains([]ir.Attr{
		"external", "weak", "weak_odr", "linkonce", "linkonce_odr", "internal", "private", "dso_local", "dso_preemptable",
		"default", "hidden", "protected", "dllexport",
	}, a)
}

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
		gep := b.Op(ir.GEP, ir.Ptr(), arena, ir.IntConst(ir.Int(64), int64(l.inFrame)))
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
			part = b.Value(ir.ZExt, l.carrier, part)
		}
		b.Op(ir.Store, ir.Void(), part, place(l)).Align = leafAlign
	}
	b.Op(ir.Ret, ir.Void())
	return thunk
}

// harness returns a thunk for each signature, and a definition of each variable that is only declared.
func (r *Runner) harness(jobs []*job, programs []*ir.Module) *ir.Module {
	m := &ir.Module{Triple: r.config.Triple}
	first := map[string]*job{}
	for _, j := range jobs {
		key := signature(j.fn)
		if first[key] == nil {
			first[key], j.frame, j.thunk = j, newFrame(r.layout, j.fn), "fixpoint.thunk"+strconv.Itoa(len(first))
			m.Funcs = append(m.Funcs, j.frame.thunk(j.thunk, j.fn))
		}
		j.frame, j.thunk = first[key].frame, first[key].thunk
	}
	seen := map[string]bool{}
	for _, program := range programs {
		for _, t := range program.Types {
			if !seen[t.Name()] {
				seen[t.Name()], m.Types = true, append(m.Types, t)
			}
		}
		for _, g := range program.Globals {
			if g.Init == nil && !seen[g.Name] && !g.Lead.Has("thread_local") {
				storage := ir.Array(max(1, min(arenaSize, r.layout.AllocSize(g.Type))), ir.Int(8))
				seen[g.Name] = true
				m.Globals = append(m.Globals, &ir.Global{Name: g.Name, Keyword: "global", Type: storage, Init: ir.Zero(storage), Trail: ir.Attrs{"align 256"}})
			}
		}
	}
	return m
}
