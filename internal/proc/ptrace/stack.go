package ptrace

import (
	"encoding/binary"

	"github.com/fixpoint/fixpoint/internal/proc/elfimage"
)

// Frame is a call in progress.
type Frame struct {
	// PC is where the function is, or where it goes on when the function that it has called returns.
	PC uint64
	// Function is its entry, or 0 if that is not known.
	Function uint64
	// End is the stack pointer as it will be after the function has returned.
	End uint64
	// Kept has the function's RBP, RBX and R12 to R15, which the call that it has made leaves as they are.
	Kept [elfimage.KeptRegisters]uint64
}

// Stack returns up to most frames of the stopped thread, innermost first. It needs no frame pointers or symbols.
func (t *Tracee) Stack(most int) (frames []Frame) {
	r := &t.Registers
	pc, sp := r.RIP, r.RSP
	kept := [...]uint64{r.RBP, r.RBX, r.R12, r.R13, r.R14, r.R15}
	word := t.stackReader()
	// A return address may lie past the end of its function.
	for inside := pc; len(frames) < most; inside = pc - 1 {
		m, ok := t.ModuleAt(inside)
		if !ok {
			break
		}
		rule := m.Unwind(inside - m.Bias)
		frame := Frame{PC: pc, End: sp + uint64(rule.Offset), Kept: kept}
		if rule.Start != 0 {
			frame.Function = rule.Start + m.Bias
		}
		if rule.FromRBP {
			frame.End = kept[0] + uint64(rule.Offset)
		}
		frames = append(frames, frame)
		if rule.Last || frame.End <= sp {
			break
		}
		for i, offset := range rule.Saved {
			if offset != 0 {
				kept[i] = word(frame.End + uint64(offset))
			}
		}
		pc, sp = word(frame.End-8), frame.End
	}
	return frames
}

// stackReader reads words a page at a time. What cannot be read is 0.
func (t *Tracee) stackReader() func(address uint64) uint64 {
	page, start := make([]byte, pageSize), uint64(1)
	return func(address uint64) uint64 {
		wanted := address &^ (pageSize - 1)
		if wanted != start {
			start = wanted
			if t.Read(page, start) != nil {
				clear(page)
			}
		}
		return binary.LittleEndian.Uint64(page[(address-start)&^7:])
	}
}
