package refine_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

func parse(t testing.TB, text string) *ir.Module {
	t.Helper()
	m, err := llvm.ParseOpaque("case.ll", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// modules reads a case: what both sides share, then the source's function, a line `=>`, and the output's body.
// An output that begins with `define` has its own header, and one that begins with `module` shares nothing.
func modules(t testing.TB, text string) (source, output *ir.Module) {
	t.Helper()
	before, after, _ := strings.Cut(text, "=>\n")
	start := strings.LastIndex(before, "define ")
	header, _, _ := strings.Cut(before[start:], "\n")
	own, ok := strings.CutPrefix(after, "module\n")
	switch {
	case ok:
		after = own
	case strings.HasPrefix(after, "define "):
		after = before[:start] + after
	default:
		after = before[:start] + header + "\n" + after
	}
	return parse(t, before+"}\n"), parse(t, after+"}\n")
}

// TestCases runs testdata/*.txtar. The name of a case begins with what is expected: ok, unknown, or the evidence
// of a miscompile, to which +undef is added if the finding rests on undef.
func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatal("no cases:", err)
	}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range archive.Files {
			want, name, _ := strings.Cut(c.Name, ": ")
			t.Run(filepath.Base(file)+"/"+name, func(t *testing.T) { checkCase(t, want, string(c.Data)) })
		}
	}
}

func outcome(r verdict.Result) string {
	switch {
	case r.Verdict != verdict.Miscompile:
		return string(r.Verdict)
	case r.Witness.Undef:
		return string(r.Evidence) + "+undef"
	}
	return string(r.Evidence)
}

func checkCase(t *testing.T, want, text string) {
	source, output := modules(t, text)
	checker := refine.New(judge.Thorough)
	if want == "ok" || want == "unknown" {
		checker.SpendLess()
	}
	got := checker.Check(t.Context(), source, nil, output)[0]
	if outcome(got) != want {
		t.Fatalf("want %s, got %s", want, got.Describe())
	}
	// The witness, read back from its text, must be enough for a quick check; without one that must raise no alarm.
	quick := refine.New(judge.Quick).Check(t.Context(), source, got.Witness, output)[0]
	if quick.Verdict.IsFailure() != got.Verdict.IsFailure() {
		t.Errorf("a quick check says %safter %s", quick.Describe(), got.Describe())
	}
}

const increment = "define i32 @f(i32 %x) {\n %r = add i32 %x, 1\n ret i32 %r\n}\n"

func TestEachOutputGetsItsOwnResult(t *testing.T) {
	right, wrong := strings.Replace(increment, "add i32 %x, 1", "sub i32 %x, -1", 1), strings.Replace(increment, "add", "or", 1)
	results := refine.New(judge.Quick).Check(t.Context(), parse(t, increment), nil,
		parse(t, wrong), parse(t, increment), parse(t, right), parse(t, wrong), parse(t, "declare i32 @f(i32)"))
	for i, want := range []string{"value", "ok", "ok", "value", "unknown"} {
		got := results[i]
		if outcome(got) != want || got.Judged != (want != "unknown") {
			t.Errorf("output %d: want %s, got %+v", i, want, got)
		}
	}
	w := results[0].Witness
	if strings.Join(w.Args, ",") != "1" || w.Source != "returns 2" || w.Output != "returns 1" {
		t.Errorf("the witness is not the smallest: %+v", w)
	}
}

func TestEachFunctionIsJudgedOnItsOwn(t *testing.T) {
	const other = "define i8 @g() {\n call void @llvm.debugtrap()\n ret i8 1\n}\n"
	source := parse(t, increment+other)
	output := parse(t, strings.Replace(increment, "add i32 %x, 1", "sub i32 %x, -1", 1)+strings.Replace(other, "i8 1", "i8 2", 1))
	got := refine.New(judge.Quick).Check(t.Context(), source, nil, output)[0]
	if got.Verdict != verdict.OK || got.Functions != 2 || got.Compared != 1 || !strings.HasPrefix(got.Reason, "@g is unknown") {
		t.Errorf("got %+v", got)
	}
	got = refine.New(judge.Quick).Check(t.Context(), source, &verdict.Witness{}, output)[0]
	if got.Verdict != verdict.Unknown {
		t.Errorf("a program that once failed is cleared though a function was not run: %+v", got)
	}
}

