package ir

import "encoding/binary"

// AppendKey appends an encoding of the signature and body of f that ignores its name, local names and IDs.
// Functions with equal keys are the same program. Stores hold hashes of keys, so a change makes a resumed campaign
// try its mutants again.
func (f *Func) AppendKey(b []byte) []byte {
	k := keyWriter{b: b, values: make([]int32, f.numValues), blocks: make([]int32, f.numBlocks)}
	if f.Variadic {
		k.typ(f.Type()) // which no function returns
	} else {
		k.typ(f.Ret)
	}
	k.attrs(&f.Attrs)
	k.defs(f.Params)
	k.region(f.Body)
	return k.b
}

// keyWriter numbers values and blocks in the order in which it first meets them.
type keyWriter struct {
	b              []byte
	values, blocks []int32
	seen           int32
}

func (k *keyWriter) uint(n uint64) { k.b = binary.AppendUvarint(k.b, n) }

func (k *keyWriter) len(n int) { k.uint(uint64(n)) }

func (k *keyWriter) text(s string) {
	k.len(len(s))
	k.b = append(k.b, s...)
}

func (k *keyWriter) number(slot *int32) {
	if *slot == 0 {
		k.seen++
		*slot = k.seen
	}
	k.uint(uint64(*slot))
}

func (k *keyWriter) typ(t Type) {
	k.uint(t.word)
	if t != (Type{word: t.word}) {
		k.b = append(t.AppendTo(k.b), 0)
	}
}

func (k *keyWriter) attrList(attrs Attrs) {
	k.len(len(attrs))
	for _, a := range attrs {
		k.text(string(a))
	}
}

func (k *keyWriter) attrs(s *AttrSet) {
	k.attrList(s.Lead)
	k.attrList(s.Ret)
	k.attrList(s.Fn)
	for i, attrs := range s.Params {
		if len(attrs) > 0 {
			k.len(i + 1)
			k.attrList(attrs)
		}
	}
	k.len(0)
}

func (k *keyWriter) defs(values []*Value) {
	k.len(len(values))
	for _, v := range values {
		k.typ(v.Type)
		k.number(&k.values[v.ID])
	}
}

func (k *keyWriter) labels(blocks []*Block) {
	k.len(len(blocks))
	for _, b := range blocks {
		k.number(&k.blocks[b.ID])
	}
}

func (k *keyWriter) region(r *Region) {
	k.labels(r.Blocks)
	for _, b := range r.Blocks {
		k.defs(b.Params)
		for op := b.first; op != nil; op = op.next {
			k.action(op)
			k.defs(op.Results)
			k.labels(op.Succs)
			k.labels(op.From)
			k.len(len(op.Regions))
			for _, nested := range op.Regions {
				k.region(nested)
			}
		}
		k.b = append(k.b, byte(NumOpcodes))
	}
}

func (k *keyWriter) action(op *Op) {
	k.b = append(k.b, byte(op.Code), byte(op.Pred))
	k.uint(uint64(op.Flags))
	k.uint(op.Align)
	k.typ(op.Elem)
	k.text(op.Text)
	k.len(len(op.Indices))
	for _, i := range op.Indices {
		k.len(i)
	}
	k.len(len(op.Meta))
	for _, a := range op.Meta {
		k.text(a.Kind)
		k.text(a.Node)
	}
	if op.Call != nil {
		k.len(len(op.Call.Bundles) + 1)
		for _, bundle := range op.Call.Bundles {
			k.text(bundle.Tag)
			k.len(bundle.Args)
		}
		k.text(op.Call.manner())
		k.attrs(&op.Call.AttrSet)
	} else {
		k.len(0)
	}
	k.operands(op.Args)
}

// manner spells the tail marker and how variable arguments are passed.
func (c *CallInfo) manner() string {
	text := c.Tail
	if !c.Variadic.IsVoid() {
		text += " " + c.Variadic.String()
	}
	if c.Forwards {
		text += " ..."
	}
	return text
}

func (k *keyWriter) operands(values []*Value) {
	k.len(len(values))
	for _, v := range values {
		k.b = append(k.b, byte(v.Kind))
		if !v.IsConst() {
			k.number(&k.values[v.ID])
			continue
		}
		k.typ(v.Type)
		k.uint(v.Bits)
		k.text(v.Name)
		k.operands(v.Elems)
		if v.Big != nil {
			k.text(string(v.Big.Bytes()))
		}
		if v.Kind == ConstExpr {
			k.action(v.Def)
		}
	}
}
