package interp

import (
	"math"
	"math/big"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
)

// This file does for x86_fp80 and fp128 what float.go and convert.go do for the narrow formats. It is coarser: where a
// source has a choice, all bits of the result are loose.

// wideFloatCost is how many steps one lane counts for.
const wideFloatCost = 150

// lanesOf describes the lanes of an operand or a result.
type lanesOf struct {
	wide   floats.Wide
	narrow floats.Format
	width  uint32
}

// realLane is one lane of any floating-point format.
type realLane struct {
	number
	class floats.Class
	// exact is nil for a NaN.
	exact *big.Float
}

const anyZero = floats.NegativeZero | floats.PositiveZero

// wideFloat translates an operation with an operand or a result of a format wider than double.
func (t *translator) wideFloat(in instr, from, to ir.Type) {
	d := detail{
		operand: lanesOf{floats.WideOf(from), floats.Of(from.Kind()), in.width}, result: lanesOf{floats.WideOf(to), floats.Of(to.Kind()), in.toWidth},
	}
	if from.Kind() == ir.WideFloatKind && !d.operand.wide.Exists() || to.Kind() == ir.WideFloatKind && !d.result.wide.Exists() {
		t.refuse("arithmetic on ppc_fp128")
	}
	in.kind, in.detail = doWideFloat, t.detail(d)
	t.emit(in)
}

func (m *Machine) readReal(in *instr, r []Cell, at, lane int32) realLane {
	f := in.operand
	x := realLane{number: m.number(r, at, lane, f.width)}
	if f.wide.Exists() {
		x.class, x.exact = f.wide.Class(x.value), f.wide.Value(x.value)
		m.checkCanonical(f.wide, x.number)
	} else {
		x.class, x.exact = f.narrow.Class(x.value.Uint64()), f.narrow.Big(x.value.Uint64())
	}
	m.checkFlushed(x.class)
	m.applyFlags(in.flags, &x.number, x.class)
	return x
}

func (m *Machine) checkCanonical(f floats.Wide, n number) {
	if n.state&Poison == 0 && !f.IsCanonical(n.value) {
		m.forbid("an x86_fp80 whose leading bit is wrong")
	}
}

func (m *Machine) checkFlushed(class floats.Class) {
	if m.fn.flushes && class&(floats.NegativeSubnormal|floats.PositiveSubnormal) != 0 {
		m.doubt(flushingDoubt)
	}
}

// applyFlags applies nnan, ninf and nsz to an operand or a result of some class.
func (m *Machine) applyFlags(flags ir.Flags, n *number, class floats.Class) {
	switch {
	case flags.Has(ir.NNaN) && class&floats.AnyNaN != 0, flags.Has(ir.NInf) && class&floats.AnyInf != 0:
		n.state |= Poison
	case flags.Has(ir.NSZ) && class&anyZero != 0:
		m.loosenNumber(n, zeroChoice)
	}
	if n.loose && flags.Has(ir.NNaN|ir.NInf) {
		n.state |= MayPoison
	}
}

func (m *Machine) loosenNumber(n *number, cause string) {
	if m.source {
		n.loose, n.state, m.Nondeterminism = true, n.state&^NaN, cause
	}
}

func (m *Machine) wideFloat(in *instr, r []Cell) {
	for lane := range in.lanes {
		m.steps -= wideFloatCost
		if in.code == ir.UIToFP || in.code == ir.SIToFP {
			m.setReal(in, r, lane, m.integerAsReal(in, r, lane))
			continue
		}
		var x [3]realLane
		var result realLane
		operands := x[:arity(in.code)]
		if in.code == ir.Ldexp {
			operands, x[1].number = x[:1], m.number(r, in.b, lane, uint32(in.c))
			result.state, result.loose = x[1].state, x[1].loose
		}
		for i := range operands {
			x[i] = m.readReal(in, r, [...]int32{in.a, in.b, in.c}[i], lane)
			// Which NaN an operand is matters only to the operations that move its bits.
			settled := x[i].exact == nil && x[i].state&NaN != 0 && !movesBits(in.code)
			result.state, result.loose = result.state|x[i].state, result.loose || x[i].loose && !settled
		}
		if in.shape.Type.IsInt() {
			m.setNumber(r, in.dst, lane, in.toWidth, realAsInteger(in, &x, result.number))
			continue
		}
		m.evalReal(in, &x, &result)
		m.setReal(in, r, lane, result)
	}
}

