package rebuild

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/oracle/internal/build"
)

func parse(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := llvm.Parse("test.ll", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestClangCommands(t *testing.T) {
	c, err := newClang(build.Command{}, []string{"cc"}, strings.Fields("-O2 -MD -MF a.d -include pre.c -x c a.c lib.a b.c -o bin/p -lm"))
	if err != nil {
		t.Fatal(err)
	}
	for want, got := range map[string][]string{
		"a.c b.c bin/p": append(c.sources(), c.output()),
		"cc -O2 -include pre.c -x c -lm -O0 -c -w b.c -o 2.o":  c.compile("b.c", withFlags("-O0"), object, "2.o"),
		"old -O2 -include pre.c 1.o lib.a 2.o -lm 3.o -w -o p": c.link([]string{"1.o", "2.o", "3.o"}, variant{program: []string{"old"}}, "p"),
	} {
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if c.isWholeC() {
		t.Error("MemorySanitizer would be tried on a program with a library of its own")
	}
}

func TestRustcCommands(t *testing.T) {
	t.Setenv("PATH", "")
	r, err := newRustc(build.Command{}, []string{"rustc"}, strings.Fields("-O --crate-name tool src/main.rs -C extra_filename=-1 --out-dir deps --emit=link"))
	if err != nil {
		t.Fatal(err)
	}
	const want = "rustc -Copt-level=3 --crate-name tool -Cextra-filename=-1 -Copt-level=0 -Cdebug-assertions=off src/main.rs -o p"
	got := strings.Join(r.compile(r.source, withFlags(r.unoptimized()...), object, "p"), " ")
	if got != want || r.output() != "deps/tool-1" {
		t.Errorf("the reference of %s is %q", r.output(), got)
	}
}

func TestEmptyValueOfRustcStays(t *testing.T) {
	t.Setenv("PATH", "")
	r, err := newRustc(build.Command{}, []string{"rustc"}, strings.Fields("m.rs -C extra-filename= -Clto"))
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Join(r.compile(r.source, variant{}, object, "p"), " ")
	if got != "rustc -Cextra-filename= -Clto m.rs -o p" || r.output() != "m" || r.option("lto") != "yes" {
		t.Errorf("%s is built by %q, with LTO %q", r.output(), got, r.option("lto"))
	}
}

func TestLastFlagForLTOCounts(t *testing.T) {
	for flags, want := range map[string]bool{"-flto": true, "-fno-lto -flto=thin": true, "-flto -fno-lto": false, "-flto-jobs=2": false} {
		c, err := newClang(build.Command{}, []string{"cc"}, strings.Fields("a.c "+flags))
		if err != nil || c.usesLTO() != want {
			t.Errorf("%s: want %v (%v)", flags, want, err)
		}
	}
}

func TestFlagThatDoesNotBuildIsNoWorkaround(t *testing.T) {
	runner, err := proc.NewRunner()
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	err = runner.CanConfine()
	if err != nil {
		t.Skip(err)
	}
	refusing := &clang{program: []string{"false"}, files: []string{"a.c"}}
	s := &session{processes: runner, compiler: refusing, scratch: t.TempDir()}
	s.HiddenBy = []string{"-fwrapv"}
	u := &unit{session: s, name: "a.c", objects: []string{"a.o"}}
	err = u.findWorkaround(t.Context(), &culprit{})
	if err != nil || s.Workaround != nil {
		t.Errorf("got %q, %v", s.Workaround, err)
	}
}

func TestContrast(t *testing.T) {
	printing := func(text string) proc.Result { return proc.Result{Stdout: []byte(text)} }
	for _, test := range []struct {
		a, b proc.Result
		want string
	}{
		{printing("1\n2\n"), printing("1\n3\n"), `prints "2" on line 2 / prints "3" on line 2`},
		{printing("1\n"), printing("1\n2"), `prints no line 2 / prints "2" on line 2`},
		{proc.Result{Status: 3}, proc.Result{Watchdog: proc.CPUTime}, "exits with 3 / does not end"},
		{proc.Result{Status: 134}, proc.Result{Signal: syscall.SIGABRT}, ""},
		{proc.Result{Stderr: []byte("a")}, proc.Result{Stderr: []byte("b")}, ""},
		{proc.Result{Watchdog: proc.Idle, Stdout: []byte("a")}, proc.Result{Watchdog: proc.CPUTime}, ""},
	} {
		got := ""
		a, b := behaviourOf(test.a), behaviourOf(test.b)
		if !a.equals(b) {
			first, second := contrast(a, b)
			got = first + " / " + second
		}
		if got != test.want {
			t.Errorf("%+v against %+v: got %q, want %q", test.a, test.b, got, test.want)
		}
	}
}

func TestReadSteps(t *testing.T) {
	steps, last := readSteps([]byte(`BISECT: running pass (1) GlobalOptPass on [module]
BISECT: running pass (2) inline on (main)
warning: something else
BISECT: running pass (3) licm on loop %<unnamed loop> in function sum
BISECT: running pass (4) Loop Strength Reduction on loop
BISECT: running pass (5) X86 DAG->DAG Instruction Selection on function (sum)
BISECT: NOT running pass (6) machine-cse on function (sum)
`))
	want := []step{{}, {"globalopt", "", false}, {"inline", "main", false}, {"licm", "sum", false}, {"loop-reduce", "sum", true}, {"isel", "sum", true}}
	if last != len(want)-1 {
		t.Errorf("the last step is %d", last)
	}
	for number, s := range want {
		if steps[number] != s {
			t.Errorf("step %d is %+v, want %+v", number, steps[number], s)
		}
	}
}

func TestReadReport(t *testing.T) {
	for stderr, want := range map[string]string{
		"==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x1\n    #0 0x55 in memcpy /usr/rt/asan.cpp:63:3\n    #1 0x56 in main a b.c:9:5\n" +
			"    #2 0x57 in main a.c:12:5\n": "a.c:12: heap-buffer-overflow",
		"WARNING: ThreadSanitizer: data race (pid=7)\n  Write of size 4:\n    #0 set a.c:5:50 (p+0x1) (BuildId: 1)\n": "a.c:5: data race",
		"==7==WARNING: MemorySanitizer: use-of-uninitialized-value\n    #0 0x55 (p+0x1)\n":                            "use-of-uninitialized-value",
		"thread 'main' panicked at m.rs:3:9:\nunsafe precondition(s) violated: get_unchecked\n":                       "m.rs:3: unsafe precondition(s) violated: get_unchecked",
		"thread 'main' panicked at m.rs:3:9:\nassertion failed\n":                                                     "",
		"==7==ERROR: AddressSanitizer: stack-overflow on address 0x1\n    #0 0x56 in main a.c:9:5\n":                  "",
		"==7==ERROR: AddressSanitizer: requested allocation size 0x1 exceeds the maximum\n #0 0x56 in main a.c:9:5\n": "",
	} {
		got := ""
		found := readReport(stderr, func(file string) bool { return file == "a.c" })
		if found != nil {
			got = found.String()
		}
		if got != want {
			t.Errorf("%q is read as %q, want %q", stderr, got, want)
		}
	}
}

func TestInterpreterBlamesOnlyTheRealRun(t *testing.T) {
	const program = `
@zero = global i32 0
declare i32 @rand()
define i32 @main(i32 %%argc, ptr %%argv) {
  %s
  %%q = sdiv i32 1, %%n, !dbg !0
  ret i32 %%q
}
!0 = !DILocation(line: 4, column: 9, scope: !1)
!1 = distinct !DISubprogram(name: "main", file: !2, line: 2)
!2 = !DIFile(filename: "a.c", directory: "/src")
%s`
	for _, test := range []struct{ divisor, more, line, want string }{
		{"%n = load i32, ptr @zero", "", "", "a.c:4"},
		{"%n = call i32 @rand()", "", "./p", ""},
		{"%n = add i32 %argc, 0", "", "sh test.sh", ""},
		{"%n = sub i32 %argc, 2", "", "qemu-arm ./p x", "a.c:4"},
		{"%n = sub i32 %argc, 2", "", "./p *", ""},
		{"%name = load ptr, ptr %argv\n%text = load i32, ptr %name\n%n = xor i32 %text, u0x702f2e", "", "./p", "a.c:4"},
		{"%n = load i32, ptr @elsewhere", "@elsewhere = external global i32", "./p", ""},
	} {
		got := ""
		found := undefinedIn(fmt.Appendf(nil, program, test.divisor, test.more), argumentsOf(test.line, "p"))
		if found != nil {
			got = fmt.Sprint(found.File, ":", found.Line)
		}
		if got != test.want {
			t.Errorf("with %s, undefined behaviour is found at %q, want %q", test.divisor, got, test.want)
		}
	}
}

func TestMirrorLeavesTheTreeAlone(t *testing.T) {
	top := t.TempDir()
	working, m := filepath.Join(top, "work"), mirror{root: t.TempDir(), since: time.Now().Add(time.Hour)}
	err := os.Mkdir(working, 0o700)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"above", "variant", "work/input", "work/log", "work/prog"} {
		err := os.WriteFile(filepath.Join(top, name), []byte(name), 0o600)
		if err != nil {
			t.Fatal(err)
		}
	}
	later := m.since.Add(time.Hour)
	err = os.Chtimes(filepath.Join(working, "log"), later, later)
	if err != nil {
		t.Fatal(err)
	}
	err = m.fill(working, filepath.Join(working, "prog"), filepath.Join(top, "variant"))
	if err != nil {
		t.Fatal(err)
	}
	err = os.WriteFile(filepath.Join(m.path(working), "log"), []byte("new"), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		m.path(working) + "/../above": "above", m.path(working) + "/input": "work/input", m.path(working) + "/prog": "variant",
		working + "/prog": "work/prog", working + "/log": "work/log",
	} {
		got, err := os.ReadFile(path)
		if string(got) != want {
			t.Errorf("%s holds %q, want %q: %v", path, got, want, err)
		}
	}
}

func TestRealCallsGiveAWitness(t *testing.T) {
	testenv.Need(t, "clang-22")
	const program = `
@key = internal global i32 0
@cell = internal global i16 77
define internal i1 @opens(i32 %n, ptr %p, ptr %none, float %x) {
  %key = load i32, ptr @key
  %held = load i16, ptr %p
  %wide = zext i16 %held to i32
  %sum = add i32 %n, %wide
  %same = icmp eq i32 %sum, %key
  ret i1 %same
}
define i32 @main() {
  store i32 100000, ptr @key
  call i1 @opens(i32 1, ptr @cell, ptr null, float 2.0)
  call i1 @opens(i32 99923, ptr @cell, ptr null, float 2.0)
  call i1 @opens(i32 1, ptr @cell, ptr null, float 2.0)
  ret i32 0
}`
	before, after := parse(t, program), parse(t, strings.Replace(program, "ret i1 %same", "ret i1 false", 1))
	r, loggable := newRecorder(before, "opens")
	path := filepath.Join(t.TempDir(), "logged")
	compile := exec.CommandContext(t.Context(), "clang-22", "-x", "ir", "-", "-o", path)
	compile.Stdin = strings.NewReader(string(r.logging()))
	output, err := compile.CombinedOutput()
	if err != nil || !loggable {
		t.Fatalf("%v: %s", err, output)
	}
	log, err := exec.CommandContext(t.Context(), path).CombinedOutput()
	if err != nil {
		t.Fatal(err)
	}
	calls := r.read(log)
	found := r.differing(t.Context(), withEntries(before, []string{"opens"}), withEntries(after, []string{"opens"}), calls)
	if len(calls) != 2 || len(found) != 1 {
		t.Fatalf("%d of %d calls differ", len(found), len(calls))
	}
	args := found[0].args
	if !strings.HasPrefix(args[1], "buf0:") || !slices.Equal([]string{args[0], args[2], args[3]}, []string{"0x00018653", "null", "bits:0x40000000"}) {
		t.Errorf("the witness is %q", args)
	}
}
