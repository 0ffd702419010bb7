package observe

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

// An examiner finds LLVM's objects in a copy of a process, knowing nothing of the host. It tries the words of the stack, and
// asks LLVM whether each is what is wanted. A wrong guess only makes that call fail.
type examiner struct {
	*printer
	place place
	// frozen says that the thread cannot go on.
	frozen bool
	// frames is the stack as the copy was made, and words has what may be addresses in each frame and its registers.
	frames []ptrace.Frame
	words  [][]uint64
}

// readStack keeps the words of the outer frames, which are the pass managers' and the host's. The inner ones may be a deep recursion.
func (e *examiner) readStack() {
	// Far fewer frames lie around a pass, and few are larger.
	const mostFrames, largestFrame = 200, 16 << 10
	e.frames = e.t.Stack(deepestStack)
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
	// Counting the instructions of the largest module takes less. A wrong guess may run for ever.
	const longest = 100 * time.Millisecond
	address := e.t.Address(function)
	if address == 0 {
		return 0
	}
	result, err := e.t.Call(longest, address, args...)
	if err != nil {
		return 0
	}
	return result
}

// moduleOf returns the module that holds a function, or 0 if the address is no function. The module must give the same address
// back for the function's name.
func (e *examiner) moduleOf(function uint64) uint64 {
	hasC := e.t.Address(mangled.IsFunction) != 0
	if function == 0 || hasC && e.ask(mangled.IsFunction, function) != function {
		return 0
	}
	name := e.nameOf(function)
	defer e.t.Pop(e.t.Mark())
	text, err := e.t.Push(append([]byte(name), 0))
	if name == "" || err != nil {
		return 0
	}
	// A host may have been linked without the C interface. The module is among the first members of a function.
	const firstMembers = 64
	lookup, modules := mangled.ModuleFunction, addressesIn(wordsOf(newPagedReader(e.t).bytes(function, firstMembers)))
	if hasC {
		lookup, modules = mangled.GetNamedFunction, []uint64{e.ask(mangled.GetParent, function)}
	}
	for _, module := range modules {
		if e.ask(lookup, module, text, uint64(len(name))) == function {
			return module
		}
	}
	return 0
}

// nameOf returns "" for what is no value.
func (e *examiner) nameOf(value uint64) string {
	defer e.t.Pop(e.t.Mark())
	method := mangled.GetName
	if e.t.Address(method) == 0 {
		method = mangled.ValueName
	}
	length, _ := e.t.Push(make([]byte, 8))                              // the call fails if this does
	name, _ := e.t.CString(e.ask(method, value, length), longestString) // LLVM ends a name with a zero
	return name
}

// module returns the one that the passes run on, or 0.
func (e *examiner) module() uint64 {
	function := e.largestFunction()
	if function != 0 {
		return e.moduleOf(function)
	}
	for _, word := range e.candidates() {
		if e.moduleOf(e.ask(mangled.GetFirstFunction, word)) == word {
			return word
		}
		module := e.moduleOf(word)
		if module != 0 {
			return module
		}
	}
	return 0
}

// largestFunction returns the function that the pass manager is at, or 0. Its frame may still hold an earlier one too. The
// larger is taken then, so that no pass gets too little time.
func (e *examiner) largestFunction() (largest uint64) {
	if e.managerFrame() >= len(e.frames) {
		return 0
	}
	for _, word := range e.words[e.managerFrame()] {
		if e.moduleOf(word) != 0 && (largest == 0 || e.functionSize(word) > e.functionSize(largest)) {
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
