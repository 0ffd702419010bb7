package diagnose

import (
	"slices"
	"strings"
)

// CloningPass returns the pass that keeps a loop pipeline busy, if the log ends in a long stretch of one, or "".
// Such a run is stopped in any of the pipeline's passes, but only those that clone loops give it more to do.
func CloningPass(log string) string {
	const stretch, longestPipeline, start = 200, 8, "Running pass: "
	var passes []string
	for range stretch {
		at := strings.LastIndex(log, start)
		if at < 0 {
			return ""
		}
		pass, _, _ := strings.Cut(log[at+len(start):], " ")
		log = log[:at]
		if !slices.Contains(passes, pass) {
			passes = append(passes, pass)
		}
	}
	for _, pass := range []string{"SimpleLoopUnswitchPass", "LoopFullUnrollPass", "LoopBoundSplitPass"} {
		if len(passes) <= longestPipeline && slices.Contains(passes, pass) {
			return pass
		}
	}
	return ""
}
