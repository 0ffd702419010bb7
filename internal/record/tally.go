package record

import "cmp"

// Tally says how much of one target was really tested.
type Tally struct {
	Programs int `json:"programs"`
	// Compiled counts the programs that the compiler took and finished.
	Compiled int `json:"compiled,omitempty"`
	// Judged counts the programs whose behaviour was compared on a well-defined input.
	Judged int `json:"judged"`
	// Paired counts the programs whose output was held against a baseline's, and Reached those for which it differed.
	Paired  int `json:"paired,omitempty"`
	Reached int `json:"reached,omitempty"`
	// NotCompiled and NotJudged say why, of the first program for which that is known.
	NotCompiled string `json:"not_compiled,omitempty"`
	NotJudged   string `json:"not_judged,omitempty"`
}

// Add counts later programs too.
func (t *Tally) Add(later Tally) {
	t.Programs += later.Programs
	t.Compiled += later.Compiled
	t.Judged += later.Judged
	t.Paired += later.Paired
	t.Reached += later.Reached
	t.NotCompiled, t.NotJudged = cmp.Or(t.NotCompiled, later.NotCompiled), cmp.Or(t.NotJudged, later.NotJudged)
}
