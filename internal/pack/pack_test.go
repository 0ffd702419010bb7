package pack

import (
	"slices"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
)

func parsed(t *testing.T, texts ...string) (programs []*ir.Module, queue []int) {
	t.Helper()
	for i, text := range texts {
		m, err := irtext.Parse("", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		programs, queue = append(programs, m), append(queue, i)
	}
	return programs, queue
}

func empty(name string) string { return "define void @" + name + "() {\n  ret void\n}\n" }

func TestProgramsThatDisagreeWait(t *testing.T) {
	const variable = "@v = global i8 0\n"
	programs, queue := parsed(t,
		variable+empty("a"),
		empty("a"),
		"@v = global i8 1\n"+empty("b"),
		"declare void @a()\n"+empty("c"),
		"target triple = \"riscv64\"\n"+empty("d"),
		variable+empty("e"),
		empty("f"))
	p, left := First(programs, queue, 2)
	if !slices.Equal(p.Members, []int{0, 5}) || !slices.Equal(left, []int{1, 2, 3, 4, 6}) {
		t.Errorf("packed %v and left %v", p.Members, left)
	}
	if len(p.Module.Globals) != 1 || p.Owners["e"] != 1 {
		t.Errorf("the owners are %v in\n%s", p.Owners, irtext.Print(p.Module))
	}
}

func TestEachMemberGetsWhatItRefersTo(t *testing.T) {
	const caller = "@table = global ptr @callee\ndeclare void @callee()\ndefine ptr @a() {\n  ret ptr @table\n}\n"
	programs, queue := parsed(t, caller, empty("b"))
	p, _ := First(programs, queue, 2)
	modules := p.Unpack(programs, p.Module)
	a, b := modules[0], modules[1]
	if a.Func("a") == nil || a.Func("callee") == nil || a.Global("table") == nil || a.Func("b") != nil {
		t.Errorf("the first is\n%s", irtext.Print(a))
	}
	if b.Func("b") == nil || len(b.Funcs)+len(b.Globals) != 1 {
		t.Errorf("the second is\n%s", irtext.Print(b))
	}
}

func TestRepeatedAssemblyStays(t *testing.T) {
	programs, queue := parsed(t, "module asm \"nop\"\nmodule asm \"nop\"\nmodule asm \"x = 1\"\nmodule asm \"x = 2\"\n"+empty("a"))
	p, _ := First(programs, queue, 1)
	if len(p.Module.Extra) != 4 {
		t.Errorf("got %q", p.Module.Extra)
	}
}
