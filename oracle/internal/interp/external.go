package interp

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// maxEvents is how many events a run may have.
const maxEvents = 2048

// MaxAnswers is how many calls [Machine.Answers] lists.
const MaxAnswers = 64

// Event is something that can be seen from outside: a call to an unknown function, or a volatile access.
type Event struct {
	// Callee is a function's name, or empty for one that is called through Target.
	Callee string
	Target Cell
	// Volatile says that the event is an access of Size bytes at Target, and Bulk that a memory intrinsic made it.
	Volatile, Bulk bool
	Size           uint64
	// Prints says that the event writes to the stream Target, which is null for standard output.
	Prints bool
	// Bytes are what is stored or printed.
	Bytes  []Byte
	Shapes []*Shape
	Args   []Cell
	// Memory holds the objects that the callee may read.
	Memory      []Content
	Result      []Cell
	ResultShape *Shape
	// Optional says that a compiler may add, drop or move the call, and Rewritable that it may change its arguments.
	Optional, Rewritable bool
	// Overwrites says that the call overwrote a local object, or overwrote memory on the strength of something vague.
	Overwrites bool
	// Library says that a compiler knows the callee by its name.
	Library bool
}

// outsideCall is a call to an unknown function in progress.
type outsideCall struct {
	*contract
	Event
	// key decides the result, unless something that went into it is vague.
	key   uint64
	vague bool
	// counted says that every compiler must keep the call, in its order.
	counted bool
}

// callOut plays the part of a function without a body.
func (m *Machine) callOut(in *instr, callee *Function, target Cell, args, result []Cell) {
	call := outsideCall{contract: &m.loader.indirect, Event: Event{Target: target, Shapes: in.args, ResultShape: in.shape}, key: target.Bits}
	if callee == nil && call.managing {
		m.stop(Unsupported, "a call to an allocator through a pointer")
	}
	if callee != nil {
		s := &m.loader.symbols[m.Root(target.Object).Index()]
		if m.Supply != nil && m.Supply(s.name, args, result) {
			return
		}
		if m.write(in, s.name, args, result) || m.formatInto(in, s.name, args, result) {
			return
		}
		if !s.contract.known || s.contract.managing || s.contract.library == managing {
			m.stop(Unsupported, "a call to @"+s.name)
			return
		}
		call.contract, call.Callee, call.Target, call.key = &s.contract, s.name, Cell{}, s.hash
		if s.contract.library != notLibrary {
			narrowed, ok := m.asSystemFunction(&call, args)
			if ok {
				m.narrowed = narrowed
				call.contract = &m.narrowed
			}
		}
	}
	if callee == nil || callee.signature == nil {
		m.behave(&call, args, result)
		return
	}
	g := m.enter(callee.signature, in.args, args, true)
	m.behave(&call, args, result)
	m.leave(g, in.shape, result)
}

func (m *Machine) behave(call *outsideCall, args, result []Cell) {
	if m.Ending != running {
		return
	}
	call.Args = m.cells.clone(args)
	for i := 0; i < len(args) && len(m.program.parts) > 0; i++ {
		call.Args[i] = m.Part(args[i])
	}
	allowed := ^call.barred
	if !slices.ContainsFunc(call.Shapes, func(s *Shape) bool { return s.pointers }) {
		allowed &^= onArgs
	}
	visible := allowed&writing != 0 && call.library != computing || call.noReturn
	m.checkLibrary(call)
	m.checkCaller(call)
	if m.knowsAll(call) {
		m.useHidden(allowed)
	}
	if visible {
		call.Optional = call.library != notLibrary || allowed&(writesHidden|writesOther) == 0 && !call.noReturn ||
			allowed&(readsHidden|readsOther) == 0 && call.willReturn
	}
	// Calls that a compiler may drop or move cannot be told apart by their order, so their arguments count.
	call.counted = visible && !call.Optional
	if call.counted {
		call.key = mix(call.key, uint64(m.counted))
	} else {
		m.digestArguments(call)
	}
	m.useMemory(call, visible)
	if !visible {
		call.Optional = call.speculatable || call.library != notLibrary || call.system
		if m.input.Seed&Exits == Exits && !call.willReturn && !call.Optional && !m.loader.progresses {
			m.Stalled = true
			m.stop(Exited, "")
			return
		}
		m.answer(call, result)
		if len(m.answers) < MaxAnswers {
			m.answers = append(m.answers, call.Event)
		}
		return
	}
	call.Library = call.library != notLibrary
	call.Rewritable = call.library != notLibrary && call.library != printing
	m.history += bit(allowed&writesHidden != 0 && !call.Optional)
	exits := call.noReturn || !call.willReturn && !call.Optional && int(m.input.Seed&Exits>>exitShift) == m.counted+1
	if !exits {
		m.answer(call, result)
	}
	m.addEvent(call.Event)
	if exits {
		m.stop(Exited, "")
	}
}

