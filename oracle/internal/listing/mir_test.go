package listing

import (
	"slices"
	"testing"
)

func TestReadMIR(t *testing.T) {
	mir, err := ReadMIR(`--- |
  define void @f(ptr %p) {
    ret void
  }
...
---
name:            f
body:             |
  bb.0 (%ir-block.0):
    A :: (volatile store syncscope("agent") release (s64) into %ir."x y" + 8, align 4), (load (s32) from %stack.0)
    B :: (dereferenceable load store acq_rel monotonic (<2 x s16>) on @g - 4)
    C :: (load unknown-size from %ir.0, align 1)
...
`)
	if err != nil || mir.Module.Func("f") == nil {
		t.Fatal(err)
	}
	got := mir.Funcs["f"].Operands
	for i := range got {
		got[i].Text = ""
	}
	want := []MemoryOperand{
		{Writes: true, Volatile: true, Ordering: "release", Scope: "agent", Size: 8, Pointer: `%"x y"`, Offset: 8},
		{Reads: true, Size: 4},
		{Reads: true, Writes: true, Ordering: "acq_rel", Size: 4, Pointer: "@g", Offset: -4},
		{Reads: true, Pointer: "%0"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
