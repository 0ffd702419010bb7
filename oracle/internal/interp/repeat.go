package interp

import "slices"

// checkpoint is a state of a run. If the run comes back to it, it can go round for ever.
type checkpoint struct {
	// age counts the jumps since the state was saved, and span how many there may be: Brent's way to find a cycle.
	age, span int

	pc                        int32
	depth, activation, events int
	nextLocal                 uint64
	registers                 []Cell
	objects                   []object
}

// checkRepeat looks at a run that has taken suspiciously long, at a jump to pc.
func (m *Machine) checkRepeat(pc int32, r []Cell) {
	s := &m.checkpoint
	s.age++
	switch {
	case m.steps < 0:
		m.stop(OutOfSteps, "")
	case s.age > s.span || m.depth < s.depth:
		s.age, s.span = 0, s.span+min(s.age, s.span+1)
		s.pc, s.depth, s.activation, s.events, s.nextLocal = pc, m.depth, m.activation, len(m.Events), m.nextLocal
		s.registers = append(s.registers[:0], r...)
		s.objects = s.objects[:0]
		for _, objects := range m.byClass() {
			s.objects = append(s.objects, objects...)
		}
		for i := range s.objects {
			s.objects[i].Content = m.snapshot(s.objects[i].Object)
		}
	case pc == s.pc && m.activation == s.activation && len(m.Events) == s.events && m.nextLocal == s.nextLocal &&
		slices.Equal(r, s.registers) && m.sameMemory(s.objects):
		m.stop(Endless, "")
	}
}

// sameMemory reports whether the objects that were saved are as they were. Nothing can point to newer ones then.
func (m *Machine) sameMemory(saved []object) bool {
	for _, objects := range m.byClass() {
		for i := range objects[:min(len(objects), len(saved))] {
			now, before := &objects[i], &saved[i]
			if now.dead != before.dead || now.dirty != before.dirty || now.dirty && !now.dead && !m.sameContent(&now.Content, &before.Content) {
				return false
			}
		}
		saved = saved[min(len(objects), len(saved)):]
	}
	return true
}

// sameContent compares an object with a snapshot of it.
func (m *Machine) sameContent(now, before *Content) bool {
	saved := before.pieces
	for offset, bytes := range now.written {
		m.steps -= len(bytes) / 64
		if len(saved) == 0 || saved[0].offset != offset || !slices.Equal(saved[0].bytes, bytes) {
			return false
		}
		saved = saved[1:]
	}
	return len(saved) == 0 && now.background == before.background
}
