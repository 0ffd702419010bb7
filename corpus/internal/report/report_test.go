package report

import (
	"slices"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

func TestACommandNamesOnlyTheOrdersThatItNeeds(t *testing.T) {
	hang := func(orders ...string) verdict.Result { return verdict.Result{Verdict: verdict.Hang, Orders: orders} }
	for _, test := range []struct {
		target string
		result verdict.Result
		want   string
	}{
		{"builtin", hang(), ""},
		{"builtin", hang("reverse", "topological"), "reverse"},
		{"llc", hang("reverse"), ""},
		{"llc", hang("topological"), "topological"},
		{"builtin", verdict.Result{Verdict: verdict.Order, Orders: []string{"reverse"}}, ""},
		{
			"builtin",
			verdict.Result{Verdict: verdict.Order, Orders: []string{"random:7"}, Reason: "4 instructions in random:7 order, 3 in random:2 order"},
			"topological,reverse,random:7,random:2",
		},
	} {
		got := commandOf(record.Case{Target: test.target, Result: test.result}).Order
		if got != test.want {
			t.Errorf("%s in %v on %s: got %q, want %q", test.result.Verdict, test.result.Orders, test.target, got, test.want)
		}
	}
}

func TestOnlyACycleLeadsBackToItsStart(t *testing.T) {
	r := verdict.Result{Verdict: verdict.Hang, Evidence: verdict.Cycle, Steps: []verdict.Step{{IR: "a\n"}, {IR: "b\n"}, {IR: "a\n"}}}
	l := drawLoop(r)
	if !l.Ring || l.Grows || l.Steps[1].To != 1 || !slices.Equal(l.Steps[0].Diff, []diffLine{{"removed", "-a"}, {"added", "+b"}}) {
		t.Errorf("a cycle is %+v", l)
	}
	r.Evidence, r.Steps[2].IR = verdict.Growth, "c\n"
	l = drawLoop(r)
	if l.Ring || !l.Grows || l.Steps[1].To != 3 {
		t.Errorf("growth is %+v", l)
	}
}

func TestAStretchWithoutProgramsBelongsToTheNext(t *testing.T) {
	all := plots(record.Campaign{Timeline: []record.Sample{{Elapsed: time.Second}}, Sample: record.Sample{Elapsed: 2 * time.Second, Programs: 100}})
	if len(all) != 2 || all[0].Top != "50" || all[0].Points != "0.0,0.0 300.0,0.0 " {
		t.Errorf("got %+v", all)
	}
}
