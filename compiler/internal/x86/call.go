package x86

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

var resultRegisters = [...]register{rax, rdx}

// placeArguments returns where each word of each argument travels, and how many bytes of stack that takes.
// Stack words are given from rsp at the call. An argument is in registers only if all of it fits.
func placeArguments(args [][]operand) (places []operand, stack int) {
	free := argumentRegisters[:]
	for _, words := range args {
		inRegisters := len(words) <= len(free)
		if !inRegisters && len(words) > 1 {
			stack = aligned(stack)
		}
		for range words {
			if inRegisters {
				places, free = append(places, reg(free[0])), free[1:]
			} else {
				places, stack = append(places, mem(rsp, stack)), stack+wordBytes
			}
		}
	}
	return places, aligned(stack)
}

// aligned rounds a number of bytes up so that the stack stays aligned.
func aligned(n int) int { return (n + stackUnit - 1) / stackUnit * stackUnit }

func (s *selector) returnsInMemory(t ir.Type) bool {
	return len(wordsOf(s.layout, t)) > len(resultRegisters)
}

// checkPassing refuses the attributes that ask for a copy of what a pointer points to.
func (s *selector) checkPassing(attrs *ir.AttrSet) {
	for _, name := range []string{"byval", "inalloca", "preallocated"} {
		if slices.ContainsFunc(attrs.Params, func(a ir.Attrs) bool { return a.Has(name) }) {
			s.refuse("a " + name + " argument")
		}
	}
}

// enter moves the parameters into virtual registers.
func (s *selector) enter(f *ir.Func) {
	const savedBytes = 2 * wordBytes // rbp and the return address
	s.checkPassing(&f.Attrs)
	var params [][]operand
	if s.returnsInMemory(f.Ret) {
		s.resultAddress = s.fresh()
		params = append(params, []operand{s.resultAddress})
	}
	for _, p := range f.Params {
		s.values[p.ID] = s.freshWords(p.Type)
		params = append(params, s.values[p.ID])
	}
	places, _ := placeArguments(params)
	for i, w := range slices.Concat(params...) {
		if places[i].kind == inMemory {
			places[i] = mem(rbp, int(places[i].n)+savedBytes)
		}
		s.move(places[i], w)
	}
	s.emit(clobber, "", operand{}, operand{})
	for _, p := range f.Params {
		s.wrapAll(s.values[p.ID], p.Type)
	}
}

// wrapAll clears the bits that the other side of a call may have left set.
func (s *selector) wrapAll(words []operand, t ir.Type) {
	for i, w := range wordsOf(s.layout, t) {
		s.wrap(words[i], w.bits)
	}
}

// passed returns the words of an argument or a result, sign-extended if its attributes ask.
func (s *selector) passed(v *ir.Value, attrs ir.Attrs) []operand {
	if attrs.Has("signext") && v.Type.IsInt() && isOneWord(v.Type) {
		return []operand{s.signExtended(s.word(v), v.Type.Bits())}
	}
	return s.words(v)
}

func (s *selector) exit(ret *ir.Op) {
	var words []operand
	for _, v := range ret.Args {
		words = append(words, s.passed(v, ret.Block().Func().Attrs.Ret)...)
	}
	for i, w := range words {
		if len(words) > len(resultRegisters) {
			s.store(w, s.resultAddress.reg, word{i * wordBits, wordBits})
		} else {
			s.move(w, reg(resultRegisters[i]))
		}
	}
	s.emit(leave, "", operand{}, operand{})
}

// intrinsicName returns "memcpy" for a call of llvm.memcpy.p0.p0.i64, and "" for a call of no intrinsic.
func intrinsicName(op *ir.Op) string {
	rest, ok := strings.CutPrefix(op.Callee(), "llvm.")
	if !ok {
		return ""
	}
	name, _, _ := strings.Cut(rest, ".")
	return name
}

// isHint reports whether an operation only informs the optimizer.
func isHint(op *ir.Op) bool {
	name := intrinsicName(op)
	return op.Code == ir.Debug || name == "assume" || name == "lifetime"
}

func (s *selector) callOp(op *ir.Op) []operand {
	s.checkPassing(&op.Call.AttrSet)
	var args [][]operand
	for i, arg := range op.CallArgs() {
		args = append(args, s.passed(arg, op.Call.Param(i)))
	}
	switch name := intrinsicName(op); {
	case op.Call.Tail == "musttail" || len(op.Call.Bundles) > 0:
		s.refuse("a call with musttail or operand bundles")
	case name == "memcpy" || name == "memmove" || name == "memset":
		return s.call(symbol(name+"@PLT"), args[:min(3, len(args))], ir.Void())
	case name != "":
		s.refuse("a call of " + op.Callee())
	case op.Callee() != "":
		return s.call(symbol(s.symbolFor(op.Callee())+"@PLT"), args, op.Type())
	}
	return s.call(s.inRegister(s.word(op.Args[0])), args, op.Type())
}

func (s *selector) call(callee operand, args [][]operand, t ir.Type) []operand {
	result, buffered := s.freshWords(t), s.returnsInMemory(t)
	var buffer operand
	room := 0
	if buffered {
		room = aligned(len(result) * wordBytes)
		s.emit(updates, "subq", imm(int64(room)), reg(rsp))
		buffer = s.copyOf(reg(rsp))
		args = append([][]operand{{buffer}}, args...)
	}
	places, stack := placeArguments(args)
	if stack > 0 {
		s.emit(updates, "subq", imm(int64(stack)), reg(rsp))
	}
	s.emit(clobber, "", operand{}, operand{})
	for i, w := range slices.Concat(args...) {
		if places[i].kind == inRegister {
			s.move(w, places[i])
		} else {
			s.move(w, reg(rax))
			s.emit(reads, "movq", reg(rax), places[i])
		}
	}
	s.move(imm(0), reg(rax)) // no vector registers, should the callee be variadic
	s.emit(reads, "call", operand{}, callee)
	for i, w := range result {
		if buffered {
			s.move(mem(buffer.reg, i*wordBytes), w)
		} else {
			s.move(reg(resultRegisters[i]), w)
		}
	}
	if stack+room > 0 {
		s.emit(updates, "addq", imm(int64(stack+room)), reg(rsp))
	}
	s.wrapAll(result, t)
	return result
}
