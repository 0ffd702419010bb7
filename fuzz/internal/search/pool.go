package search

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/fuzz/internal/feedback"
)

// The bounds of a pool.
const (
	maxKept     = 2000
	maxKeptText = 1200
	maxSeen     = 1 << 17
	maxTried    = 1 << 20
	maxSuspects = 4096
)

// A feature is avoided only after minFailures failures, since one or two may have had it by chance.
const minFailures = 3

// Pool is what earlier shards learned about one target. It never changes, and nil is an empty one.
// Its fields are exported only to be stored.
type Pool struct {
	// Kept holds the programs that fired a new pair of rules, the newest last.
	Kept []string
	// Aimed holds those that reached the patch, under a baseline.
	Aimed []string `json:",omitempty"`
	// Seen holds what the compiler has been seen to do, and Tried the mutants of a few seeds.
	Seen, Tried filter
	Suspects    map[hash]stats
	Attempts    []attempt `json:",omitempty"`
	// Written counts the kinds of operation that the compiler has added to programs, until they are familiar.
	Written map[hash]int `json:",omitempty"`
	// Corpus is added for the shards of a real compiler. The store keeps it apart, for each build.
	Corpus *feedback.Corpus `json:",omitempty"`
	// Programs and Hangs give the rate of hangs so far.
	Programs, Hangs int
	// Yields and Bugs hold what each setting gave, and the groups of all their findings, if the target varies.
	Yields map[string]yield `json:",omitempty"`
	Bugs   []hash           `json:",omitempty"`
}

// stats counts the programs with one feature. Cost is the time that their failures took, as a number of programs
// that could have been run in it.
type stats struct{ Failed, Cost, Tried int }

func (r stats) plus(s stats) stats {
	return stats{r.Failed + s.Failed, r.Cost + s.Cost, r.Tried + s.Tried}
}

// avoided reports whether a feature's failures take more time than its programs.
func (r stats) avoided() bool { return r.Failed >= minFailures && r.Cost > r.Tried }

// Feedback is what one shard learned.
type Feedback struct {
	Kept     []keptProgram  `json:"kept,omitempty"`
	Aimed    []string       `json:"aimed,omitempty"`
	Seen     []hash         `json:"seen,omitempty"`
	Tried    []hash         `json:"tried,omitempty"`
	Suspects map[hash]stats `json:"suspects,omitempty"`
	Attempts []attempt      `json:"attempts,omitempty"`
	Written  map[hash]int   `json:"written,omitempty"`
}

// keptProgram is a program worth keeping, unless another shard has shown the same thing first.
type keptProgram struct {
	Text string `json:"text"`
	For  hash   `json:"for"`
}

// Len returns the number of programs that the pool keeps.
func (p *Pool) Len() int {
	if p == nil {
		return 0
	}
	return len(p.Kept)
}

// Merge returns the pool that has also learned from some shards, which must come in the order of their indices.
func (p *Pool) Merge(results ...Result) *Pool {
	next := &Pool{}
	if p != nil {
		*next = *p
	}
	next.Kept, next.Aimed = slices.Clip(next.Kept), slices.Clip(next.Aimed)
	for _, result := range results {
		next.learnTrial(&result)
		next.learn(result.Feedback)
		next.Programs, next.Hangs = next.Programs+result.Programs, next.Hangs+result.Hangs
	}
	return next
}

func (p *Pool) learn(l Feedback) {
	for _, k := range l.Kept {
		if !p.Seen.has(k.For) {
			p.Kept = append(p.Kept, k.Text)
		}
	}
	p.Aimed = append(p.Aimed, l.Aimed...)
	p.Kept, p.Aimed = p.Kept[max(0, len(p.Kept)-maxKept):], p.Aimed[max(0, len(p.Aimed)-maxAimed):]
	p.Seen, p.Tried = p.Seen.with(l.Seen, maxSeen), p.Tried.with(l.Tried, maxTried)
	p.Suspects, p.Attempts = withSuspects(p.Suspects, l.Suspects, maxSuspects), withAttempts(p.Attempts, l.Attempts)
	p.Written = withWritten(p.Written, l.Written)
}

// withSuspects returns the sum of two counts, for at most that many features.
func withSuspects(known, more map[hash]stats, most int) map[hash]stats {
	if len(more) == 0 {
		return known
	}
	sum := maps.Clone(more)
	for feature, r := range known {
		sum[feature] = sum[feature].plus(r)
	}
	// The features that failed least often go first.
	for least := 2; len(sum) > most; least *= 2 {
		maps.DeleteFunc(sum, func(_ hash, r stats) bool { return r.Failed < least })
	}
	return sum
}

// avoids turns down most programs with a feature that keeps failing, so that one frequent bug, or something that
// the compiler does not support, cannot eat the campaign's time. Some always pass, which lets a feature that was
// only present by chance recover.
func (p *Pool) avoids(c *choose.Chooser, features []hash) bool {
	if len(p.Suspects) == 0 {
		return false
	}
	worst := stats{Tried: 1}
	for _, feature := range features {
		r := p.Suspects[feature]
		if r.avoided() && r.Cost*worst.Tried > worst.Cost*r.Tried {
			worst = r
		}
	}
	return worst.Cost > 0 && c.Intn(worst.Cost) >= worst.Tried
}

// Marshal returns the pool as a few megabytes at most.
func (p *Pool) Marshal() ([]byte, error) { return json.Marshal(p) }

// UnmarshalPool reads what Marshal wrote.
func UnmarshalPool(data []byte) (*Pool, error) {
	p := &Pool{}
	err := json.Unmarshal(data, p)
	if err != nil {
		return nil, fmt.Errorf("the stored seed pool is damaged: %w", err)
	}
	return p, nil
}
