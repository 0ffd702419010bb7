package interp

import (
	"math"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
)

// approximate holds the flags that allow a result other than the exact one, without saying which.
const approximate = ir.Reassoc | ir.ARcp | ir.Contract | ir.AFn

// floatCost is how many steps a lane counts for, beyond those of an integer one.
const floatCost = 3

func (m *Machine) float(in *instr, r []Cell) {
	first := len(m.Choices)
	m.floatLanes(in, r)
	if first < len(m.Choices) && in.flags.Has(ir.NSZ) && len(in.op.Result().Uses()) > 1 {
		for i := first; i < len(m.Choices); i++ {
			m.Choices[i].Repeatable = true
		}
	}
}

func (m *Machine) floatLanes(in *instr, r []Cell) {
	for i := range in.lanes {
		var x [3]Cell
		operands := x[:arity(in.code)]
		if in.code == ir.Ldexp {
			operands, x[1] = x[:1], m.settle(r[in.b+i])
		}
		for j := range operands {
			x[j] = m.floatOperand(in, r[[...]int32{in.a, in.b, in.c}[j]+i])
		}
		if m.Compared != nil && in.code == ir.FCmp {
			m.Compared(in.op, x[0].Bits, x[1].Bits)
		}
		result := m.floatLane(in, &x, operands)
		zero := slices.IndexFunc(operands, func(c Cell) bool { return in.format.IsZero(c.Bits) })
		if zero >= 0 && m.flipsZero(in, result) {
			x[zero].Bits ^= in.format.Sign()
			other := m.floatLane(in, &x, operands)
			if in.format.IsZero(other.Bits) {
				result = other
			}
		}
		r[in.dst+i] = result
	}
}

// flipsZero decides whether an output uses its nsz. Readings of that flag agree only where a zero operand gives a
// zero result that is not computed with any further, so an output uses it nowhere else.
func (m *Machine) flipsZero(in *instr, result Cell) bool {
	if m.source || !in.flags.Has(ir.NSZ) || in.code == ir.FCmp || !result.Plain() || !in.format.IsZero(result.Bits) {
		return false
	}
	if slices.ContainsFunc(in.op.Result().Uses(), func(u ir.Use) bool { return u.Op.Code != ir.Ret && u.Op.Code != ir.Store }) {
		return false
	}
	flip, _ := m.choose(1, zeroChoice)
	return flip != 0
}

// flaggedResult applies the flags of a select, phi or call.
func (m *Machine) flaggedResult(in *instr, c Cell) Cell {
	c = m.floatResult(in.format, in.flags, c)
	if in.op.Code == ir.Select && m.flipsZero(in, c) {
		c.Bits ^= in.format.Sign()
	}
	return c
}

func (m *Machine) floatOperand(in *instr, c Cell) Cell {
	c = m.settle(c)
	if in.flags != 0 {
		c = m.floatResult(in.format, in.flags, c)
	}
	m.checkSubnormal(in.format, c)
	return c
}

const flushingDoubt = "flushing of subnormal numbers"

func (m *Machine) checkSubnormal(f floats.Format, c Cell) {
	if m.fn.flushes && (f.IsSubnormal(c.Bits) || c.Loose != 0 && !isNaN(f, c)) {
		m.doubt(flushingDoubt)
	}
}

// isNaN reports whether c is a NaN whatever its loose bits are.
func isNaN(f floats.Format, c Cell) bool {
	return f.IsNaN(c.least()) || c.Is(NaN) && f.IsNaN(c.Bits) && c.Loose&f.Inf() == 0
}

// classes returns the classes that c may be in.
func classes(f floats.Format, c Cell) floats.Class {
	switch {
	case c.Loose&^f.Sign() == 0:
		return f.Class(c.Bits) | f.Class(c.Bits^c.Loose)
	case isNaN(f, c) && c.Loose&f.Quiet() == 0:
		return f.Class(c.Bits)
	case isNaN(f, c):
		return floats.AnyNaN
	}
	return ^floats.Class(0)
}

// exclude makes c poison if it is in one of the given classes.
func (m *Machine) exclude(f floats.Format, c Cell, barred floats.Class) Cell {
	if barred == 0 {
		return c
	}
	c = m.settle(c)
	switch {
	case c.Is(Poison):
	case f.Class(c.Bits)&barred != 0:
		return poisoned(c.State)
	case classes(f, c)&barred != 0:
		c.State |= MayPoison
	}
	return c
}

