package wave

import (
	"slices"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/external"
)

// Names that start with u are uniform, and those with d are not. For a block, that is about its branch.
const nestedLoops = `
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.readfirstlane.i32(i32)

define i32 @f(i32 inreg %arg, i32 %own) {
entry:
  %d.id = call i32 @llvm.amdgcn.workitem.id.x()
  %d.arg = add i32 %own, 1
  %u.arg = add i32 %arg, 1
  br label %outer
outer:
  %u.i = phi i32 [ 0, %entry ], [ %u.inext, %u.latch ]
  br label %d.inner
d.inner:
  %u.j = phi i32 [ %u.i, %outer ], [ %u.jnext, %d.inner ]
  %u.jnext = add i32 %u.j, 1
  %d.more = icmp ult i32 %u.jnext, %d.id
  br i1 %d.more, label %d.inner, label %u.latch
u.latch:
  %d.left = add i32 %u.j, 0
  %u.first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %d.left)
  %u.copy = add i32 %u.first, 0
  %u.inext = add i32 %u.i, 1
  %u.again = icmp ult i32 %u.inext, 3
  br i1 %u.again, label %outer, label %end
end:
  ret i32 %u.copy
}`

func parse(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := llvm.Parse("test.ll", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestEachClaimIsJudged(t *testing.T) {
	m := parse(t, nestedLoops)
	for op := range m.Func("f").Ops() {
		name := op.Block().Name
		if op.Result() != nil {
			name = op.Result().Name
		}
		want := map[byte]verdict.Kind{'u': verdict.OK, 'd': verdict.Miscompile}[name[0]]
		if want != "" {
			got := New(judge.Quick).Check(m, m.Func("f"), func(claimed *ir.Op) bool { return claimed == op }, nil)
			if got.Verdict != want {
				t.Errorf("calling %s uniform gives %s", name, got.Describe())
			}
		}
	}
}

func TestIrreducibleIsUnknown(t *testing.T) {
	m := parse(t, `define void @f(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  br i1 false, label %a, label %end
end:
  ret void
}`)
	r := New(judge.Quick).Check(m, m.Func("f"), func(*ir.Op) bool { return true }, nil)
	if r.Verdict != verdict.Unknown {
		t.Error(r.Describe())
	}
}

func TestReadsWhatOptClaims(t *testing.T) {
	for _, opt := range []string{"opt-19", "opt-22"} {
		testenv.Need(t, opt)
		tool, err := external.New(t.Context(), toolcmd.New(opt, "-mtriple=amdgcn--", "-passes="+Printer), judge.Limits{CPU: time.Minute, Memory: 2 << 30})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(tool.Close)
		m := parse(t, nestedLoops)
		f := m.Func("f")
		run, err := tool.Run(t.Context(), judge.Invocation{Input: llvm.Print(&ir.Module{Funcs: []*ir.Func{labelled(f, 0)}}), Discard: true})
		claims := parseClaims(run.Stderr)
		if err != nil || len(claims) != 1 {
			t.Fatalf("%v\n%s", err, run.Stderr)
		}
		ops := slices.Collect(f.Ops())
		for _, op := range ops {
			v := op.Result()
			if v != nil && claims[0].uniform(op) != (v.Name[0] == 'u') {
				t.Errorf("%s: read the wrong claim about %s", opt, v.Name)
			}
		}
		out, err := Wrap(tool, tool.Profile().Command).Check(t.Context(), judge.Program{Module: m}, judge.Options{})
		if err != nil || out.Verdict != verdict.OK || !out.Judged {
			t.Errorf("%s: %v %s", opt, err, out.Describe())
		}
	}
}
