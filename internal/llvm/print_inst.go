package llvm

import (
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

func (p *printer) statement(op *ir.Op) {
	p.put("  ")
	result := op.Result()
	if result != nil {
		p.value(result)
		p.put(" = ")
	}
	switch {
	case op.Code.Form() == ir.Spelled:
		p.spelled(op)
	case op.Code == ir.Call || op.Code == ir.Invoke || op.Code.Is(ir.Intrinsic):
		p.call(op)
	case op.Code.Is(ir.Terminator):
		p.terminator(op)
	default:
		p.opening(op)
		p.instruction(op)
	}
	p.keywords(op, ir.Suffix, "")
	p.attachments(", ", op.Meta)
	p.put("\n")
}

func (p *printer) flags(flags ir.Flags) {
	if flags&ir.FastMath == ir.FastMath {
		flags &^= ir.FastMath
		p.put(" fast")
	}
	for _, name := range flags.Each() {
		p.put(" ", name)
	}
}

// keywords prints the unknown words of one kind.
func (p *printer) keywords(op *ir.Op, kind, separator string) {
	for _, a := range op.Meta {
		if a.Kind == kind {
			p.put(separator, a.Node)
		}
	}
}

// opening prints the opcode, the flags, the predicate and a space.
func (p *printer) opening(op *ir.Op) {
	p.put(op.Code.String())
	p.keywords(op, ir.FlagBefore, " ")
	p.flags(op.Flags)
	p.keywords(op, ir.FlagAfter, " ")
	if op.Code.Form() == ir.Compare {
		p.put(" ", op.Pred.String())
	}
	p.put(" ")
}

// operands prints them as a constant expression does, which is how most instructions do too.
func (p *printer) operands(op *ir.Op) {
	if op.Code == ir.GEP {
		p.typ(op.Elem)
		p.put(", ")
	}
	p.typedValues(op.Args)
	for _, index := range op.Indices {
		p.put(", ")
		p.int(index)
	}
	if op.Code.Form() == ir.Cast {
		p.put(" to ")
		p.typ(op.Type())
	}
}

func (p *printer) instruction(op *ir.Op) {
	switch form := op.Code.Form(); {
	case form == ir.IntBinary || form == ir.FloatBinary || form == ir.Compare:
		p.typedValue(op.Args[0])
		p.put(", ")
		p.value(op.Args[1])
	case op.Code == ir.Phi:
		p.phi(op)
	case op.Code == ir.Alloca:
		p.alloca(op)
	case op.Code == ir.Load || op.Code == ir.Store:
		if op.Code == ir.Load {
			p.typ(op.Type())
			p.put(", ")
		}
		p.typedValues(op.Args)
		if op.Flags.Has(ir.Atomic) {
			p.put(" ", op.Text)
		}
		p.alignment(op)
	default:
		p.operands(op)
	}
}

func (p *printer) phi(op *ir.Op) {
	p.typ(op.Type())
	for i, v := range op.Args {
		if i > 0 {
			p.put(",")
		}
		p.put(" [ ")
		p.value(v)
		p.put(", ")
		p.blockName(op.From[i])
		p.put(" ]")
	}
}

func (p *printer) alignment(op *ir.Op) {
	if op.Align != 0 {
		p.b = strconv.AppendUint(append(p.b, ", align "...), op.Align, 10)
	}
}

func (p *printer) alloca(op *ir.Op) {
	if op.Text != "" {
		p.put(op.Text, " ")
	}
	p.typ(op.Elem)
	for _, count := range op.Args {
		p.put(", ")
		p.typedValue(count)
	}
	p.alignment(op)
	space := op.Type().AddrSpace()
	if space != 0 {
		p.put(", addrspace(", strconv.Itoa(space), ")")
	}
}

func (p *printer) target(b *ir.Block) {
	p.put("label ")
	p.blockName(b)
}

func (p *printer) terminator(op *ir.Op) {
	if op.Code == ir.CondBr {
		p.put("br")
	} else {
		p.put(op.Code.String())
	}
	p.keywords(op, ir.FlagAfter, " ")
	switch op.Code {
	case ir.Unreachable:
	case ir.Ret:
		p.put(" ")
		p.typedValues(op.Args)
		if len(op.Args) == 0 {
			p.put("void")
		}
	case ir.Switch:
		p.put(" ")
		for i, succ := range op.Succs {
			p.typedValue(op.Args[i])
			p.put(", ")
			p.target(succ)
			if i == 0 {
				p.put(" [")
			}
			p.put("\n  ")
			if i+1 < len(op.Succs) {
				p.put("  ")
			}
		}
		p.put("]")
	default:
		p.put(" ")
		p.typedValues(op.Args)
		for i, succ := range op.Succs {
			p.comma(i + len(op.Args))
			p.target(succ)
		}
	}
}

func (p *printer) spelled(op *ir.Op) {
	args, succs := op.Args, op.Succs
	if op.Text[0] == '#' {
		p.put("  ") // as LLVM does, since a record is no instruction
	}
	for i := range len(op.Text) {
		switch c := op.Text[i]; c {
		case ir.TypedHole:
			p.typedValue(args[0])
			args = args[1:]
		case ir.BareHole:
			p.value(args[0])
			args = args[1:]
		case ir.LabelHole:
			p.blockName(succs[0])
			succs = succs[1:]
		default:
			p.b = append(p.b, c)
		}
	}
}

func (p *printer) call(op *ir.Op) {
	info := op.Call
	if info == nil {
		info = &ir.CallInfo{}
	}
	switch {
	case op.Code == ir.Invoke:
		p.put("invoke")
	case info.Tail != "":
		p.put(info.Tail, " call")
	default:
		p.put("call")
	}
	p.flags(op.Flags)
	p.attrs(info.Lead)
	p.attrs(info.Ret)
	p.put(" ")
	if info.Variadic.IsVoid() {
		p.typ(op.Type())
	} else {
		p.typ(info.Variadic)
	}
	p.callee(op)
	p.put("(")
	args := op.CallArgs()
	for i, arg := range args {
		p.comma(i)
		p.typ(arg.Type)
		p.attrs(info.Param(i))
		p.put(" ")
		p.value(arg)
	}
	if info.Forwards {
		p.comma(len(args))
		p.put("...")
	}
	p.put(")")
	p.functionAttrs(info.Fn)
	if len(info.Bundles) > 0 {
		p.bundles(info.Bundles, op.Args[1+len(args):])
	}
	if op.Code == ir.Invoke {
		p.put("\n          to ")
		p.target(op.Succs[0])
		p.put(" unwind ")
		p.target(op.Succs[1])
	}
}

func (p *printer) bundles(bundles []ir.Bundle, args []*ir.Value) {
	p.put(" [ ")
	for i, bundle := range bundles {
		p.comma(i)
		p.put(bundle.Tag, "(")
		p.typedValues(args[:bundle.Args])
		p.put(")")
		args = args[bundle.Args:]
	}
	p.put(" ]")
}

// callee also notes the declaration that an intrinsic needs.
func (p *printer) callee(op *ir.Op) {
	p.put(" ")
	start := len(p.b) + len("@")
	isOpcode := op.Code.Is(ir.Intrinsic)
	if isOpcode {
		p.b = appendIntrinsicName(append(p.b, '@'), op)
	} else {
		p.value(op.Args[0])
		if !strings.HasPrefix(op.Callee(), intrinsicPrefix) {
			return
		}
	}
	_, seen := p.intrinsics[string(p.b[start:])]
	if seen || p.inline {
		return
	}
	name := string(p.b[start:])
	signature := ir.FuncType(op.Type(), ir.TypesOf(op.CallArgs()), false)
	if op.Call != nil && !op.Call.Variadic.IsVoid() {
		signature = op.Call.Variadic
	}
	ret := signature.Elem().String()
	p.intrinsics[name] = "declare " + ret + " @" + name + signature.String()[len(ret)+1:] + "\n"
}
