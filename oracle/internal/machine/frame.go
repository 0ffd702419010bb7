package machine

import (
	"math/bits"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/layout"
)

// leafAlign suits a value of any type.
const leafAlign = 64

// junkByte fills the bits above an argument, which the function must not rely on. It is no extension of either sign.
const junkByte = 0xa5

// leaf is a scalar or a vector within an argument or result.
//
// It crosses the arena as its carrier, in which a scalar integer is at least a word and lanes are powers of two.
// Loads and stores of odd widths have bugs of their own, which must not be blamed on the function under test.
type leaf struct {
	typ, carrier ir.Type
	path         []int
	// offset is where the carrier is in the arena.
	offset uint64
}

// frame lays out the arguments and the result of one signature at the start of the arena.
type frame struct {
	machine *architecture
	layout  *layout.Layout
	vscale  int
	params  [][]leaf
	result  []leaf
	// extension is how the result gets to its carrier. If promised is set, the function says that it does so itself.
	extension ir.Opcode
	promised  bool
	// resultAt is where the arguments end.
	resultAt, size uint64
}

func newFrame(machine *architecture, l *layout.Layout, vscale int, f *ir.Func) *frame {
	fr := &frame{machine: machine, layout: l, vscale: vscale, extension: ir.ZExt}
	for _, param := range f.Params {
		fr.params = append(fr.params, fr.leaves(param.Type, nil))
	}
	fr.resultAt = fr.size
	fr.result = fr.leaves(f.Ret, nil)
	if f.Attrs.Ret.Has("signext") {
		fr.extension = ir.SExt
	}
	fr.promised = f.Ret.IsInt() && !f.Ret.IsVector() && (f.Attrs.Ret.Has("signext") || f.Attrs.Ret.Has("zeroext"))
	return fr
}

// carrierOf returns the type in which a scalar or a vector crosses the arena.
func (a *architecture) carrierOf(t ir.Type) ir.Type {
	if !t.IsInt() {
		return t
	}
	least := 8 * a.wordBytes
	if t.IsVector() {
		least = 8
	}
	return t.WithScalar(ir.Int(max(least, 1<<bits.Len(uint(t.Bits()-1)))))
}

func (fr *frame) leaves(t ir.Type, path []int) (leaves []leaf) {
	if t.IsAggregate() {
		for i := range int(t.Len()) {
			leaves = append(leaves, fr.leaves(t.Member(i), append(slices.Clip(path), i))...)
		}
		return leaves
	}
	if t.IsVoid() {
		return nil
	}
	l := leaf{typ: t, carrier: fr.machine.carrierOf(t), path: path, offset: fr.size}
	fr.size += uint64(fr.lanes(l)*fr.laneBytes(l)+leafAlign-1) / leafAlign * leafAlign
	return []leaf{l}
}

func (fr *frame) lanes(l leaf) int {
	if l.typ.IsScalable() {
		return l.typ.Lanes() * fr.vscale
	}
	return l.typ.Lanes()
}

func (fr *frame) laneBytes(l leaf) int { return fr.layout.LaneBits(l.carrier) / 8 }

// usedBits returns the bits of byte number i, counted from the least significant, that a lane of some width uses.
func usedBits(width, i int) byte { return byte(1<<min(max(width-8*i, 0), 8) - 1) }

// place returns where byte number i of a lane is, counted from the least significant.
func (fr *frame) place(l leaf, lane, i int) int {
	size := fr.laneBytes(l)
	if fr.machine.bigEndian {
		i = size - 1 - i
	}
	return int(l.offset) + lane*size + i
}

// arguments returns the part of the frame that holds the arguments, given the words of their lanes.
func (fr *frame) arguments(words []uint64) []byte {
	image := make([]byte, fr.resultAt)
	for _, leaves := range fr.params {
		for _, l := range leaves {
			width := fr.layout.LaneBits(l.typ)
			for lane := range fr.lanes(l) {
				for i := range fr.laneBytes(l) {
					used := usedBits(width, i)
					b := junkByte &^ used
					if used != 0 {
						b |= byte(words[i/8]>>(i%8*8)) & used
					}
					image[fr.place(l, lane, i)] = b
				}
				words = words[(width+63)/64:]
			}
		}
	}
	return image
}

// takeResult returns the words of the result's lanes, given the part of the frame after the arguments. It also reports
// whether the bits above the result break the function's promise to extend it.
func (fr *frame) takeResult(image []byte) (words []uint64, unextended bool) {
	for _, l := range fr.result {
		width := fr.layout.LaneBits(l.typ)
		for lane := range fr.lanes(l) {
			at := func(i int) byte { return image[fr.place(l, lane, i)-int(fr.resultAt)] }
			var above byte
			if fr.extension == ir.SExt && at((width-1)/8)>>((width-1)%8)&1 != 0 {
				above = 0xff
			}
			first := len(words)
			words = append(words, make([]uint64, (width+63)/64)...)
			for i := range fr.laneBytes(l) {
				used := usedBits(width, i)
				if used != 0 {
					words[first+i/8] |= uint64(at(i)&used) << (i % 8 * 8)
				}
				unextended = unextended || fr.promised && (at(i)^above)&^used != 0
			}
		}
	}
	return words, unextended
}
