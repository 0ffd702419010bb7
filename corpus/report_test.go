package corpus

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/lit"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// markup means something in HTML, in Markdown, to lit, to a shell and to a terminal.
const markup = "</pre><img src=x>``` RUN: $(false) \x1b[2J"

func awkwardCases() []Case {
	one, two := "define void @f() {\n  ; "+markup+"\n}\n", "define void @f() {\n  ; two\n}\n"
	return []Case{{
		Result: verdict.Result{
			Verdict: verdict.Hang, Evidence: verdict.Cycle, Rules: []string{"there", markup},
			Steps: []verdict.Step{{IR: one}, {Rule: "there", IR: two}, {Rule: markup, IR: one}},
		},
		Target: "builtin", Version: markup, Original: one, Explanation: markup + strings.Repeat(" long", 100),
	}, {
		Result: verdict.Result{
			Verdict: verdict.Miscompile, Evidence: verdict.WrongValue, Pass: "gvn", Reason: markup,
			Witness: &verdict.Witness{Args: []string{"1", markup}, Source: "i8 3", Output: "i8 4", Undef: true},
		},
		Target: "opt '-passes=gvn<no-pre>'", Original: two,
	}}
}

func TestLitTest(t *testing.T) {
	test := LitTest(awkwardCases()[1])
	want := `; RUN: opt '-passes=gvn<no-pre>' -S < %s
; RUN: fixpoint check %s --target 'opt '\''-passes=gvn<no-pre>'\'''
; END.
`
	if !bytes.HasPrefix(test, []byte(want)) || !bytes.Contains(test, []byte("; This rests on undef.\n")) {
		t.Errorf("got:\n%s", test)
	}
	read, err := lit.Read("", test)
	if err != nil || len(read.Runs) != 2 || bytes.Count(test, []byte("RUN:")) != 2 {
		t.Errorf("its RUN lines read as %v, %v", read, err)
	}
}

func TestBugReportKeepsTextInItsFences(t *testing.T) {
	for _, c := range awkwardCases() {
		report := string(BugReport(Finding{Signature: markup, Builds: []Build{{Version: markup}}}, c))
		prose := regexp.MustCompile("(?s)\n````.*?\n````\n|```` .*? ````|\\\\<").ReplaceAllString(report, "")
		if strings.Contains(prose, "<img") || !strings.Contains(report, "<img") || strings.Contains(report, "\x1b") {
			t.Errorf("got:\n%s", report)
		}
	}
}

func TestLitTestNamesVerdictsThatDoNotFailByThemselves(t *testing.T) {
	for want, c := range map[string]Case{
		"--target 'opt -O2' --fail-on slow\n": {Target: "opt -O2", Result: verdict.Result{Verdict: verdict.Slow, Orders: []string{"written"}}},
		"--target llc --fail-on order\n":      {Target: "llc", Result: verdict.Result{Verdict: verdict.Order, Orders: []string{"permuted"}}},
		"--orders topological,reverse,random:7 --fail-on order\n": {Target: "builtin", Result: verdict.Result{
			Verdict: verdict.Order, Orders: []string{"reverse"}, Reason: "4 instructions in reverse order, 3 in random:7 order",
		}},
	} {
		test := string(LitTest(c))
		if !strings.Contains(test, want) {
			t.Errorf("want %q in:\n%s", want, test)
		}
	}
}
