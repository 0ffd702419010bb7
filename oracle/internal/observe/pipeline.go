package observe

import (
	"fmt"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

// A pipeline is one run of a pass manager on a whole module, in a host that is traced throughout.
type pipeline struct {
	// passes is the value of opt's -passes that stands for it, if the thread was seen to build it.
	passes string
	// stack is the stack pointer at the start of the run, or 0 before that.
	stack uint64
	// given is a copy of the process from that moment, in which the module is as the pipeline was given it. It is nil
	// if that would have cost too much.
	given *ptrace.Copy
	// text replaces that copy once the module has been printed.
	text   []byte
	isMLIR bool
	// manager and module are the addresses of the two.
	manager, module uint64
}

// hookAll hooks the functions that build and start pipelines, and those for fatal errors and for new libraries.
func (h *host) hookAll() error {
	t := h.t
	// A method that returns an object takes the place for it first, so its own arguments start at the third.
	hooks := map[string]func() error{
		mangled.RunModulePasses:     func() error { return h.startPipeline(t.Arg(1), t.Arg(2), false) },
		mangled.RunLegacyPassesImpl: func() error { return h.startPipeline(t.Arg(0), t.Arg(1), false) },
		mangled.RunOperationPasses:  func() error { return h.startPipeline(t.Arg(0), t.Arg(1), true) },
		mangled.LibrariesChanged:    h.update,
		mangled.FatalError:          h.fatalError,
		mangled.ParsePipeline: h.builder(func() string {
			const longest = 1 << 16
			text, _ := t.CString(t.Arg(3), int(min(longest, t.Arg(4)))) // without the text, the usual pipelines are tried
			return text
		}),
	}
	for symbol, name := range mangled.PipelineBuilders() {
		hooks[symbol] = h.builder(func() string { return fmt.Sprintf("%s<%s>", name, levelName(t.Arg(2))) })
	}
	for symbol, hook := range hooks {
		for _, address := range t.Addresses(symbol) {
			err := h.hookOnce(address, hook)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (h *host) hookOnce(address uint64, hook func() error) error {
	if h.t.IsHooked(address) {
		return nil
	}
	// A thread that had to take a signal comes to the hook again.
	return h.t.Hook(address, func() error { return unlessMissed(hook()) })
}

// levelName spells an llvm::OptimizationLevel, which holds a level for speed and one for size.
func levelName(level uint64) string {
	switch speed, size := uint32(level), level>>32; size {
	case 1:
		return "Os"
	case 2:
		return "Oz"
	default:
		return fmt.Sprint("O", min(speed, 3))
	}
}

// builder returns a hook that notes the pipeline which a thread builds. One builder may call another, and the first counts.
func (h *host) builder(passes func() string) func() error {
	return func() error {
		if h.pipelines[h.t.Thread()] == nil {
			h.passes = passes()
			h.pipelines[h.t.Thread()] = &pipeline{passes: h.passes}
		}
		return nil
	}
}

// startPipeline keeps a copy of the process until the pipeline returns.
func (h *host) startPipeline(manager, module uint64, isMLIR bool) error {
	t, thread := h.t, h.t.Thread()
	p := &pipeline{stack: t.Registers.RSP, manager: manager, module: module, isMLIR: isMLIR}
	outer := h.pipelines[thread]
	if outer != nil {
		if outer.stack > p.stack {
			return nil // pass managers nest
		}
		p.passes = outer.passes
		h.endPipeline(thread)
	}
	h.note(func(s *Summary) { s.Compiling = true })
	h.pipelines[thread] = p
	caller, err := t.Word(p.stack)
	if err != nil {
		return err
	}
	_, known := t.ModuleAt(caller)
	if !known {
		return nil // code that a JIT has made can hold no breakpoint, so the end would not be seen
	}
	err = h.hookOnce(caller, h.pipelineReturned)
	if err != nil || !h.affordsCopy() {
		return err
	}
	p.given, err = h.fork(t)
	return err
}

func (h *host) pipelineReturned() error {
	p := h.pipelines[h.t.Thread()]
	if p != nil && p.stack != 0 && p.stack < h.t.Registers.RSP {
		h.endPipeline(h.t.Thread())
	}
	return h.bury(h.t)
}

func (h *host) endPipeline(thread int) {
	given := h.pipelines[thread].given
	if given != nil {
		h.discard(given)
	}
	delete(h.pipelines, thread)
}

// affordsCopy reports whether the process may be copied at the start of a pipeline, and if so charges for it. Without that
// copy, the IR is taken from the middle of the pass, where it fails again less often.
func (h *host) affordsCopy() bool {
	const (
		// A copy comes to hold as much memory as the passes change. A larger process might run the machine out of it.
		largest = 1 << 30
		// Beyond allowance, which nobody notices, copies get a hundredth of the time.
		allowance, share = 100 * time.Millisecond, 100
		// fixedCost is for the stops, and for the mappings of the libraries.
		fixedCost = 5 * time.Millisecond
	)
	memory := h.member.Memory()
	cost := fixedCost + copyCost(memory)
	h.mu.Lock()
	defer h.mu.Unlock()
	budget := allowance + (time.Since(h.started)+h.t.CPU())/share
	if memory > largest || h.Mode != Job && h.copying+cost > budget {
		return false
	}
	h.copying += cost
	return true
}

// pipelineOf returns the one in which a thread runs a pass, or nil. MLIR hands the work of one to other threads.
func (h *host) pipelineOf(thread int, p place) *pipeline {
	own := h.pipelines[thread]
	if own != nil && own.stack != 0 && p.inPasses() {
		return own
	}
	for _, other := range h.pipelines {
		if other.isMLIR && p.work == mlirPasses {
			return other
		}
	}
	return nil
}
