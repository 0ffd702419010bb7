package x86

import (
	"cmp"
	"slices"
)

// The registers that are handed out. Selection keeps rax, rcx and rdx for itself, and r10 and r11 carry
// spilled values.
var (
	callerSaved = [...]register{rsi, rdi, r8, r9}
	calleeSaved = [...]register{rbx, r12, r13, r14, r15}
)

// interval is the stretch of code in which a virtual register may be live.
type interval struct {
	start, end int
	// home is a machine register, or a place in the frame.
	home operand
}

// allocator is a linear scan.
type allocator struct {
	code      []instr
	intervals []interval
	clobbers  []int
	// holder is the interval that has each machine register, or had it last.
	holder [firstVirtual]*interval
	slots  int
}

// allocate returns the code with machine registers, a prologue and epilogues.
func allocate(code []instr, end register) []instr {
	a := &allocator{code: code, intervals: make([]interval, end-firstVirtual)}
	for _, it := range a.measure() {
		a.assign(it)
	}
	var saves, restores []instr
	for _, r := range calleeSaved {
		if a.holder[r] != nil {
			slot := a.newSlot()
			saves = append(saves, instr{reads, "movq", reg(r), slot})
			restores = append(restores, instr{writes, "movq", slot, reg(r)})
		}
	}
	out := []instr{{mnemonic: "pushq", dst: reg(rbp)}, {writes, "movq", reg(rsp), reg(rbp)}}
	if a.slots > 0 {
		out = append(out, instr{updates, "subq", imm(int64(aligned(a.slots * wordBytes))), reg(rsp)})
	}
	out = append(out, saves...)
	for _, in := range code {
		switch in.role {
		case clobber:
		case leave:
			out = append(append(out, restores...), instr{mnemonic: "leave"}, instr{mnemonic: "ret"})
		default:
			out = a.rewrite(out, in)
		}
	}
	return out
}

func (a *allocator) newSlot() operand {
	a.slots++
	return mem(rbp, -a.slots*wordBytes)
}

func (a *allocator) of(o operand) *interval { return &a.intervals[o.reg-firstVirtual] }

// measure returns the intervals in order of their start. One that leaves its block and ends in a loop is
// stretched to the end of the outermost loop, since its value may be needed in the next round.
func (a *allocator) measure() (sorted []*interval) {
	var loops []interval
	labels, blockAt := map[int64]int{}, make([]int, len(a.code))
	for at, in := range a.code {
		blockAt[at] = len(labels)
		for _, o := range []operand{in.src, in.dst} {
			if !o.isVirtual() {
				continue
			}
			it := a.of(o)
			if it.home.kind == none {
				it.start, it.home, sorted = at, o, append(sorted, it)
			}
			it.end = at
		}
		switch head, back := labels[in.dst.n]; {
		case in.role == label:
			labels[in.dst.n] = at
		case in.role == clobber:
			a.clobbers = append(a.clobbers, at)
		case in.role == jump && back:
			for len(loops) > 0 && loops[len(loops)-1].end >= head {
				head, loops = min(head, loops[len(loops)-1].start), loops[:len(loops)-1]
			}
			loops = append(loops, interval{start: head, end: at})
		}
	}
	for _, it := range sorted {
		i, _ := slices.BinarySearchFunc(loops, it.end, func(loop interval, at int) int { return cmp.Compare(loop.end, at) })
		if i < len(loops) && loops[i].start <= it.end && blockAt[it.start] != blockAt[it.end] {
			it.end = loops[i].end
		}
	}
	return sorted
}

// assign finds an interval a register. If none is free, whichever interval ends last goes to the frame.
func (a *allocator) assign(it *interval) {
	choices := calleeSaved[:]
	// The first clobber follows the moves of the parameters, which must not overwrite one another.
	i, _ := slices.BinarySearch(a.clobbers, it.start)
	if i == len(a.clobbers) || i > 0 && a.clobbers[i] > it.end {
		choices = slices.Concat(callerSaved[:], choices)
	}
	// Taking over the register that the value is copied from saves the copy.
	from := a.code[it.start].src
	if from.isVirtual() && a.of(from).home.kind == inRegister {
		r := a.of(from).home.reg
		if slices.Contains(choices, r) {
			choices = append([]register{r}, choices...)
		}
	}
	best := choices[0]
	for _, r := range choices {
		if a.holder[r] == nil || a.holder[r].end <= it.start {
			it.home, a.holder[r] = reg(r), it
			return
		}
		if a.holder[r].end > a.holder[best].end {
			best = r
		}
	}
	if a.holder[best].end <= it.end {
		it.home = a.newSlot()
		return
	}
	a.holder[best].home = a.newSlot()
	it.home, a.holder[best] = reg(best), it
}

// rewrite appends an instruction with machine registers, and the moves that its spilled operands need.
func (a *allocator) rewrite(out []instr, in instr) []instr {
	var after []instr
	place := func(o *operand, scratch register, r role) {
		if !o.isVirtual() {
			return
		}
		home := a.of(*o).home
		o.reg = home.reg
		if home.kind == inRegister {
			return
		}
		o.reg = scratch
		if r != writes {
			out = append(out, instr{writes, "movq", home, reg(scratch)})
		}
		if r != reads {
			after = append(after, instr{reads, "movq", reg(scratch), home})
		}
	}
	place(&in.src, r10, reads)
	place(&in.dst, r11, in.role)
	if in.mnemonic != "movq" || in.src != in.dst {
		out = append(out, in)
	}
	return append(out, after...)
}
