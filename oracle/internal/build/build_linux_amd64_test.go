package build

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/internal/testenv"
)

const (
	mipsOptions = "--target=mips64el-linux-gnuabi64 -O2 -mmsa -mips64r5"
	// mipsLoop hangs the DAG combiner of LLVM 22 under mipsOptions.
	mipsLoop = "typedef float quad __attribute__((vector_size(16)));\n" +
		"void reflect(quad *out, float x, float y, float z, float w) { *out = -(quad){x, y, z, w}; }\n"
	fine       = "int one(void) { return 1; }\n"
	needsAVX   = "define <8 x i32> @f(<8 x i32> %a) {\n  %r = call <8 x i32> @llvm.x86.avx2.psrav.d.256(<8 x i32> %a, <8 x i32> %a)\n  ret <8 x i32> %r\n}\n"
	frontCrash = "#pragma clang __debug parser_crash\n"
)

func options() Options { return Options{Limits: judge.Limits{CPU: 10 * time.Second, Memory: 2 << 30}} }

func tree(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func filesIn(dir string) []string {
	names, _ := filepath.Glob(filepath.Join(dir, "*"))
	for i, name := range names {
		names[i] = filepath.Base(name)
	}
	return names
}

func testdata(t *testing.T, name string) string {
	path, err := filepath.Abs("../../testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// summary spells the outcomes of a build, a line for each.
func summary(t *testing.T, outcomes []Outcome, err error) string {
	t.Helper()
	if errors.Is(err, ptrace.ErrForbidden) && !testenv.Required() {
		t.Skip(err)
	}
	if err != nil {
		return err.Error()
	}
	var lines []string
	for _, o := range outcomes {
		tool, _, _ := strings.Cut(o.Target, " ")
		sources := slices.Sorted(slices.Values(append(slices.Clone(o.Others), filepath.Base(o.Source))))
		lines = append(lines, strings.TrimSpace(fmt.Sprintln(o.Result.Verdict, o.Stage, sources, tool)))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func TestWholeBuildGivesOneResultForEachBug(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "make", "clang-22", "opt-22", "llc-22")
	dir := tree(t, map[string]string{"a.c": mipsLoop, "b.c": mipsLoop, "fine.c": fine, "Makefile": "CC = clang-22\nCFLAGS = " + mipsOptions +
		"\nall: a.o b.o fine.o freeze.o\nfreeze.o:\n\t$(CC) -w -O2 -c " + testdata(t, "hangs/instcombine-freeze-invoke-sink.ll") + "\n"})
	o := options()
	var output bytes.Buffer
	var notices []string
	o.Stdout, o.Notice = &output, func(line string) { notices = append(notices, line) }
	outcomes, err := Examine(t.Context(), []string{"make", "-k", "-j2", "-C", dir}, o)
	got := summary(t, outcomes, err)
	if got != "hang llc [a.c b.c] llc-22\nhang opt [instcombine-freeze-invoke-sink.ll] opt-22" {
		t.Fatal(got)
	}
	// The compilers were let remove their temporary files.
	left := filesIn(dir)
	if !slices.Equal(left, []string{"Makefile", "a.c", "b.c", "fine.c", "fine.o"}) || !strings.Contains(output.String(), "fine.c") {
		t.Errorf("it left %q and printed %q", left, &output)
	}
	if len(notices) != 3 || !slices.ContainsFunc(notices, func(n string) bool { return strings.HasPrefix(n, "a.c: hang in isel on @reflect") }) {
		t.Errorf("notices: %q", notices)
	}
	backEnd := outcomes[slices.IndexFunc(outcomes, func(o Outcome) bool { return o.Stage == Llc })]
	words, err := backEnd.Workaround(t.Context(), backEnd.Result, 2)
	if err != nil || words == nil {
		t.Fatalf("no workaround: %v", err)
	}
	fixed := exec.CommandContext(t.Context(), "clang-22", slices.Concat(backEnd.Command.Words[1:], words)...)
	fixed.Dir = dir
	printed, err := fixed.CombinedOutput()
	if err != nil {
		t.Errorf("%q does not work: %s", words, printed)
	}
}

func TestCommands(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "clang-22", "opt-22", "llc-22", "ld.lld-22", "mlir-opt-22")
	for name, test := range map[string]struct{ line, want string }{
		"a thread of thin LTO":  {"clang-22 " + mipsOptions + " -flto=thin -fuse-ld=lld -shared -nostdlib loop.c", "hang llc [loop.c] llc-22"},
		"a crash in a pass":     {"clang-22 -w --target=x86_64-linux-gnu -O2 -mavx2 -c " + testdata(t, "crashes/crash-x86-horizontal-op.ll"), "crash llc [crash-x86-horizontal-op.ll] llc-22"},
		"the front end":         {"clang-22 -c crash.c", "crash frontend [crash.c]"},
		"no failure":            {"clang-22 -O2 -c fine.c", "unknown  [.]"},
		"an ordinary error":     {"clang-22 -Dreturn=} -c fine.c", "neither hangs nor crashes"},
		"MLIR below a script":   {"sh -c 'mlir-opt-22 --convert-arith-to-llvm " + testdata(t, "hangs/mlir-tryfold-self-use.mlir") + "; true'", "hang mlir-opt [mlir-tryfold-self-use.mlir] mlir-opt-22"},
		"a feature that is off": {"sh -c 'clang-22 -w --target=x86_64-linux-gnu -fno-crash-diagnostics -S -o /dev/null avx.ll'", "but no compiler was seen to hang or crash"},
		"no compiler":           {"cat fine.c", "nothing was tested"},
		"a build that fails":    {"cat missing.c", "fails with status 1, but no compiler"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := tree(t, map[string]string{"loop.c": mipsLoop, "fine.c": fine, "crash.c": frontCrash, "avx.ll": needsAVX})
			outcomes, err := Examine(t.Context(), []string{"cd " + dir + " && " + test.line}, options())
			got := summary(t, outcomes, err)
			if !strings.Contains(got, test.want) || len(filesIn(dir)) != 4 {
				t.Errorf("got %q, and it left %q", got, filesIn(dir))
			}
		})
	}
}

func TestDatabaseIsGoneThroughToItsEnd(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "clang-22", "llc-22")
	dir := tree(t, map[string]string{"loop.c": mipsLoop, "crash.c": frontCrash, "db.json": `[
		{"directory": ".", "file": "crash.c", "command": "clang-22 -c crash.c"},
		{"directory": ".", "file": "missing.c", "command": "clang-22 -c missing.c"},
		{"directory": ".", "file": "loop.c", "command": "clang-22 ` + mipsOptions + ` -c loop.c"}]`})
	o := options()
	var activities []string
	o.Activity = func(line string) { activities = append(activities, line) }
	outcomes, err := Examine(t.Context(), []string{filepath.Join(dir, "db.json")}, o)
	got := summary(t, outcomes, err)
	if got != "crash frontend [crash.c]\nhang llc [loop.c] llc-22" {
		t.Fatal(got)
	}
	if !slices.Contains(activities, "compiling loop.c, entry 3 of 3") || !bytes.Contains(outcomes[0].Script("s.sh", "crash.i"), []byte("grep -qF")) {
		t.Errorf("activities %q, script:\n%s", activities, outcomes[0].Script("s.sh", "crash.i"))
	}
}

func TestRustFrontEnd(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "rustc")
	dir := tree(t, map[string]string{"spin.rs": "macro_rules! twice { () => {}; (x $($rest:tt)*) => { twice!($($rest)*); twice!($($rest)*); } }\n" +
		"twice!(" + strings.Repeat("x ", 40) + ");\n"})
	o := options()
	o.Limits.CPU = 400 * time.Millisecond
	outcomes, err := Examine(t.Context(), []string{"cd " + dir + " && rustc -O --crate-type=lib spin.rs"}, o)
	got := summary(t, outcomes, err)
	if got != "hang frontend [spin.rs]" || len(filesIn(dir)) != 1 {
		t.Errorf("got %q, and it left %q", got, filesIn(dir))
	}
}

