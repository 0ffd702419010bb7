package observe

import (
	"encoding/binary"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

// An examiner finds LLVM's objects in a copy of a process, knowing nothing of the host. It tries the words of the stack, and
// asks LLVM's C interface whether each is what is wanted. A wrong guess only makes that call fail.
type examiner struct {
	*printer
	place place
	// frozen says that the thread cannot go on.
	frozen bool
	// frames is the stack as the copy was made, and words has what may be addresses in each frame and its registers.
	frames []ptrace.Frame
	words  [][]uint64
}

// Machine is what a host generates code for.
type Machine struct {
	Triple, CPU, Features, ABI string
	// Relocation is "pic" or "static".
	Relocation string
}

// readStack keeps the words of the outer frames, which are the pass managers' and the host's. The inner ones may be a deep recursion.
func (e *examiner) readStack() {
	// Far fewer frames lie around a pass, and few are larger.
	const mostFrames, largestFrame = 200, 16 << 10
	e.frames, _ = e.t.Stack(deepestStack)
	e.words = make([][]uint64, len(e.frames))
	pages := newPagedReader(e.t)
	for i := max(1, len(e.frames)-mostFrames); i < len(e.frames); i++ {
		start, end := e.frames[i-1].End, e.frames[i].End
		e.words[i] = addressesIn(slices.Concat(e.frames[i].Kept[:], wordsOf(pages.bytes(start, int(min(largestFrame, end-start))))))
	}
}

func wordsOf(data []byte) []uint64 {
	words := make([]uint64, len(data)/8)
	_, _ = binary.Decode(data, binary.LittleEndian, words) // there is data for each
	return words
}

// addressesIn keeps the words that could be the address of an object, each once.
func addressesIn(words []uint64) []uint64 {
	const lowest, highest = 1 << 16, 1 << 47
	seen := map[uint64]bool{}
	return slices.DeleteFunc(words, func(word uint64) bool {
		repeated := seen[word]
		seen[word] = true
		return repeated || word < lowest || word >= highest || word%8 != 0
	})
}

// managerFrame returns the index of the frame of the pass manager.
func (e *examiner) managerFrame() int { return max(0, len(e.frames)-e.place.depth) }

// candidates returns the words of the stack, starting with the pass manager's and going outwards.
func (e *examiner) candidates() []uint64 {
	manager := e.managerFrame()
	return addressesIn(slices.Concat(slices.Concat(e.words[manager:]...), slices.Concat(e.words[:manager]...)))
}

// ask returns 0 if the call fails.
func (e *examiner) ask(function string, args ...uint64) uint64 {
	result, err := e.call(function, args...)
	if err != nil {
		return 0
	}
	return result
}

// moduleOf returns the module that holds a function, or 0 if the address is no function.
func (e *examiner) moduleOf(function uint64) uint64 {
	if function == 0 || e.ask(mangled.IsFunction, function) != function {
		return 0
	}
	module, name := e.ask(mangled.GetParent, function), e.nameOf(function)
	defer e.t.Pop(e.t.Mark())
	text, err := e.t.Push(append([]byte(name), 0))
	if module == 0 || err != nil || e.ask(mangled.GetNamedFunction, module, text) != function {
		return 0
	}
	return module
}

func (e *examiner) nameOf(function uint64) string {
	const longest = 1 << 16
	defer e.t.Pop(e.t.Mark())
	length, _ := e.t.Push(make([]byte, 8)) // the call fails if this does
	name, _ := e.t.CString(e.ask(mangled.GetName, function, length), longest)
	return name
}

// module returns the one that the passes run on, or 0.
func (e *examiner) module() uint64 {
	if e.t.Address(mangled.IsFunction) == 0 {
		return 0
	}
	if function := e.largestFunction(); function != 0 {
		return e.moduleOf(function)
	}
	for _, word := range e.candidates() {
		if e.moduleOf(e.ask(mangled.GetFirstFunction, word)) == word {
			return word
		}
		if module := e.moduleOf(word); module != 0 {
			return module
		}
	}
	return 0
}

// largestFunction returns the function that the pass manager is at, or 0. Its frame may still hold an earlier one too. The
// larger is taken then, so that no pass gets too little time.
func (e *examiner) largestFunction() (largest uint64) {
	if len(e.frames) == 0 {
		return 0
	}
	for _, word := range e.words[e.managerFrame()] {
		defined := e.moduleOf(word) != 0 && uint32(e.ask(mangled.IsDeclaration, word)) == 0
		if defined && (largest == 0 || e.functionSize(word) > e.functionSize(largest)) {
			largest = word
		}
	}
	return largest
}

func (e *examiner) functionSize(function uint64) int {
	return int(uint32(e.ask(mangled.FunctionSize, function)))
}

// size counts the instructions that the pass is given, or returns 0.
func (e *examiner) size() int {
	switch {
	case !e.place.inPasses() || e.place.work == mlirPasses:
		return 0
	case e.place.wholeModule:
		return int(uint32(e.ask(mangled.ModuleSize, e.module())))
	}
	return e.functionSize(e.largestFunction())
}

// machine reads the host's target machine, if one is found.
func (e *examiner) machine() (m Machine) {
	pages := newPagedReader(e.t)
	address := e.findMachine(pages)
	if address == 0 {
		return m
	}
	text := func(function string) string {
		const longest = 1 << 16
		text, _ := e.t.CString(e.ask(function, address), longest) // it is empty if the host lacks the function
		return text
	}
	m = Machine{Triple: text(mangled.GetTriple), CPU: text(mangled.GetCPU), Features: text(mangled.GetFeatures), ABI: abiOf(pages, address)}
	if independent, err := e.call(mangled.IsPositionIndependent, address); err == nil {
		m.Relocation = "static"
		if uint8(independent) != 0 {
			m.Relocation = "pic"
		}
	}
	return m
}

// findMachine returns an object that the stack refers to, directly or through another, and that has a target machine's
// method in its table.
func (e *examiner) findMachine(pages pagedReader) uint64 {
	// The table has about 40 methods. A pass, a pass builder or a DAG refers to the machine among its first members.
	const tableSize, objectStart = 64 * 8, 32 * 8
	methods := append(e.t.Addresses(mangled.EmitCode), e.t.Addresses(mangled.EmitCodeBefore20)...)
	tables := map[uint64]bool{}
	isMachine := func(address uint64) bool {
		table := pages.word(address)
		if _, known := tables[table]; !known && table%8 == 0 {
			tables[table] = slices.ContainsFunc(wordsOf(pages.bytes(table, tableSize)), func(w uint64) bool { return slices.Contains(methods, w) })
		}
		// The tables of other classes may lie just before that of a machine.
		return tables[table] && tripleName.MatchString(e.tripleOf(address))
	}
	direct := e.candidates()
	var indirect []uint64
	for _, address := range direct {
		if isMachine(address) {
			return address
		}
		indirect = append(indirect, wordsOf(pages.bytes(address, objectStart))...)
	}
	indirect = addressesIn(indirect)
	if i := slices.IndexFunc(indirect, isMachine); i >= 0 {
		return indirect[i]
	}
	return 0
}

func (e *examiner) tripleOf(machine uint64) string {
	const longest = 100
	triple, _ := e.t.CString(e.ask(mangled.GetTriple, machine), longest) // it is empty for another object
	return triple
}

var (
	tripleName = regexp.MustCompile(`^\w[\w.]*(-[\w.]*)+$`)
	abiName    = regexp.MustCompile(`^(i?lp(32|64)[a-z]?|[no](32|64)|a?apcs(16|-\w+)?|elfv[12](-\w+)?|darwinpcs|ieeelongdouble)$`)
)

// abiOf returns the name of the ABI among a machine's options, or "". No function returns it, and its place differs
// between releases. But it is a short string, whose text lies in the object itself.
func abiOf(pages pagedReader, machine uint64) string {
	// A machine's options end well within optionsEnd. libstdc++ keeps a short text behind its address and its length.
	const optionsEnd, textField, longest = 2048, 16, 16
	for at := machine; at < machine+optionsEnd; at += 8 {
		text, _, _ := strings.Cut(string(pages.bytes(at+textField, longest)), "\x00")
		if pages.word(at) == at+textField && abiName.MatchString(text) {
			return text
		}
	}
	return ""
}
