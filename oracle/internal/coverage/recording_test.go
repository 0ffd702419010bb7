package coverage_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle/internal/coverage"
	"github.com/fixpoint/fixpoint/oracle/internal/driver"
)

func TestBlockIsReportedOnceUnlessItIsArmedAgain(t *testing.T) {
	testenv.Need(t, "opt-22")
	opt, err := driver.Open(t.Context(), toolcmd.New("opt-22", "-passes=instsimplify"), judge.Limits{CPU: time.Minute, Memory: 2 << 30})
	if err != nil {
		t.Fatal(err)
	}
	defer opt.Close()
	m, err := opt.Coverage()
	if err != nil && testenv.Required() {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip(err)
	}
	record := func() *coverage.Recording {
		var program []byte
		for _, f := range [][2]string{{"plain", "add i8 %x, 1"}, {"folds", "udiv i8 %x, %x"}} {
			program = fmt.Appendf(program, "define i8 @%s(i8 %%x) {\n  %%y = %s\n  ret i8 %%y\n}\n", f[0], f[1])
		}
		r := m.Record()
		run, err := opt.Run(t.Context(), judge.Invocation{Input: program, Discard: true, Setups: []func(*ptrace.Tracee) error{r.Setup}})
		if err != nil || r.Err != nil || run.Ending != judge.Finished {
			t.Fatalf("the run ends with %q: %v, %v", run.Message, err, r.Err)
		}
		return r
	}
	// A few blocks depend on addresses, so each step asks only for most of them, or for none.
	m.Know("first", nil)
	division := record().Functions["folds"]
	seenIn := func(r *coverage.Recording) int {
		return len(slices.DeleteFunc(slices.Clone(r.Functions["folds"]), func(b judge.Block) bool { return !slices.Contains(division, b) }))
	}
	if len(division) < 10 {
		t.Fatalf("folding a division runs %d new blocks", len(division))
	}
	n := seenIn(record())
	if n != 0 {
		t.Errorf("%d blocks are reported twice", n)
	}
	spent := m.Retry(division)
	if len(spent) > 0 || 2*seenIn(record()) < len(division) {
		t.Errorf("blocks that are retried are not reported again, and %d are spent", len(spent))
	}
	m.Retry(division)
	m.Retry(division)
	spent = m.Retry(division)
	if !slices.Equal(spent, division) {
		t.Errorf("a fourth retry gives up on %d of %d blocks", len(spent), len(division))
	}
	m.Know("second", division[1:])
	r := record()
	if seenIn(r) > 1 || r.IsEmpty() {
		t.Errorf("another campaign that knows all but one of the blocks gets %d of them", seenIn(r))
	}
}
