package judge

import (
	"context"
	"errors"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// stubTool gives the same answer for every program.
type stubTool struct {
	Tool
	run      Execution
	checkErr error
}

func (stubTool) Profile() Profile {
	return Profile{Command: toolcmd.New("llc"), Orders: []string{Written, Permuted}}
}

func (s stubTool) Run(context.Context, Invocation) (Execution, error) { return s.run, nil }

func (stubTool) Read(_ context.Context, p Program) (*ir.Module, error) {
	return irtext.ParseAny(p.Name, p.Text)
}

func (s stubTool) Check(context.Context, Program, Options) (Outcome, error) {
	return Outcome{}, s.checkErr
}

// inProcess is a Target that is no Tool.
type inProcess struct{ Target }

func TestACaseLooksOnlyForItsOwnFailure(t *testing.T) {
	tool, witness := stubTool{}, &verdict.Witness{Args: []string{"1"}}
	for name, test := range map[string]struct {
		c    Case
		want Options
	}{
		"no verdict yet": {Case{Target: tool}, Options{Effort: Quick, Costs: true}},
		"a hang of a tool": {
			Case{Target: tool, Result: verdict.Result{Verdict: verdict.Hang}},
			Options{Effort: Skip, Orders: []string{Written}},
		},
		"a crash in this process": {
			Case{Target: inProcess{tool}, Result: verdict.Result{Verdict: verdict.Crash}},
			Options{Effort: Skip},
		},
		"a miscompile in one order": {
			Case{Target: tool, Order: Reverse, Result: verdict.Result{Verdict: verdict.Miscompile, Witness: witness}},
			Options{Effort: Quick, Orders: []string{Reverse}, Hint: witness},
		},
		"a costlier order": {
			Case{Target: tool, Order: Permuted, Result: verdict.Result{Verdict: verdict.Order, Evidence: verdict.Costlier}},
			Options{Effort: Quick, Orders: []string{Written, Permuted}, Costs: true},
		},
		"a missed fixpoint": {
			Case{Target: tool, Order: Permuted, Result: verdict.Result{Verdict: verdict.Order, Evidence: verdict.NoFixpoint}},
			Options{Effort: Quick, Costs: true},
		},
	} {
		got := test.c.Options(Quick)
		if !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestPrintsOutput(t *testing.T) {
	const (
		function = "define void @f() {\n  ret void\n}\n"
		foreign  = "llvm.func @f() {\n  llvm.return\n}\n"
		variable = "@g = global i8 0\n"
	)
	for _, test := range []struct {
		name, program, stdout string
		ending                Ending
		want                  bool
	}{
		{"IR", function, function, Finished, true},
		{"assembly", function, "f:\n\tretq\n", Finished, true},
		{"generic MLIR", function, `sym_name = "f"`, Finished, true},
		{"other text", function, "LLVM version 22\n", Finished, false},
		{"a crash", function, function, Crashed, false},
		{"an unreadable program", "define", "text", Finished, true},
		{"an unreadable program and silence", "define", "\n", Finished, false},
		{"MLIR with no func.func", foreign, foreign, Finished, true},
		{"MLIR with no func.func and silence", foreign, "", Finished, false},
		{"only a variable", variable, "g:\n\t.byte 0\n", Finished, true},
	} {
		tool := stubTool{run: Execution{Ending: test.ending, Stdout: []byte(test.stdout)}}
		got, err := PrintsOutput(t.Context(), tool, Program{Text: []byte(test.program)})
		if got != test.want || err != nil {
			t.Errorf("%s: got %v, %v", test.name, got, err)
		}
	}
}

func TestOutputSaysWhyThereIsNone(t *testing.T) {
	for want, target := range map[string]Target{
		"llc gave no output: bad type":          stubTool{run: Execution{Ending: Rejected, Message: "bad type"}},
		"llc gave no output: it passed a limit": stubTool{run: Execution{Ending: OutOfTime}},
		"llc prints nothing":                    inProcess{stubTool{}},
	} {
		_, err := Output(t.Context(), target, nil)
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOnlyARejectionIsARefusal(t *testing.T) {
	o, err := CheckOrRefuse(t.Context(), stubTool{checkErr: Reject(errors.New("bad type"))}, Program{}, Options{})
	if err != nil || !o.Refused || o.Compiled() || o.Verdict != verdict.Unknown || o.Reason != "bad type" {
		t.Errorf("a rejection gives %+v, %v", o, err)
	}
	o, err = CheckOrRefuse(t.Context(), stubTool{checkErr: Missing(fs.ErrNotExist)}, Program{}, Options{})
	if o.Refused || !errors.Is(err, ErrSetup) || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing tool gives %+v, %v", o, err)
	}
}

func TestThePointerFlagIsAddedOnlyWhereItIsNeeded(t *testing.T) {
	const flag, opaque = "-opaque-pointers", "declare void @f(ptr)"
	for _, test := range []struct {
		flag, program string
		given, want   []string
	}{
		{flag, opaque, nil, []string{flag}},
		{flag, "declare void @ptr(i8*) ; ptr", nil, nil},
		{flag, opaque, []string{flag + "=0"}, []string{flag + "=0"}},
		{"", opaque, nil, nil},
	} {
		got := Profile{PointerFlag: test.flag}.Reading(toolcmd.New("opt", test.given...), []byte(test.program)).Arguments()
		if !slices.Equal(got, test.want) {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
