package interp

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// maxEvents is how many events a run may have.
const maxEvents = 2048

// Event is something that can be seen from outside: a call to an unknown function, or a volatile access.
type Event struct {
	// Callee is a function's name, or empty for one that is called through Target.
	Callee string
	Target Cell
	// Volatile says that the event is an access to Target. A store has its bytes as the only Memory.
	Volatile bool
	Shapes   []*Shape
	Args     []Cell
	// Memory holds the objects that the callee may read.
	Memory      []Snapshot
	Result      []Cell
	ResultShape *Shape
	// Optional says that a compiler may drop or move the call, and Rewritable that it may change its arguments.
	Optional, Rewritable bool
}

// Snapshot is the content of an object at one time. Bytes is nil if that is still its initial content.
type Snapshot struct {
	Object Object
	Bytes  []Byte
}

// contract is how an unknown function behaves: within all that the source promises of it anywhere.
// A function that does less than it may is still a possible function.
type contract struct {
	// known says that the source declares the function.
	known                           bool
	barred                          effects
	noReturn, willReturn, allocates bool
	// fresh says that the result points to a new object.
	fresh bool
	// returned is the argument that the function returns, plus one.
	returned int
	// limits holds those of the first parameters. Nothing is done through the later ones.
	limits  [8]limits
	library libraryClass
}

func (c *contract) declare(f *Function) {
	c.known, c.library = true, classifyLibrary(f.IR.Name)
	c.narrow(f.signature)
}

func (c *contract) narrow(s *signature) {
	if s == nil {
		return
	}
	c.barred |= s.barred
	c.noReturn, c.willReturn, c.allocates = c.noReturn || s.noReturn, c.willReturn || s.willReturn, c.allocates || s.allocates
	if s.speculatable {
		c.barred |= reading | writing
	}
	c.fresh = c.fresh || s.ret.limits&noAlias != 0
	for i := range s.params {
		p := &s.params[i]
		c.allocates = c.allocates || p.allocation
		if p.returned {
			c.returned = i + 1
		}
		if i < len(c.limits) {
			c.limits[i] |= p.limits
			if len(p.initializes) > 0 {
				c.limits[i] |= noRead
			}
			if p.byValue != nil {
				c.limits[i] |= noWrite | noCapture | noReturning
			}
		}
	}
}

func (c *contract) narrowToCaller(s *signature) {
	if s != nil {
		c.barred |= s.barred &^ onArgs
		if s.barred&writing == writing {
			c.barred |= writesArgs
		}
	}
}

func (c *contract) limitsOf(param int) limits {
	if param >= len(c.limits) {
		return noRead | noWrite | noCapture | noReturning
	}
	l := c.limits[param]
	if c.barred&readsArgs != 0 {
		l |= noRead
	}
	if c.barred&writesArgs != 0 || c.library != notLibrary {
		l |= noWrite
	}
	if c.barred&(writesHidden|writesOther) != 0 || c.library != notLibrary {
		l |= noCapture
	}
	return l
}

// outsideCall is a call to an unknown function in progress.
type outsideCall struct {
	*contract
	Event
	key uint64
}