func movesBits(code ir.Opcode) bool {
	return code == ir.FNeg || code == ir.FAbs || code == ir.CopySign || code == ir.IsFPClass
}

func (m *Machine) integerAsReal(in *instr, r []Cell, lane int32) realLane {
	n := m.number(r, in.a, lane, in.width)
	signed := width(in.width).signed(n.value)
	if in.flags.Has(ir.NNeg) {
		n.state |= Poison*State(bit(signed.Sign() < 0)) | MayPoison*State(bit(n.loose))
	}
	if in.code == ir.SIToFP {
		n.value = signed
	}
	return realLane{number: number{state: n.state, loose: n.loose}, exact: new(big.Float).SetInt(n.value)}
}

// realAsInteger computes the comparisons, and the casts to integers.
func realAsInteger(in *instr, x *[3]realLane, n number) number {
	a, b := x[0].exact, x[1].exact
	n.value = new(big.Int)
	switch in.code {
	case ir.IsFPClass:
		n.value.SetUint64(bit(x[0].class&floats.Class(in.c) != 0))
	case ir.FCmp:
		order := math.NaN()
		if a != nil && b != nil {
			order = float64(a.Cmp(b))
		}
		n.value.SetUint64(bit(floatHolds(in.pred, order, 0)))
	default:
		switch {
		case a == nil:
		case a.IsInf():
			n.value.Lsh(big.NewInt(int64(a.Sign())), uint(in.toWidth))
		default:
			a.Int(n.value)
		}
		var outside bool
		n.value, outside = width(in.toWidth).clamp(n.value, in.code == ir.FPToSI || in.code == ir.FPToSISat)
		if in.code == ir.FPToSI || in.code == ir.FPToUI {
			n.state |= Poison*State(bit(outside || a == nil)) | MayPoison*State(bit(n.loose))
		}
	}
	return n
}

// evalReal gives the result its bits if the operation only moves them, and otherwise its exact value.
func (m *Machine) evalReal(in *instr, x *[3]realLane, result *realLane) {
	f, a, b, c := in.operand.wide, x[0].exact, x[1].exact, x[2].exact
	switch in.code {
	case ir.FNeg:
		result.value = x[0].value.SetBit(x[0].value, f.SignBit(), 1-x[0].value.Bit(f.SignBit()))
	case ir.FAbs:
		result.value = x[0].value.SetBit(x[0].value, f.SignBit(), 0)
	case ir.CopySign:
		result.value = x[0].value.SetBit(x[0].value, f.SignBit(), x[1].value.Bit(f.SignBit()))
	case ir.MinNum, ir.MaxNum, ir.Minimum, ir.Maximum, ir.MinimumNum, ir.MaximumNum:
		m.realExtremum(in.code, x[0], x[1], result)
	case ir.Ldexp:
		const reach = 1 << 16 // takes any number to zero or to infinity
		if a != nil {
			result.exact = new(big.Float).SetMantExp(a, int(min(max(Signed(x[1].value.Uint64(), uint32(in.c)), -reach), reach)))
		}
	case ir.FMulAdd:
		if a == nil || b == nil || c == nil {
			return
		}
		result.exact = floats.Arithmetic(ir.FMA, a, b, c)
		apart := f.Value(f.Round(floats.Arithmetic(ir.FMul, a, b, nil)))
		if apart != nil {
			apart = floats.Arithmetic(ir.FAdd, apart, c, nil)
		}
		if f.Round(apart).Cmp(f.Round(result.exact)) != 0 {
			m.loosenNumber(&result.number, fusingChoice)
		}
	default:
		n := arity(in.code)
		if a != nil && (b != nil || n < 2) && (c != nil || n < 3) {
			result.exact = floats.Arithmetic(in.code, a, b, c)
		}
	}
}

