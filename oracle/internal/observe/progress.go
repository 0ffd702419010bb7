package observe

import (
	"regexp"
	"strings"
	"time"
)

var (
	// dispatcher matches the functions that take each pass, function, block or phase in turn, and so come to an end.
	dispatcher = regexp.MustCompile(`^main$|^_ZN4llvm(11PassManagerINS_(8Function|6Module)E|27ModuleToFunctionPassAdaptor|` +
		`13FPPassManager|6legacy|15runPassPipeline|` +
		`16SelectionDAGISel(17CodeGenAndEmitDAG|20SelectAllBasicBlocks|16SelectBasicBlock|20runOnMachineFunction))|` +
		`^_ZN4mlir(6detail17OpToOpPassAdaptor|11PassManager)`)
	// scheduler matches the functions that order instructions, which adds none and often takes quadratic time.
	scheduler = regexp.MustCompile(`ScheduleDAG|Scheduler`)
)

func (c *calls) dispatching() bool {
	return len(c.frames) == 0 || dispatcher.MatchString(c.t.NameAt(c.frames[0].Function))
}

// scheduling knows that in a stripped build the DAG's scheduler is what CodeGenAndEmitDAG calls that has no name.
func (c *calls) scheduling() bool {
	innermost := true
	for _, frame := range c.frames {
		name := c.t.NameAt(frame.Function)
		if scheduler.MatchString(name) || innermost && strings.Contains(name, "17CodeGenAndEmitDAG") {
			return true
		}
		innermost = innermost && name == ""
	}
	return false
}

// Advancing reports whether the compiler went on to other work in the last stretch: another pass, function, block
// or phase, or other instructions to schedule.
func (r *Report) Advancing() bool {
	return r.schedules || len(r.Calls) > 0 && dispatcher.MatchString(r.Calls[0].Symbol)
}

// meetsOthers reports whether the registers keep pointing at objects that earlier samples have not shown.
// A loop that only counts, or goes over a few objects, soon runs out of them.
func (w *watcher) meetsOthers(until time.Duration) (bool, error) {
	const samples, lastSamples, leastAddress = 48, 16, 1 << 32
	met, withNew := map[uint64]bool{}, 0
	for left := samples; left > 0; left-- {
		now, known := w.t.CPU(), len(met)
		if _, err := w.nextEvent(now + (until-now)/time.Duration(left)); err != nil {
			return false, err
		}
		r := w.t.Registers
		for _, value := range []uint64{r.RAX, r.RBX, r.RCX, r.RDX, r.RSI, r.RDI, r.RBP, r.R8, r.R9, r.R12, r.R13, r.R14, r.R15} {
			if leastAddress <= value && value < r.RSP && value%8 == 0 {
				met[value] = true
			}
		}
		if left <= lastSamples && len(met) > known {
			withNew++
		}
	}
	return 2*withNew >= lastSamples, nil
}
