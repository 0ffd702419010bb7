package profile

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

// A recording is a log with the samples that were taken while it was written.
type recording struct {
	log     string
	samples []observe.Sample
}

func (r *recording) run(line string, cpu time.Duration, innermostFirst ...string) {
	r.log += "Running pass: " + line + "\n"
	r.samples = append(r.samples, observe.Sample{CPU: cpu, Logged: int64(len(r.log)), Symbols: innermostFirst})
}

func TestTheSlowPassHasItsCallsAndItsInflater(t *testing.T) {
	const known, simplify = "_ZN4llvm15ScalarEvolution16isKnownPredicateEv", "_ZN4llvm17simplifyUsersOfIVEv"
	var r recording
	r.run("SROAPass on f (40 instructions)", time.Millisecond)
	r.run("LoopUnrollPass on f (30 instructions)", 60*time.Millisecond)
	r.run("GVNPass on f (900 instructions)", 300*time.Millisecond, known, known, simplify, "_ZN4llvm7GVNPass3runEv")
	r.run("GVNPass on f (800 instructions)", 100*time.Millisecond, simplify)
	r.run("DCEPass on f (700 instructions)", time.Second, "_ZN4llvm14raw_fd_ostream10write_implEPKcm")
	got := Of(r.samples, r.log, "")
	if len(got) != 2 || got[1].Pass != "loop-unroll" {
		t.Fatalf("got %+v", got)
	}
	hot := got[0]
	if hot.Pass != "gvn" || hot.Function != "f" || hot.Seconds != 0.4 || hot.Before != 900 || hot.After != 800 || hot.Inflater != "loop-unroll" {
		t.Errorf("got %+v", hot)
	}
	want := []string{"ScalarEvolution::isKnownPredicate", "simplifyUsersOfIV"}
	if !slices.Equal(hot.Growing(), want) {
		t.Errorf("the calls are %v", hot.Calls)
	}
}

func TestALoopPipelineIsChargedToThePassThatClones(t *testing.T) {
	for after, want := range map[string]string{"": "simple-loop-unswitch", "5000": "simple-loop-unswitch", "60": "licm"} {
		var r recording
		r.run("LCSSAPass on f (50 instructions)", 0)
		for range 200 {
			r.run("LICMPass on loop %l in function f", 2*time.Millisecond)
			r.run("SimpleLoopUnswitchPass on loop %l in function f", time.Millisecond)
		}
		if after != "" {
			r.run("SimplifyCFGPass on f ("+after+" instructions)", 0)
		}
		got := Of(r.samples, r.log, "")
		if got[0].Pass != want {
			t.Errorf("with %q instructions after it: %+v", after, got)
		}
	}
}

func TestTimeBeforeTheFirstPassIsReading(t *testing.T) {
	samples := []observe.Sample{{CPU: time.Second}}
	got := Of(samples, "Running pass: DCEPass on f (1 instruction)\n", "dce")
	if !strings.Contains(got[0].Pass, Reading) {
		t.Errorf("got %+v", got)
	}
}

func TestFunctionsThatTakeEquallyLongComeByName(t *testing.T) {
	var r recording
	for _, name := range strings.Fields("j i h g f e d c b a") {
		r.run("GVNPass on "+name+" (9 instructions)", time.Second)
	}
	var got string
	for _, cost := range Of(r.samples, r.log, "") {
		got += cost.Function
	}
	if got != "abcdef" {
		t.Errorf("got %s", got)
	}
}
