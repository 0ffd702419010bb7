package compiler_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/fixpoint/fixpoint/compiler"
	"github.com/fixpoint/fixpoint/internal/testenv"
)

var update = flag.Bool("update", false, "write the compiler's output into testdata")

func compile(t testing.TB, o compiler.Options, text string, how compiler.CompileOptions) compiler.Output {
	t.Helper()
	c, err := compiler.New(o)
	if err != nil {
		t.Fatal(err)
	}
	out, err := c.Compile(t.Context(), "input.ll", []byte(text), how)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// Each file starts with `passes: LIST`, and holds an input and its output.
func TestFiles(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			passes := strings.Split(strings.Fields(string(archive.Comment))[1], ",")
			out := compile(t, compiler.Options{Passes: passes}, string(archive.Files[0].Data), compiler.CompileOptions{})
			if out.Failure != nil {
				t.Fatal(out.Failure.Reason)
			}
			if *update {
				archive.Files[1].Data = out.Text
				err := os.WriteFile(path, txtar.Format(archive), 0o644)
				if err != nil {
					t.Fatal(err)
				}
			}
			diff := udiff.Unified("want", "got", string(archive.Files[1].Data), string(out.Text))
			if diff != "" {
				t.Error(diff)
			}
			tool := map[string]string{".ll": "opt-22", ".mlir": "mlir-opt-22"}[filepath.Ext(archive.Files[0].Name)]
			testenv.Need(t, tool)
			verify := exec.Command(tool, "-o", os.DevNull)
			verify.Stdin = bytes.NewReader(out.Text)
			message, err := verify.CombinedOutput()
			if err != nil {
				t.Errorf("%s rejects the output: %s", tool, message)
			}
		})
	}
}

const selectFreezeBranch = `
define i8 @f(i1 %a, i1 %b) {
entry:
  %either = select i1 %a, i1 true, i1 %b
  %fixed = freeze i1 %either
  br i1 %fixed, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 2
}`

func TestBrcondFreezeLoopsInOneOrder(t *testing.T) {
	faulty := compiler.Options{Fault: "brcond-freeze"}
	hang := compile(t, faulty, selectFreezeBranch, compiler.CompileOptions{Order: "topological"}).Failure
	const want = "hang: brcond-xor-to-setcc > freeze-out-of-setcc > setcc-to-xor > freeze-into-xor"
	if hang == nil || hang.Signature != want || hang.Evidence != "cycle" || hang.Pass != "dagcombine" {
		t.Fatalf("topological order gave %+v", hang)
	}
	if len(hang.Steps) != 5 || hang.Steps[0].IR != hang.Steps[4].IR || hang.Steps[0].IR == hang.Steps[1].IR {
		t.Errorf("the steps are not one round: %+v", hang.Steps)
	}
	r := compile(t, faulty, selectFreezeBranch, compiler.CompileOptions{Order: "reverse"}).Failure
	if r != nil {
		t.Errorf("reverse order gave %s", r.Signature)
	}
	r = compile(t, compiler.Options{}, selectFreezeBranch, compiler.CompileOptions{}).Failure
	if r != nil {
		t.Errorf("with no fault it gave %s", r.Signature)
	}
}

func TestKindsOfLoop(t *testing.T) {
	for _, c := range []struct {
		fault, body, order, evidence string
		rules                        []string
	}{
		{"sign-flip-ring", "xor i32 %x, -2147483648", "random:7", "cycle", []string{"add-sign-flip", "xor-sign", "sub-constant"}},
		{"shift-guard-growth", "lshr i32 %x, %y", "reverse", "growth", []string{"guard-shift"}},
		{"funnel-count-down", "call i32 @llvm.fshl.i32(i32 %x, i32 %y, i32 3)", "topological", "timeout", []string{"funnel-reduce"}},
		{"umin-expand", "call i32 @llvm.umin.i32(i32 %x, i32 9)", "reverse", "cycle", []string{"select-min-max", "umin-expand"}},
		{"umin-expand", "call i32 @llvm.umin.i32(i32 %x, i32 9)", "topological", "", nil},
	} {
		text := fmt.Sprintf("define i32 @f(i32 %%x, i32 %%y) {\n  %%r = %s\n  ret i32 %%r\n}", c.body)
		var got compiler.Result
		r := compile(t, compiler.Options{Fault: c.fault}, text, compiler.CompileOptions{Order: c.order}).Failure
		if r != nil {
			got = *r
		}
		if string(got.Evidence) != c.evidence || !slices.Equal(got.Rules, c.rules) || c.rules != nil && len(got.Steps) < 3 {
			t.Errorf("%s in %s order: %q by %v in %d steps", c.fault, c.order, got.Evidence, got.Rules, len(got.Steps))
		}
	}
}

