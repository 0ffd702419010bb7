package pattern

import (
	"cmp"
	"math"
	"slices"
)

// A run is a stretch of pieces that repeat. Each name in it is the same in all copies, or moves on evenly.
type run struct {
	start, period, copies int
}

const (
	// longestPeriod bounds the search, whose time grows with it. An unrolled body is seldom longer.
	longestPeriod = 400
	// fewestCopies is how many it takes to see that names move on evenly.
	fewestCopies = 3
)

func (r run) end() int { return r.start + r.period*r.copies }

// copyAt returns the copy that a piece is in, or would be in if the run went on.
func (r run) copyAt(piece int) int {
	return int(math.Floor(float64(piece-r.start) / float64(r.period)))
}

// runsOf returns runs that do not overlap, the longest first.
func runsOf(pieces []piece) (runs []run) {
	type stretch struct{ start, end, period int }
	var stretches []stretch
	for period := 1; period <= min(longestPeriod, len(pieces)/fewestCopies); period++ {
		last := len(pieces) - 2*period
		for start := 0; start < last; start++ {
			at := start
			for at < last && isRegular(pieces[at], pieces[at+period], pieces[at+2*period]) {
				at++
			}
			if at-start >= period {
				stretches = append(stretches, stretch{start, at + 2*period, period})
			}
			start = at
		}
	}
	slices.SortStableFunc(stretches, func(a, b stretch) int { return (b.end - b.start) - (a.end - a.start) })
	taken := make([]bool, len(pieces))
	for _, s := range stretches {
		for s.start < s.end && taken[s.start] {
			s.start++
		}
		i := slices.Index(taken[s.start:s.end], true)
		if i >= 0 {
			s.end = s.start + i
		}
		r := run{s.start, s.period, (s.end - s.start) / s.period}
		if r.copies < fewestCopies {
			continue
		}
		runs = append(runs, r)
		for i := r.start; i < r.end(); i++ {
			taken[i] = true
		}
	}
	return runs
}

// isRegular reports whether three pieces could be one piece of three copies in a row.
func isRegular(a, b, c piece) bool {
	if a.shape != b.shape || b.shape != c.shape {
		return false
	}
	for i, t := range a.tokens {
		if t.kind != b.tokens[i].kind || t.kind != c.tokens[i].kind {
			return false
		}
		if t.kind == nameToken && b.tokens[i].value-t.value != c.tokens[i].value-b.tokens[i].value {
			return false
		}
	}
	return true
}

// A link says that the copies of one run use names that first occur in those of another, or in its own.
type link struct {
	// piece and token are where the first copy has the name.
	piece, token int
	to           int
	// Copy k uses copy first+k*direction of the other run.
	first, direction int
}

// linksOf returns those of a run. It fails if names move on through something that is no run.
func linksOf(pieces []piece, runs []run, from run) (links []link, ok bool) {
	for at := from.start; at < from.start+from.period; at++ {
		for i, t := range pieces[at].tokens {
			stride := pieces[at+from.period].tokens[i].value - t.value
			if t.kind != nameToken || stride == 0 {
				continue
			}
			middle := pieces[at+from.copies/2*from.period].tokens[i].value / placesPerPiece
			to := slices.IndexFunc(runs, func(r run) bool { return r.start <= middle && middle < r.end() })
			if to < 0 || max(stride, -stride) != runs[to].period*placesPerPiece {
				return nil, false
			}
			links = append(links, link{at, i, to, runs[to].copyAt(t.value / placesPerPiece), cmp.Compare(stride, 0)})
		}
	}
	return links, true
}
