package mutate

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/fuzz/internal/gen"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// common lists the integer operations that most programs are made of.
var common = slices.Concat(ir.And.Kin(), ir.And.Kin(), ir.Add.Kin(), ir.Shl.Kin(), ir.SMax.Kin())

func (m *Mutator) changeOpcode() bool {
	op, ok := m.op(func(op *ir.Op) bool { return op.Code.Form() > ir.Spelled && op.Code.Form() != ir.Compare })
	if !ok {
		return false
	}
	old := op.Code
	var candidates []ir.Opcode
	switch roll := m.c.Intn(4); {
	case roll == 0:
		candidates = old.Kin()
	case roll < 3 && old.Form() == ir.IntBinary:
		candidates = common
	}
	if candidates == nil {
		for code := range ir.NumOpcodes {
			if code.Form() == old.Form() && m.writer.Knows(code) {
				candidates = append(candidates, code)
			}
		}
	}
	code, ok := choose.Where(m.c, candidates, func(code ir.Opcode) bool {
		return code != old && (code.Form() != ir.Cast || ir.CanCast(code, op.Args[0].Type, op.Type()))
	})
	if ok {
		op.Recode(code)
	}
	return ok
}

// changeArity swaps an operation for one with more or fewer operands, keeping those that fit.
func (m *Mutator) changeArity() bool {
	op, ok := m.op(func(op *ir.Op) bool {
		return isPure(op) && handled(op.Result()) && !op.Type().IsPointer() && len(sameTyped(op)) > 0
	})
	if !ok || !m.enterBefore(op) {
		return false
	}
	t, code := op.Type(), choose.Of(m.c, ir.FNeg, ir.FAbs, ir.Sqrt, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.CopySign, ir.FMA, ir.Select)
	if t.IsInt() {
		code = choose.Of(m.c, ir.Abs, ir.Ctpop, ir.Ctlz, ir.Cttz, ir.BSwap, ir.BitReverse, ir.FShl, ir.FShr, ir.Freeze, ir.Select)
		if op.Code.Form() != ir.IntBinary {
			code = choose.Of(m.c, code, choose.From(m.c, common))
		}
	}
	args := append(sameTyped(op), m.writer.Operand(t), m.writer.Operand(t))
	switch code.Form() {
	case ir.IntBinary, ir.FloatBinary:
		args = args[:2]
	case ir.IntTernary, ir.FloatTernary:
		args = choose.Of(m.c, args[:3], []*ir.Value{args[0], args[0], args[1]})
	case ir.IntWithFlag:
		args = []*ir.Value{args[0], ir.BoolConst(m.c.Coin())}
	default:
		if code == ir.Select {
			args = []*ir.Value{m.writer.Operand(t.WithScalar(ir.Bool())), args[0], args[1]}
		} else {
			args = args[:1]
		}
	}
	op.Result().ReplaceWith(ir.Before(op).Value(code, t, args...))
	op.Erase()
	return true
}

// sameTyped returns the operands of op that have the type of its result.
func sameTyped(op *ir.Op) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(op.Args), func(v *ir.Value) bool { return v.Type != op.Type() })
}

// changeDetail edits what an operation has besides its operands and flags.
func (m *Mutator) changeDetail() bool {
	op, ok := m.op(func(op *ir.Op) bool {
		return op.Code.Form() == ir.IntWithFlag || op.Code == ir.IsFPClass || op.Code == ir.GEP && len(op.Args) == 2 ||
			(op.Code == ir.Load || op.Code == ir.Store) && !op.Flags.Has(ir.Atomic) || op.Code == ir.Switch && len(op.Args) > 1
	})
	switch {
	case !ok:
	case op.Code == ir.IsFPClass:
		op.SetArg(1, ir.IntConst(ir.Int(32), int64(op.Args[1].Bits^1<<m.c.Intn(10))))
	case op.Code == ir.GEP:
		op.Elem = ir.Int(choose.Of(m.c, 8, 16, 32, 64))
	case op.Code == ir.Switch:
		i := m.c.Between(1, len(op.Args)-1)
		op.SetArg(i, ir.IntConst(op.Args[i].Type, m.writer.Related(op.Args[i].Signed(), op.Args[i].Type.Bits())))
	case op.Code.Form() == ir.IntWithFlag:
		op.SetArg(1, ir.BoolConst(op.Args[1].Bits == 0))
	default:
		op.Align = 1 << m.c.Intn(6)
	}
	return ok
}

// changeMarker makes an access volatile, atomic or plain, or gives it another ordering or scope.
func (m *Mutator) changeMarker() bool {
	op, ok := m.op(gen.IsAccess)
	if ok {
		m.writer.Mark(op)
	}
	return ok
}

// toggleGoal switches between optimizing for speed and for size, or another goal of a function, which turns many a rewrite around.
func (m *Mutator) toggleGoal() bool {
	attrs, goal := &m.fn.Attrs.Fn, m.writer.FuncAttribute()
	switch {
	case attrs.Has("optnone"):
		return false
	case attrs.Has(goal.Name()):
		*attrs = attrs.Without(goal.Name())
	default:
		*attrs = attrs.With(goal)
	}
	return true
}