func TestRunningProcess(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "opt-19")
	jit := testenv.Host(t, "../../testdata/jit.c", "19")
	for want, args := range map[string][]string{
		"hang opt [instcombine-select-equiv-smax.ll] opt-19": {testdata(t, "hangs/instcombine-select-equiv-smax.ll")},
		"though LLVM is loaded":                              nil,
	} {
		cmd := exec.Command(jit, args...)
		err := cmd.Start()
		if err != nil {
			t.Fatal(err)
		}
		outcomes, err := ExamineProcess(t.Context(), cmd.Process.Pid, options())
		_ = cmd.Process.Kill()
		ending := cmd.Wait()
		got := summary(t, outcomes, err)
		if !strings.Contains(got, want) || ending.Error() != "signal: killed" {
			t.Errorf("got %q, and the process ended with %v", got, ending)
		}
	}
}

// TestClangGivesItsIRWithoutTracing takes the way of a system on which no process can be watched.
func TestClangGivesItsIRWithoutTracing(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "clang-22", "llc-22")
	e, err := newExamination(options())
	if err != nil {
		t.Fatal(err)
	}
	defer e.runner.Close()
	words := []string{"clang-22", "-w", "--target=x86_64-linux-gnu", "-O2", "-mavx2", "-c", testdata(t, "crashes/crash-x86-horizontal-op.ll")}
	var o *Outcome
	err = e.withSession(t.Context(), Command{Words: words}, func(s *session) error {
		jobs, err := s.jobs(t.Context())
		if err != nil {
			return err
		}
		r, err := s.run(t.Context(), jobs[0], 0)
		if err != nil {
			return err
		}
		o, err = jobs[0].withoutIR(t.Context(), r)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if o.Stage != Llc || o.Result.Pass != "isel" || !strings.Contains(o.Target, "+avx2") {
		t.Errorf("got %s in %s, on %q", o.Result.Describe(), o.Stage, o.Target)
	}
}
