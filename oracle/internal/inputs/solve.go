package inputs

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// solver changes an input so that a value of its traced run is likely to become another. At each operation it picks an
// operand, works out the value that would do if the others stayed, and goes on to that operand until it reaches the
// input. It ignores what else depends on the change, so the next run must tell whether it worked.
type solver struct {
	*Generator
	current interp.Input
	// machine has run the current input, and has left the trace.
	machine interp.Machine
	trace   interp.Trace
	// fuel bounds the operations that one goal goes back through.
	fuel int
}

const (
	solverFuel = 300
	// mostOpen is how many open buffers an input gets. Every call to an unknown function has to look at each.
	mostOpen = 20
	// A pointer to a new buffer has this much room before it, and now and then a quarter of the buffer.
	usualLead = interp.PageSize
)

// freshPointer returns a pointer to memory that nothing else points to.
func (s *solver) freshPointer() interp.Cell {
	count, room := s.loader.BufferLimits()
	i, lead := len(s.current.Buffers), min(usualLead, (room+1)/4)
	if i < min(count, mostOpen) {
		s.current.Buffers = append(s.current.Buffers, interp.Buffer{Open: room})
		if s.oneIn(8) {
			lead = (room + 1) / 4
		}
	} else {
		const places = 256
		i, lead = s.below(i), (room+1)/places*uint64(1+s.below(places-1))
	}
	return interp.Cell{Bits: s.loader.BufferAddress(i) + lead, Object: interp.NewObject(interp.Given, i)}
}

// draw returns a value for a place in memory, or for the result of a call.
func (s *solver) draw(slot *interp.Slot) interp.Cell {
	switch way := s.below(16); {
	case slot.Kind != ir.PointerKind:
		return interp.Cell{Bits: s.number(slot, s.current.Args)}
	case way == 0:
		return interp.Cell{}
	case way < 3 && len(s.current.Patches) > 0:
		// A struct often has several pointers into one array.
		other := s.current.Patches[s.below(len(s.current.Patches))].Value
		if other.Object != 0 {
			other.Bits += 8 * uint64(s.below(8))
			return other
		}
	}
	return s.freshPointer()
}

// pointerTo returns a pointer with an address, or one to new memory if no buffer is there.
func (s *solver) pointerTo(address uint64) interp.Cell {
	if address == 0 {
		return interp.Cell{}
	}
	for i := range s.current.Buffers {
		if address-s.loader.BufferAddress(i) < s.current.Buffers[i].Open {
			return interp.Cell{Bits: address, Object: interp.NewObject(interp.Given, i)}
		}
	}
	return s.freshPointer()
}

func (s *solver) set(place interp.Place, value interp.Cell) {
	if place.Area == interp.Arguments {
		s.current.Args[place.Offset] = value
	} else {
		s.current.Patches.Set(interp.Patch{Place: place, Value: value})
	}
}

// take makes a branch or a switch go to one of its successors.
func (s *solver) take(d *interp.Decision, successor int) bool {
	switch {
	case d.Op.Code == ir.CondBr:
		return s.solve(d.Node, uint64(1-successor))
	case successor > 0:
		return s.solve(d.Node, d.Op.Args[successor].Bits)
	}
	return s.solve(d.Node, d.Op.Args[s.below(len(d.Op.Succs))].Bits+1+uint64(s.below(4)))
}

func (s *solver) solve(id interp.NodeID, value uint64) bool {
	s.fuel = solverFuel
	return s.want(id, value)
}

// want reports whether it changed the input so that a node may get a value.
func (s *solver) want(id interp.NodeID, value uint64) bool {
	s.fuel--
	if id == 0 || s.fuel < 0 {
		return false
	}
	n := &s.trace.Nodes[id]
	value &= interp.Mask(n.Width)
	switch {
	case n.Place.Size != 0 && n.Kind == ir.PointerKind:
		global, isGlobal := s.machine.ArgumentAt(value)
		if isGlobal && n.Place.Area == interp.Arguments {
			s.set(n.Place, global)
		} else {
			s.set(n.Place, s.pointerTo(value))
		}
		return true
	case n.Place.Size != 0:
		s.set(n.Place, interp.Cell{Bits: value})
		return true
	case n.Code == ir.Select:
		return s.wantSelected(n, value)
	case n.Code == ir.And && value&^n.Value.Bits != 0, n.Code == ir.Or && n.Value.Bits&^value != 0:
		return s.wantOfBoth(n, value)
	}
	first := s.below(2)
	for _, i := range [...]int{first, 1 - first} {
		if n.Args[i] == 0 {
			continue
		}
		operand, possible := s.invert(n, i, value)
		if possible && s.want(n.Args[i], operand) {
			// A minimum or a maximum needs its other operand out of the way.
			other := n.ArgValues[1-i]
			if isExtremum(n.Code) && extremum(n, value, other) != value {
				s.want(n.Args[1-i], value)
			}
			return true
		}
	}
	return false
}

