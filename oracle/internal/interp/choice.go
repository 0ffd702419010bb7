package interp

import "math/bits"

// maxChoices is how many choices a run lists.
const maxChoices = 64

// Choice is a point at which a program may give any value to some bits.
type Choice struct {
	Mask, Bits uint64
	// Undef marks a use of undef. Pinning it proves nothing, since each later use may differ again.
	Undef bool
	// Repeatable marks a choice under nsz whose result has several uses. LLVM freely computes such a value twice, and then both may differ.
	Repeatable bool
}

// Pick decides a choice.
type Pick struct {
	Bits uint64
	// Pinned says that the caller will try every value, so that the bits need not be loose.
	Pinned bool
}

// The sources of nondeterminism that are named in more than one place.
const (
	undefChoice       = "undef"
	zeroChoice        = "nsz"
	addressChoice     = "the address of an object"
	approximateChoice = "reassoc, arcp, contract or afn"
	nanChoice         = "the bits of a NaN"
	fusingChoice      = "fmuladd"
	signalingChoice   = "minnum or maxnum of a signaling NaN"
	zeroOrderChoice   = "minnum or maxnum of zeros"
)

// choose returns a value for the bits under a mask, and those of them that stay loose.
func (m *Machine) choose(mask uint64, cause string) (value, loose uint64) {
	pick := Pick{Bits: variant(m.plan.Variant, m.chosen, mask)}
	if m.chosen < len(m.plan.Picks) {
		pick = m.plan.Picks[m.chosen]
	}
	m.chosen++
	if m.chosen <= maxChoices {
		m.Choices = append(m.Choices, Choice{mask, pick.Bits & mask, cause == undefChoice, false})
	}
	if pick.Pinned || !m.source {
		return pick.Bits & mask, 0
	}
	m.Nondeterminism = cause
	return pick.Bits & mask, mask
}

// variant picks the corners of a choice in turn, and then a mixture.
func variant(n uint64, choice int, mask uint64) uint64 {
	top := signBit(uint32(bits.Len64(mask)))
	corners := [...]uint64{0, mask, mask &^ top, top, 1}
	if n < uint64(len(corners)) {
		return corners[n]
	}
	h := mix(n, uint64(choice))
	if h%8 < uint64(len(corners)) {
		return corners[h%8]
	}
	return mix(h, n)
}

// settle gives the undef bits of an operand the value that they have for this use.
func (m *Machine) settle(c Cell) Cell {
	if c.Is(Raw) {
		value, loose := m.choose(c.Loose, undefChoice)
		c.Bits, c.Loose, c.State = c.least()|value, loose, c.State&^Raw
	}
	return c
}

// loosen marks bits of a source's value as depending on something that the machine does not enumerate.
func (m *Machine) loosen(c Cell, mask uint64, cause string) Cell {
	if m.source && !c.Is(Poison) {
		c.Loose, c.State, m.Nondeterminism = c.Loose|mask, c.State&^(NaN|Raw), cause
	}
	return c
}

// havoc is loosen for a value that could be anything, even poison.
func (m *Machine) havoc(c Cell, width uint32, cause string) Cell {
	c = m.loosen(c, Mask(width), cause)
	if c.Loose != 0 {
		c.State |= MayPoison
	}
	return c
}

// derived returns a result with what it inherits from its operands' states.
func (m *Machine) derived(value, loose uint64, from State) Cell {
	if from&Poison != 0 {
		return poisoned(from)
	}
	c := Cell{Bits: value, Loose: loose, State: from & inherited}
	if m.source && !c.uncertain() {
		c.State = 0
	}
	return c
}

func (m *Machine) freeze(in *instr, r []Cell) {
	for i, slot := range in.shape.Slots {
		c := r[in.a+int32(i)]
		switch {
		case c.Plain():
		case c.Is(Poison | MayPoison):
			// Poison freezes to anything, which covers whatever else the operand could be.
			value, loose := m.choose(Mask(slot.Width), "freeze")
			if !c.Is(Poison) {
				value ^= c.Bits
			}
			c = Cell{Bits: value, Loose: loose, Object: c.Object}
		case c.Is(Raw):
			value, loose := m.choose(c.Loose, "freeze")
			c = Cell{Bits: c.least() | value, Loose: loose}
		default:
			c.State &= NaN
		}
		r[in.dst+int32(i)] = c
	}
}
