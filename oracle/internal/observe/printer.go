package observe

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

const (
	// callCPU is far more than printing the largest function takes.
	callCPU     = time.Second
	longestText = 16 << 20
)

var errNoPrinter = errors.New("this build does not export its printer")

// printer calls a compiler's own print functions, with a raw_svector_ostream that it lays out on the stack.
type printer struct {
	t      *ptrace.Tracee
	report *Report
	// vectorField is where the stream refers to its vector, which differs between releases.
	vectorField int
	// buffer and capacity are those of the vector, once it has grown onto the heap.
	buffer, capacity uint64
}

// call runs the first function whose name starts with symbol.
func (p *printer) call(symbol string, args ...uint64) (uint64, error) {
	function := p.t.Address(symbol)
	if function == 0 {
		return 0, fmt.Errorf("%w: no %s", errNoPrinter, symbol)
	}
	p.report.Printed = true
	return p.t.Call(callCPU, function, args...)
}

// print returns what write puts on a stream.
func (p *printer) print(write func(stream uint64) error) (string, error) {
	if p.vectorField == 0 {
		if err := p.calibrate(); err != nil {
			return "", err
		}
	}
	table := p.t.Address("_ZTVN4llvm19raw_svector_ostreamE")
	defer p.t.Pop(p.t.Mark())
	const streamSize, vectorSize, firstMethod = 96, 24, 16
	stream, err := p.t.Push(make([]byte, streamSize+vectorSize))
	if err != nil {
		return "", err
	}
	// Zeros make an unbuffered stream. An empty vector points at the room behind it.
	object, vector, words := make([]byte, streamSize+vectorSize), stream+streamSize, binary.LittleEndian
	words.PutUint64(object, table+firstMethod)
	words.PutUint64(object[p.vectorField:], vector)
	words.PutUint64(object[streamSize:], vector+vectorSize)
	if p.capacity > 0 {
		words.PutUint64(object[streamSize:], p.buffer)
		words.PutUint64(object[streamSize+16:], p.capacity)
	}
	if err := p.t.Write(stream, object); err != nil {
		return "", err
	}
	failed := write(stream)
	if err := p.t.Read(object[:vectorSize], vector); err != nil {
		return "", err
	}
	p.buffer, p.capacity = words.Uint64(object), words.Uint64(object[16:])
	size := words.Uint64(object[8:])
	if size > longestText {
		return "", errors.New("the function is too long to read")
	}
	text := make([]byte, size)
	err = errors.Join(failed, p.t.Read(text, p.buffer))
	return string(text), err
}

// calibrate tries each place for the vector until the stream takes a space. Any other leaves a null reference.
func (p *printer) calibrate() error {
	const writeSpace = "_ZN4llvm19raw_svector_ostream10write_implE"
	if p.t.Address("_ZTVN4llvm19raw_svector_ostreamE") == 0 {
		return errNoPrinter
	}
	space, err := p.t.Push([]byte(" "))
	if err != nil {
		return err
	}
	for _, p.vectorField = range []int{48, 64, 56, 72, 40} {
		text, err := p.print(func(stream uint64) error {
			_, err := p.call(writeSpace, stream, space, 1)
			return err
		})
		if text == " " || errors.Is(err, ptrace.ErrEnded) {
			return err
		}
	}
	p.vectorField = 0
	return errNoPrinter
}

// object prints with a method that takes the stream, and then the other arguments.
func (p *printer) object(method string, object uint64, others ...uint64) (string, error) {
	return p.print(func(stream uint64) error {
		_, err := p.call(method, append([]uint64{object, stream}, others...)...)
		p.report.Spoiled = p.report.Spoiled || errors.Is(err, ptrace.ErrCallFailed)
		return err
	})
}

// function prints the function that holds an instruction, or nothing if none does.
func (p *printer) function(l level, instruction uint64) (string, error) {
	if l == mlirOps {
		return p.mlirFunction(instruction)
	}
	parent, method := "_ZNK4llvm11Instruction11getFunctionEv", "_ZNK4llvm8Function5printE"
	if l == machineIR {
		parent, method = "_ZNK4llvm12MachineInstr5getMFEv", "_ZNK4llvm15MachineFunction5printE"
	}
	function, err := p.call(parent, instruction)
	if errors.Is(err, ptrace.ErrCallFailed) || err == nil && function == 0 {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return p.object(method, function, 0, 0, 0)
}

// mlirFunction prints the operation just inside the outermost one, or that one if the given operation is in it.
// Other threads may be changing the rest.
func (p *printer) mlirFunction(op uint64) (string, error) {
	const blockField = 16
	around := []uint64{op}
	for {
		block, err := p.t.Word(around[len(around)-1] + blockField)
		if err == nil && block != 0 {
			op, err = p.call("_ZN4mlir5Block11getParentOpEv", block)
		}
		if err != nil {
			return "", err
		}
		if block == 0 || op == 0 {
			break
		}
		around = append(around, op)
	}
	op = around[len(around)-1]
	if len(around) > 2 {
		op = around[len(around)-2]
	}
	return p.mlirOperation(op)
}

func (p *printer) mlirOperation(op uint64) (string, error) {
	const flagsSize = 256
	flags, err := p.t.Push(make([]byte, flagsSize))
	for _, method := range []string{"C1Ev", "13useLocalScopeE", "14assumeVerifiedE"} {
		if err == nil {
			_, err = p.call("_ZN4mlir15OpPrintingFlags"+method, flags, 1)
		}
	}
	if err != nil {
		return "", err
	}
	return p.object("_ZN4mlir9Operation5printERN4llvm11raw_ostreamERKNS_15OpPrintingFlagsE", op, flags)
}

// instruction prints one instruction.
func (p *printer) instruction(l level, instruction uint64) (string, error) {
	switch l {
	case llvmIR:
		return p.object("_ZNK4llvm5Value5printERNS_11raw_ostreamEb", instruction, 0)
	case machineIR:
		return p.object("_ZNK4llvm12MachineInstr5printERNS_11raw_ostreamEbbbb", instruction, 1, 0, 1, 0, 0)
	}
	return p.mlirOperation(instruction)
}

// running returns the lines of LLVM's own account of what the stopped thread is doing, outermost first.
func (p *printer) running() (lines []string, err error) {
	const outerField, printMethod, most = 8, 16, 32
	entry, err := p.call("_ZN4llvm20SavePrettyStackStateEv")
	for entry != 0 && err == nil && len(lines) < most {
		table, _ := p.t.Word(entry) // the call fails if these do
		method, _ := p.t.Word(table + printMethod)
		var line string
		line, err = p.print(func(stream uint64) error {
			_, err := p.t.Call(callCPU, method, entry, stream)
			return err
		})
		lines = append([]string{line}, lines...)
		entry, _ = p.t.Word(entry + outerField)
	}
	return lines, err
}
