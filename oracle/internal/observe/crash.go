package observe

import (
	"encoding/binary"
	"syscall"

	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

// crashed reports the stopped thread, which is about to get a signal, if it is compiling.
func (h *host) crashed(signal syscall.Signal) {
	h.reportCrash(signal, func(e *examiner) string {
		address := e.t.Address(mangled.AbortMessage)
		if address != 0 && signal == syscall.SIGABRT {
			// It points at the length and then the text, or is null.
			message, _ := e.t.Word(address)
			text, _ := e.t.CString(message+uint64(binary.Size(uint32(0))), longestMessage)
			return text
		}
		return ""
	})
}

// longestMessage is more than the first lines of any error.
const longestMessage = 4096

// fatalError is the hook for report_fatal_error, which a host may turn into a plain exit. Its second argument is false
// for an error that is the user's.
func (h *host) fatalError() error {
	message, isBug := h.t.Arg(0), uint8(h.t.Arg(1)) != 0
	if isBug {
		h.reportCrash(syscall.SIGABRT, func(e *examiner) string {
			text, _ := e.object(mangled.TwinePrint, message) // the stack tells the crash without it
			return "LLVM ERROR: " + text + "\n"
		})
	}
	return nil
}

// reportCrash reports only the first crash of a process, since its handlers often bring on others.
func (h *host) reportCrash(signal syscall.Signal, message func(*examiner) string) {
	if h.crashes {
		return
	}
	t, thread := h.t, h.t.Thread()
	frames := t.Stack(deepestStack)
	p := placeOf(t.Space, frames)
	if p.work == notCompiling || p.work == unnamedCode || h.Mode == Job && !p.inPasses() {
		return
	}
	h.crashes = true
	seen := Sighting{Cause: Crash, Process: h.member.ID, Launch: h.member.Launch(), InPasses: p.inPasses(), Signal: signal}
	for _, frame := range frames {
		seen.Calls = append(seen.Calls, Call{Symbol: t.NameAt(frame.Function)})
	}
	c, _ := h.fork(t)
	if c != nil { // without a copy there is still the stack
		_ = h.aside(true, func() {
			_ = h.examine(c, 0, true, func(e *examiner) error {
				e.place, seen.Message = p, message(e)
				h.capture(e, thread, &seen)
				return nil
			})
		})
		h.discard(c)
		_ = h.bury(t) // fails only if the process is ending
	}
	h.report(seen)
}
