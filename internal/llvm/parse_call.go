package llvm

import (
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

func (p *parser) call(named bool) *ir.Op {
	start := p.lexer
	info := &ir.CallInfo{}
	code := ir.Call
	if p.atTailMarker() {
		info.Tail = p.take()
	}
	if p.accept("invoke") {
		code = ir.Invoke
	} else {
		p.expect("call")
	}
	var flags ir.Flags // an unknown flag is read as an attribute
	for p.tok.kind == word && ir.FlagNamed(p.tok.text)&ir.FastMath != 0 {
		flags |= ir.FlagNamed(p.take())
	}
	p.leadingAttrs(&info.AttrSet)
	ret := p.parseType()
	if ret.Kind() == ir.FuncKind {
		if ret.IsVariadic() {
			info.Variadic = ret
		}
		ret = ret.Elem()
	}
	if p.tok.kind == global && strings.HasPrefix(p.tok.text, "llvm.dbg.") && code == ir.Call {
		p.lexer = start
		return p.spelled(ir.Debug, named)
	}
	args, plain := p.arguments(info)
	if !plain && code == ir.Call {
		p.lexer = start
		return p.spelled(ir.Unknown, named)
	}
	p.functionAttrs(&info.Fn, p.atStatement)
	args = p.bundles(info, args)
	op := p.emit(code, ret, args...)
	op.Flags, op.Call = flags, info
	if code == ir.Invoke {
		p.expect("to")
		op.AddSucc(p.target())
		p.expect("unwind")
		op.AddSucc(p.target())
	} else {
		recognizeIntrinsic(op)
	}
	return op
}

func (p *parser) atStatement() bool {
	if p.tok.startsLine {
		return true
	}
	_, isOpcode := instructionNamed(p.tok.text)
	return isOpcode || p.atTailMarker() || p.is("to")
}

// arguments reads the callee and its arguments. It gives up at metadata that wraps a value.
func (p *parser) arguments(info *ir.CallInfo) (args []*ir.Value, plain bool) {
	args = make([]*ir.Value, 1, 4)
	if p.tok.kind == local {
		args[0] = p.value(ir.Void())
	} else {
		args[0] = p.untypedConstant()
	}
	p.expect("(")
	for more := !p.is(")"); more; more = p.accept(",") {
		info.Forwards = p.accept("...")
		if info.Forwards {
			break
		}
		t := p.valueType()
		if !isMetadata(t) {
			addParamAttrs(&info.AttrSet, len(args)-1, p.paramAttrs(true))
			args = append(args, p.value(t))
			continue
		}
		if p.atType() || p.tok.text == "!DIArgList" {
			return nil, false
		}
		args = append(args, &ir.Value{Kind: ir.ConstText, Type: t, Name: p.metadata()})
	}
	p.expect(")")
	return args, true
}

func isMetadata(t ir.Type) bool { return t.Kind() == ir.OpaqueKind && t.Name() == "metadata" }

func (p *parser) bundles(info *ir.CallInfo, args []*ir.Value) []*ir.Value {
	if !p.accept("[") {
		return args
	}
	p.list("]", func() {
		tag, before := p.expectKind(quoted, "the tag of an operand bundle"), len(args)
		p.expect("(")
		p.list(")", func() {
			t := p.valueType()
			if isMetadata(t) {
				args = append(args, &ir.Value{Kind: ir.ConstText, Type: t, Name: p.metadata()})
			} else {
				args = append(args, p.value(t))
			}
		})
		info.Bundles = append(info.Bundles, ir.Bundle{Tag: tag, Args: len(args) - before})
	})
	return args
}
