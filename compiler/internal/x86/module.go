package x86

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"

	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/layout"
)

var errLayout = errors.New("cannot lower MLIR, or a data layout that is not little-endian with 64-bit pointers")

func compile(l *layout.Layout, f *ir.Func, number int) ([]instr, error) {
	s := selector{layout: l, prefix: fmt.Sprintf(".L%d_", number)}
	s.function(f)
	if s.err != nil {
		return nil, fmt.Errorf("cannot lower %w, in @%s", s.err, f.Name)
	}
	return allocate(s.code, s.next), nil
}

// Count returns how many instructions the functions of m need.
func Count(m *ir.Module) (n int, err error) {
	l := pass.Layout(m)
	if l == nil {
		return 0, errLayout
	}
	for f := range m.Definitions() {
		code, err := compile(l, f, 0)
		if err != nil {
			return 0, err
		}
		for _, in := range code {
			if in.role != label {
				n++
			}
		}
	}
	return n, nil
}

// Assemble returns the assembly text of m, or says what it cannot lower.
func Assemble(m *ir.Module) ([]byte, error) {
	w := writer{layout: pass.Layout(m)}
	if w.layout == nil {
		return nil, errLayout
	}
	for i, f := range m.Funcs {
		if f.IsDeclaration() {
			continue
		}
		code, err := compile(w.layout, f, i)
		if err != nil {
			return nil, err
		}
		w.define(f.Name, f.Attrs.Lead, ".text", "function", stackUnit)
		for _, in := range code {
			w.text = in.appendTo(w.text)
		}
	}
	for _, g := range m.Globals {
		w.global(g)
	}
	w.printf("\t.section .note.GNU-stack,\"\",@progbits\n")
	if w.err != nil {
		return nil, fmt.Errorf("cannot lower %w", w.err)
	}
	return w.text, nil
}

type writer struct {
	layout *layout.Layout
	text   []byte
	err    error
}

func (w *writer) printf(format string, args ...any) { w.text = fmt.Appendf(w.text, format, args...) }

func (w *writer) symbol(name string) string {
	spelled, err := symbolName(name)
	if err != nil {
		w.err = err
	}
	return spelled
}

func (w *writer) define(name string, linkage ir.Attrs, section, kind string, align uint64) {
	name = w.symbol(name)
	w.printf("\t%s\n\t.balign %d\n", section, align)
	switch {
	case linkage.Has("internal") || linkage.Has("private"):
	case linkage.Has("weak") || linkage.Has("weak_odr") || linkage.Has("linkonce") || linkage.Has("linkonce_odr") ||
		linkage.Has("common") || linkage.Has("available_externally"):
		w.printf("\t.weak %s\n", name)
	default:
		w.printf("\t.globl %s\n", name)
	}
	w.printf("\t.type %s,@%s\n%s:\n", name, kind, name)
}

func (w *writer) global(g *ir.Global) {
	switch {
	case g.Keyword == "alias" || g.Keyword == "ifunc" || g.Lead.Has("thread_local") || g.Lead.Has("appending"):
		w.err = fmt.Errorf("@%s, which is not a plain variable", g.Name)
	case g.Init != nil:
		align := w.layout.PreferredAlign(g.Type)
		text, ok := g.Trail.Get("align")
		if ok {
			align, _ = strconv.ParseUint(text, 10, 64) // 0, on an error, aligns nothing
		}
		w.define(g.Name, g.Lead, ".data", "object", align)
		w.constant(g.Init, int(max(1, w.layout.AllocSize(g.Type))))
	}
}

// constant writes v, padded to size bytes.
func (w *writer) constant(v *ir.Value, size int) {
	t := v.Type
	switch {
	case v.Kind == ir.ConstZero || v.Kind == ir.ConstUndef || v.Kind == ir.ConstPoison:
	case t.IsAggregate() && t.Len() == 0: // it has no last member to take the padding
	case v.Kind == ir.ConstInt || v.Kind == ir.ConstFloat:
		n := v.BigUnsigned()
		for range (t.Bits() + 7) / 8 {
			size--
			w.printf("\t.byte %d\n", new(big.Int).And(n, big.NewInt(0xff)))
			n.Rsh(n, 8)
		}
	case v.Kind == ir.ConstGlobal:
		w.printf("\t.quad %s\n", w.symbol(v.Name))
		size -= wordBytes
	case v.Kind >= ir.ConstExpr || t.IsVector() && t.Bits()%8 != 0:
		w.err = fmt.Errorf("an initializer of type %v", t)
	default:
		for i, at := 1, 0; i <= members(t); i++ {
			end := size
			if i < members(t) {
				end = memberOffset(w.layout, t, i)
			}
			w.constant(v.Elem(i-1), end-at)
			at = end
		}
		return
	}
	if size > 0 {
		w.printf("\t.zero %d\n", size)
	}
}
