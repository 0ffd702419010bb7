package campaign

import (
	"slices"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
)

func TestHangsComeBeforeMiscompiles(t *testing.T) {
	of := func(kind verdict.Kind, minimal bool) record.Case {
		return record.Case{Result: verdict.Result{Verdict: kind}, Minimal: minimal}
	}
	want := []*job{
		{Job: record.Job{Suspect: true, Case: of(verdict.Hang, false)}},
		{Job: record.Job{Finding: "a", Case: of(verdict.Hang, false)}},
		{Job: record.Job{Finding: "b", Case: of(verdict.Hang, true)}},
		{Job: record.Job{Finding: "c", Case: of(verdict.Miscompile, false)}},
		{Job: record.Job{Finding: "d", Case: of(verdict.Hang, false)}, inherited: true},
	}
	got := slices.Clone(want)
	slices.Reverse(got)
	slices.SortStableFunc(got, byPriority)
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func idleCampaign(t *testing.T, jobs int) *campaign {
	t.Helper()
	testenv.Need(t, "cat")
	target, err := oracle.NewTarget(t.Context(), "cat", oracle.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { target.Close() })
	c := &campaign{Settings: Settings{Targets: []*oracle.Target{target}, Jobs: jobs}, schedule: newSchedule()}
	c.targets = c.newStates()
	return c
}

func TestOneSlotIsSharedWithTheSearch(t *testing.T) {
	c := idleCampaign(t, 1)
	bug := record.Case{Target: "cat", Original: "define void @f() {\n  ret void\n}\n", Result: verdict.Result{Verdict: verdict.Miscompile}}
	j := &job{Job: record.Job{Owner: "cat", Suspect: true, Case: bug}, owner: c.targets[0]}
	c.jobs = []*job{j}
	// step lets an hour pass.
	step := func() {
		c.accounted = c.accounted.Add(-time.Hour)
		c.account()
		c.startJobs(t.Context(), t.Context())
	}

	// The job has used up its turn when it first runs the compiler.
	j.turn = &turn{resume: make(chan struct{})}
	c.run(j)
	step()
	go func() { c.jobDone <- c.work(c.gated(t.Context(), j), j, 1) }()
	select {
	case <-c.jobDone:
		t.Fatal("the job kept the only slot")
	case <-c.jobPaused:
		c.pause(j)
	}
	c.startJobs(t.Context(), t.Context())
	if j.state != paused {
		t.Fatal("the job went on before the search had its turn")
	}
	c.runningShards = 1
	step()
	step() // each is a little over an hour, so one might not make up for the job's
	c.runningShards = 0
	c.startJobs(t.Context(), t.Context())
	if j.state != running {
		t.Fatal("the job did not get the slot back")
	}
	done := <-c.jobDone
	if done.err != nil {
		t.Error(done.err)
	}
}

func TestNewSuspectPausesAReduction(t *testing.T) {
	for rank, pauses := range []bool{true, false} {
		c := idleCampaign(t, 2)
		reduction := &job{Job: record.Job{Finding: "a"}, owner: c.targets[0], turn: &turn{}}
		c.jobs = []*job{reduction, {Job: record.Job{Suspect: true, Rank: rank}, owner: c.targets[0]}}
		c.run(reduction)
		c.startJobs(t.Context(), t.Context())
		if reduction.turn.over.Load() != pauses || c.runningJobs != 1 {
			t.Errorf("with a suspect of rank %d, %d jobs run and the turn is over: %t", rank, c.runningJobs, !pauses)
		}
	}
}
