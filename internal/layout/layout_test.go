package layout

import (
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
)

func TestSizesAndAlignments(t *testing.T) {
	const x86 = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"
	pair := ir.Struct(ir.Int(8), ir.Int(64))
	nested := ir.Int(32)
	for range 20 {
		nested = ir.Struct(nested, nested, nested, nested)
	}
	for _, c := range []struct {
		layout              string
		typ                 ir.Type
		store, alloc, align uint64
	}{
		{"", ir.Int(64), 8, 8, 4},
		{"", ir.Int(17), 3, 4, 4},
		{"", pair, 12, 12, 4},
		{"", nested, 1 << 42, 1 << 42, 4},
		{x86, pair, 16, 16, 8},
		{x86, ir.NamedStruct("", true, []ir.Type{ir.Int(8), ir.Int(64)}), 9, 9, 1},
		{x86, ir.Int(200), 25, 32, 16},
		{x86, ir.WideFloat("x86_fp80", 80), 10, 16, 16},
		{x86, ir.Vector(3, ir.Int(32)), 12, 16, 16},
		{x86, ir.Vector(9, ir.Bool()), 2, 2, 2},
		{x86, ir.Array(3, ir.PtrIn(270)), 12, 12, 4},
		{"p:16:8", ir.PtrIn(5), 2, 2, 1},
	} {
		l, err := Parse(c.layout)
		if err != nil {
			t.Fatal(err)
		}
		store, alloc, align := l.StoreSize(c.typ), l.AllocSize(c.typ), l.Align(c.typ)
		if store != c.store || alloc != c.alloc || align != c.align {
			t.Errorf("%q: got %d, %d and %d, want %d, %d and %d", c.layout, store, alloc, align, c.store, c.alloc, c.align)
		}
	}
}

func TestMalformedLayouts(t *testing.T) {
	for _, text := range []string{"p:64", "p:0:8", "i", "i8:x"} {
		_, err := Parse(text)
		if err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
