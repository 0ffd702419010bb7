package machine

import (
	"bytes"
	"slices"

	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// illegalInstruction has this number on every machine.
const illegalInstruction = 4

// trapSignals says in words how the code under test ends with each signal that the runtime catches.
func (k kernel) trapSignals() map[uint64]string {
	busError, timer := uint64(7), uint64(26)
	if k.mips {
		busError, timer = 10, 28
	}
	return map[uint64]string{
		illegalInstruction: "a trap", 5: "a trap", 8: "an arithmetic exception", 11: "a segmentation fault",
		busError: "a bus error", timer: "an endless loop",
	}
}

// catchSignals orders a handler to be installed for the next of each signal with which code may end.
func (s *script) catchSignals(handler uint64) {
	const (
		withInfo, withInfoOnMIPS = 4, 8
		// The handler never returns, so it must not block its signal. x86-64 asks for a way back all the same.
		unblocked, restorer = 0x4000_0000, 0x0400_0000
		// The handler is compiled for the processor under test. If this one lacks an instruction of it, it must not run again.
		once = 0x8000_0000
		// The rest of a sigaction is zero: where to return to, and the signals to block.
		restBytes = 32
	)
	a := s.machine
	action, setBytes := a.appendWords(nil, handler, withInfo|unblocked|once|restorer), uint64(8)
	if a.kernel.mips {
		flags := append(a.order().AppendUint32(nil, withInfoOnMIPS|unblocked|once), make([]byte, a.wordBytes-4)...)
		action, setBytes = a.appendWords(flags, handler), 16
	}
	s.fill(s.arena, append(action, make([]byte, restBytes)...))
	for signal := range a.kernel.trapSignals() {
		s.order(systemOrder, uint64(a.kernel.calls.sigaction), signal, s.arena, 0, setBytes)
	}
}

// interrupted records that a signal ended the job's next sample. The fault is the address that the signal is about.
func (j *job) interrupted(e *executable, signal, fault uint64) {
	isTrap := func(encoding string) bool { return bytes.Equal(e.code(fault, len(encoding)), []byte(encoding)) }
	switch trap := j.machine.kernel.trapSignals()[signal]; {
	case fault == missingFault:
		j.skipped = "it calls a helper that the libraries lack"
	case signal == illegalInstruction && !slices.ContainsFunc(j.machine.traps, isTrap):
		j.skipped = "the processor lacks one of its instructions"
	case trap != "" && len(j.observations) < len(j.calls):
		j.observations = append(j.observations, refine.Observation{Trap: trap})
	default:
		j.skipped = endedEarly
	}
}
