package llvm

import (
	"math"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// instructionNamed knows only the opcodes that LLVM spells as instructions.
func instructionNamed(name string) (ir.Opcode, bool) {
	code, ok := ir.OpcodeNamed(name)
	return code, ok && !code.Is(ir.Intrinsic) && code.Form() != ir.Structured && code != ir.Unknown && code != ir.Debug && code != ir.CondBr
}

func (p *parser) predicate(code ir.Opcode) ir.Predicate {
	pred := ir.PredicateNamed(code, p.tok.text)
	if pred == ir.NoPredicate {
		p.expected("a predicate of " + code.String())
	}
	p.next()
	return pred
}

func (p *parser) emit(code ir.Opcode, t ir.Type, args ...*ir.Value) *ir.Op {
	return ir.At(p.body.block).Op(code, t, args...)
}

// more consumes a comma, unless metadata or an unknown word follows it.
func (p *parser) more() bool {
	return p.is(",") && p.peek().kind != meta && !p.atSuffix() && p.accept(",")
}

func (p *parser) nextValue() *ir.Value {
	p.expect(",")
	return p.typedValue()
}

func (p *parser) atTailMarker() bool { return p.is("tail") || p.is("musttail") || p.is("notail") }

func (p *parser) instruction(named bool) *ir.Op {
	if p.tok.kind == record {
		return p.spelled(ir.Debug, named)
	}
	code, known := instructionNamed(p.tok.text)
	switch {
	case p.atTailMarker() || p.is("call") || p.is("invoke"):
		return p.call(named)
	case p.tok.kind == word && !known && p.carry("an instruction"):
		return p.unknownInstruction(named)
	case p.tok.kind != word || !known:
		p.expected("an instruction")
	case code.Form() == ir.Spelled:
		return p.spelled(code, named)
	}
	p.next()
	flags, unknown := p.allFlags(code)
	op := p.operands(code, flags)
	op.Flags, op.Meta = flags, unknown
	return op
}

func (p *parser) operands(code ir.Opcode, flags ir.Flags) *ir.Op {
	switch code.Form() {
	case ir.IntBinary, ir.FloatBinary:
		x := p.typedValue()
		p.expect(",")
		return p.emit(code, x.Type, x, p.value(x.Type))
	case ir.Compare:
		pred, x := p.predicate(code), p.typedValue()
		p.expect(",")
		op := p.emit(code, x.Type.WithScalar(ir.Bool()), x, p.value(x.Type))
		op.Pred = pred
		return op
	case ir.Cast:
		x := p.typedValue()
		p.expect("to")
		return p.emit(code, p.valueType(), x)
	}
	switch code {
	case ir.Alloca:
		return p.alloca()
	case ir.Load, ir.Store:
		return p.access(code, flags)
	case ir.GEP:
		return p.gep()
	case ir.Phi:
		return p.phi()
	case ir.ExtractValue, ir.InsertValue:
		return p.aggregateOp(code)
	case ir.Ret, ir.Br, ir.Switch, ir.Unreachable:
		return p.terminator(code)
	}
	x := p.typedValue()
	switch code {
	case ir.Select:
		y := p.nextValue()
		return p.emit(code, y.Type, x, y, p.nextValue())
	case ir.ExtractElement:
		return p.emit(code, x.Type.Scalar(), x, p.nextValue())
	case ir.InsertElement:
		return p.emit(code, x.Type, x, p.nextValue(), p.nextValue())
	case ir.ShuffleVector:
		y, mask := p.nextValue(), p.nextValue()
		return p.emit(code, mask.Type.WithScalar(x.Type), x, y, mask)
	}
	return p.emit(code, x.Type, x)
}

func (p *parser) alignment() uint64 {
	p.expect("align")
	start := p.tok.start
	align := p.unsigned(1 << 32)
	if align == 0 || align&(align-1) != 0 {
		p.failAt(start, "an alignment must be a power of two")
	}
	return align
}

func (p *parser) alloca() *ir.Op {
	start := p.tok.start
	p.accept("inalloca")
	p.accept("swifterror")
	keywords, elem := p.since(start), p.valueType()
	var count []*ir.Value
	var align uint64
	space := 0
	for p.more() {
		switch {
		case p.is("align"):
			align = p.alignment()
		case p.is("addrspace"):
			space = p.addressSpace()
		default:
			count = append(count, p.typedValue())
		}
	}
	op := p.emit(ir.Alloca, p.pointerTo(elem, space), count...)
	op.Elem, op.Align, op.Text = elem, align, keywords
	return op
}

func (p *parser) access(code ir.Opcode, flags ir.Flags) (op *ir.Op) {
	if code == ir.Load {
		op = p.emit(code, p.valueType(), p.nextValue())
	} else {
		op = p.emit(code, ir.Void(), p.typedValue(), p.nextValue())
	}
	if flags.Has(ir.Atomic) {
		start := p.tok.start
		if p.accept("syncscope") {
			p.balanced()
		}
		p.expectKind(word, "an ordering such as seq_cst")
		op.Text = p.since(start)
	}
	if p.more() {
		op.Align = p.alignment()
	}
	return op
}

func (p *parser) gep() *ir.Op {
	elem := p.parseType()
	args := []*ir.Value{p.nextValue()}
	for p.more() {
		args = append(args, p.typedValue())
	}
	op := p.emit(ir.GEP, p.gepType(elem, args), args...)
	op.Elem = elem
	return op
}

func (p *parser) gepType(elem ir.Type, args []*ir.Value) ir.Type {
	t := p.pointerTo(ir.Indexed(elem, args[1:]), args[0].Type.AddrSpace())
	for _, arg := range args {
		if arg.Type.IsVector() {
			return arg.Type.WithScalar(t)
		}
	}
	return t
}

func (p *parser) phi() *ir.Op {
	op := p.emit(ir.Phi, p.valueType())
	for more := p.is("["); more; more = p.more() {
		p.expect("[")
		v := p.value(op.Type())
		p.expect(",")
		op.AddIncoming(v, p.blockName())
		p.expect("]")
	}
	return op
}

func (p *parser) aggregateOp(code ir.Opcode) *ir.Op {
	start := p.tok.start
	args := []*ir.Value{p.typedValue()}
	if code == ir.InsertValue {
		args = append(args, p.nextValue())
	}
	var indices []int
	for p.more() {
		indices = append(indices, int(p.unsigned(math.MaxInt32)))
	}
	t := args[0].Type
	member := t.MemberAt(indices)
	if member.IsVoid() {
		p.failAt(start, "the indices name no member of "+t.String())
	}
	if code == ir.ExtractValue {
		t = member
	}
	op := p.emit(code, t, args...)
	op.Indices = indices
	return op
}

func (p *parser) terminator(code ir.Opcode) *ir.Op {
	op := p.emit(code, ir.Void())
	switch {
	case code == ir.Ret:
		t := p.parseType()
		if !t.IsVoid() {
			op.AddArg(p.value(t))
		}
	case code == ir.Br && p.is("label"):
		op.AddSucc(p.target())
	case code == ir.Br:
		op.Code = ir.CondBr
		op.AddArg(p.typedValue())
		for range 2 {
			p.expect(",")
			op.AddSucc(p.target())
		}
	case code == ir.Switch:
		op.AddArg(p.typedValue())
		p.expect(",")
		op.AddSucc(p.target())
		for p.expect("["); !p.accept("]"); {
			op.AddArg(p.typedConstant())
			p.expect(",")
			op.AddSucc(p.target())
		}
	}
	return op
}
