package interp

import "slices"

// useMemory reads the objects that the function can reach, and then may overwrite them.
func (m *Machine) useMemory(call *outsideCall, visible bool) {
	var room [16]use
	uses := m.usable(call, room[:0])
	if visible {
		call.Memory = m.snapshots.take(len(uses))[:0]
	}
	for _, u := range uses {
		if u.limits&noRead != 0 {
			continue
		}
		id, readable := m.Root(u.Object), m.touch(call, u.Object, false)
		if !visible {
			m.digest(call, u)
		}
		if visible && readable && !slices.ContainsFunc(call.Memory, func(s Content) bool { return s.Object == id }) {
			seen := m.snapshot(id)
			seen.Held = u.held
			call.Memory = append(call.Memory, seen)
		}
	}
	for _, u := range uses {
		id := m.Root(u.Object)
		if u.limits&noWrite == 0 && m.input.Seed&Clobbers != 0 && !m.object(id).constant && m.touch(call, u.Object, true) {
			key := mix(call.key, 1)
			call.Overwrites = call.Overwrites || id.Class() == Local || call.vague
			if id.Class() != Local { // the sides number their local objects differently
				key = mix(key, uint64(id))
			}
			m.overwrite(id, background{madeUp, callArea(key)})
		}
	}
	// Only later calls can use a copy that this one keeps without the limits of its parameter.
	for _, u := range uses {
		o := m.object(u.Object)
		if (u.passed || u.held) && u.limits&noCapture == 0 {
			o.escaped, o.exposed = true, o.exposed || (u.limits|m.limitsOf(u.Object))&keptReadOnly == 0
		}
	}
}

// use is a pointer that an unknown function has.
type use struct {
	Cell
	limits limits
	// passed says that the pointer is an argument, and held that the function found it in memory.
	passed, held bool
}

func (m *Machine) usable(call *outsideCall, uses []use) []use {
	args := call.Args
	for i, shape := range call.Shapes {
		l := call.limitsOf(i)
		for _, c := range args[:len(shape.Slots)*int(bit(shape.Type.IsPointer()))] {
			call.vague = call.vague || l&noRead == 0 && (!c.Plain() || m.Root(c.Object).Class() == Wild)
			if m.passPointer(c, l) {
				uses = append(uses, use{Cell: c, limits: l, passed: true})
			}
		}
		args = args[len(shape.Slots):]
	}
	if call.library != notLibrary || call.barred&onOther == onOther || m.keepsToArguments() {
		return uses
	}
	l := noRead*limits(bit(call.barred&readsOther != 0)) | noWrite*limits(bit(call.barred&writesOther != 0))
	for id := range m.reachable {
		readOnly := noWrite * limits(bit(id.Class() == Local && !m.object(id).exposed))
		uses = append(uses, use{Cell: Cell{Object: id}, limits: l | readOnly})
	}
	if call.barred&(writesHidden|writesOther) != 0 {
		l |= noCapture
	}
	return m.followPointers(uses, l)
}

// keepsToArguments reports whether unknown functions use no pointer but their arguments. A quarter of all
// surroundings do so if the source has aliasing rules, since a function that touches all it can may break them.
func (m *Machine) keepsToArguments() bool {
	return m.loader.Facts.Aliasing && m.input.Seed != 0 && mix(m.input.Seed&^ModeBits, 0)%4 == 0
}

// followPointers adds the local objects to which an unknown function finds pointers in the memory that it may read.
func (m *Machine) followPointers(uses []use, l limits) []use {
	for i := 0; i < len(uses) && len(m.locals) > 0; i++ {
		if uses[i].limits&noRead != 0 {
			continue
		}
		for via := range m.pointersIn(m.object(uses[i].Object)) {
			id := m.Root(via)
			if id.Class() != Local || slices.ContainsFunc(uses, func(u use) bool { return m.Root(u.Object) == id }) {
				continue
			}
			found := l | m.limitsOf(via)&(noRead|noWrite|noCapture|keptReadOnly)
			if found&noWrite != 0 {
				found |= keptReadOnly
			}
			uses = append(uses, use{Cell: Cell{Object: via}, limits: found, held: true})
		}
	}
	return uses
}

// digest makes the result of a function without effects depend on memory that it may read: on the byte at an
// argument, which is the same in an equal copy, and on what has changed in the objects that it can name.
func (m *Machine) digest(call *outsideCall, u use) {
	id := m.Root(u.Object)
	o := m.object(id)
	take := func(b Byte) uint64 {
		call.vague = call.vague || b.Loose|b.Poison|uint8(b.State) != 0 || b.Object != 0
		return uint64(b.Bits)
	}
	switch {
	case !u.passed && (!o.dirty || id.Class() == Local):
	case o.dead || m.unreadable(id) || u.passed && !o.contains(u.Bits, 1):
		call.vague = true
	case u.passed:
		var first [1]Byte
		m.View(&o.Content, u.Bits-o.address, first[:])
		call.key = mix(call.key, take(first[0]))
	default:
		call.vague = call.vague || o.kind == allPoison
		call.key += uint64(o.area)
		for offset, bytes := range o.written {
			before := m.spareBytes(len(bytes))
			m.viewBackground(&o.Content, offset, before)
			for i, now := range bytes {
				if now != before[i] && take(now) != uint64(before[i].Bits) {
					call.key += mix(uint64(id)<<32^(offset+uint64(i)), uint64(now.Bits))
				}
			}
			m.steps -= len(bytes) / 8
		}
	}
}

// passPointer hands a pointer to an unknown function, and reports whether it leads to an object.
func (m *Machine) passPointer(c Cell, l limits) bool {
	o := m.object(c.Object)
	if m.source {
		switch {
		case (!c.Plain() || m.Root(c.Object).Class() == Wild) && l&(noWrite|noCapture) != noWrite|noCapture && m.input.Seed&Clobbers != 0:
			m.doubt("what an unknown function does with a pointer that is not fixed")
		case m.limitsOf(c.Object)&noCapture != 0 && l&noCapture == 0:
			m.doubt("whether an unknown function captures a pointer")
		}
	}
	return o != nil
}

// reachable yields the objects that code outside can name.
func (m *Machine) reachable(yield func(Object) bool) {
	for class, objects := range m.byClass() {
		m.steps -= len(objects) / 4
		for i := range objects {
			known := Class(class) == Given || Class(class) == Global && m.loader.symbols[i].shared || Class(class) == Local && objects[i].escaped
			if known && !objects[i].withheld && !yield(NewObject(Class(class), i)) {
				return
			}
		}
	}
}

// touch accesses a whole object on behalf of an unknown function, and reports whether that is possible.
func (m *Machine) touch(call *outsideCall, via Object, write bool) bool {
	id := m.Root(via)
	o := m.object(id)
	if o.dead || o.size == 0 || m.unreadable(id) {
		return false
	}
	m.steps -= 2
	if m.knowsAll(call) && m.checkAccess(via, id, 0, access{size: o.size, write: write}) {
		// LLVM hands a callee such memory in place of a local object that was never written.
		if !m.source && m.loader.promisesWriteOnly {
			m.doubt("a call that may read memory that may only be written")
		}
		m.undefined("a call reads memory that may only be written")
	}
	return true
}
