package search

import (
	"maps"
	"math"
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
	// These take the place of the pool's, since one back end may refuse the very constructs that another is made for.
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
	p.Yields = maps.Clone(p.Yields)
	if p.Yields == nil {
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

// How long a shard runs one setting. The first turn is short, since a tool may have hundreds of settings.
const firstTurn, laterTurn = 300 * time.Millisecond, 3 * time.Second

func (p *Pool) turnOf(setting string) time.Duration {
	if p == nil || p.Yields[setting].Seconds == 0 {
		return firstTurn
	}
	return laterTurn
}

// shares returns how likely each setting is to get the next shard. Time goes in equal parts by the settings' own
// weights, to those that reach new code, to those that find new bugs, and to those that have had no turn. The last
// three dwindle when all is known.
func (p *Pool) shares(settings []judge.Setting) []float64 {
	var yields map[string]yield
	if p != nil {
		yields = p.Yields
	}
	speed := 1.0
	for _, y := range yields {
		speed += y.Compiled / y.Seconds / float64(len(yields))
	}
	const own, blocks, bugs, untried = 0, 1, 2, 3
	claims := make([][4]float64, len(settings))
	// The sums start at a negligible rate, so that these shares shrink to nothing when no setting finds anything.
	sums := [4]float64{own: 1, blocks: 5 * float64(len(yields)+1), bugs: 0.01 * float64(len(yields)+1), untried: 1}
	for i, s := range settings {
		y, tried := yields[s.Name]
		if tried {
			// Failures and refusals slow a setting down, so its speed accounts for them. One that has compiled nothing keeps
			// a small weight, since it may only have been unlucky.
			const least = 0.05
			claims[i][own] = float64(s.Weight) * min(1, max(least, 2*y.Compiled/y.Seconds/speed))
			// New code counts for more in a setting that has more users.
			claims[i][blocks], claims[i][bugs] = math.Sqrt(float64(s.Weight))*y.NewBlocks/y.Seconds, y.NewBugs/y.Seconds
		} else {
			claims[i][untried] = float64(s.Weight)
		}
		for part, claim := range claims[i] {
			sums[part] += claim
		}
	}
	shares := make([]float64, len(settings))
	for i, s := range settings {
		for part, claim := range claims[i] {
			shares[i] += claim / sums[part]
		}
		shares[i] /= max(p.turnOf(s.Name).Seconds(), yields[s.Name].Seconds)
	}
	return shares
}