// callOut plays the part of a function without a body.
func (m *Machine) callOut(in *instr, callee *Function, target Cell, args, result []Cell) {
	call := outsideCall{contract: &m.loader.indirect, Event: Event{Target: target, Shapes: in.args, ResultShape: in.shape}, key: target.Bits}
	if callee != nil {
		s := &m.loader.symbols[m.Root(target.Object).Index()]
		if m.Supply != nil && m.Supply(s.name, args, result) {
			return
		}
		if !s.contract.known || s.contract.allocates || s.contract.library == managing {
			m.stop(Unsupported, "a call to @"+s.name)
			return
		}
		call.contract, call.Callee, call.Target, call.key = &s.contract, s.name, Cell{}, s.hash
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
	allowed := ^call.barred
	if !slices.ContainsFunc(call.Shapes, func(s *Shape) bool { return s.pointers }) {
		allowed &^= onArgs
	}
	visible := allowed&writing != 0 && call.library != computing || call.noReturn
	m.checkLibrary(call)
	m.useHidden(allowed, call.library)
	m.useMemory(call, visible)
	if !visible {
		m.answer(call, result, true)
		if len(m.answers) < maxChoices {
			m.answers = append(m.answers, call.Event)
		}
		return
	}
	call.key = mix(call.key, uint64(len(m.Events)))
	call.Optional = call.library != notLibrary || allowed&(writesHidden|writesOther) == 0 && !call.noReturn ||
		allowed&(readsHidden|readsOther) == 0 && call.willReturn
	call.Rewritable = call.library != notLibrary && call.library != printing
	exits := call.noReturn || !call.willReturn && !call.Optional && int(m.input.Seed&Exits>>exitShift) == len(m.Events)+1
	if !exits {
		m.answer(call, result, false)
	}
	if m.addEvent(call.Event); exits {
		m.stop(Exited, "")
	}
}

// checkLibrary doubts a source whose call to a library function may be undefined, or do what is not modelled.
func (m *Machine) checkLibrary(call *outsideCall) {
	harmless := func(c Cell) bool {
		id := m.Root(c.Object)
		return !c.Is(Poison|MayPoison|Undef) && (id.Class() == Global && m.object(id).constant || c.Object == 0)
	}
	if m.source && call.library != notLibrary &&
		(call.library == accessing || slices.ContainsFunc(call.Args, func(c Cell) bool { return !harmless(c) }) ||
			len(call.Shapes) > 0 && call.Shapes[0].pointers && call.Args[0].Object == 0) {
		m.doubt("what the library function @" + call.Callee + " does")
	}
}

func (m *Machine) addEvent(e Event) {
	if m.steps -= wideCost; len(m.Events) == maxEvents {
		m.stop(OutOfSteps, "")
	}
	if m.Ending == running {
		m.Events = append(m.Events, e)
	}
}

// useHidden accesses the state that no pointer reaches.
func (m *Machine) useHidden(allowed effects, library libraryClass) {
	for _, g := range m.active {
		// LLVM knows more of a library function than its declaration says.
		if g.barred&allowed&onHidden != 0 && library == notLibrary {
			m.undefined("a call breaks a memory attribute")
		}
	}
}

// useMemory reads the objects that the function can reach, and then may overwrite them.
func (m *Machine) useMemory(call *outsideCall, visible bool) {
	type use struct {
		via    Object
		limits limits
	}
	var room [16]use
	uses, args := room[:0], call.Args
	for i, shape := range call.Shapes {
		l := call.limitsOf(i)
		for _, c := range args[:len(shape.Slots)*int(bit(shape.Type.IsPointer()))] {
			if m.passPointer(call, c, l) {
				uses = append(uses, use{c.Object, l})
			}
		}
		args = args[len(shape.Slots):]
	}
	// Without telling which pointers a function could have, it can keep aliasing rules only by using its arguments alone.
	if !m.loader.Facts.Aliasing && call.library == notLibrary && call.barred&onOther != onOther {
		l := noRead*limits(bit(call.barred&readsOther != 0)) | noWrite*limits(bit(call.barred&writesOther != 0))
		for id := range m.reachable {
			uses = append(uses, use{id, l})
		}
	}
	call.Memory = m.snapshots.take(len(uses))[:0]
	for _, u := range uses {
		id := m.Root(u.via)
		if u.limits&noRead == 0 && m.touch(call, u.via, false) && visible &&
			!slices.ContainsFunc(call.Memory, func(s Snapshot) bool { return s.Object == id }) {
			call.Memory = append(call.Memory, m.snapshot(id))
		}
	}
	for _, u := range uses {
		if id := m.Root(u.via); u.limits&noWrite == 0 && m.input.Seed&Clobbers != 0 && !m.object(id).constant && m.touch(call, u.via, true) {
			m.scramble(m.writable(id), nil, mix(call.key, uint64(len(m.Events))))
		}
	}
}

func (m *Machine) snapshot(id Object) Snapshot {
	o := m.object(id)
	if !o.dirty {
		return Snapshot{Object: id}
	}
	m.steps -= len(o.bytes) / 8
	return Snapshot{id, m.bytes.clone(o.bytes)}
}

// passPointer hands a pointer to an unknown function, and reports whether it leads to an object.
func (m *Machine) passPointer(call *outsideCall, c Cell, l limits) bool {
	o := m.object(c.Object)
	if m.source {
		switch {
		case (!c.Plain() || m.Root(c.Object).Class() == Wild) && l&(noWrite|noCapture) != noWrite|noCapture && m.input.Seed&Clobbers != 0:
			m.doubt("what an unknown function does with a pointer that is not fixed")
		case m.limitsOf(c.Object)&noCapture != 0 && l&noCapture == 0:
			m.doubt("whether an unknown function captures a pointer")
		}
	}
	if o != nil && l&noCapture == 0 {
		o.escaped = true
	}
	return o != nil
}

// reachable yields the objects that code outside can name.
func (m *Machine) reachable(yield func(Object) bool) {
	for class, objects := range [...][]object{Given: m.given, Global: m.globals, Local: m.locals} {
		m.steps -= len(objects) / 4
		for i := range objects {
			known := Class(class) == Given || Class(class) == Global && m.loader.symbols[i].shared || Class(class) == Local && objects[i].escaped
			if known && !yield(NewObject(Class(class), i)) {
				return
			}
		}
	}
}

// touch accesses a whole object on behalf of an unknown function, and reports whether that is possible.
func (m *Machine) touch(call *outsideCall, via Object, write bool) bool {
	id := m.Root(via)
	o := m.object(id)
	if o.dead || o.size == 0 || o.size > maxObject || id.Class() == Global && m.program.globals[id.Index()].unreadable {
		return false
	}
	if call.library == notLibrary {
		m.checkAccess(via, id, 0, access{size: o.size, write: write})
	}
	return true
}

// answer gives a call its result. That of a function without effects depends on its arguments alone.
func (m *Machine) answer(call *outsideCall, result []Cell, pure bool) {
	vague, args := call.library != notLibrary, call.Args
	var echo []Cell
	for i, shape := range call.Shapes {
		for j, c := range args[:len(shape.Slots)*int(bit(pure))] {
			// A pointer may be replaced by one to an equal copy, so it must not count.
			if shape.Slots[j].Kind != ir.PointerKind {
				call.key, vague = mix(call.key, c.Bits), vague || c.Is(Poison) || c.uncertain()
			}
		}
		if shape == call.ResultShape && (i+1 == call.returned || call.returned == 0 && m.echoes(call, i, pure)) {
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
		const size, align = 64, 16
		if result[0] = m.allocate(size, align, true); m.Ending == running {
			m.scramble(m.writable(result[0].Object), nil, call.key)
		}
	default:
		m.arbitraryValue(result, call.ResultShape, call.key)
	}
	for i := 0; i < len(result) && vague; i++ {
		result[i] = m.blur(result[i], call.ResultShape.Slots[i].Width, "the result of @"+call.Callee)
	}
	call.Result = m.cells.clone(result)
}

// echoes reports whether a function returns its pointer argument this time.
func (m *Machine) echoes(call *outsideCall, param int, pure bool) bool {
	return !pure && !call.fresh && call.ResultShape.pointers && call.limitsOf(param)&(noCapture|noReturning) == 0 &&
		m.input.Seed != 0 && mix(m.input.Seed&^Habits, call.key+uint64(param))%4 == 0
}

// volatile records a volatile access. One to the stack is left out, since passes split and retype those.
func (m *Machine) volatile(in *instr, p Cell, stored []Cell) {
	if m.Root(p.Object).Class() == Local {
		return
	}
	e := Event{Volatile: true, Target: p, ResultShape: in.shape}
	if stored != nil {
		// Passes may change the type of the value, but not its bytes.
		bytes := m.bytes.take(int(in.shape.Size))
		in.shape.Encode(bytes, stored)
		e.Memory = m.snapshots.clone([]Snapshot{{Bytes: bytes}})
	}
	m.addEvent(e)
}
