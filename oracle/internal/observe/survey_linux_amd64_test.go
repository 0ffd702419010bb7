package observe

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/internal/testenv"
)

const (
	jitSource = "../../testdata/jit.c"
	hangs     = "../../testdata/hangs/"
	// selectLoop hangs the InstCombine of LLVM 19.
	selectLoop = hangs + "instcombine-select-equiv-smax.ll"
)

func newRunner(t *testing.T) *proc.Runner {
	runner, err := proc.NewRunner()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(runner.Close)
	return runner
}

// survey watches a process, and takes each sighting but a long pass for a failure. A guest is watched until the first.
func survey(t *testing.T, mode Mode, limit time.Duration, pid int) (seen []Sighting) {
	ctx, end := context.WithCancel(t.Context())
	defer end()
	s := &Survey{
		Mode: mode, Limits: judge.Limits{CPU: limit, Memory: 2 << 30},
		Patience: func(int) time.Duration { return limit },
		Fails:    func(Sighting) bool { return true },
		Refused:  func(error) { end() },
	}
	s.Found = func(one Sighting) {
		one.Launch.Env = nil // a failing test prints its sightings
		if one.Cause != Long {
			seen = append(seen, one)
		}
		if mode == Guest && len(seen) > 0 {
			end()
		}
	}
	summary, err := s.Run(ctx, newRunner(t), pid)
	if errors.Is(summary.Untraced, ptrace.ErrForbidden) && !testenv.Required() {
		t.Skip(summary.Untraced)
	}
	if err != nil || summary.Untraced != nil {
		t.Fatal(err, summary.Untraced)
	}
	return seen
}

func surveyCommand(t *testing.T, limit time.Duration, words ...string) (seen []Sighting, result proc.Result, output string) {
	testenv.Need(t, words[0])
	var printed bytes.Buffer
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Stdout = &printed
	result, err := proc.RunInForeground(t.Context(), cmd, func(pid int) error {
		seen = survey(t, Command, limit, pid)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return seen, result, printed.String()
}

func start(t *testing.T, words ...string) int {
	testenv.Need(t, words[0])
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	err := cmd.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	return cmd.Process.Pid
}

func only(t *testing.T, seen []Sighting) Sighting {
	t.Helper()
	if len(seen) != 1 {
		t.Fatalf("%d sightings: %+v", len(seen), seen)
	}
	return seen[0]
}

func TestStuckHostIsEndedAndGivesTheModuleThatItWasGiven(t *testing.T) {
	t.Parallel()
	jit := testenv.Host(t, jitSource, "19")
	seen, result, output := surveyCommand(t, time.Minute, "sh", "-c", `"$0" "$1" traced; echo the script goes on`, jit, selectLoop)
	s := only(t, seen)
	if s.Cause != Cycle || s.Function != "keep_if_small" || s.Passes != "default<O2>" || !strings.HasPrefix(s.Version, "19.") {
		t.Errorf("got %+v", s)
	}
	// The pipeline has added attributes by the time that it loops.
	if len(s.Midway) == 0 || !bytes.Contains(s.Given, []byte("@keep_if_small")) || bytes.Equal(s.Given, s.Midway[0]) {
		t.Errorf("given:\n%s\nmidway:\n%s", s.Given, s.Midway)
	}
	if !result.Succeeded() || output != "the script goes on\n" {
		t.Errorf("%+v printed %q", result, output)
	}
}

func TestForkedChildInheritsNoBreakpoint(t *testing.T) {
	t.Parallel()
	seen, result, output := surveyCommand(t, time.Minute, testenv.Host(t, jitSource, "22"), selectLoop, "forked")
	if len(seen) > 0 || !result.Succeeded() || output != "optimized\n" {
		t.Errorf("%+v printed %q: %+v", result, output, seen)
	}
}

func TestCrashIsSeenAndStillHappens(t *testing.T) {
	t.Parallel()
	seen, result, _ := surveyCommand(t, time.Minute, "env", "PASSES=instcombine,verify", testenv.Host(t, jitSource, "22"), "../../testdata/crashes/crash-select-bits-vector.ll", "traced")
	s := only(t, seen)
	if s.Cause != Crash || s.Signal != result.Signal || !strings.HasPrefix(s.Message, "LLVM ERROR: Broken") || len(s.Programs()) == 0 {
		t.Errorf("%+v: %+v", result, s)
	}
}

func TestPassThatOutlastsItsTimeIsSeen(t *testing.T) {
	t.Parallel()
	// A constant counts down from two thousand million, which is no cycle.
	seen, result, _ := surveyCommand(t, 300*time.Millisecond, "llc-19", "-mtriple=x86_64", "-o", os.DevNull, hangs+"x86-const-splat-shl-or.ll")
	s := only(t, seen)
	if s.Cause != Time || !s.ToTheEnd || s.Advancing() || s.Size == 0 || result.Succeeded() {
		t.Errorf("%+v: %+v", result, s)
	}
}

func TestGuestGivesItsMachineAndRunsOn(t *testing.T) {
	t.Parallel()
	pid := start(t, "llc-22", "-mtriple=mips64el", "-mcpu=mips64r5", "-mattr=+msa", "-target-abi=n32", "-relocation-model=pic", "-o", os.DevNull, hangs+"mips-fneg.ll")
	s := only(t, survey(t, Guest, time.Minute, pid))
	want := Machine{Triple: "mips64el", CPU: "mips64r5", Features: "+msa", ABI: "n32", Relocation: "pic"}
	s.Machine.Triple, _, _ = strings.Cut(s.Machine.Triple, "-")
	if s.Cause != Cycle || s.Machine != want || !slices.Equal(s.Tools, []string{"llc"}) || len(s.Midway) != 1 {
		t.Errorf("cause %v, %+v, %v:\n%s", s.Cause, s.Machine, s.Tools, s.Midway)
	}
	task := filepath.Join("/proc", strconv.Itoa(pid), "task", strconv.Itoa(pid))
	status, _ := os.ReadFile(task + "/status")
	children, _ := os.ReadFile(task + "/children")
	if !bytes.Contains(status, []byte("State:\tR")) || !bytes.Contains(status, []byte("TracerPid:\t0\n")) || len(children) > 0 {
		t.Errorf("it has the children %q, and:\n%s", children, status)
	}
}

func TestGuestGivesMLIR(t *testing.T) {
	t.Parallel()
	s := only(t, survey(t, Guest, time.Minute, start(t, "mlir-opt-22", "--convert-arith-to-llvm", hangs+"mlir-tryfold-self-use.mlir")))
	if s.Cause != Cycle || len(s.Midway) == 0 || !bytes.Contains(s.Midway[0], []byte("arith.xori")) {
		t.Errorf("got %+v", s)
	}
}

func TestProcessThatOnlyHasLLVMLoadedIsDescribed(t *testing.T) {
	t.Parallel()
	pid := start(t, testenv.Host(t, jitSource, "22"))
	for {
		activity, err := Busiest(t.Context(), newRunner(t), pid)
		if errors.Is(err, ptrace.ErrForbidden) && !testenv.Required() {
			t.Skip(err)
		}
		if err != nil {
			t.Fatal(err)
		}
		// It may still have been starting.
		if activity.Process == pid && activity.Call.Symbol == "own_work" {
			return
		}
		if activity.CPU > 5*time.Second {
			t.Fatalf("got %+v", activity)
		}
	}
}
