package pattern

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
)

// written returns a function with a line for each of n copies, in which %[1]d is the copy and %[2]d the one before.
func written(head, each, tail string, n int) string {
	text := head
	for i := 1; i <= n; i++ {
		text += fmt.Sprintf(each, i, i-1)
	}
	return text + strings.ReplaceAll(tail, "LAST", fmt.Sprint(n))
}

func ladder(n int) string {
	return written("define i32 @f(i32 %x0, i32 %unused) {\n",
		"  %%a%[1]d = and i32 %%x%[2]d, 255\n  %%b%[1]d = mul nsw i32 %%a%[1]d, 3\n  %%x%[1]d = add i32 %%b%[1]d, %%x%[2]d\n", "  ret i32 %xLAST\n}\n", n)
}

func stores(n int) string {
	return written("@\"it's {odd}\" = global i8 0\ndefine void @f(ptr %p) {\n  store i8 0, ptr @\"it's {odd}\"\n",
		"  %%q%[1]d = getelementptr i32, ptr %%p, i64 %[1]d\n  store i32 %[2]d, ptr %%q%[1]d\n", "  ret void\n}\n", n)
}

func cases(n int) string {
	return written("define i32 @f(i32 %x) {\nentry:\n  switch i32 %x, label %join [\n", "    i32 %[2]d, label %%c%[1]d\n", "  ]\n", n) +
		written("", "c%[1]d:\n  %%y%[1]d = mul i32 %%x, %[2]d\n  br label %%join\n", "", n) +
		written("join:\n  %r = phi i32 [ 0, %entry ]", ", [ %%y%[1]d, %%c%[1]d ]", "\n  ret i32 %r\n}\n", n)
}

func nested(n int) string {
	return written("func.func @f(%c: i1, %x0: i32, %m: memref<i32>) {\n",
		"scf.if %%c {\n%%x%[1]d = arith.addi %%x%[2]d, %%x%[2]d : i32\nmemref.store %%x%[1]d, %%m[] : memref<i32>\n", strings.Repeat("}\n", n)+"return\n}\n", n)
}

func parsed(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := irtext.Parse("", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return m
}

func found(t *testing.T, text string) Pattern {
	t.Helper()
	all := Repeats(parsed(t, text))
	if len(all) == 0 {
		t.Fatalf("nothing repeats in\n%s", text)
	}
	return all[0]
}

func TestRepeatsGrowAsTheProgramsDo(t *testing.T) {
	for name, program := range map[string]func(int) string{"ladder": ladder, "stores": stores, "cases": cases, "nested": nested} {
		t.Run(name, func(t *testing.T) {
			p := found(t, program(12))
			got := parsed(t, string(p.At(50))).Size() - parsed(t, string(p.At(20))).Size()
			want := parsed(t, program(50)).Size() - parsed(t, program(20)).Size()
			if got != want {
				t.Errorf("30 more copies add %d instructions, want %d:\n%s", got, want, p.At(2))
			}
		})
	}
}

func TestNothingRepeatsInAMixedProgram(t *testing.T) {
	m := parsed(t, "define i8 @f(i8 %x) {\n  %a = add i8 %x, 1\n  %b = mul i8 %a, %x\n  %c = xor i8 %b, %a\n  %d = add i8 %c, 1\n  ret i8 %d\n}")
	all := Repeats(m)
	if len(all) > 0 {
		t.Errorf("found\n%s", all[0].Script())
	}
}

func TestNumbersScaleEverySpellingOfOneValue(t *testing.T) {
	m := parsed(t, "define i1 @f(i1024 %x, <32 x i8> %v) {\n  %y = mul i1024 %x, %x\n  %c = icmp ult i1024 %y, 100\n  ret i1 %c\n}")
	all := Numbers(m, false)
	for counts, want := range map[string]string{
		"the width of an integer, in steps of 64": "mul i128 ", "the number of lanes, in steps of 8": "<16 x i8>", "a bound in a compare": ", 2\n",
	} {
		i := slices.IndexFunc(all, func(p Pattern) bool { return p.Counts == counts })
		if i < 0 || !all[i].IsValid() || !bytes.Contains(all[i].At(2), []byte(want)) {
			t.Errorf("no pattern counts %s and has %q at size 2", counts, want)
		}
	}
}

func TestShrinkKeepsOnlyWhatTheTestNeeds(t *testing.T) {
	p, err := Shrink(found(t, ladder(12)), func(p Pattern) (bool, error) { return bytes.Count(p.At(8), []byte("mul")) >= 8, nil })
	program := string(p.At(3))
	if err != nil || p.Instructions(2)-p.Instructions(1) != 1 || strings.Contains(program, "nsw") || strings.Contains(program, ", i32 %a1") {
		t.Errorf("%v:\n%s", err, program)
	}
}

func TestScriptPrintsThePrograms(t *testing.T) {
	python, err := exec.LookPath("python3")
	if err != nil {
		t.Skip(err)
	}
	for _, program := range []string{ladder(12), stores(12), cases(12), nested(12)} {
		p, script := found(t, program), filepath.Join(t.TempDir(), "generator.py")
		err := os.WriteFile(script, []byte(p.Script()), 0o600)
		if err != nil {
			t.Fatal(err)
		}
		for _, size := range []int{1, 11} {
			got, err := exec.CommandContext(t.Context(), python, script, fmt.Sprint(size)).CombinedOutput()
			if err != nil || !bytes.Equal(got, p.At(size)) {
				t.Errorf("%v: at %d the script prints\n%s\nwant\n%s", err, size, got, p.At(size))
			}
		}
	}
}

func TestANumberIsFoundAgainInItsOwnSteps(t *testing.T) {
	p := Numbers(parsed(t, "define i32 @f() {\n  ret i32 640\n}"), false)[0]
	again := p.NumbersIn(parsed(t, string(p.At(30))))
	if len(again) != 1 || again[0].Found != 30 || !bytes.Equal(again[0].At(44), p.At(44)) {
		t.Errorf("got %+v", again)
	}
}

func TestScriptHasTheStandInsOfLaterCopies(t *testing.T) {
	twoBack := "  %" + Name(0, Number{I: 1}) + " = add i8 %" + Name(0, Number{I: 1, C: -2}) + ", 1\n"
	p := Pattern{Parts: []Part{{twoBack, true}}, First: map[string]string{"v0.-1": "a1", "v0.-2": "a0", "v1.-1": "a0"}}
	script := p.Script()
	for name, want := range map[string]bool{"v0.-1": true, "v0.-2": true, "v1.-1": false} {
		if strings.Contains(script, "replace(f'"+name+"'") != want {
			t.Errorf("a stand-in for %s is wanted: %v\n%s", name, want, script)
		}
	}
}
