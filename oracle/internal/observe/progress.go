package observe

import (
	"regexp"
	"slices"
	"time"
)

var (
	// dispatcher matches the functions that take each pass, function, block or phase in turn, and so come to an end.
	dispatcher = regexp.MustCompile(`^main$|^_ZN4llvm(11PassManagerINS_(8Function|6Module)E|27ModuleToFunctionPassAdaptor|` +
		`13FPPassManager|6legacy|15runPassPipeline|` +
		`16SelectionDAGISel(17CodeGenAndEmitDAG|20SelectAllBasicBlocks|16SelectBasicBlock|20runOnMachineFunction))|` +
		`^_ZN4mlir(6detail17OpToOpPassAdaptor|11PassManager)`)
	// scheduler matches the functions that order instructions, which adds none and often takes quadratic time.
	// In a stripped build, the DAG's scheduler is what CodeGenAndEmitDAG calls that has no name.
	scheduler = regexp.MustCompile(`ScheduleDAG|Scheduler|17CodeGenAndEmitDAG`)
)

func (c *calls) dispatching() bool {
	return len(c.frames) == 0 || dispatcher.MatchString(c.t.NameAt(c.frames[0].Function))
}

func (c *calls) scheduling() bool {
	for _, frame := range c.frames {
		if name := c.t.NameAt(frame.Function); name != "" {
			return scheduler.MatchString(name)
		}
	}
	return false
}

// Advancing reports whether the compiler went on to other work in the last stretch: another pass, function, block
// or phase, or other instructions to schedule.
func (r *Report) Advancing() bool {
	return r.schedules || len(r.Calls) > 0 && dispatcher.MatchString(r.Calls[0].Symbol)
}

// meetsOthers reports whether the call that keeps running holds other objects each time that it comes round.
func (w *watcher) meetsOthers(until time.Duration) (bool, error) {
	const fewest, most, leastAddress = 8, 256, 1 << 22
	var held [][7]uint64
	repeated := false
	err := w.eachPass(until, func() bool {
		r := w.t.Registers
		// These hold a result or outlast calls. A count would tell the rounds of an endless loop apart too.
		kept := [7]uint64{r.RAX, r.RBX, r.RBP, r.R12, r.R13, r.R14, r.R15}
		for i, value := range kept {
			if value < leastAddress {
				kept[i] = 0
			}
		}
		repeated, held = slices.Contains(held, kept), append(held, kept)
		return !repeated && len(held) < most
	})
	return !repeated && len(held) >= fewest, err
}
