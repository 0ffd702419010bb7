package ptrace

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/proc/elfimage"
)

// Space is the code that a process had loaded at one moment.
type Space struct {
	pid int
	// Modules has the largest file first, which is where a compiler keeps what is looked for.
	Modules []Module
}

// Module is a loaded file.
type Module struct {
	*elfimage.Image
	// Bias is added to an address of the file to give that in the process.
	Bias       uint64
	start, end uint64
	// offset is where the code starts in the file.
	offset uint64
}

// ReadSpace lists the code of a process. It does not trace it yet.
func ReadSpace(pid int, images *elfimage.Cache) (*Space, error) {
	err := Supported()
	if err != nil {
		return nil, err
	}
	s := &Space{pid: pid}
	mappings, err := s.codeMappings()
	if os.IsPermission(err) {
		return nil, fmt.Errorf("%w, because %w (its memory is hidden)", ErrCannotTrace, ErrForbidden)
	}
	root := s.root()
	for _, m := range mappings {
		image, err := images.Open(root + m.path)
		if err != nil {
			continue // it has been deleted, or is for another processor
		}
		address, ok := image.CodeAddress(m.offset)
		if ok {
			s.Modules = append(s.Modules, Module{image, m.start - address, m.start, m.end, m.offset})
		}
	}
	slices.SortStableFunc(s.Modules, func(a, b Module) int { return cmp.Compare(b.Size, a.Size) })
	return s, nil
}

// EmptySpace stands for a process that is to be stopped before its code is read. [Tracee.Update] supplies that.
func EmptySpace(pid int) *Space { return &Space{pid: pid} }

// CodeFiles returns the paths of the code of a process. One that is gone or hidden has none.
func CodeFiles(pid int) (paths []string) {
	mappings, _ := EmptySpace(pid).codeMappings()
	for _, m := range mappings {
		paths = append(paths, m.path)
	}
	return paths
}

// root returns what leads to the files of a process in a container, and "" for any other.
func (s *Space) root() string {
	own, _ := os.Readlink("/proc/self/ns/mnt") // a kernel without namespaces has neither link
	other, err := os.Readlink(s.procFile("ns/mnt"))
	if err != nil || own == other {
		return ""
	}
	return s.procFile("root")
}

func (s *Space) procFile(name string) string { return "/proc/" + strconv.Itoa(s.pid) + "/" + name }

// state returns the letter that the kernel gives a thread, or 0 if it is gone.
func (s *Space) state(thread int) byte {
	line, _ := os.ReadFile(s.procFile("task/" + strconv.Itoa(thread) + "/stat"))
	i := bytes.LastIndexByte(line, ')') + 2
	if i < len(line) {
		return line[i]
	}
	return 0
}

// Lookup returns the symbols whose mangled names start with a prefix, from the first module that has any,
// with their addresses in the process.
func (s *Space) Lookup(prefix string) []elfimage.Symbol {
	for _, m := range s.Modules {
		found := slices.Clone(m.Lookup(prefix))
		if len(found) > 0 {
			for i := range found {
				found[i].Address += m.Bias
			}
			return found
		}
	}
	return nil
}

// Addresses returns those of the symbols whose names start with a prefix, in all modules. A template may be in several.
func (s *Space) Addresses(prefix string) (addresses []uint64) {
	for _, m := range s.Modules {
		for _, symbol := range m.Lookup(prefix) {
			addresses = append(addresses, symbol.Address+m.Bias)
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// Address returns that of the first symbol that Lookup finds, or 0. A whole name sorts before longer ones.
func (s *Space) Address(prefix string) uint64 {
	found := s.Lookup(prefix)
	if len(found) > 0 {
		return found[0].Address
	}
	return 0
}

// ModuleAt returns the module whose code holds an address.
func (s *Space) ModuleAt(address uint64) (Module, bool) {
	for _, m := range s.Modules {
		if m.start <= address && address < m.end {
			return m, true
		}
	}
	return Module{}, false
}

// NameAt returns the mangled name of the function that holds an address, or "" if it has no symbol.
func (s *Space) NameAt(address uint64) string {
	m, ok := s.ModuleAt(address)
	if !ok {
		return ""
	}
	symbol, _ := m.SymbolAt(address - m.Bias)
	return symbol.Name
}

// readOriginal reads code as it is without breakpoints.
func (s *Space) readOriginal(p []byte, address uint64) error {
	m, ok := s.ModuleAt(address)
	if !ok {
		return fmt.Errorf("the traced process has no code at %#x", address)
	}
	return m.ReadAt(p, address-m.Bias)
}

// FunctionAt returns the entry of the function that holds an address, even one without a symbol, or 0.
func (s *Space) FunctionAt(address uint64) uint64 {
	m, ok := s.ModuleAt(address)
	if !ok {
		return 0
	}
	start := m.Unwind(address - m.Bias).Start
	if start == 0 {
		return 0
	}
	return start + m.Bias
}
