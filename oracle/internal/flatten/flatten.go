// Package flatten gives MLIR its meaning, by rewriting it into the flat IR that the interpreter runs.
//
// Regions become branches, memrefs become checked pointers, and the async runtime becomes a table of counts.
// Where MLIR's documents leave behaviour open, a source is taken to be undefined and an output to be harmless,
// so that neither can raise a false alarm.
package flatten

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/mlir"
)

// Pair lowers a source and its compiled forms. Modules that are not MLIR are returned as they are.
func Pair(source *ir.Module, outputs []*ir.Module) (*ir.Module, []*ir.Module) {
	if !source.MLIR {
		return source, outputs
	}
	explicit, twice := countsExplicitly(source), false
	lowered := make([]*ir.Module, len(outputs))
	for i, m := range outputs {
		// Counting what is counted already has no meaning.
		again := explicit && m.RefCounted
		lowered[i] = module(m, false, !again && (m.RefCounted || countsExplicitly(m)))
		twice = twice || again
	}
	return module(source, true, explicit && !twice), lowered
}

// lowering is the rewriting of one module.
type lowering struct {
	from, to *ir.Module
	// source says that open behaviour is undefined, and counted that reference counts must balance.
	source, counted bool
	// async says that functions pass the table of the async runtime along.
	async bool
}

func module(m *ir.Module, source, counted bool) *ir.Module {
	l := &lowering{from: m, to: &ir.Module{}, source: source, counted: counted, async: usesAsync(m)}
	for _, f := range m.Funcs {
		if f.Name != ir.TopLevel {
			l.function(f)
		}
	}
	return l.to
}

func flatType(t ir.Type) ir.Type {
	switch {
	case isMemRef(t):
		return ir.Ptr()
	case t.IsRefCounted():
		return handleType()
	case t.IsIndex():
		return t.WithScalar(ir.Int(64))
	case t.Kind() == ir.StructKind:
		var fields []ir.Type
		for _, field := range t.Fields() {
			fields = append(fields, flatType(field))
		}
		return ir.Struct(fields...)
	}
	return t
}

// signature returns a function like f on flat types.
func signature(f *ir.Func) *ir.Func {
	flat := ir.NewFunc(f.Name, flatType(f.Ret))
	for _, param := range f.Params {
		flat.AddParam(flatType(param.Type), param.Name)
	}
	return flat
}

func (l *lowering) function(f *ir.Func) {
	flat := signature(f)
	l.to.Funcs = append(l.to.Funcs, flat)
	if f.IsDeclaration() {
		flat.Name = outsideName(f.Name)
		return
	}
	// The module's own calls go to an inner function, since they may pass poison and live references.
	inner := signature(f)
	inner.Name, inner.Attrs.Lead = innerName(f.Name), ir.Attrs{"internal"}
	if len(f.Attrs.Lead) > 0 && f.Attrs.Lead[0] != "public" {
		flat.Attrs.Lead = inner.Attrs.Lead
	}
	// Callers from outside pass no poison: MLIR does not say that they may, and its folds do not expect it.
	for i, param := range f.Params {
		attrs := ir.Attrs{"noundef"}
		if isMemRef(param.Type) {
			attrs = append(attrs, "nonnull", "align 16", ir.Attr("dereferenceable("+strconv.FormatInt(max(1, byteSize(param.Type)), 10)+")"))
		}
		flat.Attrs.SetParam(i, attrs)
	}
	if !l.async && !l.called(f) {
		l.body(f, flat, nil)
		return
	}
	var table *ir.Value
	if l.async {
		table = inner.AddParam(ir.Ptr(), "table")
	}
	l.body(f, inner, table)
	l.entry(f, flat, inner)
	l.to.Funcs = append(l.to.Funcs, inner)
}

func innerName(name string) string { return strconv.Quote("inside " + name) }

// outsideName keeps a declaration from being taken for the C library's function of that name.
func outsideName(name string) string { return "func." + strings.Trim(name, `"`) }

func (l *lowering) called(f *ir.Func) bool {
	for caller := range l.from.Definitions() {
		for op := range caller.Ops() {
			if op.Callee() == f.Name {
				return true
			}
		}
	}
	return false
}

// unmodelled names what keeps f from being lowered, if anything does.
func unmodelled(f *ir.Func) string {
	for _, t := range append(mlir.Results(f), ir.TypesOf(f.Params)...) {
		if byteSize(t) < 0 {
			return mlir.Spell(t)
		}
	}
	for op := range f.Ops() {
		for _, t := range append(ir.TypesOf(op.Args), ir.TypesOf(op.Results)...) {
			payload, holds := t.AsyncPayload()
			fitsRow := payload.Bits() != 0 && payload.Bits()*payload.Lanes() <= 64
			if byteSize(t) < 0 || holds && !fitsRow || isMemRef(t) && op.Code == ir.Ret {
				return mlir.Name(op) + " of " + mlir.Spell(t)
			}
		}
		if op.Code == ir.Unknown {
			return mlir.Name(op)
		}
	}
	return ""
}

func (l *lowering) body(f, flat *ir.Func, table *ir.Value) {
	b := &builder{lowering: l, fn: flat, table: table, values: make([]*ir.Value, f.NumValues())}
	b.Builder = ir.At(flat.Body.NewBlock(""))
	what := unmodelled(f)
	if what != "" {
		// The checksum keeps two such functions from looking like the same program.
		op := b.Op(ir.Unknown, ir.Void())
		op.Text, op.Meta = what, ir.Attachments{{Kind: "checksum", Node: fmt.Sprintf("!{i32 %d}", crc32.ChecksumIEEE(f.AppendKey(nil)))}}
		b.Op(ir.Unreachable, ir.Void())
		return
	}
	b.bind(f.Params, flat.Params)
	blocks := make([]*ir.Block, f.NumBlocks())
	order := f.Body.ReversePostorder()
	for _, block := range order[1:] {
		blocks[block.ID] = b.newBlock(block.Params)
	}
	blocks[order[0].ID] = b.Block
	for _, block := range order {
		b.Block = blocks[block.ID]
		b.bind(block.Params, b.Block.Params)
		b.terminator(b.straight(block), blocks)
	}
}
