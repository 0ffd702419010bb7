package x86

import (
	"math/big"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/layout"
)

// maxWords is the size of the largest value that is kept in registers.
const maxWords = 1024

// word is up to 64 bits of a value, which in memory start offset bits into it.
type word struct{ offset, bits int }

// wordsOf lays out a type. It returns nil for void and for a type that cannot be lowered.
func wordsOf(l *layout.Layout, t ir.Type) []word {
	words, ok := appendWords(nil, l, t, 0)
	if !ok {
		return nil
	}
	return words
}

func appendWords(words []word, l *layout.Layout, t ir.Type, offset int) (_ []word, ok bool) {
	if t.IsAggregate() {
		if t.Parts() > 2*maxWords {
			return nil, false
		}
		for i := range int(t.Len()) {
			words, ok = appendWords(words, l, t.Member(i), offset+8*memberOffset(l, t, i))
			if !ok {
				return nil, false
			}
		}
		return words, true
	}
	if t.IsScalable() || !t.IsInt() && (!t.IsPointer() || t.AddrSpace() != 0) {
		return nil, false
	}
	width := l.LaneBits(t)
	for lane := range t.Lanes() {
		for low := 0; low < width; low += wordBits {
			words = append(words, word{offset + lane*width + low, min(wordBits, width-low)})
			if len(words) > maxWords {
				return nil, false
			}
		}
	}
	return words, true
}

func memberOffset(l *layout.Layout, t ir.Type, i int) int {
	if t.Kind() == ir.StructKind {
		return int(l.FieldOffset(t, i))
	}
	if t.IsVector() {
		return i * l.LaneBits(t) / 8
	}
	return i * int(l.AllocSize(t.Elem()))
}

// members counts the lanes of a vector or the elements of an aggregate.
func members(t ir.Type) int {
	if t.IsVector() {
		return t.Lanes()
	}
	return int(t.Len())
}

// words returns where a value is. A word is a register or an immediate.
func (s *selector) words(v *ir.Value) []operand {
	count := len(wordsOf(s.layout, v.Type))
	switch {
	case !v.IsConst():
		return s.values[v.ID]
	case v.Kind == ir.ConstZero || v.Kind == ir.ConstUndef || v.Kind == ir.ConstPoison:
		return slices.Repeat([]operand{imm(0)}, count)
	case v.Kind == ir.ConstInt:
		words, n := make([]operand, count), v.BigUnsigned()
		for i := range words {
			words[i] = imm(int64(new(big.Int).And(n, new(big.Int).SetUint64(^uint64(0))).Uint64()))
			n.Rsh(n, wordBits)
		}
		return words
	case v.Kind == ir.ConstGlobal:
		address := s.fresh()
		s.emit(writes, "movq", symbol(s.symbolFor(v.Name)+"@GOTPCREL(%rip)"), address)
		return []operand{address}
	case v.Kind == ir.ConstExpr:
		if s.lowerable(v.Def.Args...) {
			words := s.operation(v.Def)
			if s.err == nil {
				return words
			}
		}
	case v.Kind > ir.ConstExpr:
		s.refuse("inline assembly or a block's address")
	default:
		var words []operand
		for i := range members(v.Type) {
			words = append(words, s.words(v.Elem(i))...)
		}
		return words
	}
	return slices.Repeat([]operand{imm(0)}, count)
}

// word returns where a value of at most 64 bits is.
func (s *selector) word(v *ir.Value) operand { return s.words(v)[0] }

// span returns which words of a vector or an aggregate hold the member that indices lead to.
func (s *selector) span(t ir.Type, indices []int) (start, end int) {
	for _, index := range indices {
		if t.Kind() == ir.StructKind {
			for i := range index {
				start += len(wordsOf(s.layout, t.Member(i)))
			}
		} else {
			start += index * len(wordsOf(s.layout, t.Member(0)))
		}
		t = t.Member(index)
	}
	return start, start + len(wordsOf(s.layout, t))
}

// regroup selects the operations that only take values apart or put them together. They need no instructions.
func (s *selector) regroup(op *ir.Op) []operand {
	whole, indices := op.Args[0], op.Indices
	if indices == nil {
		index := op.Args[len(op.Args)-1]
		if index.Kind != ir.ConstInt || index.Bits >= uint64(whole.Type.Lanes()) {
			s.refuseOp(op)
			return nil
		}
		indices = []int{int(index.Bits)}
	}
	words := s.words(whole)
	start, end := s.span(whole.Type, indices)
	if op.Code == ir.ExtractElement || op.Code == ir.ExtractValue {
		return words[start:end]
	}
	return slices.Concat(words[:start], s.words(op.Args[1]), words[end:])
}
