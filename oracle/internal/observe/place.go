package observe

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

// A place is what one sample of a thread's stack says that it is doing.
type place struct {
	work work
	// key is the same for two samples in one call of one pass, and differs between calls. It is 0 outside passes.
	key uint64
	// depth counts the frames from the start of the thread to the pass manager that has made that call.
	depth int
	// wholeModule says that the pass works on more than a function.
	wholeModule bool
}

// work is a kind of work.
type work uint8

const (
	notCompiling work = iota
	// outsidePasses is a front end, a reader or a linker.
	outsidePasses
	// unnamedCode is that of a file which exports only LLVM's C interface. It may be a pass, or the host's own.
	unnamedCode
	optimizing
	// legacyPasses mostly generate code, but a host on an old LLVM may optimize with them.
	legacyPasses
	generatingCode
	mlirPasses
)

func (p place) inPasses() bool { return p.work >= optimizing }

// placeOf reads a stack, which has its innermost frame first.
func placeOf(s *ptrace.Space, frames []ptrace.Frame) (p place) {
	for i, frame := range frames {
		name := s.NameAt(frame.Function)
		if !mangled.Compiler.MatchString(name) {
			continue
		}
		if mangled.Executor.MatchString(name) {
			return place{} // the program that was compiled is running
		}
		onFunction := mangled.FunctionPasses.MatchString(name) || mangled.FunctionAdaptor.MatchString(name)
		isMLIR := mangled.OperationPasses.MatchString(name)
		if !onFunction && !isMLIR && !mangled.ModulePasses.MatchString(name) {
			p.work = outsidePasses
			continue
		}
		p = place{work: optimizing, key: keyOf(frames[i:]), depth: len(frames) - i, wholeModule: !onFunction}
		isGenerator := func(f ptrace.Frame) bool { return mangled.CodeGenerator.MatchString(s.NameAt(f.Function)) }
		switch {
		case isMLIR:
			p.work = mlirPasses
		case slices.ContainsFunc(frames[:i], isGenerator):
			p.work = generatingCode
		case mangled.LegacyPasses.MatchString(name):
			p.work = legacyPasses
		}
		return p
	}
	if slices.ContainsFunc(frames[:min(len(frames), innermost)], func(f ptrace.Frame) bool { return hidesItsPasses(s, f.PC) }) {
		p.work = unnamedCode
	}
	return p
}

// innermost is how many frames it takes to get out of the C and C++ libraries.
const innermost = 8

// hidesItsPasses reports whether an address is in a file that has LLVM's C interface but no names for its pass managers.
func hidesItsPasses(s *ptrace.Space, address uint64) bool {
	m, known := s.ModuleAt(address)
	return known && len(m.Lookup(mangled.PrintModule)) > 0 && len(m.Lookup(mangled.RunLegacyPassesImpl)) == 0
}

// keyOf hashes what stays as it is in callers while a call lasts. Their registers hold the pass and the function that
// their loops are at, so the next call has another key.
func keyOf(callers []ptrace.Frame) uint64 {
	data, _ := binary.Append(nil, binary.LittleEndian, callers) // a frame has a fixed size
	return xxhash.Sum64(data)
}
