package toolcmd

import "testing"

func TestOnlyASizeLeavesAMnemonic(t *testing.T) {
	for mnemonic, want := range map[string]string{
		"subl": "sub", "cmovgeq": "cmovge", "cmovll": "cmovl", "popcntw": "popcnt",
		"sub": "sub", "cmovl": "cmovl", "setb": "setb", "pmuludq": "pmuludq", "pshufb": "pshufb",
	} {
		got := MachineOf("x86_64").Unsized(mnemonic)
		if got != want {
			t.Errorf("%s became %s, want %s", mnemonic, got, want)
		}
	}
}

func TestTripleOf(t *testing.T) {
	for text, want := range map[string]string{
		"; target triple = \"arm\"\ntarget triple = \"riscv64\"\n": "riscv64",
		"--- |\n  target triple = \"bpfel\" ; in machine IR":       "bpfel",
		"declare void @f()\n": "",
	} {
		got := TripleOf([]byte(text))
		if got != want {
			t.Errorf("the triple of %q is %q, want %q", text, got, want)
		}
	}
}
