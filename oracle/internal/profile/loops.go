package profile

import (
	"cmp"

	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
)

// readLoopPipelines gives each run on a loop the size of its function around the whole loop pipeline, since the log has no
// other. A pipeline that never settles, or only once its function is many times as large, spreads its time over all its
// passes. Its runs are charged to the one pass that gives it more to do.
func readLoopPipelines(logged []diagnose.LoggedPass, log string) {
	const manyTimes = 10
	for start := 1; start < len(logged); start++ {
		if !logged[start].OnLoop || logged[start-1].OnLoop {
			continue
		}
		end, before := start, logged[start-1].Before
		for end < len(logged) && logged[end].OnLoop {
			end++
		}
		cloning, after := "", 0
		if end == len(logged) {
			cloning = diagnose.CloningPass(log)
		} else if logged[end].Function == logged[start].Function {
			after = logged[end].Before
		}
		if before > 0 && after >= manyTimes*before {
			cloning = diagnose.CloningPass(log[:logged[end].Offset])
		}
		for i := start; i < end; i++ {
			logged[i].Pass, logged[i].Before, logged[i].After = cmp.Or(cloning, logged[i].Pass), before, after
		}
	}
}
