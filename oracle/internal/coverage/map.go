// Package coverage finds which basic blocks of a stock compiler run, and for which function of its input.
//
// The compiler's code is copied to a file that has a breakpoint on each block that has not run yet. Every traced
// process maps that file over its own code, and a breakpoint is removed from the file at its first hit. So a block
// costs one trap in a whole campaign. At first only the entries of functions have breakpoints, and a function is
// decoded when it is first entered.
package coverage

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/cespare/xxhash/v2"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc/elfimage"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

const (
	int3 = 0xcc
	// maxRetries bounds how often Retry arms a block again, since only failures reach the code that reports them.
	maxRetries = 3
)

// Map is the patched copy of one build's code. A block is named by its offset in that copy. It implements
// judge.Coverage, and may be used from several goroutines.
type Map struct {
	symbols Symbols
	path    string
	build   string
	// parts are the copied modules, and functions the starts of their functions.
	parts     []part
	functions []judge.Block

	mu      sync.Mutex
	code    []byte
	decoded []bool
	sites   map[judge.Block]site
	// campaign has told Know of that many blocks.
	campaign string
	told     int
}

// part is the code of one module. shift is added to an address of its file to give a block.
type part struct {
	image      *elfimage.Image
	shift, end uint64
}

// site is a place that has or has had a breakpoint.
type site struct {
	code    byte
	retries uint8
}

// New copies the code of a process into a folder. The tool's name becomes part of the build's.
func New(folder, tool string, space *ptrace.Space, symbols Symbols) (*Map, error) {
	m := &Map{symbols: symbols, path: filepath.Join(folder, "code"), sites: map[judge.Block]site{}}
	file, err := os.Create(m.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var size uint64
	for _, module := range symbols.modules(space) {
		size, err = m.addPart(file, size, module)
		if err != nil {
			return nil, err
		}
	}
	if len(m.functions) == 0 || size > math.MaxUint32 {
		return nil, errors.New("its files do not say where its functions are")
	}
	m.code, err = syscall.Mmap(int(file.Fd()), 0, int(size), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	if err != nil {
		return nil, os.NewSyscallError("mmap", err)
	}
	m.build, m.decoded = fmt.Sprintf("%s-%016x", tool, xxhash.Sum64(m.code)), make([]bool, len(m.functions))
	for _, entry := range m.functions {
		m.arm(entry)
	}
	return m, nil
}

// addPart appends a module's code to a file of some size, and returns the new size.
func (m *Map) addPart(file *os.File, size uint64, module ptrace.Module) (uint64, error) {
	source, err := os.Open(module.Path)
	if err != nil {
		return 0, err
	}
	defer source.Close()
	offset, length := module.Extent()
	_, err = io.Copy(io.NewOffsetWriter(file, int64(size)), io.NewSectionReader(source, int64(offset), int64(length)))
	if err != nil {
		return 0, err
	}
	p := part{module.Image, size - (module.Start() - module.Bias), size + length}
	for _, address := range module.Functions() {
		entry := address + p.shift
		if size <= entry && entry < p.end {
			m.functions = append(m.functions, judge.Block(entry))
		}
	}
	m.parts = append(m.parts, p)
	return p.end, file.Truncate(int64(p.end))
}

// Close frees the copy's memory. No process may be using it.
func (m *Map) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	_ = syscall.Munmap(m.code) // fails only the second time
	m.code, m.sites, m.functions = nil, nil, nil
}

// Build implements judge.Coverage.
func (m *Map) Build() string { return m.build }

// Know implements judge.Coverage.
func (m *Map) Know(campaign string, blocks []judge.Block) {
	// Other processes wait at their traps meanwhile, so the lock is held only briefly.
	for m.knowSome(campaign, blocks) {
	}
}

func (m *Map) knowSome(campaign string, blocks []judge.Block) (more bool) {
	const some = 1000
	m.mu.Lock()
	defer m.mu.Unlock()
	if campaign != m.campaign {
		m.campaign, m.told = campaign, 0
		for b, s := range m.sites {
			m.code[b], m.sites[b] = int3, site{code: s.code}
		}
	}
	for end := min(m.told+some, len(blocks)); m.told < end; m.told++ {
		m.disarm(blocks[m.told])
	}
	return m.told < len(blocks)
}

// Retry arms blocks again that only a failing program has run, so that one that compiles can be credited with them.
// It returns those that have been retried too often.
func (m *Map) Retry(blocks []judge.Block) (spent []judge.Block) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, b := range blocks {
		s, known := m.sites[b]
		if known && s.retries < maxRetries {
			m.code[b], m.sites[b] = int3, site{s.code, s.retries + 1}
		} else {
			spent = append(spent, b)
		}
	}
	return spent
}

// take is ptrace.Overlay.Take.
func (m *Map) take(offset uint64) (known, first bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	b := judge.Block(offset)
	_, known = m.sites[b]
	if known && m.code[b] == int3 {
		m.disarm(b)
		return true, true
	}
	return known, false
}

func (m *Map) arm(b judge.Block) {
	_, known := m.sites[b]
	if !known && m.code[b] != int3 {
		m.sites[b], m.code[b] = site{code: m.code[b]}, int3
	}
}

// disarm removes a block's breakpoint, once the other blocks of its function have theirs.
func (m *Map) disarm(b judge.Block) {
	m.armFunction(b)
	s, known := m.sites[b]
	if known {
		m.code[b] = s.code
	}
}

// armFunction arms all blocks of the function that holds a place, unless that has been done.
func (m *Map) armFunction(place judge.Block) {
	i, isEntry := slices.BinarySearch(m.functions, place)
	if !isEntry {
		i--
	}
	if i < 0 || m.decoded[i] {
		return
	}
	m.decoded[i] = true
	entry := m.functions[i]
	p := m.parts[slices.IndexFunc(m.parts, func(p part) bool { return uint64(entry) < p.end })]
	rule := p.image.Unwind(uint64(entry) - p.shift)
	code := make([]byte, min(rule.End-rule.Start, p.end-uint64(entry)))
	if p.image.ReadAt(code, rule.Start) != nil {
		return
	}
	blocks, exits := findBlocks(code)
	for _, at := range blocks {
		m.arm(entry + judge.Block(at))
	}
	// The cold part that a compiler splits off a function is entered in the middle.
	for _, at := range exits {
		_, isEntry := slices.BinarySearch(m.functions, entry+judge.Block(at))
		if !isEntry {
			m.armFunction(entry + judge.Block(at))
		}
	}
}
