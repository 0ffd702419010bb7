// Package elfimage reads what a tracer needs of an x86-64 executable or shared library: its symbols, its code and
// how to unwind its frames. Addresses are the file's own, before it is loaded.
package elfimage

import (
	"cmp"
	"debug/elf"
	"fmt"
	"os"
	"slices"
	"sort"
	"strings"
	"sync"
)

// Image is one file. It reads each table when that is first needed, and may be used from several goroutines.
type Image struct {
	Path string
	Size int64
	file *elf.File

	symbols func() []Symbol
	sorted  func() []Symbol
	frames  func() frameIndex

	mu       sync.Mutex
	prefixes map[string][]Symbol
	rules    map[uint64]Rule
}

// Symbol is a function or a variable, under its mangled name.
type Symbol struct {
	Name          string
	Address, Size uint64
}

// Cache keeps images between the processes that load them. Its zero value is ready.
type Cache struct {
	mu     sync.Mutex
	images map[version]*Image
}

type version struct {
	path           string
	size, modified int64
}

// Open returns the image of a file as it is now.
func (c *Cache) Open(path string) (*Image, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	key := version{path, info.Size(), info.ModTime().UnixNano()}
	c.mu.Lock()
	defer c.mu.Unlock()
	m := c.images[key]
	if m != nil {
		return m, nil
	}
	file, err := elf.Open(path) // it is closed when the image is collected
	if err != nil {
		return nil, err
	}
	if file.Machine != elf.EM_X86_64 || file.Class != elf.ELFCLASS64 {
		file.Close()
		return nil, fmt.Errorf("%s is not x86-64 code", path)
	}
	m = &Image{Path: path, Size: info.Size(), file: file, prefixes: map[string][]Symbol{}, rules: map[uint64]Rule{}}
	m.symbols, m.frames = sync.OnceValue(m.readSymbols), sync.OnceValue(m.readFrameIndex)
	m.sorted = sync.OnceValue(func() []Symbol {
		return slices.SortedFunc(slices.Values(m.symbols()), func(a, b Symbol) int { return cmp.Compare(a.Address, b.Address) })
	})
	if c.images == nil {
		c.images = map[version]*Image{}
	}
	c.images[key] = m
	return m, nil
}

func (m *Image) readSymbols() []Symbol {
	all, err := m.file.Symbols()
	if err != nil {
		all, _ = m.file.DynamicSymbols() // a file with neither table has no symbols
	}
	symbols := make([]Symbol, 0, len(all))
	for _, s := range all {
		kind := elf.ST_TYPE(s.Info)
		if s.Section != elf.SHN_UNDEF && (kind == elf.STT_FUNC || kind == elf.STT_OBJECT) {
			symbols = append(symbols, Symbol{s.Name, s.Value, s.Size})
		}
	}
	return symbols
}

// Symbols returns all symbols by address. The caller must not change them.
func (m *Image) Symbols() []Symbol { return m.sorted() }

// Lookup returns the symbols whose names start with a prefix, by name. It leaves out the pieces that a compiler
// splits off a function, such as NAME.cold. The caller must not change them.
func (m *Image) Lookup(prefix string) []Symbol {
	symbols := m.symbols()
	m.mu.Lock()
	defer m.mu.Unlock()
	found, known := m.prefixes[prefix]
	if !known {
		for _, s := range symbols {
			rest, ok := strings.CutPrefix(s.Name, prefix)
			if ok && !strings.Contains(rest, ".") {
				found = append(found, s)
			}
		}
		slices.SortFunc(found, func(a, b Symbol) int { return cmp.Compare(a.Name, b.Name) })
		m.prefixes[prefix] = found
	}
	return found
}

// SymbolAt returns the symbol that covers an address.
func (m *Image) SymbolAt(address uint64) (Symbol, bool) {
	symbols := m.sorted()
	i := sort.Search(len(symbols), func(i int) bool { return symbols[i].Address > address }) - 1
	if i < 0 || address >= symbols[i].Address+symbols[i].Size {
		return Symbol{}, false
	}
	return symbols[i], true
}

// ReadAt fills p with what the file holds at an address.
func (m *Image) ReadAt(p []byte, address uint64) error {
	for _, segment := range m.file.Progs {
		if segment.Type == elf.PT_LOAD && address-segment.Vaddr < segment.Filesz {
			_, err := segment.ReadAt(p, int64(address-segment.Vaddr))
			return err
		}
	}
	return fmt.Errorf("%s has nothing at %#x", m.Path, address)
}

// CodeAddress returns the address of an offset in the file, if code is mapped from there.
func (m *Image) CodeAddress(offset uint64) (uint64, bool) {
	const page = 4096
	for _, s := range m.file.Progs {
		if s.Type == elf.PT_LOAD && s.Flags&elf.PF_X != 0 && s.Off&^(page-1) <= offset && offset < s.Off+s.Filesz {
			return s.Vaddr - s.Off + offset, true
		}
	}
	return 0, false
}

// IsUnused reports whether an address lies behind the end of a segment, and no other starts in the rest of its page.
func (m *Image) IsUnused(address uint64) bool {
	const page = 4096
	pageEnd := address | (page - 1)
	return !slices.ContainsFunc(m.file.Progs, func(s *elf.Prog) bool {
		return s.Type == elf.PT_LOAD && s.Vaddr <= pageEnd && address < s.Vaddr+s.Memsz
	})
}

// HasLines reports whether the file says which source line each instruction comes from.
func (m *Image) HasLines() bool { return m.file.Section(".debug_line") != nil }

// Constants returns the sections of read-only data that can be read.
func (m *Image) Constants() (sections [][]byte) {
	for _, section := range m.file.Sections {
		if !strings.Contains(section.Name, ".rodata") {
			continue
		}
		data, err := section.Data()
		if err == nil {
			sections = append(sections, data)
		}
	}
	return sections
}
