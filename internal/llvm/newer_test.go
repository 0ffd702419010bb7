package llvm_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

func TestNewerSyntaxIsPrintedBack(t *testing.T) {
	words := func(text []byte) []byte { return bytes.Join(bytes.Fields(text), []byte("\n")) }
	for name, text := range filesIn(t, "newer") {
		for reader, read := range map[string]func(string, []byte) (*ir.Module, error){"Parse": llvm.Parse, "ParseAny": llvm.ParseAny} {
			t.Run(name+"/"+reader, func(t *testing.T) {
				m, err := read(name, text)
				if err != nil {
					t.Fatal(err)
				}
				// Like LLVM, the printer prefers a short decimal that rounds to the same bits.
				want := bytes.ReplaceAll(text, []byte("f0x3DCCCCCD"), []byte("1.000000e-01"))
				sameText(t, words(want), words(llvm.Print(m.Clone())))
			})
		}
	}
}

func TestNewFloatsHaveAnOldSpelling(t *testing.T) {
	for _, test := range [][2]string{
		{"float f0x3DCCCCCD", "0x3FB99999A0000000"},
		{"float 0.1", "0x3FB99999A0000000"},
		{"float 16777217.0", "0x4170000000000000"}, // a tie goes to even
		{"float 1.4e-45", "0x36A0000000000000"},
		{"float +qnan", "0x7FF8000000000000"},
		{"float -snan(0x1)", "0xFFF0000020000000"},
		{"double +nan(0x5)", "0x7FF8000000000005"},
		{"double -0x1.8p+1", "-3.000000e+00"},
		{"half -inf", "0xHFC00"},
		{"bfloat 3.14", "0xR4049"},
		{"x86_fp80 2.0", "0xK40008000000000000000"},
		{"x86_fp80 +inf", "0xK7FFF8000000000000000"},
		{"fp128 1.0", "0xL00000000000000003FFF000000000000"},
		{"ppc_fp128 f0x000000000000000041F0000000000000", "0xM41F00000000000000000000000000000"},
	} {
		m := parse(t, []byte("@x = global "+test[0]))
		got := llvm.FormatConst(m.Globals[0].Init)
		if got != test[1] || !m.NewFloats {
			t.Errorf("%s is %s, want %s", test[0], got, test[1])
		}
	}
	for _, bad := range []string{"half 1.0e10", "float f0x3C00", "float +snan(0x0)", "half +nan(0x200)"} {
		_, err := llvm.Parse("in.ll", []byte("@x = global "+bad))
		if err == nil {
			t.Errorf("%s was read", bad)
		}
	}
}

func TestWhatIsUnknownIsNamed(t *testing.T) {
	m := parse(t, filesIn(t, "newer")["invented.ll"])
	got := []string{m.UnknownLine()}
	for op := range m.Func("flags").Ops() {
		got = append(got, op.Unknown())
	}
	rotate := m.Func("instructions").Entry().First()
	got = append(got, rotate.Unknown(), m.Func("types").Entry().First().Unknown())
	want := []string{
		"dialect", "saturating on add", "wrapping on mul", "branchless on icmp", "cache(streaming) on load", "lazy on select", "",
		"the instruction rotate", "the type decimal64",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	rotate.Result().ReplaceWith(ir.Zero(ir.Int(32)))
	rotate.Erase()
	text := string(llvm.Print(m))
	if !strings.Contains(text, "%s = shuffleadd i32 0, %x") {
		t.Errorf("an operand of an unknown instruction was not replaced:\n%s", text)
	}
	for name, text := range samples(t) {
		m := parse(t, text)
		if m.UnknownLine() != "" || slices.ContainsFunc(m.Funcs, (*ir.Func).HasUnknown) {
			t.Errorf("%s has only released syntax, but something in it is unknown", name)
		}
	}
}

func TestEachProbeHasItsOwnFeature(t *testing.T) {
	var seen ir.Syntax
	for _, p := range llvm.Probes() {
		if p.Feature == 0 || seen&p.Feature != 0 {
			t.Errorf("ir.Syntax has no bit left for %s", p.Line)
		}
		seen |= p.Feature
		m := parse(t, []byte(p.Line))
		if m.Funcs != nil && m.Funcs[0].HasUnknown() {
			t.Errorf("%s is not understood", p.Line)
		}
	}
}
