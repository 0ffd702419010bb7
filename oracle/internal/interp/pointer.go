package interp

import (
	"math/bits"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// moves reports whether the address of an object is a choice of the source.
func (m *Machine) moves(o Object) bool {
	if !m.source || o == 0 {
		return false
	}
	class := m.Root(o).Class()
	return class == Local || class == Global || class == Given && m.plan.Floating
}

// address turns a pointer, or bytes that were one, into a number. Only its alignment is known of an object that moves.
func (m *Machine) address(c Cell, width uint32) Cell {
	switch l, o := m.limitsOf(c.Object), m.object(c.Object); {
	case !m.source || l&noCapture == 0:
	case l&noStoring != 0:
		m.doubt("the address of a pointer that may not be captured")
	case o != nil:
		o.addressOnly = true
	}
	if m.moves(c.Object) {
		c = m.loosen(c, -m.alignment(c.Object)&Mask(width), addressChoice)
	}
	return c
}

// alignment returns the alignment that an object has wherever it is put.
func (m *Machine) alignment(o Object) uint64 {
	address := m.object(o).address | PageSize
	return address & -address
}

// alignedByLuck reports whether an object could be put where a pointer into it lacks an alignment that it now has.
func (m *Machine) alignedByLuck(o Object, align uint64) bool {
	return align > 1 && m.moves(o) && m.Root(o).Class() != Given && m.alignment(o) < align
}

func (m *Machine) pointerToInt(in *instr, r []Cell) {
	limbs, width := in.shape.limbs, min(in.width, in.toWidth)
	for i := range in.lanes {
		c := m.address(r[in.a+i], in.width)
		c.Bits, c.Loose, c.Object = c.Bits&Mask(width), c.Loose&Mask(width), 0
		if c.Loose == 0 {
			c = m.derived(c.Bits, 0, c.State)
		}
		fill(r[in.dst+i*limbs:][:limbs], Cell{State: c.State & (Poison | MayPoison)})
		r[in.dst+i*limbs] = c
	}
}

func (m *Machine) intToPointer(in *instr, r []Cell) {
	for i := range in.lanes {
		c := r[in.a+i*limbsOf(in.width)]
		c.Bits, c.Loose, c.State = c.Bits&Mask(in.toWidth), c.Loose&Mask(in.toWidth), c.State&^NaN
		if c.Loose == 0 {
			c = m.derived(c.Bits, 0, c.State)
		}
		c.Object = 0
		if c.Bits != 0 {
			c.Object = NewObject(Wild, 0)
		}
		r[in.dst+i] = c
	}
}

// castSpace keeps the address of a pointer to an object. What becomes of any other, null included, is up to the target.
func (m *Machine) castSpace(in *instr, r []Cell) {
	const cause = "the address that an addrspacecast gives"
	for i := range in.lanes {
		c := r[in.a+i]
		o := m.object(c.Object)
		if c.Plain() && (o == nil || !o.contains(c.Bits, 0) || c.Bits > Mask(in.toWidth)) {
			c = m.loosen(c, Mask(in.toWidth), cause)
			m.doubtOutput(cause)
			m.Forbidden = true
		}
		c.Bits, c.Loose = c.Bits&Mask(in.toWidth), c.Loose&Mask(in.toWidth)
		r[in.dst+i] = c
	}
}

func (m *Machine) comparePointers(in *instr, r []Cell) {
	for i := range in.lanes {
		a, b := r[in.a+i], r[in.b+i]
		if m.Compared != nil {
			m.Compared(in.op, a.Bits, b.Bits)
		}
		if (m.moves(a.Object) || m.moves(b.Object)) && !m.placeless(in, a, b) {
			a = m.loosen(a, Mask(in.width), addressChoice)
			b = m.loosen(b, Mask(in.width), addressChoice)
		}
		if m.source && m.Root(a.Object) == m.Root(b.Object) && a.Object != b.Object &&
			(m.limitsOf(a.Object)|m.limitsOf(b.Object))&noAlias != 0 {
			m.doubt("a comparison of a noalias pointer with another one to the same object")
		}
		r[in.dst+i] = m.looseInteger(in, a, b, a)
	}
}

// placeless reports whether a comparison comes out the same wherever the objects are.
func (m *Machine) placeless(in *instr, a, b Cell) bool {
	if a.Loose|b.Loose != 0 || in.flags != 0 {
		return false
	}
	if !m.moves(a.Object) {
		a, b = b, a
	}
	x, y := m.object(a.Object), m.object(b.Object)
	equality := in.pred == ir.EQ || in.pred == ir.NE
	switch {
	case x == y:
		return equality || !in.pred.IsSigned() && x.contains(a.Bits, 0) && x.contains(b.Bits, 0)
	case y == nil:
		return b.Bits == 0 && !in.pred.IsSigned() && x.contains(a.Bits, 0) && !m.fn.nullIsValid
	}
	return equality && x.contains(a.Bits, 1) && y.contains(b.Bits, 1) && !x.dead && !y.dead &&
		(!x.mergeable || !y.constant) && (!y.mergeable || !x.constant)
}

func (m *Machine) gep(in *instr, r []Cell) {
	for lane := range in.lanes {
		r[in.dst+lane] = m.offsetLane(in, r, lane)
	}
}

func (m *Machine) offsetLane(in *instr, r []Cell, lane int32) Cell {
	p := m.settle(r[in.a+lane*in.c])
	o, start := m.object(p.Object), p.Bits
	walk := addressWalk{width: in.width, flags: in.flags, address: p.Bits & Mask(in.width)}
	state, loose, moved, strayed := p.State, p.Loose != 0, false, o == nil || !o.contains(start, 0)
	for _, step := range in.steps {
		index := m.settle(r[step.index+lane*step.stride])
		state, loose = state|index.State, loose || index.Loose != 0
		moved = walk.add(index.Bits, step.width, step.scale) || moved
		p.Bits = start&^Mask(in.width) | walk.address
		strayed = strayed || !o.contains(p.Bits, 0)
	}
	if !strayed && in.flags.Has(ir.InBounds) && o.size > maxAccess {
		// Cutting a huge buffer down must leave room for this.
		o.need(p.Bits, 0)
	}
	if moved && strayed && in.flags != 0 {
		state |= m.strayState(in, m.Root(p.Object))
	}
	if walk.wrapped {
		state |= Poison
	}
	if loose && in.flags != 0 {
		state |= MayPoison
	}
	c := m.derived(p.Bits, Mask(in.shape.laneBits)*bit(loose), state)
	if !c.Is(Poison) {
		c.Object = p.Object
	}
	return c
}

// strayState says what becomes of a getelementptr with flags that leaves its object, or has none.
func (m *Machine) strayState(in *instr, o Object) State {
	unplaced := o.Class() == Wild || o == 0 && (m.fn.nullIsValid || in.b != 0)
	switch {
	case in.flags.Has(ir.InBounds) && !unplaced:
		return Poison
	case m.moves(o) || m.source && unplaced && in.flags.Has(ir.InBounds):
		m.Nondeterminism = addressChoice
		return MayPoison
	}
	return 0
}

// addressWalk adds up the offsets of a getelementptr, and notes whether that breaks nusw or nuw.
type addressWalk struct {
	width           uint32
	flags           ir.Flags
	address, offset uint64
	wrapped         bool
}

// add reports whether the offset is other than zero.
func (w *addressWalk) add(index uint64, indexWidth uint32, scale uint64) bool {
	mask, sign := Mask(w.width), signBit(w.width)
	i := uint64(Signed(index, indexWidth)) & mask
	step := i * scale & mask
	offset, address := (w.offset+step)&mask, (w.address+step)&mask
	if w.flags.Has(ir.NUSW) {
		w.wrapped = w.wrapped || Signed(i, w.width) != Signed(index, indexWidth) || signedMulWraps(i, scale&mask, w.width) ||
			(w.offset^offset)&(step^offset)&sign != 0 || step != 0 && (address < w.address) != (step&sign != 0)
	}
	if w.flags.Has(ir.NUW) {
		w.wrapped = w.wrapped || bits.Len64(index) > int(w.width) || unsignedMulWraps(i, scale&mask, w.width) ||
			offset < step || address < step
	}
	w.offset, w.address = offset, address
	return step != 0
}