func TestTypesThatDoubleAtEachLevelAreNotUnfolded(t *testing.T) {
	types := "%t0 = type {i8, i8}\n"
	for i := range 40 {
		types += fmt.Sprintf("%%t%d = type {%%t%d, %%t%[2]d}\n", i+1, i)
	}
	source, output := modules(t, types+`define ptr @f(ptr %p) {
  %q = getelementptr %t40, ptr %p, i64 1
  ret ptr %q
=>
  %q = getelementptr i8, ptr %p, i64 2199023255552
  ret ptr %q
`)
	got := refine.New(judge.Quick).Check(t.Context(), source, nil, output)[0]
	if got.Verdict != verdict.OK {
		t.Errorf("got %s", got.Describe())
	}
}

func TestCancelledCheckIsUnknown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	wrong := parse(t, strings.Replace(increment, "add", "or", 1))
	got := refine.New(judge.Thorough).Check(ctx, parse(t, increment), nil, wrong)[0]
	if got.Verdict != verdict.Unknown {
		t.Errorf("got %s", got.Describe())
	}
}

func TestMachineCodeIsHeldToItsSamples(t *testing.T) {
	m := parse(t, `define i8 @f(i8 %x, ptr %p, ptr %q) {
  %quotient = udiv i8 100, %x
  store i8 %quotient, ptr %p
  %address = ptrtoint ptr %q to i32
  %page = lshr i32 %address, 12
  %low = trunc i32 %page to i8
  %marked = or i8 %low, 1
  ret i8 %marked
}`)
	checker := refine.New(judge.Quick)
	trials, reason := checker.Trials(m, m.Funcs[0], refine.Processor{}, 2)
	if len(trials.Samples) != 2 {
		t.Fatalf("%d samples: %s", len(trials.Samples), reason)
	}
	s := trials.Samples[0]
	written := append([]byte{100 / byte(s.Arguments(make([]uint64, len(s.Buffers)))[0])}, s.Buffers[0].Bytes[1:]...)
	for want, seen := range map[string]refine.Observation{
		"ok":     {Result: []uint64{0xff}, Buffers: []refine.Memory{{Bytes: written}}},
		"value":  {Result: []uint64{0xfe}, Buffers: []refine.Memory{{Bytes: written}}},
		"memory": {Result: []uint64{0x21}, Buffers: []refine.Memory{{Bytes: []byte{^written[0]}}}},
		"ub":     {Trap: "a trap"},
	} {
		got := checker.Judge(m, m.Funcs[0], trials, []refine.Observation{seen})
		if outcome(got) != want && (want != "ok" || got.Verdict != verdict.Unknown) {
			t.Errorf("want %s, got %s", want, got.Describe())
		}
	}
}

func BenchmarkQuick(b *testing.B) {
	source, output := modules(b, `define i32 @f(i32 %x, i32 %y, ptr %p) {
  %a = add nsw i32 %x, 7
  %b = shl i32 %y, 3
  %c = xor i32 %a, %b
  %d = load i32, ptr %p
  %e = icmp ult i32 %c, %d
  br i1 %e, label %then, label %join
then:
  %g = mul i32 %c, 4
  store i32 %g, ptr %p
  br label %join
join:
  %h = phi i32 [ %g, %then ], [ %d, %0 ]
  %i = trunc i32 %h to i8
  %j = zext i8 %i to i32
  %k = call i32 @llvm.umin.i32(i32 %j, i32 %y)
  ret i32 %k
=>
  %a = add nsw i32 %x, 7
  %b = shl i32 %y, 3
  %c = xor i32 %a, %b
  %d = load i32, ptr %p
  %e = icmp ult i32 %c, %d
  %g = shl i32 %c, 2
  br i1 %e, label %then, label %join
then:
  store i32 %g, ptr %p
  br label %join
join:
  %h = phi i32 [ %g, %then ], [ %d, %0 ]
  %j = and i32 %h, 255
  %k = call i32 @llvm.umin.i32(i32 %j, i32 %y)
  ret i32 %k
`)
	checker := refine.New(judge.Quick)
	b.ReportAllocs()
	for b.Loop() {
		r := checker.Check(b.Context(), source, nil, output)[0]
		if r.Verdict != verdict.OK {
			b.Fatal(r.Describe())
		}
	}
}