func (m *Machine) realExtremum(code ir.Opcode, x, y realLane, result *realLane) {
	lax := code == ir.MinNum || code == ir.MaxNum
	if x.exact == nil {
		x, y = y, x
	}
	switch {
	case y.exact == nil && (code == ir.Minimum || code == ir.Maximum):
	case y.exact == nil:
		result.exact = x.exact
		if lax && (y.class == floats.SignalingNaN || y.loose) {
			m.loosenNumber(&result.number, signalingChoice)
		}
	default:
		// The classes of numbers are in their order, which tells the zeros apart.
		less := x.exact.Cmp(y.exact) < 0 || x.class < y.class
		result.exact = y.exact
		if less != takesGreater(code) {
			result.exact = x.exact
		}
		if lax && x.class|y.class == anyZero {
			m.loosenNumber(&result.number, zeroOrderChoice)
		}
	}
}

// setReal rounds a result, unless it already has its bits, and writes it.
func (m *Machine) setReal(in *instr, r []Cell, lane int32, x realLane) {
	f, computed := in.result, x.value == nil
	switch {
	case !f.wide.Exists():
		bits := f.narrow.RoundBig(x.exact)
		x.value, x.class = new(big.Int).SetUint64(bits), f.narrow.Class(bits)
	case computed:
		x.value = f.wide.Round(x.exact)
		fallthrough
	default:
		x.class = f.wide.Class(x.value)
	}
	m.checkFlushed(x.class)
	someNaN := x.class&floats.AnyNaN != 0 && (computed && !x.loose || !computed && x.state&NaN != 0)
	m.applyFlags(in.flags, &x.number, x.class)
	if in.flags.Has(approximate) && approximates(in) && m.source {
		m.loosenNumber(&x.number, approximateChoice)
		x.state, someNaN = x.state|MayPoison, false
	}
	m.setNumber(r, in.dst, lane, in.toWidth, x.number)
	if someNaN && m.source && x.state&Poison == 0 {
		m.loosenNaN(f, r[in.dst+lane*limbsOf(f.width):][:limbsOf(f.width)])
	}
}

// loosenNaN lets a NaN have any sign and payload.
func (m *Machine) loosenNaN(f lanesOf, cells []Cell) {
	m.Nondeterminism = nanChoice
	sign, quiet := int(f.width)-1, int(f.narrow.Fraction)-1
	if f.wide.Exists() {
		quiet = f.wide.QuietBit()
	}
	for i := range cells {
		cells[i].Loose, cells[i].State = 0, cells[i].State|NaN
		if 64*i <= quiet {
			cells[i].Loose = Mask(uint32(min(quiet+1-64*i, 64)))
		}
	}
	cells[sign/64].Loose |= 1 << (sign % 64)
}

// keepWideClass applies nofpclass, or the flags of a select, phi or call, to the lane that starts a run of cells.
func (m *Machine) keepWideClass(t ir.Type, cells []Cell, barred floats.Class, flags ir.Flags) {
	f := floats.WideOf(t)
	if !f.Exists() {
		m.doubt("nofpclass or fast-math flags on " + t.String())
		return
	}
	n := m.number(cells, 0, 0, uint32(t.Bits()))
	before, class := n, f.Class(n.value)
	m.checkCanonical(f, n)
	n.state |= Poison*State(bit(class&barred != 0)) | MayPoison*State(bit(n.loose && barred != 0))
	m.applyFlags(flags, &n, class)
	if n != before {
		m.setNumber(cells, 0, 0, uint32(t.Bits()), n)
	}
}