func isExtremum(code ir.Opcode) bool { return code >= ir.SMax && code <= ir.UMin }

func extremum(n *interp.Node, a, b uint64) uint64 {
	less := a < b
	if n.Code == ir.SMax || n.Code == ir.SMin {
		less = interp.Signed(a, n.Width) < interp.Signed(b, n.Width)
	}
	if less == (n.Code == ir.SMin || n.Code == ir.UMin) {
		return a
	}
	return b
}

// wantOfBoth sets bits in both operands of an and, or clears them in both of an or.
func (s *solver) wantOfBoth(n *interp.Node, value uint64) (changed bool) {
	differing := n.Value.Bits ^ value
	for i, old := range n.ArgValues[:2] {
		operand := old&^differing | value&differing
		if operand != old {
			changed = s.want(n.Args[i], operand) || changed
		}
	}
	return changed
}

func (s *solver) wantSelected(n *interp.Node, value uint64) bool {
	taken, other := 2-n.ArgValues[0]&1, 1+n.ArgValues[0]&1
	switches := n.ArgValues[other] == value || n.Args[taken] == 0 || n.Args[other] != 0 && s.oneIn(4)
	if n.Args[0] == 0 || !switches || n.Args[taken] != 0 && s.oneIn(4) {
		return s.want(n.Args[taken], value)
	}
	if n.ArgValues[other] != value {
		s.want(n.Args[other], value)
	}
	return s.want(n.Args[0], n.ArgValues[0]^1)
}

// provoke gives an operation operands on which a slightly different one would give another result.
func (s *solver) provoke(id interp.NodeID) bool {
	n := &s.trace.Nodes[id]
	if n.Place.Size != 0 {
		s.set(n.Place, s.draw(&interp.Slot{Kind: n.Kind, Width: n.Width}))
		return true
	}
	i := s.below(len(n.Args))
	for n.Args[i] == 0 {
		i = (i + 1) % len(n.Args)
	}
	operand := &s.trace.Nodes[n.Args[i]]
	switch {
	case n.Code == ir.ICmp:
		return s.solve(n.Args[i], n.ArgValues[1-i]+s.nudge())
	case operand.Kind == ir.IntKind && s.oneIn(3):
		return s.solve(n.Args[i], -uint64(1+s.below(4)))
	}
	return s.solve(n.Args[i], s.another(n.Args[i]))
}

// tameCulprit changes an operand of the instruction at which the run was undefined, and prefers one that looks wrong.
func (s *solver) tameCulprit() bool {
	culprits := slices.DeleteFunc(s.trace.Culprits, func(id interp.NodeID) bool { return id == 0 })
	s.trace.Culprits = culprits
	if len(culprits) == 0 {
		return false
	}
	start := s.below(len(culprits))
	s.fuel = solverFuel
	for i := range culprits {
		id := culprits[(start+i)%len(culprits)]
		if s.looksWrong(id) {
			return s.tame(id)
		}
	}
	return s.tame(culprits[start])
}

// looksWrong reports whether a value is poison, a pointer to nothing or a large number.
func (s *solver) looksWrong(id interp.NodeID) bool {
	const large = 1 << 10
	n := &s.trace.Nodes[id]
	switch {
	case id == 0:
		return false
	case n.Value.Is(interp.Poison):
		return true
	case n.Kind == ir.PointerKind:
		return n.Value.Object.Class() <= interp.Wild
	}
	return n.Value.Bits > large
}

// tame makes a pointer valid, a number small, or a value other than poison.
func (s *solver) tame(id interp.NodeID) bool {
	n := &s.trace.Nodes[id]
	s.fuel--
	switch {
	case id == 0 || s.fuel < 0:
		return false
	case n.Kind == ir.PointerKind && n.Place.Size != 0:
		s.set(n.Place, s.freshPointer())
		return true
	case n.Code == ir.Select && s.oneIn(2):
		return s.want(n.Args[0], n.ArgValues[0]^1)
	case n.Code == ir.Select:
		return s.tame(n.Args[2-n.ArgValues[0]&1])
	case n.Width == 1 && !n.Value.Is(interp.Poison):
		return s.want(id, n.Value.Bits^1)
	case n.Kind != ir.PointerKind && (n.Place.Size != 0 || !n.Value.Is(interp.Poison)):
		return s.want(id, uint64(s.below(2<<s.below(5))))
	}
	first := s.below(2)
	for _, i := range [...]int{first, 1 - first} {
		if s.trace.Nodes[n.Args[i]].Value.Is(interp.Poison) {
			return s.tame(n.Args[i])
		}
	}
	if s.looksWrong(n.Args[1-first]) || n.Args[first] == 0 {
		first = 1 - first
	}
	return s.tame(n.Args[first])
}
