package interp

import (
	"math/big"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
)

// keep applies a promise to a value: it turns lanes that break it into poison, or ends the run.
func (m *Machine) keep(p *promise, shape *Shape, value []Cell) {
	for i := range shape.Slots {
		slot, c := &shape.Slots[i], &value[i]
		switch format := floats.Of(slot.Kind); {
		case c.Is(Poison):
		case slot.Kind == ir.PointerKind:
			*c = m.keepPointer(p, *c, slot.Width)
		case format.Exists():
			*c = m.exclude(format, *c, p.noClass)
		case slot.Kind == ir.WideFloatKind && p.noClass != 0 && slot.More:
			m.keepWideClass(shape.Type, value[i:], p.noClass, 0)
		case len(p.ranges) > 0 && slot.Kind == ir.IntKind && shape.limbs == 1:
			*c = m.keepRange(p.ranges, *c, slot.Width)
		case len(p.ranges) > 0 && slot.Kind == ir.IntKind && int32(i)%shape.limbs == 0:
			m.keepWideRange(p.ranges, value, int32(i), shape)
		}
		if p.noUndef {
			m.require(*c, "a noundef value is poison or undef")
		}
		size := max(p.dereferenceable, p.orNull*bit(c.Bits != 0 || c.Is(Poison)))
		if size > 0 && slot.Kind == ir.PointerKind {
			m.checkDereferenceable(*c, size, shape.Type.AddrSpace())
		}
	}
}

func (m *Machine) keepPointer(p *promise, c Cell, width uint32) Cell {
	if !p.nonNull && p.align <= 1 {
		return c
	}
	c = m.settle(c)
	low := (max(p.align, 1) - 1) & Mask(width)
	switch {
	case p.nonNull && c.Bits == 0, c.Bits&low != 0:
		return poisoned(c.State)
	case p.nonNull && c.least() == 0, c.Loose&low != 0:
		c.State |= MayPoison
	case p.nonNull && m.moves(c.Object) && !m.object(c.Object).contains(c.Bits, 0), m.alignedByLuck(c.Object, p.align):
		c.State, m.Nondeterminism = c.State|MayPoison, addressChoice
	}
	return c
}

func (m *Machine) checkDereferenceable(c Cell, size uint64, space int) {
	const reason = "a dereferenceable pointer is not"
	address, id := m.fixed(c, reason), m.Root(c.Object)
	if id.Class() == Wild {
		id = m.objectAt(address)
	}
	switch o := m.object(id); {
	case o == nil && (m.fn.nullIsValid || space != 0):
		m.stop(Unsupported, unmodelledMemory)
	case o == nil || !o.contains(address, size) || o.dead && m.source:
		m.undefined(reason)
	default:
		o.need(address, size)
	}
}

// low64 returns the low bits of a number in two's complement.
func low64(n *big.Int) uint64 {
	if n.Sign() < 0 {
		return uint64(n.Int64())
	}
	return n.Uint64()
}

func (m *Machine) keepRange(ranges []*big.Int, c Cell, width uint32) Cell {
	c = m.settle(c)
	mask := Mask(width)
	for i := 0; i < len(ranges); i += 2 {
		low := low64(ranges[i])
		size := (low64(ranges[i+1]) - low) & mask
		if (c.Bits-low)&mask < size {
			least := (c.least() - low) & mask
			if least >= size || c.Loose >= size-least {
				c.State |= MayPoison
			}
			return c
		}
	}
	return poisoned(c.State)
}

func (m *Machine) keepWideRange(ranges []*big.Int, value []Cell, at int32, shape *Shape) {
	n, modulus := m.number(value, at, 0, shape.laneBits), width(shape.laneBits+1).half()
	distance := func(from, to *big.Int) *big.Int {
		d := new(big.Int).Sub(to, from)
		return d.Mod(d, modulus)
	}
	outside := Poison
	for i := 0; i < len(ranges); i += 2 {
		if distance(ranges[i], n.value).Cmp(distance(ranges[i], ranges[i+1])) < 0 {
			outside = MayPoison * State(bit(n.loose))
		}
	}
	n.state |= outside
	m.setNumber(value, at, 0, shape.laneBits, n)
}
