package diagnose

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// describe prints what is read from a tool's output, as the head of a file in testdata has it.
func describe(stderr string) string {
	var b strings.Builder
	put := func(key, value string) {
		if value != "" {
			fmt.Fprintf(&b, "%s: %s\n", key, value)
		}
	}
	m, d := ReadMessage(stderr), ReadDump(stderr)
	put("kind", []string{"Plain", "Fatal", "InvalidInput", "InvalidOutput", "NoFixpoint", "OutOfMemory", "Assertion"}[m.Kind])
	put("text", m.Text)
	put("pass", d.Pass)
	put("function", d.Function)
	put("stack", fmt.Sprintf("whole=%t overflow=%t", d.Whole, d.Overflow))
	for i, name := range d.Frames {
		if d.Sources != nil {
			name = strings.TrimSpace(name + " " + d.Sources[i])
		}
		put("frame", name)
	}
	return b.String()
}

// Each file has a line on where it is from, what must be read, and the output.
func TestToolOutput(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatal("no files:", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			_, want, _ := strings.Cut(string(archive.Comment), "\n")
			stderr := archive.Files[0].Data
			got := describe(string(stderr))
			if got != want {
				t.Errorf("got\n%swant\n%s", got, want)
			}
			if strings.HasPrefix(want, "kind: Assertion") && !MayAssert(stderr) {
				t.Error("MayAssert misses it")
			}
			for cut := 0; cut < len(stderr); cut += 1 + len(stderr)/16 { // a kill may cut it anywhere
				d := ReadDump(string(stderr[:cut]))
				if d.Sources != nil && len(d.Sources) != len(d.Frames) {
					t.Errorf("cut at %d: %+v", cut, d)
				}
			}
		})
	}
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	return string(archive.Files[0].Data)
}

func TestReadMessage(t *testing.T) {
	const leak = "==7==ERROR: LeakSanitizer: detected memory leaks\n"
	for stderr, want := range map[string]Message{
		"opt: <stdin>:3:7: error: expected type\n  bad\n":                   {"expected type", 3, 7, Plain},
		"llc: error: llc: <stdin>:5:17: error: expected type\n":             {"expected type", 5, 17, Plain},
		"'x' is not a recognized processor\nopt: unknown pass name 'p'\n":   {"opt: unknown pass name 'p'", 0, 0, Plain},
		"Only PHI nodes!\nopt: -: error: input module is broken!\n":         {"Only PHI nodes!", 0, 0, InvalidInput},
		"LLVM ERROR: Instruction Combining on f did not reach a fixpoint\n": {"Instruction Combining on f did not reach a fixpoint", 0, 0, NoFixpoint},
		"panic: runtime error: index out of range [3]\n":                    {"runtime error: index out of range [3]", 0, 0, Fatal},
		"Running pass: P on \"LLVM ERROR: out of memory\"\n":                {},

		"remark: x:1:1: not vectorized\nBad phi!\nLLVM ERROR: Broken module\n": {"Bad phi!", 0, 0, InvalidOutput},
		"LLVM ERROR: Unsupported calling convention\n" + leak:                  {"Unsupported calling convention", 0, 0, Fatal},
		"==7==ERROR: AddressSanitizer: out of memory: allocator is trying\n":   {"out of memory", 0, 0, OutOfMemory},
		"==7==ERROR: AddressSanitizer: attempting double-free on 0x50 in T0\n": {"AddressSanitizer: attempting double-free", 0, 0, Assertion},
		"Running pass: P on f\nUNREACHABLE executed!\n":                        {"UNREACHABLE executed", 0, 0, Assertion},
		"Assertion failed: (N), function f, file a.cpp, line 2.\n" + leak:      {"Assertion `N' failed in f", 0, 0, Assertion},
		"vector:14: assertion __n < size() failed: out of bounds\n":            {"Assertion `__n < size() && \"out of bounds\"' failed", 0, 0, Assertion},
		"libc++abi: terminating due to uncaught exception of type a::E: 7\n":   {"uncaught a::E: N", 0, 0, Assertion},
	} {
		got := ReadMessage(stderr)
		if got != want {
			t.Errorf("%q: got %+v, want %+v", stderr, got, want)
		}
	}
}

func TestQuietRunsCannotAssert(t *testing.T) {
	for _, stderr := range []string{"", "warning: overriding the module target triple\n", fixture(t, "opt14-hang-logged")} {
		if MayAssert([]byte(stderr)) {
			t.Errorf("%q may assert", stderr)
		}
	}
}

