// Package shard is the unit of a campaign's work, in a form that can go to another machine and back.
package shard

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Task is one shard of one target.
type Task struct {
	Target      string          `json:"target"`
	Seed        uint64          `json:"seed"`
	Index       int             `json:"index"`
	Count       int             `json:"count"`
	MayEndEarly bool            `json:"may_end_early,omitempty"`
	Settings    search.Settings `json:"settings"`
	// Known lists the groups of suspects that the shard need not stop to confirm, since the campaign
	// can do that later. It can only for its own Version of the compiler.
	Known   []string `json:"known,omitempty"`
	Version string   `json:"version"`
	// Limits are the campaign's. Under tighter ones a failure would be taken for a hang that does not confirm.
	Limits judge.Limits `json:"limits"`

	// Baseline is set only where the campaign itself runs.
	Baseline judge.Target  `json:"-"`
	Seeds    *search.Seeds `json:"-"`
	Pool     *search.Pool  `json:"-"`
}

// Report is what came of a task.
type Report struct {
	Result search.Result `json:"result"`
	// Version is that of the compiler that ran it.
	Version string `json:"version"`
	// Tried lists the kinds of suspect that the shard stopped to confirm.
	Tried []string `json:"tried,omitempty"`
	// Defect is set if Fixpoint itself failed on the shard, which then has no result.
	Defect string `json:"defect,omitempty"`
}

// Runner runs tasks, here or elsewhere. It is called from several goroutines.
type Runner func(context.Context, Task) (Report, error)

// IsCostly reports whether confirming a suspect takes the whole time limit. A shard that waited for that would
// hold up the shards behind it, and lose its findings if the campaign ended meanwhile.
func IsCostly(suspect verdict.Result) bool {
	return suspect.Verdict == verdict.Hang || suspect.Verdict == verdict.Slow
}

// Recover turns a panic into an error when deferred. A campaign is deterministic, so one that died of a program
// would die of it again each time it was resumed.
func Recover(note func(error)) {
	p := recover()
	if p != nil {
		note(fmt.Errorf("a bug in Fixpoint, please report it: %v\n%s", p, debug.Stack()))
	}
}

// Run runs a task on this machine. If ctx ends first, the report has what was found until then.
func Run(ctx context.Context, target judge.Target, t Task) (report Report, err error) {
	report.Version = target.Profile().Version
	defer Recover(func(defect error) { report.Defect = defect.Error() })
	s := search.Shard{Seed: t.Seed, Index: t.Index, Count: t.Count, MayEndEarly: t.MayEndEarly, Settings: t.Settings, Seeds: t.Seeds, Pool: t.Pool, Baseline: t.Baseline}
	// What is known depends on timing, and the built-in compiler's results must not.
	if !target.Profile().Tool.InProcess {
		s.Known = t.Known
		var mu sync.Mutex
		s.SkipConfirm = func(suspect verdict.Result) bool {
			mu.Lock()
			defer mu.Unlock()
			kind := verdict.Group(suspect)
			later := t.Version == report.Version && (IsCostly(suspect) || slices.Contains(t.Known, kind))
			if later || slices.Contains(report.Tried, kind) {
				return true
			}
			report.Tried = append(report.Tried, kind)
			return false
		}
	}
	report.Result, err = search.Run(ctx, target, s)
	for _, f := range report.Result.Findings {
		if f.Result.Growth != nil {
			report.Tried = append(report.Tried, verdict.Group(f.Result))
		}
	}
	return report, err
}
