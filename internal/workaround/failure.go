package workaround

import (
	"regexp"
	"time"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

// For returns a search that knows where a compiler fails. limit is the CPU time that it had.
func For(failure verdict.Result, limit time.Duration) Search {
	s := Search{Frames: failure.Frames, Machine: failure.Machine, Limit: limit}
	for _, pass := range []string{failure.Pass, failure.Inflater} {
		if pass != "" && pass != verdict.RequiredPasses {
			s.Passes = append(s.Passes, pass)
		}
	}
	if failure.Verdict == verdict.Slow && len(failure.Profile) > 0 {
		// A command that finishes must lose most of the time of its slow pass.
		seconds := failure.Profile[0].Seconds / 3
		for _, other := range failure.Profile[1:] {
			seconds += other.Seconds
		}
		s.Limit = min(limit, time.Duration(seconds*float64(time.Second)))
	}
	return s
}

// IsNarrow reports whether a search has found something better than a lower level of optimization.
func IsNarrow(words []string) bool {
	return len(words) > 0 && !level.MatchString(words[len(words)-1])
}

var level = regexp.MustCompile(`O\d$|opt-level=`)
