package ptrace

import (
	"errors"
	"fmt"
	"syscall"
	"time"
)

// Overlay is a file that holds a copy of some modules' code, with breakpoints in it. Processes that map it share its
// pages, so a breakpoint costs them nothing until it is hit, and one that is removed from the file is gone from all.
type Overlay struct {
	Path string
	// Modules lie in the file one after the other, each as long as Extent says.
	Modules []Module
	// Take is told where in the file a thread has trapped. It reports whether the file has ever had a breakpoint
	// there, and whether it had one until now, which it has then removed.
	Take func(offset uint64) (known, first bool)
	// Hit is called after Take knew the place, unless that was during Call.
	Hit func(offset uint64, first bool)
}

// Extent returns where the module's code starts in its file, and its length. Both are whole pages.
func (m Module) Extent() (offset, size uint64) { return m.offset, m.end - m.start }

// Start returns the address in the process at which the module's code starts.
func (m Module) Start() uint64 { return m.start }

// Map puts an overlay in the place of the modules' code. The thread must be at the entry of a function. If the
// process outlives its tracer, it dies at the next breakpoint.
func (t *Tracee) Map(o Overlay) error {
	t.overlay = o
	var offset uint64
	for _, m := range o.Modules {
		err := t.mapCode(m, o.Path, offset)
		if err != nil {
			return err
		}
		offset += m.end - m.start
	}
	return nil
}

// Unmap puts the modules' own code back. The thread must be at the entry of a function.
func (t *Tracee) Unmap() error {
	for _, m := range t.overlay.Modules {
		err := t.mapCode(m, m.Path, m.offset)
		if err != nil {
			return err
		}
	}
	return nil
}

// mapCode replaces a module's code by a part of a file, and keeps the tracer's own breakpoints.
func (t *Tracee) mapCode(m Module, path string, offset uint64) error {
	name, err := t.Push(append([]byte(path), 0))
	if err != nil {
		return err
	}
	file, err := t.callLibC("open", name, syscall.O_RDONLY|syscall.O_CLOEXEC)
	if err != nil {
		return err
	}
	_, err = t.callLibC("mmap", m.start, m.end-m.start, syscall.PROT_READ|syscall.PROT_EXEC, syscall.MAP_PRIVATE|syscall.MAP_FIXED, file, offset)
	for address, b := range t.set {
		if b.active() {
			err = errors.Join(err, t.Write(address, []byte{int3}))
		}
	}
	return err
}

func (t *Tracee) callLibC(name string, args ...uint64) (uint64, error) {
	for _, m := range t.Modules {
		found := m.Lookup(name)
		if len(found) > 0 && found[0].Name == name {
			result, err := t.Call(time.Second, m.Bias+found[0].Address, args...)
			if err == nil && int32(result) == -1 {
				err = fmt.Errorf("%w, because %s fails on a file in the temporary folder, which may forbid running code", ErrCannotTrace, name)
			}
			return result, err
		}
	}
	return 0, fmt.Errorf("%w, because the process has no symbol %s", ErrCannotTrace, name)
}

// FirstHits counts the overlay's breakpoints that this process has removed. Any goroutine may call it.
func (t *Tracee) FirstHits() int64 { return t.firstHits.Load() }

// take asks the overlay about a trap, and returns nil if it is none of its own.
func (t *Tracee) take(address uint64) (hit func()) {
	var offset uint64
	for _, m := range t.overlay.Modules {
		if address < m.start || address >= m.end {
			offset += m.end - m.start
			continue
		}
		offset += address - m.start
		known, first := t.overlay.Take(offset)
		if !known {
			return nil
		}
		// A page that the process has written to no longer follows the file.
		code := make([]byte, 1)
		if !first && !t.set[address].active() && t.readOriginal(code, address) == nil {
			_ = t.Write(address, code) // fails only if the process is gone
		}
		if first {
			t.firstHits.Add(1)
		}
		return func() { t.overlay.Hit(offset, first) }
	}
	return nil
}
