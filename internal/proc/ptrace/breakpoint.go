package ptrace

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
	"sync/atomic"
	"syscall"
)

const int3 = 0xcc

type breakpoints struct {
	// set keeps those that were cleared too, since another thread may have reached one just before.
	set       map[uint64]breakpoint
	overlay   Overlay
	firstHits atomic.Int64
	// onBreakpoint says that the stopped thread has just trapped, and was not merely stopped in front of a breakpoint.
	onBreakpoint bool
	firstHit     func()
}

type breakpoint struct {
	// code is what the file has at the address.
	code  [4]byte
	stops bool
	hooks []func() error
	// next is a hook for the next hit only.
	next func() error
}

func (b breakpoint) active() bool { return b.stops || len(b.hooks) > 0 || b.next != nil }

// Break sets a breakpoint at the start of an instruction, at which Next returns.
func (t *Tracee) Break(address uint64) error {
	return t.change(address, func(b *breakpoint) { b.stops = true })
}

// Clear undoes Break.
func (t *Tracee) Clear(address uint64) error {
	return t.change(address, func(b *breakpoint) { b.stops = false })
}

// Hook has Next call f whenever a thread reaches an address, and then go on, unless f fails. The thread is stopped
// while f runs. So several users can share one process, of whom one calls Next.
func (t *Tracee) Hook(address uint64, f func() error) error {
	return t.change(address, func(b *breakpoint) { b.hooks = append(b.hooks, f) })
}

// HookNext is Hook for the next hit only. An address has at most one such hook.
func (t *Tracee) HookNext(address uint64, f func() error) error {
	return t.change(address, func(b *breakpoint) { b.next = f })
}

func (t *Tracee) change(address uint64, edit func(*breakpoint)) error {
	b, known := t.set[address]
	if !known {
		err := t.readOriginal(b.code[:], address)
		if err != nil {
			return err
		}
	}
	edit(&b)
	t.set[address] = b
	if b.active() {
		return t.Write(address, []byte{int3})
	}
	return t.Write(address, b.code[:1])
}

// Update takes in a later reading of the process's code. It forgets the breakpoints of libraries that are gone.
func (t *Tracee) Update(s *Space) {
	if s == t.Space {
		return
	}
	maps.DeleteFunc(t.set, func(address uint64, _ breakpoint) bool {
		before, _ := t.ModuleAt(address)
		now, _ := s.ModuleAt(address)
		return now.Image != before.Image || now.Bias != before.Bias
	})
	t.Space, t.stubAt = s, 0
}

// IsHooked reports whether an address has a hook.
func (t *Tracee) IsHooked(address uint64) bool { return len(t.set[address].hooks) > 0 }

func (t *Tracee) clearAll() error {
	for address := range t.set {
		err := t.change(address, func(b *breakpoint) { b.stops, b.hooks, b.next = false, nil, nil })
		if err != nil {
			return err
		}
	}
	return nil
}

// reached reports whether a breakpoint, even one that is now gone, made the stopped thread trap. If so, it puts
// the thread back on that address.
func (t *Tracee) reached() bool {
	address := t.Registers.RIP - 1
	b, known := t.set[address]
	hit := t.take(address)
	if !known && hit == nil {
		return false
	}
	t.Registers.RIP, t.onBreakpoint, t.firstHit = address, b.active(), hit
	return true
}

// runHooks serves the breakpoint that was just reached, and returns its address if Next is to return.
func (t *Tracee) runHooks() (uint64, error) {
	address := t.Registers.RIP
	if t.firstHit != nil {
		t.firstHit()
	}
	hooks := t.set[address].hooks
	next := t.set[address].next
	if next != nil {
		err := t.HookNext(address, nil)
		if err != nil {
			return 0, err
		}
		hooks = append(slices.Clip(hooks), next)
	}
	for _, hook := range hooks {
		err := hook()
		if err != nil {
			return 0, err
		}
	}
	if !t.set[address].stops {
		return 0, nil
	}
	return address, nil
}

// stepOver takes the stopped thread past the breakpoint that it is on, if any.
func (t *Tracee) stepOver() error {
	address := t.Registers.RIP
	b := t.set[address]
	if !b.active() || !t.onBreakpoint || t.emulate(b.code) {
		return nil
	}
	// Another thread can pass unseen meanwhile.
	err := t.Write(address, b.code[:1])
	if err != nil {
		return err
	}
	err = t.flushRegisters()
	if err != nil {
		return err
	}
	for {
		err := stepThread(t.stopped)
		if err != nil {
			return err
		}
		s, err := t.awaitOwn()
		if err != nil {
			return err
		}
		if s.is(syscall.SIGTRAP) {
			break
		}
		t.postpone(s)
		if s.isFault() {
			break
		}
	}
	err = t.hold(t.stopped)
	if err != nil {
		return err
	}
	return t.Write(address, []byte{int3})
}

// emulate does the work of the instructions that most functions start with, which saves a second stop.
func (t *Tracee) emulate(code [4]byte) bool {
	const endbr64, push, extended = "\xf3\x0f\x1e\xfa", 0x50, 0x41
	r := &t.Registers
	if bytes.Equal(code[:], []byte(endbr64)) {
		r.RIP += uint64(len(endbr64))
		return true
	}
	values, size := [8]uint64{r.RAX, r.RCX, r.RDX, r.RBX, r.RSP, r.RBP, r.RSI, r.RDI}, uint64(1)
	if code[0] == extended {
		values, size = [8]uint64{r.R8, r.R9, r.R10, r.R11, r.R12, r.R13, r.R14, r.R15}, 2
	}
	register := code[size-1] - push
	if int(register) >= len(values) || t.Write(r.RSP-8, binary.LittleEndian.AppendUint64(nil, values[register])) != nil {
		return false
	}
	r.RSP, r.RIP = r.RSP-8, r.RIP+size
	return true
}
