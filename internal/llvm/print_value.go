package llvm

import (
	"strconv"

	"github.com/fixpoint/fixpoint/internal/ir"
)

func (p *printer) typedValue(v *ir.Value) {
	p.b = append(v.Type.AppendTo(p.b), ' ')
	p.value(v)
}

func (p *printer) typedValues(values []*ir.Value) {
	for i, v := range values {
		p.comma(i)
		p.typedValue(v)
	}
}

func (p *printer) value(v *ir.Value) {
	switch v.Kind {
	case ir.Result, ir.Param:
		p.put("%")
		p.name(v.Name, p.locals.values[v.ID])
	case ir.ConstInt:
		p.integer(v)
	case ir.ConstFloat:
		p.b = appendFloat(p.b, v.Type, v.Bits, p.module.NewFloats)
	case ir.ConstZero:
		p.zero(v.Type)
	case ir.ConstUndef:
		p.put("undef")
	case ir.ConstPoison:
		p.put("poison")
	case ir.ConstSplat:
		p.splat(v.Type, v.Elems[0])
	case ir.ConstList:
		p.listConstant(v)
	case ir.ConstBytes:
		p.b = appendQuoted(append(p.b, 'c'), v.Name)
	case ir.ConstGlobal:
		p.put("@", v.Name)
	case ir.ConstExpr:
		p.expression(v.Def)
	case ir.ConstBlockAddress:
		p.put("blockaddress(@", v.Elems[0].Name, ", %")
		p.name(v.Name, p.addressedBlock(v.Elems[0].Name, v.Name))
		p.put(")")
	case ir.ConstText:
		if p.module.NewFloats {
			p.put(respellWide(v))
		} else {
			p.put(v.Name)
		}
	}
}

func (p *printer) integer(v *ir.Value) {
	switch bits := v.Type.Bits(); {
	case bits == 1:
		p.b = strconv.AppendBool(p.b, v.Bits != 0)
	case bits <= 64:
		p.b = strconv.AppendInt(p.b, v.Signed(), 10)
	default:
		p.b = v.BigSigned().Append(p.b, 10)
	}
}

func (p *printer) zero(t ir.Type) {
	switch {
	case t.IsPointer() && !t.IsVector():
		p.put("null")
	case t.Kind() == ir.OpaqueKind && t.Name() == "token":
		p.put("none")
	default:
		p.put("zeroinitializer")
	}
}

// splat avoids the `splat` keyword unless the module's readers are known to have it.
func (p *printer) splat(t ir.Type, lane *ir.Value) {
	switch {
	case ir.Same(lane, ir.Zero(lane.Type)):
		p.zero(t)
	case p.module.SplatSyntax:
		p.put("splat (")
		p.typedValue(lane)
		p.put(")")
	case t.IsScalable():
		first := ir.Expr(ir.InsertElement, t, ir.Poison(t), lane, ir.IntConst(ir.Int(64), 0))
		p.value(ir.Expr(ir.ShuffleVector, t, first, ir.Poison(t), ir.Zero(t.WithScalar(ir.Int(32)))))
	default:
		p.put("<")
		for i := range t.Lanes() {
			p.comma(i)
			p.typedValue(lane)
		}
		p.put(">")
	}
}

func (p *printer) listConstant(v *ir.Value) {
	open, closing := brackets(v.Type)
	padding := ""
	if v.Type.Kind() == ir.StructKind && len(v.Elems) > 0 {
		padding = " "
	}
	p.put(open, padding)
	p.typedValues(v.Elems)
	p.put(padding, closing)
}

func (p *printer) expression(op *ir.Op) {
	p.opening(op)
	if op.Text != "" {
		p.put(op.Text, " ")
	}
	p.put("(")
	p.operands(op)
	p.put(")")
}

// addressedBlock returns the number under which a block of any function is printed.
func (p *printer) addressedBlock(function, block string) int32 {
	numbers, known := p.addressed[function]
	if !known {
		numbers = addressedBlocks(p.module.Func(function))
		if p.addressed == nil {
			p.addressed = map[string]map[string]int32{}
		}
		p.addressed[function] = numbers
	}
	number, ok := numbers[block]
	if ok {
		return number
	}
	return named
}

// addressedBlocks numbers the blocks of f, which may be nil, whose addresses are taken.
func addressedBlocks(f *ir.Func) map[string]int32 {
	if f == nil {
		return nil
	}
	var names localNames
	names.assign(f)
	numbers := map[string]int32{}
	for _, b := range f.Body.Blocks {
		if b.AddressTaken {
			numbers[b.Name] = names.blocks[b.ID]
		}
	}
	return numbers
}