// floatResult applies nnan, ninf and nsz, which treat operands and results alike.
func (m *Machine) floatResult(f floats.Format, flags ir.Flags, c Cell) Cell {
	c = m.exclude(f, c, floats.AnyNaN*floats.Class(bit(flags.Has(ir.NNaN)))|floats.AnyInf*floats.Class(bit(flags.Has(ir.NInf))))
	if !flags.Has(ir.NSZ) || !m.source || c.Is(Poison) || c.Loose&f.Sign() != 0 || !f.IsZero(c.least()) {
		return c
	}
	if c.Loose != 0 {
		return m.loosen(c, f.Sign(), zeroChoice)
	}
	flip, loose := m.choose(f.Sign(), zeroChoice)
	return Cell{Bits: c.Bits ^ flip, Loose: loose, State: c.State}
}

func (m *Machine) floatLane(in *instr, x *[3]Cell, operands []Cell) Cell {
	f, a, b := in.format, x[0], x[1]
	state := a.State | b.State | x[2].State
	if state&Poison != 0 {
		return poisoned(state)
	}
	var result Cell
	switch in.code {
	case ir.IsFPClass:
		possible, wanted := classes(f, a), floats.Class(in.c)
		return m.derived(bit(f.Class(a.Bits)&wanted != 0), bit(possible&wanted != 0 && possible&^wanted != 0), state)
	case ir.FCmp:
		return m.derived(bit(floatHolds(in.pred, f.Value(a.Bits), f.Value(b.Bits))), bit(!floatDecided(in.pred, f, a, b)), state)
	case ir.FNeg:
		result = m.withSign(f, a, Cell{Bits: ^a.Bits, Loose: a.Loose})
	case ir.FAbs:
		result = m.withSign(f, a, Cell{})
	case ir.CopySign:
		result = m.withSign(f, a, b)
	default:
		result = m.floatArithmetic(in, x, operands)
	}
	if in.flags != 0 {
		result = m.floatResult(f, in.flags, result)
		if in.flags.Has(approximate) && approximates(in) {
			result = m.havoc(result, in.width, approximateChoice)
		}
	}
	m.checkSubnormal(f, result)
	return result
}

// approximates reports whether an operation has a flag that lets it be rewritten.
func approximates(in *instr) bool {
	switch in.code {
	case ir.FNeg, ir.FAbs, ir.CopySign:
		return in.flags.Has(ir.Reassoc)
	}
	return true
}

func (m *Machine) withSign(f floats.Format, magnitude, sign Cell) Cell {
	c := m.derived(
		magnitude.Bits&^f.Sign()|sign.Bits&f.Sign(), magnitude.Loose&^f.Sign()|sign.Loose&f.Sign(), magnitude.State|sign.State,
	)
	if c.Loose != 0 && sign.Loose&f.Sign()&^magnitude.Loose == 0 {
		c.State |= magnitude.State & NaN
	}
	return c
}

// floatHolds reads a predicate as the set of outcomes that it accepts, with the bits that LLVM gives them.
func floatHolds(p ir.Predicate, a, b float64) bool {
	const equal, greater, less, unordered = 1, 2, 4, 8
	outcome := ir.Predicate(unordered)
	switch {
	case a == b:
		outcome = equal
	case a > b:
		outcome = greater
	case a < b:
		outcome = less
	}
	return (p-ir.FFalse)&outcome != 0
}

func floatDecided(p ir.Predicate, f floats.Format, a, b Cell) bool {
	known := func(c Cell) bool { return c.Loose == 0 || f.IsZero(c.most()) }
	return known(a) && known(b) || isNaN(f, a) || isNaN(f, b) || p == ir.FFalse || p == ir.FTrue
}

func (m *Machine) floatArithmetic(in *instr, x *[3]Cell, operands []Cell) Cell {
	f := in.format
	state, vague := x[0].State|x[1].State|x[2].State, in.code == ir.Ldexp && x[1].Loose != 0
	for _, c := range operands {
		vague = vague || c.Loose != 0 && !isNaN(f, c)
	}
	result := m.evalFloat(in, x)
	switch {
	case vague:
		return m.derived(result.Bits, f.All(), state)
	case f.IsNaN(result.Bits):
		return m.someNaN(f, f, operands)
	}
	return m.derived(result.Bits, result.Loose, state)
}

