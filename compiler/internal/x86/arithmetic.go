package x86

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

var mnemonics = map[ir.Opcode]string{
	ir.Add: "add", ir.Sub: "sub", ir.Mul: "imul", ir.And: "and", ir.Or: "or", ir.Xor: "xor",
	ir.Shl: "shl", ir.LShr: "shr", ir.AShr: "sar",
}

var divisions = map[ir.Opcode]struct {
	signed bool
	result register
	// helper is the function of libgcc that does it on 128 bits.
	helper string
}{
	ir.UDiv: {false, rax, "__udivti3"}, ir.URem: {false, rdx, "__umodti3"},
	ir.SDiv: {true, rax, "__divti3"}, ir.SRem: {true, rdx, "__modti3"},
}

var conditionCodes = [...]string{
	ir.EQ: "e", ir.NE: "ne", ir.UGT: "a", ir.UGE: "ae", ir.ULT: "b", ir.ULE: "be",
	ir.SGT: "g", ir.SGE: "ge", ir.SLT: "l", ir.SLE: "le",
}

// sizeFor returns the operand size at which a width is computed. Writing 32 bits clears the upper half.
func sizeFor(width int) int {
	if width == 32 {
		return 4
	}
	return wordBytes
}

// wrap clears the bits of d from width on.
func (s *selector) wrap(d operand, width int) operand {
	switch {
	case width == 32:
		s.emit(updates, "movl", d.sized(4), d.sized(4))
	case width < wordBits:
		s.emit(updates, "andq", s.short(imm(1<<width-1), wordBytes), d)
	}
	return d
}

// signExtended returns a new register that holds the low width bits of x, read as signed.
func (s *selector) signExtended(x operand, width int) operand {
	d := s.copyOf(x)
	switch width {
	case wordBits:
	case 8, 16, 32:
		s.emit(updates, "movs"+suffix(width/8)+"q", d.sized(width/8), d)
	default:
		s.emit(updates, "shlq", imm(int64(wordBits-width)), d)
		s.emit(updates, "sarq", imm(int64(wordBits-width)), d)
	}
	return d
}

func (s *selector) arithmetic(code ir.Opcode, x, y operand, width int) operand {
	if divisions[code].helper != "" {
		return s.divide(code, x, y, width)
	}
	size, shift := sizeFor(width), code == ir.Shl || code == ir.LShr || code == ir.AShr
	switch {
	case !shift:
		y = s.short(y, size)
	case y.kind == immediate:
		y.n &= int64(8*size - 1)
	default:
		s.move(y, reg(rcx))
		y = reg(rcx).sized(1)
	}
	var d operand
	if code == ir.AShr && width < 8*size {
		d = s.signExtended(x, width)
	} else {
		d = s.copyOf(x)
	}
	s.emit(updates, mnemonics[code]+suffix(size), y, d.sized(size))
	if width < 8*size && code != ir.And && code != ir.Or && code != ir.Xor {
		s.wrap(d, width)
	}
	return d
}

func (s *selector) divide(code ir.Opcode, x, y operand, width int) operand {
	if !divisions[code].signed {
		y = s.inRegister(y)
		s.move(x, reg(rax))
		s.move(imm(0), reg(rdx))
		s.emit(reads, "divq", operand{}, y)
		return s.copyOf(reg(divisions[code].result))
	}
	y = s.signExtended(y, width)
	s.move(s.signExtended(x, width), reg(rax))
	s.emit(reads, "cqto", operand{}, operand{})
	s.emit(reads, "idivq", operand{}, y)
	return s.wrap(s.copyOf(reg(divisions[code].result)), width)
}

// fused reports whether op is a compare that its only user makes for itself, to have the flags at hand.
func fused(op *ir.Op) bool {
	if op.Code != ir.ICmp || !isOneWord(op.Args[0].Type) || len(op.Result().Uses()) != 1 {
		return false
	}
	use := op.Result().Uses()[0]
	return use.Index == 0 && use.Op.Block() == op.Block() && (use.Op.Code == ir.CondBr || use.Op.Code == ir.Select)
}

// compare sets the flags for an icmp, and returns the condition code under which it is true.
func (s *selector) compare(op *ir.Op, pred ir.Predicate) string {
	x, y := s.word(op.Args[0]), s.word(op.Args[1])
	width := s.layout.LaneBits(op.Args[0].Type)
	size := sizeFor(width)
	if pred.IsSigned() && width < 8*size {
		x, y = s.signExtended(x, width), s.signExtended(y, width)
	}
	s.emit(reads, "cmp"+suffix(size), s.short(y, size), s.inRegister(x).sized(size))
	return conditionCodes[pred]
}

// condition sets the flags for an i1, and returns the condition code under which it has the value wanted.
func (s *selector) condition(v *ir.Value, wanted bool) string {
	pred, test := ir.NE, v.DefinedBy(ir.ICmp)
	isFused := test != nil && fused(test)
	if isFused {
		pred = test.Pred
	}
	if !wanted {
		pred = pred.Inverse()
	}
	if isFused {
		return s.compare(test, pred)
	}
	s.emit(reads, "cmpq", imm(0), s.inRegister(s.word(v)))
	return conditionCodes[pred]
}

func (s *selector) choose(op *ir.Op) []operand {
	if op.Args[0].Type.IsVector() {
		s.refuseOp(op)
		return nil
	}
	yes, words := s.words(op.Args[1]), slices.Clone(s.words(op.Args[2]))
	code := s.condition(op.Args[0], true)
	for i, no := range words {
		words[i] = s.copyOf(no)
		s.emit(updates, "cmov"+code+"q", s.inRegister(yes[i]), words[i])
	}
	return words
}

func (s *selector) cast(op *ir.Op) []operand {
	from, to, words := wordsOf(s.layout, op.Args[0].Type), wordsOf(s.layout, op.Type()), slices.Clone(s.words(op.Args[0]))
	if op.Code == ir.BitCast {
		return s.repack(words, from, to)
	}
	if op.Type().IsVector() || op.Code == ir.SExt && len(to) > 1 {
		s.refuseOp(op)
		return nil
	}
	for len(words) < len(to) {
		words = append(words, imm(0))
	}
	top := len(to) - 1
	if op.Code == ir.SExt {
		words[0] = s.wrap(s.signExtended(words[0], from[0].bits), to[0].bits)
	} else if top < len(from) && to[top].bits < from[top].bits {
		words[top] = s.wrap(s.copyOf(words[top]), to[top].bits)
	}
	return words[:len(to)]
}
