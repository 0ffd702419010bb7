package diagnose

import (
	"regexp"
	"strings"
)

// loopLogLine has the forms that LLVM 14 to 22 log for a loop pass.
var loopLogLine = regexp.MustCompile(`^ *Running pass: (\S+) on (?:loop |(?:Parallel )?Loop at depth \d+ containing: )?%?([^\s<,]+)`)

// CloningPass returns the pass that keeps a loop pipeline busy by cloning loops, if the log shows one, or "". Such a
// run is stopped in any of the pipeline's passes. A clone's name is that of its original with a suffix.
func CloningPass(log string) (pass string) {
	const enough = 8
	seen, clones, previous := map[string]bool{}, map[string]int{}, ""
	for l := range strings.Lines(log) {
		match := loopLogLine.FindStringSubmatch(l)
		if match == nil {
			continue
		}
		loop := match[2]
		if suffix := strings.LastIndexByte(loop, '.'); !seen[loop] && suffix > 0 && seen[loop[:suffix]] {
			if clones[previous]++; clones[previous] >= max(enough, clones[pass]) {
				pass = previous
			}
		}
		seen[loop], previous = true, match[1]
	}
	return pass
}