func (m *Mutator) changePredicate() bool {
	op, ok := m.op(func(op *ir.Op) bool { return op.Code.Form() == ir.Compare })
	if !ok {
		return false
	}
	old := op.Pred
	op.Pred = m.writer.Predicate(op.Args[0].Type)
	return op.Pred != old
}

func (m *Mutator) toggleFlag() bool {
	op, ok := m.op(func(op *ir.Op) bool { return m.writer.Flags(op) != 0 })
	if !ok {
		return false
	}
	allowed := m.writer.Flags(op)
	// nnan, ninf and nsz decide most floating-point rewrites, and often only together.
	if allowed.Has(ir.FastMath) && m.c.Intn(4) > 0 {
		op.Flags ^= choose.Of(m.c, ir.NNaN, ir.NInf, ir.NSZ, ir.NNaN|ir.NSZ, ir.Reassoc|ir.NSZ, ir.FastMath)
		return true
	}
	var each []ir.Flags
	for flag := range allowed.Each() {
		each = append(each, flag)
	}
	op.Flags ^= choose.From(m.c, each)
	return true
}

// toggleAttribute adds or drops a promise about a parameter, the result or a call.
func (m *Mutator) toggleAttribute() bool {
	toggled := func(attrs ir.Attrs, t ir.Type) ir.Attrs {
		attr := m.writer.Attribute(t)
		if len(attrs) > 0 && m.c.Coin() {
			attr = choose.From(m.c, attrs)
		}
		if passesValue(attr) {
			return attrs
		}
		if attrs.Has(attr.Name()) {
			return attrs.Without(attr.Name())
		}
		return attrs.With(attr)
	}
	if m.c.Intn(3) > 0 {
		param, ok := choose.Where(m.c, m.fn.Params, handled)
		if ok {
			i := slices.Index(m.fn.Params, param)
			m.fn.Attrs.SetParam(i, toggled(m.fn.Attrs.Param(i), param.Type))
		}
		return ok
	}
	op, ok := m.op(func(op *ir.Op) bool {
		return (op.Code == ir.Call || op.Code.Is(ir.Intrinsic)) && gen.Handles(op.Type()) || op.Code == ir.Ret && gen.Handles(m.fn.Ret)
	})
	switch {
	case !ok:
	case op.Code == ir.Ret:
		m.fn.Attrs.Ret = toggled(m.fn.Attrs.Ret, m.fn.Ret)
	default:
		call := ir.CallInfo{}
		if op.Call != nil {
			call = *op.Call
		}
		call.Ret = toggled(call.Ret, op.Type())
		op.Call = &call
	}
	return ok
}

func (m *Mutator) changeMask() bool {
	op, ok := m.op(func(op *ir.Op) bool { return op.Code == ir.ShuffleVector && !op.Type().IsScalable() })
	if !ok {
		return false
	}
	mask := m.writer.ShuffleMask(op.Type(), op.Args[0].Type, m.c.Between(1, 2))
	if m.c.Coin() {
		i := m.c.Intn(op.Type().Lanes())
		mask = withLane(op.Args[2], i, choose.Of(m.c, mask.Elem(i), ir.Poison(ir.Int(32))))
	}
	if mask != nil {
		op.SetArg(2, mask)
	}
	return mask != nil
}

// remove erases an operation. Its users take one of its operands instead, or a parameter.
func (m *Mutator) remove() bool {
	op, ok := m.op(func(op *ir.Op) bool {
		return !op.Code.Is(ir.Terminator|ir.Pad) && op.Code != ir.Alloca && (op.Unused() || handled(op.Result()))
	})
	if !ok {
		return false
	}
	if !op.Unused() {
		v, found := choose.Where(m.c, op.Args, func(arg *ir.Value) bool { return arg.Type == op.Type() && !arg.IsConst() && arg.Def != op })
		if !found {
			v = m.param(op.Type())
		}
		op.Result().ReplaceWith(v)
	}
	op.Erase()
	return true
}

// move puts an operation in front of its first user, or of the one before it, or at the end of another block.
func (m *Mutator) move() bool {
	movable := func(op *ir.Op) bool { return op != nil && op.Code != ir.Phi && !op.Code.Is(ir.Terminator|ir.Pad) }
	op, ok := m.op(movable)
	if !ok {
		return false
	}
	before := choose.From(m.c, m.fn.Body.Blocks).Last()
	switch {
	case m.c.Coin() && movable(op.Prev()):
		before = op.Prev()
	case m.c.Coin() && !op.Unused():
		before = op.Result().Uses()[0].Op
	}
	if before == op.Next() || mustLeadToReturn(op) || mustLeadToReturn(before.Prev()) {
		return false
	}
	before.Block().Insert(op, before)
	return true
}
