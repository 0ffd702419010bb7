package llvm

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// localNames holds, by ID, the number of each value and block of a function, or named for one that keeps its name.
type localNames struct {
	values, blocks []int32
	taken          map[string]bool
	next           int32
}

const named = -1

// assign numbers what has no name, and what has one that is already taken.
func (n *localNames) assign(f *ir.Func) {
	n.values = slices.Grow(n.values[:0], f.NumValues())[:f.NumValues()]
	n.blocks = slices.Grow(n.blocks[:0], f.NumBlocks())[:f.NumBlocks()]
	n.taken, n.next = nil, 0
	for _, param := range f.Params {
		n.values[param.ID] = n.claim(param.Name)
	}
	for _, b := range f.Body.Blocks {
		n.blocks[b.ID] = n.claim(b.Name)
		for op := b.First(); op != nil; op = op.Next() {
			result := op.Result()
			if result != nil {
				n.values[result.ID] = n.claim(result.Name)
			}
		}
	}
}

func (n *localNames) claim(name string) int32 {
	if name == "" || isDigit(name[0]) || n.taken[name] {
		n.next++
		return n.next - 1
	}
	if n.taken == nil {
		n.taken = map[string]bool{}
	}
	n.taken[name] = true
	return named
}

func (p *printer) name(name string, number int32) {
	if number == named {
		p.put(name)
	} else {
		p.int(int(number))
	}
}

func (p *printer) blockName(b *ir.Block) {
	p.put("%")
	p.name(b.Name, p.locals.blocks[b.ID])
}

func (p *printer) function(f *ir.Func) {
	p.locals.assign(f)
	p.header(f)
	if f.IsDeclaration() {
		p.put("\n")
		return
	}
	p.attachments(" ", f.Meta)
	p.put(" {\n")
	for i, b := range f.Body.Blocks {
		if i > 0 {
			p.put("\n")
		}
		number := p.locals.blocks[b.ID]
		if i > 0 || number == named {
			p.name(b.Name, number)
			p.put(":\n")
		}
		for op := b.First(); op != nil; op = op.Next() {
			p.statement(op)
		}
	}
	p.useOrders(f)
	p.put("}\n")
}

func (p *printer) header(f *ir.Func) {
	if f.IsDeclaration() {
		p.put("declare")
		p.attachments(" ", f.Meta)
	} else {
		p.put("define")
	}
	p.attrs(f.Attrs.Lead)
	p.attrs(f.Attrs.Ret)
	p.put(" ")
	p.typ(f.Ret)
	p.put(" @", f.Name, "(")
	for i, param := range f.Params {
		p.comma(i)
		p.typ(param.Type)
		p.attrs(f.Attrs.Param(i))
		if !f.IsDeclaration() || p.locals.values[param.ID] == named {
			p.put(" ")
			p.value(param)
		}
	}
	if f.Variadic {
		p.comma(len(f.Params))
		p.put("...")
	}
	p.put(")")
	p.attrs(f.Place)
	p.functionAttrs(f.Attrs.Fn)
	p.attrs(f.Trail)
	if f.Personality != nil {
		p.put(" personality ")
		p.typedValue(f.Personality)
	}
}

func (p *printer) comma(i int) {
	if i > 0 {
		p.put(", ")
	}
}

// CountUses returns how many uses of v LLVM sees, or 0 if that cannot be told. Metadata does not count.
func CountUses(v *ir.Value) (n int) {
	for _, use := range v.Uses() {
		switch use.Op.Code {
		case ir.Unknown:
			return 0
		case ir.Debug:
		default:
			n++
		}
	}
	return n
}

func (p *printer) useOrders(f *ir.Func) {
	if len(f.UseOrders) == 0 {
		return
	}
	values, blocks := make([]*ir.Value, f.NumValues()), make([]*ir.Block, f.NumBlocks())
	for _, param := range f.Params {
		values[param.ID] = param
	}
	for op := range f.Ops() {
		blocks[op.Block().ID] = op.Block()
		if op.Result() != nil {
			values[op.Result().ID] = op.Result()
		}
	}
	for _, order := range f.UseOrders {
		if order.OfBlock {
			b := blocks[order.ID]
			if b == nil || b.AddressTaken || len(b.Preds()) != len(order.Indices) {
				continue
			}
			p.put("  uselistorder ")
			p.target(b)
		} else {
			v := values[order.ID]
			if v == nil || CountUses(v) != len(order.Indices) {
				continue
			}
			p.put("  uselistorder ")
			p.typedValue(v)
		}
		p.put(", { ")
		for i, index := range order.Indices {
			p.comma(i)
			p.int(index)
		}
		p.put(" }\n")
	}
}
