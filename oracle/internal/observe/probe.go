package observe

import (
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

// A level is a form in which a compiler holds a program.
type level uint8

const (
	llvmIR level = iota
	selectionDAG
	machineIR
	mlirOps
	levels
)

// An action is what a call of a probe says about the program.
type action uint8

const (
	// visit is a look at an instruction, which a worklist takes between rewrites.
	visit action = iota
	// move comes before an instruction moves or a node gets other operands, which one visit may do twice.
	move
	// erase comes before an instruction goes, in the middle of a rewrite.
	erase
	// edit is any other moment in a rewrite.
	edit
	// These replace a node of a DAG by a node, a value or an array of values.
	replaceNode
	replaceValue
	replaceValues
	// restart says that the compiler has finished one piece of the program.
	restart
)

// A probe is a function that release builds export, and that compilers call as they rewrite.
type probe struct {
	level  level
	action action
	// symbol starts the mangled name.
	symbol string
	// subject is the argument that holds the instruction.
	subject int
}

func probes() []probe {
	return []probe{
		{llvmIR, visit, mangled.InstructionIsDead, 0},
		{llvmIR, move, mangled.InstructionMoveBefore, 0},
		{llvmIR, move, mangled.InstructionMoveAfter, 0},
		{llvmIR, edit, mangled.InstructionSalvage, 0},
		{llvmIR, erase, mangled.InstructionErase, 0},

		{selectionDAG, replaceValue, mangled.DAGReplaceValue, 1},
		{selectionDAG, replaceValue, mangled.DAGReplaceOneOfValues, 1},
		{selectionDAG, replaceNode, mangled.DAGReplaceNode, 1},
		{selectionDAG, replaceValues, mangled.DAGReplaceValues, 1},
		{selectionDAG, move, mangled.DAGUpdateOperands, 1},
		{selectionDAG, restart, mangled.DAGClear, 0},

		{machineIR, visit, mangled.MachineInstrIsDead, 0},
		{machineIR, erase, mangled.MachineInstrErase, 0},

		{mlirOps, visit, mangled.OperationIsDead, 0},
		{mlirOps, visit, mangled.OperationFold, 0},
		{mlirOps, edit, mangled.OperationErase, 1},
	}
}

// findProbes returns those that a process has, by address.
func findProbes(s *ptrace.Space) map[uint64]probe {
	found := map[uint64]probe{}
	for _, p := range probes() {
		for _, symbol := range s.Lookup(p.symbol) {
			found[symbol.Address] = p
		}
	}
	return found
}

// An event is one call of a probe.
type event struct {
	probe
	site
	// instruction is the address of its subject, and stack is the stack pointer.
	instruction, stack uint64
}

// A site is the probe and the place that called it.
type site struct{ function, caller uint64 }

func sameSites(a, b []event) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(e event) bool { return !hasSite(b, e) })
}

func hasSite(events []event, e event) bool {
	return slices.ContainsFunc(events, func(known event) bool { return known.site == e.site })
}

// sequence finds the period of the sites of some events as they come.
type sequence struct {
	events []event
	// borders holds, for each length, the longest proper prefix that is also a suffix.
	borders []int
	// subjects has the addresses that the events concern, and lastNew counts the events up to the last new one.
	subjects map[uint64]bool
	lastNew  int
	// from and to are the CPU times between which they came.
	from, to time.Duration
}

func (s *sequence) add(e event) {
	n, border := len(s.events), 0
	if n > 0 {
		for border = s.borders[n-1]; border > 0 && s.events[border].site != e.site; {
			border = s.borders[border-1]
		}
		if s.events[border].site == e.site {
			border++
		}
	}
	if s.subjects == nil {
		s.subjects = map[uint64]bool{}
	}
	if !s.subjects[e.instruction] {
		s.subjects[e.instruction], s.lastNew = true, n+1
	}
	s.events, s.borders = append(s.events, e), append(s.borders, border)
}

// period returns the last period of the events, if they are the same calls in the same order at least three times.
func (s *sequence) period() []event {
	n := len(s.events)
	if n < fewestEvents || 3*(n-s.borders[n-1]) > n || slices.ContainsFunc(s.events, func(e event) bool { return e.action == restart }) {
		return nil
	}
	return s.events[s.borders[n-1]:]
}

// revisits reports whether the last third of the events concern only addresses that earlier ones did. A loop gets
// back the memory that it frees, while a pass that advances keeps meeting other instructions.
func (s *sequence) revisits() bool { return 3*s.lastNew <= 2*len(s.events) }
