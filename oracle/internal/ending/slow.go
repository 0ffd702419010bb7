package ending

import (
	"fmt"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const (
	// leastSlow is a wait that nobody minds, whatever the program. It is also far above the noise of a loaded machine.
	leastSlow = 500 * time.Millisecond
	// usualPerInstruction is what a whole pipeline takes for the instructions of ordinary code.
	usualPerInstruction = 100 * time.Microsecond
	// mostPerInstruction is more than it takes where each of them is inlined and unrolled many times over.
	mostPerInstruction = 5 * time.Millisecond
)

// MayBeSlow reports whether a run that finished after that much work is worth a profile. Most of a program may be
// one function, on which a single pass should take less than a pipeline does.
func MayBeSlow(cpu time.Duration, whole, largestFunction Size) bool {
	return cpu >= leastSlow && (cpu >= time.Duration(whole.count)*usualPerInstruction || 2*largestFunction.count >= whole.count && cpu >= largestFunction.onePass)
}

// Slow gives the verdict slow, if a profiled run that finished cost far more than the size of its program explains.
// That is so if one pass does on one function, or if all passes together do. No limit plays a part.
func Slow(cost judge.Cost, size func(function string) Size) (verdict.Result, bool) {
	result := verdict.Profiled(verdict.Result{Verdict: verdict.Slow}, cost.Profile)
	whole, spent := size(""), cost.CPU.Round(10*time.Millisecond)
	result.Reason = fmt.Sprintf("took %v of CPU time for %v", spent, whole)
	if len(cost.Profile) > 0 {
		hot, onFunction := cost.Profile[0], 0.0
		for _, c := range cost.Profile {
			if c.Function == hot.Function {
				onFunction += c.Seconds
			}
		}
		// A slow build of the compiler is slow in all its passes.
		explained := max(leastSlow, size(hot.Function).onePass, Instructions(hot.Before).onePass)
		if hot.Seconds >= explained.Seconds() && 2*hot.Seconds >= onFunction {
			return result, true
		}
	}
	return result, cost.CPU > leastSlow+time.Duration(whole.count)*mostPerInstruction
}
