package search

import (
	"maps"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Trial says how a shard of a campaign that varies its target spent its time.
type Trial struct {
	Setting string        `json:"setting"`
	Took    time.Duration `json:"took"`
	// Bugs holds the groups of its findings.
	Bugs []hash `json:"bugs,omitempty"`
}

func newTrial(setting string, took time.Duration, findings []Finding) *Trial {
	if setting == "" {
		return nil
	}
	t := &Trial{Setting: setting, Took: took}
	for _, f := range findings {
		t.Bugs = append(t.Bugs, hashText(verdict.Group(f.Result)))
	}
	return t
}

// yield is what the shards of one setting gave. The numbers are averages for a shard, in which the latest count most.
type yield struct {
	Seconds, Compiled, NewBlocks, NewBugs float64
	// These take the place of the pool's, since one back end refuses what another is about.
	Suspects map[hash]stats `json:",omitempty"`
	Attempts []attempt      `json:",omitempty"`
}

// maxSettingSuspects is smaller than maxSuspects, since a tool may have hundreds of settings.
const maxSettingSuspects = 1024

// learnTrial takes what belongs to the setting out of a result.
func (p *Pool) learnTrial(r *Result) {
	if r.Trial == nil {
		return
	}
	known := len(p.Bugs)
	for _, bug := range r.Trial.Bugs {
		if !slices.Contains(p.Bugs, bug) {
			p.Bugs = append(slices.Clip(p.Bugs), bug)
		}
	}
	y, tried := p.Yields[r.Trial.Setting]
	follow := func(average *float64, seen float64) {
		const latest = 0.3
		if !tried {
			*average = seen
		}
		*average += latest * (seen - *average)
	}
	follow(&y.Seconds, max(r.Trial.Took, time.Millisecond).Seconds())
	follow(&y.NewBlocks, float64(r.NewBlocks))
	follow(&y.NewBugs, float64(len(p.Bugs)-known))
	follow(&y.Compiled, float64(r.Compiled))
	y.Suspects, r.Feedback.Suspects = withSuspects(y.Suspects, r.Feedback.Suspects, maxSettingSuspects), nil
	y.Attempts, r.Feedback.Attempts = withAttempts(y.Attempts, r.Feedback.Attempts), nil
	if p.Yields = maps.Clone(p.Yields); p.Yields == nil {
		p.Yields = map[string]yield{}
	}
	p.Yields[r.Trial.Setting] = y
}

// under returns the pool as the shards of one setting see it.
func (p *Pool) under(setting string) *Pool {
	if p == nil || setting == "" {
		return p
	}
	view := *p
	view.Suspects, view.Attempts = p.Yields[setting].Suspects, p.Yields[setting].Attempts
	return &view
}

// shares returns how likely each setting is to get the next shard. Time goes in three equal parts: by the settings'
// own weights, to those that reach new code, and to those that find new bugs. The last two dwindle when all is known.
func (p *Pool) shares(settings []judge.Setting) []float64 {
	var yields map[string]yield
	if p != nil {
		yields = p.Yields
	}
	// The averages of all settings start from rates that are as good as none.
	speed, blocks, bugs, seconds := 1.0, 5.0, 0.01, 0.0
	for _, s := range settings {
		if y, tried := yields[s.Name]; tried {
			n := float64(len(yields))
			speed, seconds = speed+y.Compiled/y.Seconds/n, seconds+y.Seconds/n
			blocks, bugs = blocks+y.NewBlocks/y.Seconds/n, bugs+y.NewBugs/y.Seconds/n
		}
	}
	shares := make([]float64, len(settings))
	for i, s := range settings {
		// One that has not been tried may be the best, and one that compiles nothing may only have been unlucky.
		const untried, least = 12, 0.05
		shares[i] = untried
		if y, tried := yields[s.Name]; tried {
			// Failures and refusals show as lost speed.
			own := min(1, max(least, 2*y.Compiled/y.Seconds/speed))
			shares[i] = (own + (y.NewBlocks/blocks+y.NewBugs/bugs)/y.Seconds) * seconds / max(y.Seconds, seconds/2)
		}
		shares[i] *= float64(s.Weight)
	}
	return shares
}