// checkLibrary doubts a source whose call to a library function may be undefined, or do what is not modelled.
func (m *Machine) checkLibrary(call *outsideCall) {
	if !m.source || call.library == notLibrary {
		return
	}
	harmless, args := call.library != accessing, call.Args
	for _, shape := range call.Shapes {
		for _, c := range args[:len(shape.Slots)] {
			harmless = harmless && !c.Is(Poison|MayPoison|Undef) && (!shape.pointers || m.isConstantString(c))
		}
		args = args[len(shape.Slots):]
	}
	if !harmless {
		m.doubt("what the library function @" + call.Callee + " does")
	}
}

func (m *Machine) isConstantString(p Cell) bool {
	id := m.Root(p.Object)
	if id.Class() != Global {
		return false
	}
	g := &m.program.globals[id.Index()]
	offset := p.Bits - g.address
	return g.constant && offset < uint64(len(g.content)) && slices.Contains(g.content[offset:], Byte{})
}

// checkCaller doubts a source that promises more than its callee does.
func (m *Machine) checkCaller(call *outsideCall) {
	s := m.fn.signature
	if m.source && s != nil && call.library == notLibrary &&
		(s.noFree && !call.noFree || s.willReturn && !call.willReturn) {
		m.doubt("nofree or willreturn on the caller of a function that lacks it")
	}
}

func (m *Machine) addEvent(e Event) {
	m.steps -= wideCost
	if len(m.Events) == maxEvents {
		m.stop(OutOfSteps, "")
	}
	if m.Ending == running {
		m.Events, m.counted = append(m.Events, e), m.counted+int(bit(!e.Optional && !e.Volatile))
	}
}

// knowsAll reports whether the attributes in force bind a call. LLVM knows more of a library function than its
// declaration says, and so may give an output attributes that the made-up function would break.
func (m *Machine) knowsAll(call *outsideCall) bool {
	return call.library == notLibrary && (m.source || !call.system)
}

// useHidden accesses the state that no pointer reaches.
func (m *Machine) useHidden(allowed effects) {
	for _, g := range m.active {
		if g.barred&allowed&onHidden != 0 {
			m.undefined("a call breaks a memory attribute")
		}
	}
}

// digestArguments makes what a function does depend on its arguments, and on the state that no pointer reaches.
func (m *Machine) digestArguments(call *outsideCall) {
	if call.barred&readsHidden == 0 {
		call.key = mix(call.key, m.history)
	}
	args := call.Args
	for _, shape := range call.Shapes {
		for j, c := range args[:len(shape.Slots)] {
			// A pointer may be replaced by one to an equal copy, so it must not count.
			if shape.Slots[j].Kind != ir.PointerKind {
				call.key, call.vague = mix(call.key, c.Bits), call.vague || c.Is(Poison) || c.uncertain()
			}
		}
		args = args[len(shape.Slots):]
	}
}

// answer gives a call its result.
func (m *Machine) answer(call *outsideCall, result []Cell) {
	vague, args := call.vague || call.library != notLibrary, call.Args
	var echo []Cell
	for i, shape := range call.Shapes {
		if shape == call.ResultShape && (i+1 == call.returned || call.returned == 0 && m.echoes(call, i)) {
			echo = args[:len(shape.Slots)]
		}
		args = args[len(shape.Slots):]
	}
	if echo == nil && call.returned != 0 {
		m.doubt("the attribute returned on an argument of another type")
	}
	switch {
	case echo != nil:
		copy(result, echo)
	case call.fresh && call.ResultShape.Type.IsPointer() && len(result) == 1:
		result[0] = m.allocateMadeUp(call.key)
		m.mayBeNull(&result[0], callArea(mix(call.key, 0)))
	default:
		m.arbitraryValue(result, call.ResultShape, call.key)
		if call.defined || call.library != notLibrary {
			unpoison(result)
		}
		m.patchResult(result, call.ResultShape, callArea(call.key))
	}
	for i := 0; i < len(result) && vague; i++ {
		result[i] = m.havoc(result[i], call.ResultShape.Slots[i].Width, "the result of @"+call.Callee)
	}
	call.Result = m.cells.clone(result)
}

// echoes reports whether a function returns its pointer argument this time.
func (m *Machine) echoes(call *outsideCall, param int) bool {
	return call.counted && !call.fresh && call.ResultShape.pointers && call.limitsOf(param)&(noCapture|noReturning|returnedReadOnly) == 0 &&
		m.input.Seed != 0 && mix(m.input.Seed&^ModeBits, call.key+uint64(param))%4 == 0
}

// allocateMadeUp makes a heap object whose content the surroundings decide. It has room for most structs.
func (m *Machine) allocateMadeUp(key uint64) Cell {
	p := m.allocate(1<<(m.loader.addressBits/2-2), mallocAlign, true)
	if m.Ending == running {
		m.overwrite(p.Object, background{madeUp, callArea(key)})
	}
	return p
}
