package machine

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/layout"
)

// leafAlign suits a value of any type.
const leafAlign = 64

// leaf is a scalar or a vector within an argument or result.
//
// It crosses the arena with its lanes widened to whole words or powers of two. Loads and stores of odd widths
// have bugs of their own, which must not be blamed on the function under test.
type leaf struct {
	typ, carrier ir.Type
	path         []int
	// inValue is its offset within its value as memory holds that, and inFrame its offset in the arena.
	inValue, inFrame uint64
}

// frame lays out the arguments and the result of one signature at the start of the arena.
type frame struct {
	layout *layout.Layout
	params [][]leaf
	result []leaf
	// resultAt is where the arguments end.
	resultAt, size uint64
}

func newFrame(l *layout.Layout, f *ir.Func) *frame {
	fr := &frame{layout: l}
	for _, param := range f.Params {
		fr.params = append(fr.params, fr.leaves(param.Type, nil, 0))
	}
	fr.resultAt = fr.size
	fr.result = fr.leaves(f.Ret, nil, 0)
	return fr
}

func (fr *frame) leaves(t ir.Type, path []int, offset uint64) (leaves []leaf) {
	if t.IsAggregate() {
		for i := range int(t.Len()) {
			at := uint64(i) * fr.layout.AllocSize(t.Member(0))
			if t.Kind() == ir.StructKind {
				at = fr.layout.FieldOffset(t, i)
			}
			leaves = append(leaves, fr.leaves(t.Member(i), append(slices.Clip(path), i), offset+at)...)
		}
		return leaves
	}
	if t.IsVoid() {
		return nil
	}
	l := leaf{typ: t, carrier: t, path: path, inValue: offset, inFrame: fr.size}
	if t.IsInt() {
		l.carrier = t.WithScalar(ir.Int(max(8, 1<<bits.Len(uint(t.Bits()-1)))))
	}
	fr.size += (fr.layout.StoreSize(l.carrier) + leafAlign - 1) / leafAlign * leafAlign
	return []leaf{l}
}

// copyLanes moves the lanes of a leaf between two little-endian packings.
func (fr *frame) copyLanes(l leaf, to []byte, toType ir.Type, from []byte, fromType ir.Type) {
	width, toStride, fromStride := fr.layout.LaneBits(l.typ), fr.layout.LaneBits(toType), fr.layout.LaneBits(fromType)
	if l.typ == l.carrier {
		copy(to, from[:width*l.typ.Lanes()/8])
		return
	}
	for lane := range l.typ.Lanes() {
		for bit := range width {
			source, target := lane*fromStride+bit, lane*toStride+bit
			to[target/8] |= from[source/8] >> (source % 8) & 1 << (target % 8)
		}
	}
}

// putArgument writes an argument, given as memory holds it, into an image of the frame.
func (fr *frame) putArgument(image []byte, i int, value []byte) {
	for _, l := range fr.params[i] {
		fr.copyLanes(l, image[l.inFrame:], l.carrier, value[l.inValue:], l.typ)
	}
}

// takeResult reads the result, as memory holds it, from the part of the frame after the arguments.
func (fr *frame) takeResult(t ir.Type, image []byte) []byte {
	if t.IsVoid() {
		return nil
	}
	value := make([]byte, fr.layout.AllocSize(t))
	for _, l := range fr.result {
		fr.copyLanes(l, value[l.inValue:], l.typ, image[l.inFrame-fr.resultAt:], l.carrier)
	}
	return value
}

// only keeps the attributes for which keep holds.
func only(attrs ir.Attrs, keep ...string) ir.Attrs {
	return slices.DeleteFunc(slices.Clone(attrs), func(a ir.Attr) bool { return !slices.Contains(keep, a.Name()) })
}

// convention returns the attributes of f that decide how it is called.
func convention(f *ir.Func) (call ir.AttrSet, caller ir.Attrs) {
	passing := []string{"zeroext", "signext", "inreg", "byval", "sret", "align", "nest", "swiftself"}
	call.Lead = slices.DeleteFunc(slices.Clone(f.Attrs.Lead), func(a ir.Attr) bool { return !isConvention(a) })
	call.Ret = only(f.Attrs.Ret, passing[:3]...)
	for i := range f.Params {
		attrs := only(f.Attrs.Param(i), passing...)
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
	if call.Call.AttrSet, thunk.Attrs.Fn = convention(f); f.Variadic {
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
