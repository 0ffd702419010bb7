// Package x86 selects x86-64 instructions for legalized IR, allocates registers and prints assembly for ELF.
//
// Every value is a list of words, one for each 64 bits of each lane or field, and every word is kept
// zero-extended. Integers of up to 128 bits and pointers are passed as the System V ABI says. Vectors and
// aggregates are passed word by word, which only this back end understands.
package x86

import (
	"fmt"
	"strconv"
)

// register is a machine register or, from firstVirtual on, a virtual one.
type register int32

const (
	rax register = iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	r11
	r12
	r13
	r14
	r15
	firstVirtual
)

const (
	wordBits  = 64
	wordBytes = 8
	stackUnit = 16
)

var argumentRegisters = [...]register{rdi, rsi, rdx, rcx, r8, r9}

// name spells a machine register at a size in bytes.
func (r register) name(size int) string {
	if r >= r8 {
		return "%r" + strconv.Itoa(int(r)) + [...]string{1: "b", 2: "w", 4: "d", 8: ""}[size]
	}
	if size == 1 {
		return [...]string{"%al", "%cl", "%dl", "%bl", "%spl", "%bpl", "%sil", "%dil"}[r]
	}
	return [...]string{2: "%", 4: "%e", 8: "%r"}[size] + [...]string{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"}[r]
}

type operandKind uint8

const (
	none operandKind = iota
	inRegister
	immediate
	inMemory // at reg + n
	symbolic
)

type operand struct {
	kind operandKind
	// size is how many bytes of a register are meant.
	size int
	reg  register
	n    int64
	text string
}

func reg(r register) operand { return operand{kind: inRegister, reg: r, size: wordBytes} }

func imm(n int64) operand { return operand{kind: immediate, n: n} }

func mem(base register, offset int) operand {
	return operand{kind: inMemory, reg: base, n: int64(offset)}
}

func symbol(text string) operand { return operand{kind: symbolic, text: text} }

func (o operand) sized(bytes int) operand {
	o.size = bytes
	return o
}

func (o operand) isVirtual() bool {
	return (o.kind == inRegister || o.kind == inMemory) && o.reg >= firstVirtual
}

func (o operand) String() string {
	switch o.kind {
	case inRegister:
		return o.reg.name(o.size)
	case immediate:
		return "$" + strconv.FormatInt(o.n, 10)
	case inMemory:
		return fmt.Sprintf("%d(%s)", o.n, o.reg.name(wordBytes))
	}
	return o.text
}

// role says what an instruction does to its destination, or that it is no ordinary instruction.
type role uint8

const (
	reads role = iota
	writes
	updates
	// label starts the block whose number is in dst.n, and jump goes to it.
	label
	jump
	// clobber marks where calls and the moves around them overwrite the caller-saved registers.
	clobber
	// leave stands for the epilogue, which is known only once registers are allocated.
	leave
)

// instr is one instruction with its operands in AT&T order.
type instr struct {
	role     role
	mnemonic string
	src, dst operand
}

func (in instr) appendTo(b []byte) []byte {
	switch {
	case in.role == label:
		return fmt.Appendf(b, "%v:\n", in.dst)
	case in.dst.kind == none:
		return fmt.Appendf(b, "\t%s\n", in.mnemonic)
	case in.mnemonic == "call" && in.dst.kind == inRegister:
		return fmt.Appendf(b, "\tcall *%v\n", in.dst)
	case in.src.kind == none:
		return fmt.Appendf(b, "\t%s %v\n", in.mnemonic, in.dst)
	}
	return fmt.Appendf(b, "\t%s %v, %v\n", in.mnemonic, in.src, in.dst)
}

// suffix returns the letter for an operand size in bytes.
func suffix(size int) string { return [...]string{1: "b", 2: "w", 4: "l", 8: "q"}[size] }
