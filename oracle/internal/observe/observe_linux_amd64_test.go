package observe

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/internal/testenv"
)

func readHang(t *testing.T, name string) []byte {
	text, err := os.ReadFile("../../testdata/hangs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// observed runs a real tool under the tracer.
func observed(t *testing.T, command string, in judge.Invocation) (proc.Result, *Report) {
	t.Helper()
	words := strings.Fields(command)
	testenv.Need(t, words[0])
	runner, err := proc.NewRunner()
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	c := proc.Command{Path: words[0], Args: words[1:], Stdin: in.Input, CPU: 20 * time.Second, Memory: 2 << 30, Stdout: 1 << 20, Stderr: 1 << 20}
	report := Observe(&c, in)
	result, err := runner.Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	if errors.Is(report.Untraced, ptrace.ErrCannotTrace) && !testenv.Required() {
		t.Skip(report.Untraced)
	}
	return result, report
}

func TestCycleEndsTheRun(t *testing.T) {
	for _, test := range []struct {
		command, file string
		repeats       []string
	}{
		{"opt-19 -passes=instcombine", "instcombine-select-equiv-smax.ll", []string{"select changes in place"}},
		{"llc-22 -mtriple=aarch64", "a64-half-select.ll", []string{"select_cc => vselect", "setcc => select_cc"}},
		{"llc-14 -mtriple=aarch64 -mattr=+sve", "aarch64-sve-concat-compare.ll", []string{"concat_vectors => concat_vectors"}},
		{"llc-22 -mtriple=aarch64 -O0", "a64-ctlz-12.ll", []string{"insert G_ZEXT"}},
		{"mlir-opt-22 --convert-arith-to-llvm", "mlir-tryfold-self-use.mlir", []string{"arith.xori is visited again"}},
		{"opt-22 -passes=jump-threading", "jump-threading-self-shuffle.ll", nil},
	} {
		t.Run(test.file, func(t *testing.T) {
			t.Parallel()
			in := judge.Invocation{Input: readHang(t, test.file), Watch: judge.Watch{From: 10 * time.Millisecond, Size: 20}}
			result, report := observed(t, test.command, in)
			if !report.Cycle || result.Watchdog != proc.Observer || !slices.Equal(report.Repeats, test.repeats) {
				t.Errorf("watchdog %v, %+v", result.Watchdog, report)
			}
		})
	}
}

func TestVisitsShowEachRewrite(t *testing.T) {
	var visits Visits
	const program = "define i32 @f(i32 %x) {\n  %y = mul i32 %x, 8\n  ret i32 %y\n}\n"
	result, _ := observed(t, "opt-22 -S -passes=instcombine", judge.Invocation{Input: []byte(program), Setups: []func(*ptrace.Tracee) error{visits.Setup}})
	all := visits.All()
	i := slices.IndexFunc(all, func(v Visit) bool { return strings.Contains(v.Instruction, "mul") })
	if i < 0 {
		t.Fatalf("the mul was not visited: %+v", all)
	}
	name, steps := all[i].Rewrite(string(result.Stdout))
	if name != "mul => shl" || len(steps) != 2 {
		t.Errorf("got %q, %+v", name, steps)
	}
}

func TestImposedOrderKeepsTheProgramWhole(t *testing.T) {
	imposed := 0
	setup := func(t *ptrace.Tracee) error { return ImposeTopologicalOrder(t, func() { imposed++ }) }
	const program = "define i32 @f(i32 %x, i32 %y) {\n  %z = mul i32 %x, %y\n  ret i32 %z\n}\n"
	result, report := observed(t, "llc-22 -mtriple=x86_64", judge.Invocation{Input: []byte(program), Setups: []func(*ptrace.Tracee) error{setup}})
	if imposed == 0 || report.SetupError != nil || !result.Succeeded() || !strings.Contains(string(result.Stdout), "imull") {
		t.Errorf("imposed %d times: %v, %s%s", imposed, report.SetupError, result.Stdout, result.Stderr)
	}
}
