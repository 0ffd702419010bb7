package mlir

import (
	"bytes"
	"cmp"
	"maps"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

func (p *printer) operation(op *ir.Op) {
	e := byCode[spelledCode(op)]
	if op.Code == ir.Yield && len(op.Args) == 0 && op.Meta == nil && op.Block().Region().Parent != nil {
		parent := op.Block().Region().Parent.Code
		if parent == ir.If || parent == ir.For {
			return // their custom forms imply it
		}
	}
	p.at = op
	p.line()
	if len(op.Results) > 0 {
		p.put(p.list(op.Results), " = ")
	}
	switch {
	case IsCarried(op):
		p.carried(op)
	case e.name == "":
		p.generic(op)
	case e.layout != own:
		p.regular(op, e)
	case op.Code == ir.Constant:
		p.put(constantText(op.Args[0]))
	case op.Code == ir.Br:
		p.put(cmp.Or(op.Text, e.name))
		p.special(op)
	default:
		p.put(e.name)
		p.special(op)
	}
	p.location(op.Meta)
	p.put("\n")
}

// spelledCode turns an integer cast that a rewrite has made to or from the index type into MLIR's own.
func spelledCode(op *ir.Op) ir.Opcode {
	if op.Code.Form() != ir.Cast || !op.Type().IsIndex() && !op.Args[0].Type.IsIndex() {
		return op.Code
	}
	if op.Code == ir.ZExt {
		return ir.IndexCastUI
	}
	return ir.IndexCast
}

// generic also serves opcodes that MLIR lacks, under a name that every tool refuses.
func (p *printer) generic(op *ir.Op) {
	p.put(`"`, cmp.Or(Name(op), "unspelled."+op.Code.String()), `"(`, p.list(op.Args), ")")
	if len(op.Succs) > 0 {
		names := make([]string, len(op.Succs))
		for i, succ := range op.Succs {
			names[i] = p.block(succ)
		}
		p.put("[", strings.Join(names, ", "), "]")
	}
	p.entries(" <{", "}>", op.Meta, func(kind string) bool { return strings.HasPrefix(kind, propertyMark) })
	separator := " ("
	for _, r := range op.Regions {
		p.put(separator, "{\n")
		p.indent++
		p.content(r, true)
		p.indent--
		p.line("}")
		separator = ", "
	}
	if len(op.Regions) > 0 {
		p.put(")")
	}
	p.dictionary(" ", op.Meta, false)
	p.put(" : ", operationType(op.Args, op.Results))
}

// carried fills the holes in the text of an operation.
func (p *printer) carried(op *ir.Op) {
	// Some dialects take the names of a function's parameters for the names of its ports, so each keeps its own.
	if len(op.Args) == 0 && len(op.Regions) == 1 && op.Regions[0].Isolated {
		defer func(taken map[string]bool) { p.taken = taken }(p.taken)
		p.taken = maps.Clone(p.taken)
	}
	args, succs, regions, params := op.Args, op.Succs, op.Regions, 0
	for _, c := range []byte(op.Text) {
		switch string(c) {
		case textMark:
		case operandHole:
			p.put(p.value(args[0]))
			args = args[1:]
		case successorHole:
			p.put(p.block(succs[0]))
			succs = succs[1:]
		case parameterHole:
			blocks := regions[0].Blocks
			if len(blocks) > 0 {
				p.put(p.value(blocks[0].Params[params]))
			} else {
				p.put(p.claim("%", "", ""))
			}
			params++
		case regionHole:
			p.b = bytes.TrimSuffix(p.b, []byte(" "))
			r := regions[0]
			p.region(r, params == 0 && len(r.Blocks) > 0 && (len(r.Blocks[0].Params) > 0 || r.Blocks[0].Name != ""))
			regions, params = regions[1:], 0
		default:
			p.b = append(p.b, c)
		}
	}
}

func operationType(args, results []*ir.Value) string {
	return spellFunction(ir.TypesOf(args), ir.TypesOf(results))
}

func (p *printer) regular(op *ir.Op, e entry) {
	if op.Code == ir.Ret && op.Block().Region() == p.fn.Body {
		e.name = "return"
	}
	p.put(e.name)
	if e.layout == comparing {
		p.put(" ", op.Pred.String(), ",")
	}
	if len(op.Args) > 0 {
		p.put(" ", p.list(op.Args))
	} else if e.layout == passing {
		return
	}
	flags := op.Flags & Flags(e.code)
	p.flags("overflow", flags&(ir.NSW|ir.NUW))
	p.flags("fastmath", flags&ir.FastMath)
	if flags.Has(ir.Exact) {
		p.put(" exact")
	}
	if len(op.Indices) > 0 {
		p.put(" {count = ", strconv.Itoa(op.Indices[0]), " : i64}")
	}
	p.put(" : ", e.spelledTypes(op))
}

func (p *printer) flags(keyword string, flags ir.Flags) {
	var names []string
	for _, name := range flags.Each() {
		names = append(names, name)
	}
	if len(names) > 0 {
		p.put(" ", keyword, "<", strings.Join(names, ","), ">")
	}
}

func (p *printer) special(op *ir.Op) {
	args := op.Args
	switch op.Code {
	case ir.AffineApply:
		dimensions, _, _ := SplitAffineMap(op.Text)
		p.put(" ", op.Text, "(", p.list(args[:len(dimensions)]), ")")
		if len(args) > len(dimensions) {
			p.put("[", p.list(args[len(dimensions):]), "]")
		}
	case ir.Call:
		p.put(" @", op.Callee(), "(", p.list(op.CallArgs()), ") : ", operationType(op.CallArgs(), op.Results))
	case ir.MemAlloca, ir.MemAlloc:
		p.put("(", p.list(args), ") : ", Spell(op.Type()))
	case ir.MemStore:
		p.put(" ", p.value(args[0]), ",")
		args = args[1:]
		fallthrough
	case ir.MemLoad:
		p.put(" ", p.value(args[0]), "[", p.list(args[1:]), "] : ", Spell(args[0].Type))
	case ir.Br:
		p.put(" ", p.successor(op, 0))
	case ir.CondBr:
		p.put(" ", p.value(args[0]), ", ", p.successor(op, 0), ", ", p.successor(op, 1))
	case ir.Switch:
		p.put(" ", p.typedList(args[:1]), ", [default: ", p.successor(op, 0))
		for i := 1; i < len(op.Succs); i++ {
			p.put(", ", args[i].BigSigned().String(), ": ", p.successor(op, i))
		}
		p.put("]")
	case ir.Condition:
		p.put("(", p.value(args[0]), ")")
		if len(args) > 1 {
			p.put(" ", p.typedList(args[1:]))
		}
	default:
		p.control(op)
	}
}

func (p *printer) successor(op *ir.Op, i int) string {
	name := p.block(op.Succs[i])
	values := (ir.Edge{Op: op, Index: i}).Values()
	if len(values) > 0 {
		return name + "(" + p.typedList(values) + ")"
	}
	return name
}

// bindings spells `(%inner = %outer, ...)`.
func (p *printer) bindings(inner, outer []*ir.Value) string {
	pairs := make([]string, len(inner))
	for i := range pairs {
		pairs[i] = p.value(inner[i]) + " = " + p.value(outer[i])
	}
	return "(" + strings.Join(pairs, ", ") + ")"
}

func (p *printer) control(op *ir.Op) {
	args, params, results := op.Args, op.Regions[0].Blocks[0].Params, " -> ("+spellAll(ir.TypesOf(op.Results))+")"
	switch op.Code {
	case ir.If:
		p.put(" ", p.value(args[0]))
		if len(op.Results) > 0 {
			p.put(results)
		}
		p.region(op.Regions[0], false)
		if len(op.Regions[1].Blocks) > 0 {
			p.put(" else")
			p.region(op.Regions[1], false)
		}
	case ir.For:
		p.put(" ", p.value(params[0]), " = ", p.value(args[0]), " to ", p.value(args[1]), " step ", p.value(args[2]))
		if len(args) > 3 {
			p.put(" iter_args", p.bindings(params[1:], args[3:]), results)
		}
		if !args[0].Type.IsIndex() {
			p.put(" : ", Spell(args[0].Type))
		}
		p.region(op.Regions[0], false)
	default:
		if len(args) > 0 {
			p.put(" ", p.bindings(params, args))
		}
		p.put(" : ", operationType(args, op.Results))
		p.region(op.Regions[0], false)
		p.put(" do")
		p.region(op.Regions[1], true)
	}
}
