package x86

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fixpoint/fixpoint/compiler/internal/lower"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/layout"
)

// selector turns one function into instructions on virtual registers.
type selector struct {
	layout *layout.Layout
	// prefix makes the function's labels unique in the file.
	prefix string
	code   []instr
	next   register
	// values holds the words of each value, and inbox those that the edges into a phi write. Both are by ID.
	values, inbox [][]operand
	// resultAddress is where a result of more than two words goes.
	resultAddress operand
	// err is the first thing that could not be lowered.
	err error
}

func (s *selector) refuse(what string) {
	if s.err == nil {
		s.err = errors.New(what)
	}
}

func (s *selector) refuseOp(op *ir.Op) {
	t := op.Type()
	if len(op.Args) > 0 && (t.IsVoid() || op.Code.Form() != ir.Special) {
		t = op.Args[0].Type
	}
	s.refuse(fmt.Sprintf("%v on %v", op.Code, t))
}

func (s *selector) emit(r role, mnemonic string, src, dst operand) {
	s.code = append(s.code, instr{r, mnemonic, src, dst})
}

func (s *selector) fresh() operand {
	s.next++
	return reg(s.next - 1)
}

func (s *selector) freshWords(t ir.Type) []operand {
	words := make([]operand, len(wordsOf(s.layout, t)))
	for i := range words {
		words[i] = s.fresh()
	}
	return words
}

func (s *selector) move(src, dst operand) { s.emit(writes, "movq", src, dst) }

// copyOf returns a new register that holds x.
func (s *selector) copyOf(x operand) operand {
	d := s.fresh()
	s.move(x, d)
	return d
}

func (s *selector) inRegister(x operand) operand {
	if x.kind == inRegister {
		return x
	}
	return s.copyOf(x)
}

// short returns x as an operand of an instruction that has room for a 32-bit immediate.
func (s *selector) short(x operand, size int) operand {
	switch {
	case x.kind == immediate && size < wordBytes:
		return imm(int64(int32(x.n)))
	case x.kind == immediate && x.n == int64(int32(x.n)):
		return x
	}
	return s.inRegister(x).sized(size)
}

func (s *selector) labelOf(b *ir.Block) operand {
	return operand{kind: symbolic, text: fmt.Sprintf("%s%d", s.prefix, b.ID), n: int64(b.ID)}
}

// function lays the reachable blocks out so that each definition comes before its uses.
func (s *selector) function(f *ir.Func) {
	s.next, s.values, s.inbox = firstVirtual, make([][]operand, f.NumValues()), make([][]operand, f.NumValues())
	if !s.lowerable(f.Params...) {
		return
	}
	s.enter(f)
	blocks := f.Body.ReversePostorder()
	for _, b := range blocks {
		for phi := range b.Phis() {
			s.inbox[phi.Result().ID] = s.freshWords(phi.Type())
		}
	}
	for i, b := range blocks {
		s.emit(label, "", operand{}, s.labelOf(b))
		for op := b.First(); op != nil; op = op.Next() {
			switch {
			case isHint(op) || fused(op):
			case !s.lowerable(op.Args...) || !s.lowerable(op.Results...):
			case op.Code.Is(ir.Terminator):
				s.terminator(op, blocks[(i+1)%len(blocks)])
			case len(op.Results) == 0:
				s.operation(op)
			default:
				s.values[op.Result().ID] = s.operation(op)
			}
			if s.err != nil {
				return
			}
		}
	}
}

func (s *selector) lowerable(values ...*ir.Value) bool {
	for _, v := range values {
		if wordsOf(s.layout, v.Type) == nil {
			s.refuse("the type " + v.Type.String())
		}
	}
	return s.err == nil
}

// operation selects instructions for anything but a terminator, and returns the words of its result.
func (s *selector) operation(op *ir.Op) []operand {
	switch op.Code {
	case ir.Phi:
		words := slices.Clone(s.inbox[op.Result().ID])
		for i, w := range words {
			words[i] = s.copyOf(w)
		}
		return words
	case ir.Freeze:
		return s.words(op.Args[0])
	case ir.ExtractElement, ir.InsertElement, ir.ExtractValue, ir.InsertValue:
		return s.regroup(op)
	case ir.ZExt, ir.SExt, ir.Trunc, ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr, ir.BitCast:
		return s.cast(op)
	case ir.Select:
		return s.choose(op)
	case ir.Alloca, ir.Load, ir.Store:
		return s.access(op)
	case ir.Call:
		return s.callOp(op)
	}
	switch {
	case len(op.Args) != 2 || op.Type().IsVector() || op.Code.Is(ir.Intrinsic):
	case op.Code == ir.GEP && lower.IsByteOffset(op):
		return []operand{s.arithmetic(ir.Add, s.word(op.Args[0]), s.word(op.Args[1]), wordBits)}
	case op.Code == ir.ICmp && isOneWord(op.Args[0].Type):
		d := s.copyOf(imm(0))
		s.emit(updates, "set"+s.compare(op, op.Pred), operand{}, d.sized(1))
		return []operand{d}
	case op.Code.Form() == ir.IntBinary && isOneWord(op.Type()):
		return []operand{s.arithmetic(op.Code, s.word(op.Args[0]), s.word(op.Args[1]), op.Type().Bits())}
	case divisions[op.Code].helper != "" && op.Type() == ir.Int(2*wordBits):
		return s.call(symbol(divisions[op.Code].helper+"@PLT"), [][]operand{s.words(op.Args[0]), s.words(op.Args[1])}, op.Type())
	}
	s.refuseOp(op)
	return nil
}

func isOneWord(t ir.Type) bool {
	return !t.IsVector() && (t.IsInt() && t.Bits() <= wordBits || t.IsPointer() && t.AddrSpace() == 0)
}

func (s *selector) terminator(op *ir.Op, following *ir.Block) {
	for _, to := range op.Succs {
		for phi := range to.Phis() {
			for i, w := range s.words(phi.Incoming(op.Block())) {
				s.move(w, s.inbox[phi.Result().ID][i])
			}
		}
	}
	switch op.Code {
	case ir.Ret:
		s.exit(op)
	case ir.Unreachable:
		s.emit(reads, "ud2", operand{}, operand{})
	case ir.Br:
		s.jumpUnlessNext(op.Succs[0], following)
	case ir.CondBr:
		far := 0
		if op.Succs[0] == following {
			far = 1
		}
		s.emit(jump, "j"+s.condition(op.Args[0], far == 0), operand{}, s.labelOf(op.Succs[far]))
		s.jumpUnlessNext(op.Succs[1-far], following)
	default:
		s.refuse(op.Code.String())
	}
}

func (s *selector) jumpUnlessNext(to, following *ir.Block) {
	if to != following {
		s.emit(jump, "jmp", operand{}, s.labelOf(to))
	}
}
