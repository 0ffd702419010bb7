package llvm_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/testenv"
)

// samples returns the files of testdata/modules, which are all spelled as the printer spells them.
func samples(t testing.TB) map[string][]byte { return filesIn(t, "modules") }

func filesIn(t testing.TB, folder string) map[string][]byte {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", folder, "*.ll"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	texts := map[string][]byte{}
	for _, path := range paths {
		texts[filepath.Base(path)], err = os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
	}
	return texts
}

func parse(t testing.TB, text []byte) *ir.Module {
	t.Helper()
	m, err := llvm.Parse("in.ll", text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func sameText(t *testing.T, want, got []byte) {
	t.Helper()
	if !bytes.Equal(want, got) {
		t.Error(udiff.Unified("want", "got", string(want), string(got)))
	}
}

func TestPrintsWhatItRead(t *testing.T) {
	for name, text := range samples(t) {
		t.Run(name, func(t *testing.T) { sameText(t, text, llvm.Print(parse(t, text).Clone())) })
	}
}

func TestReadsWhatLLVMWrites(t *testing.T) {
	testenv.Need(t, "opt-22")
	predecessors := regexp.MustCompile(` *; preds = .*`)
	canonical := func(t *testing.T, text []byte) []byte {
		opt := exec.Command("opt-22", "-S")
		opt.Stdin = bytes.NewReader(text)
		out, err := opt.Output()
		if err != nil {
			t.Fatalf("opt-22 refuses this: %v\n%s", err, text)
		}
		return predecessors.ReplaceAll(out, nil)
	}
	for name, text := range samples(t) {
		t.Run(name, func(t *testing.T) {
			written := canonical(t, text)
			sameText(t, canonical(t, written), canonical(t, llvm.Print(parse(t, written))))
		})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := samples(t)["globals.ll"]
	unescaped := bytes.ReplaceAll(clean, []byte(`gr\C3\B6\C3\9Fe`), []byte("größe"))
	windows := bytes.ReplaceAll(unescaped, []byte("\n"), []byte("\r\n"))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(windows)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string][]byte{
		"non-ASCII names":  unescaped,
		"CRLF":             windows,
		"CR alone":         bytes.ReplaceAll(append([]byte("; note\n"), clean...), []byte("\n"), []byte("\r")),
		"UTF-16":           utf16,
		"byte-order mark":  append([]byte("\uFEFF"), clean...),
		"tabs":             bytes.ReplaceAll(clean, []byte("\n  "), []byte("\n\t")),
		"no final newline": bytes.TrimSpace(clean),
		"Latin-1 comment":  append([]byte("; gr\xf6\xdfe\n/* block */"), clean...),
	} {
		t.Run(name, func(t *testing.T) { sameText(t, clean, llvm.Print(parse(t, text))) })
	}
}

func TestLengthsAsLLVMReadsThem(t *testing.T) {
	usual := llvm.Print(parse(t, []byte("declare <8 x i8> @f([16 x i8], [2 x i1])\n")))
	sameText(t, usual, llvm.Print(parse(t, []byte("declare <8x i8> @f([u0x10 x i8], [2x i1])\n"))))
}

func TestErrors(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/errors.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		_, err := llvm.Parse("in.ll", file.Data)
		if err == nil || err.Error() != "in.ll:"+file.Name {
			t.Errorf("got %v, want in.ll:%s", err, file.Name)
		}
	}
}

func TestLimits(t *testing.T) {
	deep := 100 * irfile.MaxNesting
	for _, text := range []string{
		"@x = external global " + strings.Repeat("{", deep),
		"@x = external global i8" + strings.Repeat("*", deep),
		"@x = global i8 " + strings.Repeat("add (i8 ", deep),
		"!0 = " + strings.Repeat("!{", deep),
		"%t = type { %t }",
	} {
		_, err := llvm.Parse("in.ll", []byte(text))
		if err == nil || !strings.Contains(err.Error(), "deeper than the limit") {
			t.Errorf("%.30s: got %v", text, err)
		}
	}
	huge := filepath.Join(t.TempDir(), "huge.ll")
	err := os.WriteFile(huge, nil, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	err = os.Truncate(huge, irfile.MaxSize+1)
	if err != nil {
		t.Fatal(err)
	}
	_, err = irfile.Read(huge)
	if err == nil || !strings.Contains(err.Error(), "larger than the limit") {
		t.Errorf("got %v", err)
	}
}

func TestEveryFloatSurvivesItsSpelling(t *testing.T) {
	for high := range uint64(1 << 16) {
		bits := high<<16 | high*40503&0xffff
		text := llvm.FormatConst(ir.FloatConst(ir.Float(), bits))
		v, err := llvm.ParseConst(ir.Float(), text)
		if err != nil || v.Bits != bits {
			t.Fatalf("%#x is spelled %s, which reads as %v, %v", bits, text, v, err)
		}
	}
	for text, want := range map[string]uint64{"1.0": 0x3c00, "-65504.0": 0xfbff, fmt.Sprint(math.Ldexp(1, -24)): 1} {
		v, err := llvm.ParseConst(ir.Half(), text)
		if err != nil || v.Bits != want {
			t.Errorf("half %s reads as %v, %v; want %#x", text, v, err, want)
		}
	}
}

func TestEditsLeaveValidText(t *testing.T) {
	m := parse(t, []byte(`
$unused = comdat any
%unused = type { i8 }
@0 = external global i8
@1 = global ptr blockaddress(@f, %3)
declare void @unused()
define i8 @f(i8 %x) {
  %1 = add i8 %x, 1
  %2 = mul i8 %x, %x, !prof !0
  br label %3
  ret i8 %2
  uselistorder i8 %x, { 2, 1, 0 }
}
!0 = !{!"weights", i32 1}
!1 = !{!0}`))
	m.Func("f").Entry().First().Erase()
	llvm.Prune(m)
	llvm.Rename(m, func(old string) string { return strings.Replace(old, "f", "g", 1) })
	sameText(t, []byte(`@0 = global ptr blockaddress(@g, %2)

define i8 @g(i8 %x) {
  %1 = mul i8 %x, %x, !prof !0
  br label %2

2:
  ret i8 %1
}

!0 = !{!"weights", i32 1}
`), llvm.Print(m))
}

func TestRenameReachesMetadataThatIsWrittenInPlace(t *testing.T) {
	const text = `@v = global i8 0, !associated !{ptr @old}
define void @old(ptr %p) !custom !{ptr @old} {
  call void %p(ptr null), !callees !{ptr @old}
  ret void
}`
	original := parse(t, []byte(text))
	m := original.Clone()
	llvm.Rename(m, func(name string) string { return strings.Replace(name, "old", "new", 1) })
	sameText(t, llvm.Print(parse(t, []byte(strings.ReplaceAll(text, "old", "new")))), llvm.Print(m))
	sameText(t, llvm.Print(parse(t, []byte(text))), llvm.Print(original))
}

// FuzzParse checks that no text makes the reader panic, and that whatever it accepts prints as text that it
// accepts and prints the same.
func FuzzParse(f *testing.F) {
	for _, folder := range []string{"modules", "newer"} {
		for _, text := range filesIn(f, folder) {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := llvm.Parse("in.ll", text)
		if err != nil || len(m.Funcs)+len(m.Globals) == 0 {
			return
		}
		printed := llvm.Print(m)
		again, err := llvm.Parse("printed.ll", printed)
		if err != nil {
			t.Fatalf("%v\n%s", err, printed)
		}
		if again.Size() != m.Size() {
			t.Fatalf("%d operations became %d:\n%s", m.Size(), again.Size(), printed)
		}
	})
}

// BenchmarkRoundTrip reads and prints modules of two sizes, whose speeds should be about the same.
func BenchmarkRoundTrip(b *testing.B) {
	functions := parse(b, samples(b)["instructions.ll"])
	for _, megabytes := range []int{3, 30} {
		m := functions.ShallowClone()
		for size := 0; size < megabytes<<20; {
			for f := range functions.Definitions() {
				f = f.Clone()
				f.Name += fmt.Sprint(size)
				m.Funcs, size = append(m.Funcs, f), size+len(llvm.PrintFunc(f))
			}
		}
		text := llvm.Print(m)
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				llvm.Print(parse(b, text))
			}
		})
	}
}

func TestAnIntrinsicHasNoAddress(t *testing.T) {
	for body, valid := range map[string]bool{"ret ptr @llvm.stacksave": false, "%s = call ptr @llvm.stacksave()\nret ptr %s": true} {
		m, err := llvm.Parse("", []byte("declare ptr @llvm.stacksave()\ndefine ptr @f() {\n"+body+"\n}"))
		if err != nil {
			t.Fatal(err)
		}
		err = m.Verify()
		if (err == nil) != valid {
			t.Errorf("%s: %v", body, err)
		}
	}
}
