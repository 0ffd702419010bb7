package rulegen

import (
	"fmt"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// program is a function of one block under construction.
type program struct {
	fn *ir.Func
	ir.Builder
}

func newProgram() program {
	f := ir.NewFunc("f", ir.Void())
	return program{f, ir.At(f.Body.NewBlock("entry"))}
}

func (p program) param(name string, width int) *ir.Value {
	if slices.ContainsFunc(p.fn.Params, func(v *ir.Value) bool { return v.Name == name }) || name == "entry" || name == "yes" || name == "no" {
		name = fmt.Sprintf("%s.%d", name, len(p.fn.Params))
	}
	return p.fn.AddParam(ir.Int(width), name)
}

// finish returns v, or branches on it and returns which way that went.
func (p program) finish(v *ir.Value, branch bool) *ir.Func {
	p.fn.Ret = v.Type
	if !branch {
		p.Op(ir.Ret, ir.Void(), v)
		return p.fn
	}
	yes, no := p.fn.Body.NewBlock("yes"), p.fn.Body.NewBlock("no")
	p.CondBr(v, yes, no)
	ir.At(yes).Op(ir.Ret, ir.Void(), ir.BoolConst(true))
	ir.At(no).Op(ir.Ret, ir.Void(), ir.BoolConst(false))
	return p.fn
}

// withConst applies an operation to x and n, unless n is its identity.
func (p program) withConst(code ir.Opcode, x *ir.Value, n, identity int64) *ir.Value {
	c := ir.IntConst(x.Type, n)
	if !ir.Same(c, ir.IntConst(x.Type, identity)) {
		return p.Value(code, x.Type, x, c)
	}
	return x
}