// someNaN returns the NaN that an operation gives: of either sign, with no payload or with that of an operand.
func (m *Machine) someNaN(from, to floats.Format, operands []Cell) Cell {
	fraction := func(bits uint64) uint64 { return bits << (64 - from.Fraction) >> (64 - to.Fraction) }
	var state State
	var payloads uint64
	value, fresh := to.NaN(), true
	for _, c := range operands {
		state |= c.State
		if !from.IsNaN(c.Bits) {
			continue
		}
		// A signaling NaN may stay one.
		payloads |= fraction(c.Bits ^ from.Quiet() | c.Loose)
		if fresh {
			value, fresh = value|fraction(c.Bits)|to.Sign()*bit(c.Bits&from.Sign() != 0), false
		}
	}
	// An output passes its first NaN on as most hardware does, so that no finding rests on a contrary machine.
	if !m.source && !fresh {
		return m.derived(value, 0, state)
	}
	sign, loose := m.choose(to.Sign(), nanChoice)
	value ^= sign
	if payloads != 0 {
		payload, loosePayload := m.choose(payloads, nanChoice)
		loose |= loosePayload
		if to.IsNaN(value ^ payload) {
			value ^= payload
		}
	}
	c := m.derived(value, loose, state)
	if loose != 0 {
		c.State |= NaN
	}
	return c
}

func (m *Machine) evalFloat(in *instr, x *[3]Cell) Cell {
	f := in.format
	a, b := f.Value(x[0].Bits), f.Value(x[1].Bits)
	var v float64
	switch in.code {
	case ir.FAdd:
		v = a + b
	case ir.FSub:
		v = a - b
	case ir.FMul:
		v = a * b
	case ir.FDiv:
		v = a / b
	case ir.FRem:
		v = math.Mod(a, b)
		m.steps -= wideCost
	case ir.Sqrt:
		v = math.Sqrt(a)
	case ir.Floor:
		v = math.Floor(a)
	case ir.Ceil:
		v = math.Ceil(a)
	case ir.FTrunc:
		v = math.Trunc(a)
	case ir.Round:
		v = math.Round(a)
	case ir.Rint, ir.NearbyInt, ir.RoundEven:
		v = math.RoundToEven(a)
	case ir.Canonicalize:
		v = a
	case ir.Ldexp:
		return Cell{Bits: f.Ldexp(a, Signed(x[1].Bits, uint32(in.c)))}
	case ir.FMA:
		return Cell{Bits: f.FMA(a, b, f.Value(x[2].Bits))}
	case ir.FMulAdd:
		c := f.Value(x[2].Bits)
		return m.either(f, f.FMA(a, b, c), f.Round(f.Value(f.Round(a*b))+c), fusingChoice)
	case ir.MinNum, ir.MaxNum, ir.Minimum, ir.Maximum, ir.MinimumNum, ir.MaximumNum:
		return m.extremum(in.code, f, x[0], x[1])
	default:
		panic("no semantics for " + in.code.String())
	}
	return Cell{Bits: f.Round(v)}
}

// either chooses between two results.
func (m *Machine) either(f floats.Format, first, second uint64, cause string) Cell {
	if first == second {
		return Cell{Bits: first}
	}
	swap, loose := m.choose(1, cause)
	if swap != 0 {
		first, second = second, first
	}
	if loose != 0 && (f.IsNaN(first) || f.IsNaN(second)) {
		m.doubt(cause)
	}
	return Cell{Bits: first, Loose: (first ^ second) * loose}
}

func takesGreater(code ir.Opcode) bool {
	return code == ir.MaxNum || code == ir.Maximum || code == ir.MaximumNum
}

func (m *Machine) extremum(code ir.Opcode, f floats.Format, x, y Cell) Cell {
	a, b := f.Value(x.Bits), f.Value(y.Bits)
	v := min(a, b)
	if takesGreater(code) {
		v = max(a, b)
	}
	// Versions of the LangRef differ on minnum and maxnum, so a source has the freedom of any of them.
	lax := m.source && (code == ir.MinNum || code == ir.MaxNum)
	if f.IsNaN(x.Bits) {
		x, y = y, x
	}
	switch {
	case code == ir.Minimum || code == ir.Maximum:
	case f.IsNaN(y.Bits) && lax && classes(f, y)&floats.SignalingNaN != 0 && !f.IsNaN(x.Bits):
		return m.either(f, x.Bits, f.NaN(), signalingChoice)
	case f.IsNaN(y.Bits):
		return Cell{Bits: x.Bits}
	case lax && a == b && x.Bits != y.Bits:
		return m.either(f, f.Round(v), f.Round(-v), zeroOrderChoice)
	}
	return Cell{Bits: f.Round(v)}
}
