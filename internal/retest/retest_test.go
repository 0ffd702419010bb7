package retest

import (
	"context"
	"syscall"
	"testing"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

func crash(pass, message string, frames ...string) verdict.Result {
	return verdict.Result{Verdict: verdict.Crash, Pass: pass, Reason: message, Frames: frames, Function: "f"}
}

func cycle(pass string, repeats ...string) verdict.Result {
	return verdict.Result{Verdict: verdict.Hang, Evidence: verdict.Cycle, Pass: pass, Repeats: repeats, Function: "f"}
}

func wrong(pass string, evidence verdict.Evidence, rules ...string) verdict.Result {
	return verdict.Result{Verdict: verdict.Miscompile, Evidence: evidence, Pass: pass, Rules: rules, Function: "f"}
}

func TestCompare(t *testing.T) {
	const same, other, passes, unsure = verdict.Fails, verdict.FailsOtherwise, verdict.Passes, verdict.CannotTell
	segv := syscall.SIGSEGV.String()
	timeout := verdict.Result{Verdict: verdict.Hang, Evidence: verdict.Timeout, Pass: "isel"}
	on := func(machine string, r verdict.Result) verdict.Result {
		r.Machine = machine
		return r
	}
	for name, c := range map[string]struct {
		known, seen           verdict.Result
		sameBuild, otherBuild verdict.Answer
	}{
		"one crash":                 {crash("gvn", segv, "a", "b"), crash("gvn", segv, "a", "b"), same, same},
		"a helper is inlined":       {crash("gvn", segv, "a", "b"), crash("gvn", segv, "b", "c"), other, same},
		"another stack":             {crash("gvn", segv, "a", "b"), crash("gvn", segv, "c", "d"), other, other},
		"another pass":              {crash("gvn", segv, "a"), crash("dse", segv, "a"), other, other},
		"another message":           {crash("", "bug A"), crash("", "bug B"), other, other},
		"other numbers and names":   {crash("isel", "bad %x of 3"), crash("isel", "bad %y of 4"), same, same},
		"an assertion for a segv":   {crash("gvn", segv, "a", "b"), crash("gvn", "Assertion `p' failed", "b"), other, same},
		"a message for any segv":    {crash("", segv), crash("", "bug A"), other, other},
		"a crash for a miscompile":  {crash("gvn", segv), wrong("gvn", verdict.WrongValue), other, other},
		"one cycle":                 {cycle("isel", "and => or"), cycle("isel", "and => or"), same, same},
		"a cycle with other steps":  {cycle("isel", "and => or", "or => and"), cycle("isel", "and => xor", "xor => and"), other, same},
		"another cycle":             {cycle("isel", "and => or"), cycle("isel", "fneg => fsub"), other, other},
		"a cycle that was not seen": {cycle("isel", "and => or"), timeout, same, same},
		"a hang in another pass":    {cycle("gvn", "and => or"), timeout, other, other},
		"another machine":           {on("x86", timeout), on("riscv", timeout), other, other},
		"poison for a value":        {wrong("gvn", verdict.WrongValue), wrong("gvn", verdict.ExtraPoison), other, same},
		"another wrong rewrite":     {wrong("instcombine", "", "add(xor) => sub"), wrong("instcombine", "", "select(icmp) => and"), other, other},
		"ok":                        {timeout, verdict.Result{Verdict: verdict.OK}, passes, passes},
		"only costly":               {timeout, verdict.Result{Verdict: verdict.Order}, passes, passes},
		"only slow":                 {timeout, verdict.Result{Verdict: verdict.Slow}, unsure, unsure},
		"unknown":                   {timeout, verdict.Result{Verdict: verdict.Unknown}, unsure, unsure},
	} {
		got := Compare(c.known, c.seen, SameBuild)
		if got != c.sameBuild {
			t.Errorf("%s, on the same build: got %q, want %q", name, got, c.sameBuild)
		}
		got = Compare(c.known, c.seen, OtherBuild)
		if got != c.otherBuild {
			t.Errorf("%s, on another build: got %q, want %q", name, got, c.otherBuild)
		}
	}
}

// compiler stands for a command that has some orders, and gives each of them an outcome.
type compiler struct {
	judge.Target
	command  string
	orders   []string
	outcomes map[string]judge.Outcome
	// broken makes it give the same outcome for an empty function.
	broken bool
}

func (c compiler) Profile() judge.Profile {
	command, _ := toolcmd.Split(c.command)
	return judge.Profile{Command: command, Orders: c.orders}
}

func (c compiler) Check(_ context.Context, p judge.Program, o judge.Options) (judge.Outcome, error) {
	if len(o.Orders) == 0 {
		o.Orders = []string{judge.Written}
	}
	for _, order := range o.Orders {
		outcome, ok := c.outcomes[order]
		if ok && (c.broken || p.Name == "bug") {
			return outcome, nil
		}
	}
	return judge.Outcome{Result: verdict.Result{Verdict: verdict.OK, Judged: true}}, nil
}

func TestOnFollowsTheOrderAndTheCommand(t *testing.T) {
	const topological, reverse, written = judge.Topological, judge.Reverse, judge.Written
	both, inText := []string{reverse, topological}, []string{written, judge.Permuted}
	loop := cycle("isel", "and => or")
	loop.Machine = "x86"
	in := func(order string, r verdict.Result) map[string]judge.Outcome {
		return map[string]judge.Outcome{order: {Result: r}}
	}
	uncompared := verdict.Result{Verdict: verdict.Unknown, Reason: "not modelled"}
	for name, c := range map[string]struct {
		known  verdict.Result
		order  string
		target compiler
		want   verdict.Answer
	}{
		"a compiler is no regression of itself": {loop, topological, compiler{command: "llc", orders: both, outcomes: in(topological, loop)}, verdict.Fails},
		"only another order fails":              {loop, topological, compiler{command: "llc", orders: both, outcomes: in(reverse, loop)}, verdict.Passes},
		"the order is missing":                  {loop, topological, compiler{command: "llc", orders: inText}, verdict.CannotTell},
		"it fails without the order":            {loop, topological, compiler{command: "llc", orders: inText, outcomes: in(written, loop)}, verdict.Fails},
		"the command has the order":             {loop, topological, compiler{command: "llc -" + verdict.OrderFlag, orders: inText}, verdict.Passes},
		"the program is permuted already":       {loop, judge.Permuted, compiler{command: "llc", orders: inText, outcomes: in(written, loop)}, verdict.Fails},
		"a random order":                        {loop, "random:3", compiler{command: "builtin", orders: both, outcomes: in("random:3", loop)}, verdict.Fails},
		"finishing is enough for a hang":        {loop, written, compiler{command: "llc", outcomes: in(written, uncompared)}, verdict.Passes},
		"but not for a miscompile":              {wrong("gvn", ""), written, compiler{command: "opt", outcomes: in(written, uncompared)}, verdict.CannotTell},
		"nor is an ok that compared nothing": {
			wrong("gvn", ""), written, compiler{command: "opt", outcomes: in(written, verdict.Result{Verdict: verdict.OK})}, verdict.CannotTell,
		},
		"it is refused": {
			loop, written, compiler{command: "llc", outcomes: map[string]judge.Outcome{written: {Result: uncompared, Refused: true}}}, verdict.CannotTell,
		},
		"it crashes on anything": {
			crash("gvn", "aborted", "a"), written,
			compiler{command: "opt", outcomes: in(written, verdict.Result{Verdict: verdict.Crash, Reason: "aborted"}), broken: true}, verdict.CannotTell,
		},
	} {
		c.known.Orders = []string{c.order}
		got, err := Bug{Program: judge.Program{Name: "bug"}, Result: c.known}.On(t.Context(), c.target)
		if err != nil || got.Answer != c.want {
			t.Errorf("%s: got %q (%s) and %v, want %q", name, got.Answer, got.Why(), err, c.want)
		}
	}
}

func TestDescribeSortsVersionsAndNamesTheFirstThatFails(t *testing.T) {
	got := Describe([]verdict.Attempt{
		{Target: "c", Version: "LLVM version 22.1.0", Answer: verdict.Fails},
		{Target: "b", Version: "LLVM version 9.0.1", Answer: verdict.Passes},
		{Target: "d", Version: "LLVM version 16.0.6", Answer: verdict.CannotTell, Reason: "no such pass"},
		{Target: "a", Version: "LLVM version 19.1.7", Answer: verdict.Fails},
	})
	const want = `  b          passes in LLVM version 9.0.1
  d          cannot tell in LLVM version 16.0.6 (no such pass)
  a          fails in LLVM version 19.1.7
  c          fails in LLVM version 22.1.0
  The first version that fails is LLVM version 19.1.7. The last before it that passes is LLVM version 9.0.1.
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
