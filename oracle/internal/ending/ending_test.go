package ending

import (
	"context"
	"errors"
	"syscall"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

func TestOf(t *testing.T) {
	const jit = "Stack dump:\n0.\tProgram arguments: lli\n0  (error) 0x00007f7ab52f4000\n" +
		"1  libLLVM.so 0x00007f7ab329d9a8 llvm::orc::runAsMain(int (*)(int, char**)) + 1176\n2  libc.so.6 0x00007f7aac046305 __libc_start_main + 133\n"
	const untested = judge.Ending(255)
	for name, c := range map[string]struct {
		program string
		result  proc.Result
		stderr  string
		want    judge.Ending
	}{
		"it passes":                 {"opt", proc.Result{}, "warning: No space left on device", judge.Finished},
		"a signal":                  {"opt", proc.Result{Signal: syscall.SIGSEGV}, "", judge.Crashed},
		"a signal behind a shell":   {"./wrapper", proc.Result{Status: 139}, "", judge.Crashed},
		"a fatal error":             {"opt", proc.Result{Signal: syscall.SIGABRT}, "LLVM ERROR: oops\n", judge.Crashed},
		"a panic of Go":             {"./mine", proc.Result{Status: 2}, "fatal error: stack overflow\n\ngoroutine 1 [running]:\n", judge.Crashed},
		"too many errors":           {"clang", proc.Result{Status: 1}, "fatal error: too many errors emitted\n", judge.Rejected},
		"bad input":                 {"opt", proc.Result{Status: 1}, "opt: <stdin>:1:1: error: expected top-level entity\n", judge.Rejected},
		"the machine lacks it":      {"llc", proc.Result{Signal: syscall.SIGABRT}, "LLVM ERROR: unsupported calling convention\n", judge.Unsupported},
		"one huge request":          {"opt", proc.Result{Signal: syscall.SIGABRT}, "LLVM ERROR: out of memory\n", judge.Unsupported},
		"memory that grew":          {"opt", proc.Result{Signal: syscall.SIGABRT, PeakMemory: 1 << 29}, "LLVM ERROR: out of memory\n", judge.OutOfMemory},
		"the watchdog's own signal": {"opt", proc.Result{Signal: syscall.SIGKILL, Watchdog: proc.CPUTime}, "", judge.OutOfTime},
		"it sleeps":                 {"opt", proc.Result{Signal: syscall.SIGKILL, Watchdog: proc.Idle}, "", judge.Stalled},
		"the program loops":         {"lli", proc.Result{Signal: syscall.SIGABRT, Watchdog: proc.CPUTime}, "\n" + jit, judge.Rejected},
		"the program crashes":       {"lli", proc.Result{Signal: syscall.SIGSEGV}, "\n" + jit, judge.Rejected},
		"a write is refused": {
			"ld.lld", proc.Result{Signal: syscall.SIGABRT},
			"ld.lld: error: cannot create lto.o: Permission denied\nLLVM ERROR: IO failure on output stream: Bad file descriptor\n", judge.Rejected,
		},
		"the input only names an error": {"opt", proc.Result{Signal: syscall.SIGABRT}, "LLVM ERROR: bad @\"Permission denied\" here\n", judge.Crashed},
		"it is killed":                  {"opt", proc.Result{Signal: syscall.SIGKILL}, "", untested},
		"it is killed behind a shell":   {"./wrapper", proc.Result{Status: 143}, "Terminated\n", untested},
		"the disk is full":              {"llc", proc.Result{Signal: syscall.SIGABRT}, "LLVM ERROR: IO failure on output stream: No space left on device\n", untested},
		"no descriptors":                {"rustc", proc.Result{Status: 1}, "error: cannot read a.rs: Too many open files (os error 24)\n", untested},
		"its library is gone":           {"opt", proc.Result{Status: 127}, "opt: error while loading shared libraries: libLLVM.so: file too short\n", untested},
	} {
		c.result.Stderr = []byte(c.stderr)
		r, err := Of(Facts{Result: c.result, Command: toolcmd.New(c.program), MemoryLimit: 1 << 30})
		if errors.Is(err, judge.ErrSetup) {
			r.Ending = untested
		}
		if r.Ending != c.want {
			t.Errorf("%s: got the ending %d (%s, %v), want %d", name, r.Ending, r.Message, err, c.want)
		}
	}
}

func stopped(pass, function string, frames ...string) Run {
	return Run{Execution: judge.Execution{Ending: judge.OutOfTime, Pass: pass, Function: function, Frames: frames}, Dumped: true}
}

func TestJudgeCallsOnlyAStuckCompilerHung(t *testing.T) {
	const limit = 10 * time.Second
	inGVN := stopped("gvn", "f", "inner", "GVNPass::run")
	full := inGVN
	full.Ending, full.CPU = judge.OutOfMemory, time.Second
	for name, c := range map[string]struct {
		last  Run
		size  Size
		rerun func(cpu time.Duration) Run
		want  string
	}{
		"it stays in one pass": {inGVN, Instructions(10), func(time.Duration) Run { return stopped("gvn", "f", "other", "GVNPass::run") }, "hang: gvn: GVNPass::run"},
		"it gets stuck late": {inGVN, Instructions(10), func(cpu time.Duration) Run {
			if cpu < limit {
				return stopped("sroa", "f")
			}
			return inGVN
		}, "hang: gvn: inner < GVNPass::run"},
		"it goes on to other functions": {inGVN, Instructions(10), func(cpu time.Duration) Run { return stopped("gvn", cpu.String()) }, "slow: gvn"},
		"another run finishes":          {inGVN, Instructions(10), func(time.Duration) Run { return Run{} }, "slow: gvn"},
		"the function is huge":          {inGVN, Instructions(1_000_000), func(time.Duration) Run { return inGVN }, "slow: gvn"},
		"a large crate prints no stack": {Run{Execution: judge.Execution{Ending: judge.OutOfTime}}, SourceBytes(1 << 20), nil, "slow"},
		"memory grows":                  {full, Instructions(10), func(time.Duration) Run { return inGVN }, "hang: gvn: inner < GVNPass::run"},
		"the program needs that memory": {full, Instructions(1_000_000), nil, ""},
	} {
		j := Judge{
			Limits: judge.Limits{CPU: limit, Memory: 1 << 30}, Size: func(string) Size { return c.size },
			Rerun: func(_ context.Context, cpu time.Duration, _ bool) (Run, error) { return c.rerun(cpu), nil },
		}
		result, err := j.Verdict(t.Context(), c.last)
		got := verdict.Signed(result).Signature
		if err != nil || got != c.want {
			t.Errorf("%s: got %q (%s) and %v, want %q", name, got, result.Reason, err, c.want)
		}
	}
}

func TestControlTellsABrokenToolFromABadProgram(t *testing.T) {
	crashed := Run{Execution: judge.Execution{Ending: judge.Crashed, Message: "bus error"}}
	for name, c := range map[string]struct {
		again  []Run
		broken bool
	}{
		"it still works":        {[]Run{{}}, false},
		"it fails now and then": {[]Run{crashed, {}}, false},
		"it fails on anything":  {[]Run{crashed, crashed}, true},
	} {
		var control Control
		rerun := func(_ toolcmd.Command, in judge.Invocation) (Run, error) {
			if string(in.Input) != "small" {
				t.Errorf("%s: the control is %q", name, in.Input)
			}
			next := c.again[0]
			c.again = c.again[1:]
			return next, nil
		}
		for _, input := range []string{"a larger one", "small", "another large one"} {
			err := control.Check(Run{}, judge.Invocation{Input: []byte(input)}, rerun)
			if err != nil {
				t.Fatal(err)
			}
		}
		err := control.Check(crashed, judge.Invocation{Input: []byte("x")}, rerun)
		if errors.Is(err, judge.ErrSetup) != c.broken || len(c.again) > 0 {
			t.Errorf("%s: got %v, with %d runs left", name, err, len(c.again))
		}
	}
}