func TestLongChainTakesLinearWorkInAnyOrder(t *testing.T) {
	const links = 1000
	var text strings.Builder
	text.WriteString("define void @f(i32 %v0, ptr %p) {\n")
	for i := range links {
		fmt.Fprintf(&text, "  %%v%d = add i32 %%v%d, 1\n  store volatile i32 %%v%[1]d, ptr %%p\n", i+1, i)
	}
	text.WriteString("  ret void\n}")
	for _, order := range []string{"topological", "reverse", "random:1", "random:2"} {
		out := compile(t, compiler.Options{Passes: []string{"combine"}}, text.String(), compiler.CompileOptions{Order: order})
		if out.Failure != nil || out.Stats[0].Count > 10*links || !bytes.Contains(out.Text, []byte("add i32 %v0, 1000")) {
			t.Errorf("%s order: %v, %v", order, out.Failure, out.Stats)
		}
	}
}

// chain returns a function of about n instructions, with work for every pass and a join in every twelve.
func chain(n int) string {
	var b strings.Builder
	b.WriteString("define i16 @f(i16 %v0, i16 %y, ptr %p) {\nentry:\n  br label %b0\n")
	const link = `b#:
  %a# = add i16 %v#, 3
  %s# = sub i16 %a#, 1
  %m# = mul i16 %s#, 4
  %d# = mul i16 %s#, 4
  %x# = xor i16 %m#, %y
  %c# = icmp ule i16 %x#, 700
  br i1 %c#, label %t#, label %j#
t#:
  store i16 %d#, ptr %p
  br label %j#
j#:
  %p# = phi i16 [ %x#, %b# ], [ %s#, %t# ]
  %v$ = call i16 @llvm.smax.i16(i16 %p#, i16 %y)
  br label %b$
`
	for i := range n / 12 {
		b.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "$", fmt.Sprint(i+1)).Replace(link))
	}
	fmt.Fprintf(&b, "b%d:\n  ret i16 %%v%[1]d\n}\n", n/12)
	return b.String()
}

// BenchmarkSize shows that the time for each instruction, from text to assembly, does not grow with the function.
func BenchmarkSize(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		for _, order := range []string{"topological", "reverse"} {
			b.Run(fmt.Sprint(order, "/", n), func(b *testing.B) {
				text := chain(n)
				for b.Loop() {
					r := compile(b, compiler.Options{}, text, compiler.CompileOptions{Order: order, Assembly: true}).Failure
					if r != nil {
						b.Fatal(r.Reason)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/instruction")
			})
		}
	}
}

func TestLanesHaveNoPadding(t *testing.T) {
	const program = "define ptr @f(ptr %p) {\n  %q = getelementptr <4 x i24>, ptr %p, i64 1, i64 1\n  ret ptr %q\n}\n"
	out := compile(t, compiler.Options{}, program, compiler.CompileOptions{})
	if !bytes.Contains(out.Text, []byte("getelementptr i8, ptr %p, i64 19")) {
		t.Errorf("want the offset 16 + 3:\n%s", out.Text)
	}
}

func TestEmptyFieldKeepsItsPadding(t *testing.T) {
	for _, field := range [][2]string{{"{}", "{}"}, {"[0 x i8]", "[]"}, {"[0 x i8]", `c""`}} {
		program := fmt.Sprintf("@g = global {i8, %s, i32} {i8 1, %[1]s %s, i32 7}\n", field[0], field[1])
		out := compile(t, compiler.Options{}, program, compiler.CompileOptions{Assembly: true})
		if !bytes.Contains(out.Text, []byte("\t.byte 1\n\t.zero 3\n\t.byte 7\n")) {
			t.Errorf("%sgives\n%s", program, out.Text)
		}
	}
}

func TestRuleFileAsWindowsSavesIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "saved.rules")
	err := os.WriteFile(path, []byte("\ufeff# A comment.\r\nwrong: xor(x, y) => or(x, y)\r\n"), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	const program = "define i8 @f(i8 %x, i8 %y) {\n  %r = xor i8 %x, %y\n  ret i8 %r\n}\n"
	out := compile(t, compiler.Options{RuleFiles: []string{path}, Passes: []string{"combine"}}, program, compiler.CompileOptions{})
	if !bytes.Contains(out.Text, []byte("= or i8")) {
		t.Errorf("the rule was not applied:\n%s", out.Text)
	}
}
