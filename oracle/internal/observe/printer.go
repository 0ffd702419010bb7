package observe

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

const (
	// callCPU is far more than printing the largest function takes.
	callCPU = time.Second
	// longestText is far more than a function whose states can be compared within the limits.
	longestText = 16 << 20
	// deepestNesting bounds a walk from an operation or from an entry of the stack dump to those around it.
	deepestNesting = 1000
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
	// cpu and longest replace callCPU and longestText if they are set.
	cpu     time.Duration
	longest uint64
}

// forModules returns a printer with room for a whole module.
func (p *printer) forModules() *printer {
	return &printer{t: p.t, report: p.report, cpu: printCPU, longest: longestModule}
}

// call runs the first function whose name starts with symbol.
func (p *printer) call(symbol string, args ...uint64) (uint64, error) {
	function := p.t.Address(symbol)
	if function == 0 {
		return 0, fmt.Errorf("%w: no %s", errNoPrinter, symbol)
	}
	p.report.Printed = true
	return p.t.Call(cmp.Or(p.cpu, callCPU), function, args...)
}

// print returns what write puts on a stream.
func (p *printer) print(write func(stream uint64) error) (string, error) {
	if p.vectorField == 0 {
		err := p.calibrate()
		if err != nil {
			return "", err
		}
	}
	table := p.t.Address(mangled.VectorStreamTable)
	defer p.t.Pop(p.t.Mark())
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
		words.PutUint64(object[streamSize+capacityField:], p.capacity)
	}
	err = p.t.Write(stream, object)
	if err != nil {
		return "", err
	}
	failed := write(stream)
	err = p.t.Read(object[:vectorSize], vector)
	if err != nil {
		return "", err
	}
	p.buffer, p.capacity = words.Uint64(object), words.Uint64(object[capacityField:])
	size := words.Uint64(object[lengthField:])
	if size > cmp.Or(p.longest, longestText) {
		return "", errors.New("the function is too long to read")
	}
	text := make([]byte, size)
	err = errors.Join(failed, p.t.Read(text, p.buffer))
	return string(text), err
}

// calibrate finds the field in which a stream refers to its vector, by writing a space with each in turn. With a wrong
// one the call meets a null reference and fails, which does no harm.
func (p *printer) calibrate() error {
	if p.t.Address(mangled.VectorStreamTable) == 0 {
		return errNoPrinter
	}
	space, err := p.t.Push([]byte(" "))
	if err != nil {
		return err
	}
	for _, p.vectorField = range vectorFields() {
		text, err := p.print(func(stream uint64) error {
			_, err := p.call(mangled.VectorStreamWrite, stream, space, 1)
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
	parent, method := mangled.InstructionFunction, mangled.FunctionPrint
	if l == machineIR {
		parent, method = mangled.MachineInstrFunction, mangled.MachineFunctionPrint
	}
	function, err := p.call(parent, instruction)
	if errors.Is(err, ptrace.ErrCallFailed) || err == nil && function == 0 {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	return p.object(method, function, 0, 0, 0)
}

// mlirFunction prints the top-level operation that is or holds op, since other threads may be changing the others. If op
// is at the top level and holds nothing, it prints the module.
func (p *printer) mlirFunction(op uint64) (string, error) {
	around, err := p.enclosing(op)
	if err != nil {
		return "", err
	}
	text, err := p.mlirOperation(around[max(0, len(around)-2)])
	if err != nil || hasRegion(text) {
		return text, err
	}
	return p.mlirOperation(around[len(around)-1])
}

func hasRegion(operation string) bool { return strings.Contains(operation, "{\n") }

// enclosing returns an operation and those around it, the outermost last.
func (p *printer) enclosing(op uint64) (around []uint64, _ error) {
	for len(around) < deepestNesting {
		around = append(around, op)
		block, err := p.t.Word(op + blockField)
		if err == nil && block != 0 {
			op, err = p.call(mangled.BlockParent, block)
		}
		if err != nil || block == 0 || op == 0 {
			return around, err
		}
	}
	return nil, errors.New("the operations around this one have no end")
}

func (p *printer) mlirOperation(op uint64) (string, error) {
	flags, err := p.t.Push(make([]byte, printingFlagsSize))
	for _, method := range []string{mangled.NewPrintingFlags, mangled.PrintInLocalScope, mangled.PrintAssumeVerified} {
		if err == nil {
			_, err = p.call(method, flags, 1)
		}
	}
	if err != nil {
		return "", err
	}
	return p.object(mangled.OperationPrint, op, flags)
}

// instruction prints one instruction.
func (p *printer) instruction(l level, instruction uint64) (string, error) {
	switch l {
	case llvmIR:
		return p.object(mangled.ValuePrint, instruction, 0)
	case machineIR:
		return p.object(mangled.MachineInstrPrint, instruction, 1, 0, 1, 0, 0)
	}
	return p.mlirOperation(instruction)
}

// running returns the lines of LLVM's own account of what the stopped thread is doing, outermost first.
func (p *printer) running() (lines []string, err error) {
	entry, err := p.call(mangled.PrettyStackState)
	for entry != 0 && err == nil && len(lines) < deepestNesting {
		table, _ := p.t.Word(entry) // the call fails if these do
		method, _ := p.t.Word(table + printMethod)
		var line string
		line, err = p.print(func(stream uint64) error {
			_, err := p.t.Call(callCPU, method, entry, stream)
			return err
		})
		lines = append([]string{line}, lines...)
		entry, _ = p.t.Word(entry + outerEntryField)
	}
	return lines, err
}