func TestQualifiedName(t *testing.T) {
	for signature, want := range map[string]string{
		"bool llvm::match<llvm::Value, int (*)(int)>(int)":                       "llvm::match",
		"decltype(auto) llvm::cast(From*) [with To = llvm::Instruction]":         "llvm::cast",
		"const llvm::APInt &llvm::ConstantInt::getValue() const":                 "llvm::ConstantInt::getValue",
		"virtual bool {anonymous}::Combiner::visit(llvm::SDNode*)":               "Combiner::visit",
		"llvm::APInt llvm::APInt::operator<<(unsigned int) const":                "llvm::APInt::operator<<",
		"T* llvm::ilist_iterator<T>::operator->() const":                         "llvm::ilist_iterator::operator->",
		"llvm::TypeSize::operator unsigned long() const":                         "llvm::TypeSize::operator unsigned",
		"llvm::Value::getNameOrAsOperand[abi:cxx11]() const":                     "llvm::Value::getNameOrAsOperand",
		"llvm::f(int)::{lambda(llvm::Value*)#1}::operator()(llvm::Value*) const": "llvm::f",
	} {
		got, isCxx := qualifiedName(signature)
		if got != want || !isCxx {
			t.Errorf("%s: got %s, %t", signature, got, isCxx)
		}
	}
}

func TestDumpCutShortIsNotWhole(t *testing.T) {
	before, _, _ := strings.Cut(fixture(t, "opt19-hang"), "__libc_start_main")
	d := ReadDump(strings.ReplaceAll(before, "double_shift", "va_start"))
	if d.Whole || len(d.Frames) == 0 {
		t.Errorf("got %+v", d)
	}
}

func TestOverflowIsSignedByWhatRecurses(t *testing.T) {
	recursion := slices.Repeat([]string{"llvm::b()", "llvm::a()"}, printedFrames)
	for _, top := range [][]string{{"llvm::leaf()"}, {"llvm::other()", "llvm::a()"}} {
		dump := "\nStack dump:\n"
		for i, function := range slices.Concat(top, recursion)[:printedFrames] {
			dump += fmt.Sprintf("%d libLLVM.so 0x00007f00 %s + 8\n", i, function)
		}
		d := ReadDump(dump)
		if !d.Overflow || !slices.Equal(d.Frames, []string{"a", "b"}) {
			t.Errorf("got %+v", d)
		}
	}
}

func TestOnlyUnsupported(t *testing.T) {
	for message, want := range map[string]bool{
		"Unsupported calling convention":                                         true,
		"Cannot use segmented stacks with nested arguments.":                     true,
		"Support for VLEN==32 is incomplete.":                                    true,
		"f128 is unimplemented on AIX.":                                          true,
		"SSE register return with SSE disabled":                                  true,
		"GHC calling convention requires the F and D extensions":                 true,
		"Large code model requires LA64":                                         true,
		"RV32 target requires an RV32 CPU":                                       true,
		"position-independent code requires '-mabicalls'":                        true,
		"indirect jumps with hazard barriers requires MIPS32R2 or later":         true,
		"streaming SVE functions require SME":                                    true,
		"Support for stacksave requires PTX ISA version >= 7.3":                  true,
		"Cannot select: intrinsic %llvm.x86.avx2.pmadd.wd":                       true,
		"cannot select: %1:gpr(s64) = G_CTPOP %0 (in function: f)":               true,
		"unable to legalize instruction: %1:_(s7) = G_ADD %0, %0":                true,
		"unable to allocate function argument #3":                                true,
		"Invalid size request on a scalable vector.":                             false,
		"Scalarization of scalable vectors is not supported.":                    false,
		"Unable to promote scalable types using BUILD_VECTOR":                    false,
		"LICM requires MemorySSA (loop-mssa)":                                    false,
		"MachineBlockPlacement requires ProfileSummaryAnalysis":                  false,
		"Unimplemented RISCVTargetLowering::LowerOperation Case":                 false,
		"Unsupported instruction : <MCInst 7>":                                   false,
		"Unable to allocate memory for GOT!":                                     false,
		"Unable to copy EFLAGS physical register!":                               false,
		"Cannot select: t5: i64 = GlobalAddress<ptr @unsupported> 0":             false,
		`Atomics need scope > "Thread".`:                                         true,
		"calling convention incompatible with retpoline, no available registers": true,
		"Do not know how to split the result of this operator!":                  false,
	} {
		if OnlyUnsupported(message) != want {
			t.Errorf("%q: want %t", message, want)
		}
	}
}

func BenchmarkLongLog(b *testing.B) {
	log := strings.Repeat("Running pass: InstCombinePass on f (3 instructions)\nIC: Visiting:   %v = add i32 %a, 1\n", 100_000)
	stderr := log + fixture(b, "assertion-glibc")
	b.Run("Read", func(b *testing.B) {
		b.SetBytes(int64(len(stderr)))
		for b.Loop() {
			ReadMessage(stderr)
			ReadDump(stderr)
		}
	})
	b.Run("MayAssert", func(b *testing.B) {
		quiet := []byte(log)
		b.SetBytes(int64(len(quiet)))
		for b.Loop() {
			MayAssert(quiet)
		}
	})
}
