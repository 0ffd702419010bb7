package mlir_test

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/mlir"
	"github.com/fixpoint/fixpoint/internal/testenv"
)

func sample(t testing.TB, name string) []byte {
	text, err := os.ReadFile("testdata/" + name + ".mlir")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func parse(t *testing.T, text []byte) *ir.Module {
	t.Helper()
	m, err := irtext.Parse("in", text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return m
}

func run(t *testing.T, text []byte, name, option string) []byte {
	t.Helper()
	tool := exec.CommandContext(t.Context(), name, option)
	tool.Stdin = bytes.NewReader(text)
	out, err := tool.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%s", out, text)
	}
	return out
}

func TestMeansTheSameToMLIR(t *testing.T) {
	for _, test := range [][2]string{{"mlir-opt-22", "known"}, {"mlir-opt-16", "known"}, {"mlir-opt-22", "foreign"}} {
		t.Run(test[0]+" "+test[1], func(t *testing.T) {
			testenv.Need(t, test[0])
			generic := func(text []byte) []byte { return run(t, text, test[0], "--mlir-print-op-generic") }
			want := generic(sample(t, test[1]))
			for _, text := range [][]byte{sample(t, test[1]), want} {
				got := generic(mlir.Print(parse(t, text).Clone()))
				if !bytes.Equal(got, want) {
					t.Error(udiff.Unified("want", "got", string(want), string(got)))
				}
			}
			for op := range parse(t, want).Funcs[1].Ops() {
				if op.Code == ir.Unknown && test[1] == "known" {
					t.Errorf("%s has no opcode", op.Text)
				}
			}
		})
	}
}

func parseAny(t *testing.T, text []byte) *ir.Module {
	t.Helper()
	m, err := irtext.ParseAny("in", text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return m
}

// Each sample is read as it was written, and as the tool prints it with a location on everything.
func TestCustomSyntaxMeansTheSame(t *testing.T) {
	testenv.Need(t, "mlir-opt-22")
	for _, name := range []string{"custom", "dialects", "known"} {
		want := run(t, sample(t, name), "mlir-opt-22", "--mlir-print-op-generic")
		for _, text := range [][]byte{sample(t, name), run(t, want, "mlir-opt-22", "--mlir-print-debuginfo")} {
			got := run(t, mlir.Print(parseAny(t, text).Clone()), "mlir-opt-22", "--mlir-print-op-generic")
			if !bytes.Equal(got, want) {
				t.Error(udiff.Unified(name, "got", string(want), string(got)))
			}
		}
	}
}

// Two operations that were taken for one would print as they were read, so only a count shows it.
func TestFindsWhereOperationsEnd(t *testing.T) {
	for text, want := range map[string]string{
		"acme.a %x = acme.b : i8 acme.c %x":                                    "acme.a acme.b acme.c",
		"%x = acme.a\n  : i8\nacme.b %x,\n  %x {k = \"}\"} // acme.c\n":        "acme.a acme.b",
		"acme.a {\n  %x = b\n  c \"f\"(%x)\n  for %i = %x {\n    d %i\n  }\n}": "acme.a b c for d",
		"acme.a {\n  inner\n  %y = other 1\n  yield %y\n} else {\n  acme.b\n}": "acme.a inner other yield acme.b",
		"\xef\xbb\xbfacme.a #acme.b<c.d> loc(unknown)\r\nacme.e {f.g}\r\n":     "acme.a acme.e",
	} {
		var names []string
		for op := range parseAny(t, []byte(text)).Funcs[0].Ops() {
			names = append(names, mlir.Name(op))
		}
		got := strings.Join(names, " ")
		if got != want {
			t.Errorf("got %s from\n%s", got, text)
		}
	}
}

func TestCarriesLocations(t *testing.T) {
	printed := string(mlir.Print(parse(t, sample(t, "foreign"))))
	for _, want := range []string{`%i: index loc("in.c":1:1)`, "-1 : i8 loc(#place)", `#place = loc("in.c":3:1)`} {
		if !strings.Contains(printed, want) {
			t.Errorf("%s is missing from\n%s", want, printed)
		}
	}
}

func TestBareConstantsGetOperations(t *testing.T) {
	m := parse(t, []byte("func.func @f(%c: i1, %x: i8) -> i8 {\n%r = scf.if %c -> i8 { scf.yield %x : i8 } else { scf.yield %x : i8 }\nreturn %r : i8 }"))
	m.Funcs[0].Params[1].ReplaceWith(ir.IntConst(ir.Int(8), -3))
	first := parse(t, mlir.Print(m)).Funcs[0].Entry().First()
	if first.Code != ir.Constant || len(first.Result().Uses()) != 2 {
		t.Errorf("got\n%s", mlir.Print(m))
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"func.func @f() -> i8 {\n  return %x : i8\n}":                  "2:10: %x is not defined",
		"func.func @f(%x: i1) -> i8 {\n  return %x : i8\n}":            "2:10: %x has type i1, not i8",
		"func.func @f(%x: i1) -> i8 {\n  return %x : i1\n}":            "2:3: return does not fit",
		"func.func @f() {\n  cf.br ^gone\n}":                           "2:9: ^gone is not defined",
		"func.func @f() {\n  %a = arith.addi %a, %a : i8\n  return\n}": "2:3: in @f: add: the definition of operand 1",
		"func.func @f() {\n  linalg.yield\n}":                          "2:3: expected an operation that Fixpoint knows, or the generic form of linalg.yield",
		strings.Repeat("module {", 5000):                               "nested deeper than the limit",
	} {
		_, err := mlir.Parse("in.mlir", []byte(text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// FuzzParse checks that no text makes the reader or the printer panic.
func FuzzParse(f *testing.F) {
	f.Add(sample(f, "known"))
	f.Add(sample(f, "foreign"))
	f.Add(sample(f, "custom"))
	f.Add(sample(f, "dialects"))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, read := range []func(string, []byte) (*ir.Module, error){mlir.Parse, mlir.ParseAny} {
			m, err := read("in.mlir", text)
			if err == nil && len(mlir.Print(m)) == 0 {
				t.Error("a module prints as nothing")
			}
		}
	})
}
