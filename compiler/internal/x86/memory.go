package x86

import (
	"math/bits"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// access selects an alloca, a load or a store.
func (s *selector) access(op *ir.Op) []operand {
	if op.Code == ir.Alloca {
		return []operand{s.reserve(op)}
	}
	t := op.Type()
	if op.Code == ir.Store {
		t = op.Args[0].Type
	}
	parts := wordsOf(s.layout, t)
	places := parts
	if t.IsVector() && t.Bits()%8 != 0 {
		places = wordsOf(s.layout, ir.Int(t.Lanes()*t.Bits())) // memory holds its lanes as one integer
	}
	if op.Flags.Has(ir.Atomic) {
		s.refuse("an atomic " + op.Code.String())
	} else if slices.ContainsFunc(places, func(w word) bool { return w.offset%8 != 0 }) {
		s.refuseOp(op)
	}
	base := s.inRegister(s.word(op.Args[len(op.Args)-1])).reg
	if op.Code == ir.Store {
		for i, w := range s.repack(s.words(op.Args[0]), parts, places) {
			s.store(w, base, places[i])
		}
		return nil
	}
	words := make([]operand, len(places))
	for i, place := range places {
		words[i] = s.load(base, place)
	}
	return s.repack(words, places, parts)
}

// repack cuts the same bits into other words.
func (s *selector) repack(words []operand, from, to []word) []operand {
	if slices.Equal(from, to) {
		return words
	}
	packed := make([]operand, len(to))
	for i, want := range to {
		packed[i] = s.copyOf(imm(0))
		for j, have := range from {
			if have.offset >= want.offset+want.bits || want.offset >= have.offset+have.bits {
				continue
			}
			shift, by := ir.Shl, have.offset-want.offset
			if by < 0 {
				shift, by = ir.LShr, -by
			}
			s.emit(updates, "orq", s.arithmetic(shift, words[j], imm(int64(by)), wordBits), packed[i])
		}
		s.wrap(packed[i], want.bits)
	}
	return packed
}

// pieces calls visit on runs of 8, 4, 2 and 1 bytes that together cover a word.
func (w word) pieces(visit func(at, size int)) {
	for at, end := 0, (w.bits+7)/8; at < end; {
		size := 1 << (bits.Len(uint(end-at)) - 1)
		visit(at, size)
		at += size
	}
}

func (s *selector) load(base register, place word) (d operand) {
	place.pieces(func(at, size int) {
		piece, from := s.fresh(), mem(base, place.offset/8+at)
		if size < 4 {
			s.emit(writes, "movz"+suffix(size)+"q", from, piece)
		} else {
			s.emit(writes, "mov"+suffix(size), from, piece.sized(size))
		}
		if at == 0 {
			d = piece
			return
		}
		s.emit(updates, "shlq", imm(int64(8*at)), piece)
		s.emit(updates, "orq", piece, d)
	})
	if place.bits%8 != 0 {
		s.wrap(d, place.bits)
	}
	return d
}

func (s *selector) store(x operand, base register, place word) {
	place.pieces(func(at, size int) {
		piece := s.inRegister(x)
		if at > 0 {
			piece = s.arithmetic(ir.LShr, piece, imm(int64(8*at)), wordBits)
		}
		s.emit(reads, "mov"+suffix(size), piece.sized(size), mem(base, place.offset/8+at))
	})
}

// reserve moves the stack pointer. The frame is addressed from rbp, so that may happen anywhere.
func (s *selector) reserve(op *ir.Op) operand {
	if !op.Elem.IsSized() {
		s.refuse("the type " + op.Elem.String())
		return imm(0)
	}
	size := imm(int64(max(1, s.layout.AllocSize(op.Elem))))
	if len(op.Args) > 0 {
		size = s.arithmetic(ir.Mul, s.word(op.Args[0]), size, wordBits)
	}
	align := max(stackUnit, op.Align, s.layout.Align(op.Elem))
	s.emit(updates, "subq", s.short(size, wordBytes), reg(rsp))
	s.emit(updates, "andq", s.short(imm(-int64(align)), wordBytes), reg(rsp))
	return s.copyOf(reg(rsp))
}
