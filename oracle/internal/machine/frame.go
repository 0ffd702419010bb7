package machine

import (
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
