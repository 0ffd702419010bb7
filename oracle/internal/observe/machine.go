package observe

import (
	"regexp"
	"slices"

	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

// Machine is what a host generates code for.
type Machine struct {
	Triple, CPU, Features, ABI string
	// Relocation is "pic" or "static".
	Relocation string
}

// machine reads the host's target machine, if one is found.
func (e *examiner) machine() Machine {
	pages := newPagedReader(e.t)
	address := e.findMachine(pages)
	if address == 0 {
		return Machine{}
	}
	m := e.describeMachine(pages, address)
	independent, err := e.call(mangled.IsPositionIndependent, address)
	if err == nil {
		m.Relocation = "static"
		if uint8(independent) != 0 {
			m.Relocation = "pic"
		}
	}
	return m
}

// findMachine returns an object that the stack refers to, directly or through another, and that has a target machine's
// method in its table.
func (e *examiner) findMachine(pages pagedReader) uint64 {
	// The table has about 40 methods. A pass, a pass builder or a DAG refers to the machine among its first members.
	const tableSize, objectStart = 64 * 8, 32 * 8
	methods := append(e.t.Addresses(mangled.EmitCode), e.t.Addresses(mangled.EmitCodeBefore20)...)
	tables := map[uint64]bool{}
	isMachine := func(address uint64) bool {
		table := pages.word(address)
		_, known := tables[table]
		if !known && table%8 == 0 {
			tables[table] = slices.ContainsFunc(wordsOf(pages.bytes(table, tableSize)), func(w uint64) bool { return slices.Contains(methods, w) })
		}
		// The tables of other classes may lie just before that of a machine.
		return tables[table] && tripleName.MatchString(e.describeMachine(pages, address).Triple)
	}
	direct := e.candidates()
	var indirect []uint64
	for _, address := range direct {
		if isMachine(address) {
			return address
		}
		indirect = append(indirect, wordsOf(pages.bytes(address, objectStart))...)
	}
	indirect = addressesIn(indirect)
	i := slices.IndexFunc(indirect, isMachine)
	if i >= 0 {
		return indirect[i]
	}
	return 0
}

var (
	tripleName = regexp.MustCompile(`^[a-z]\w[\w.]*(-[\w.]*)*$`)
	abiName    = regexp.MustCompile(`^(i?lp(32|64)[a-z]?|[no](32|64)|a?apcs(16|-\w+)?|elfv[12](-\w+)?|darwinpcs|ieeelongdouble)$`)
)

// describeMachine asks LLVM's C interface. That has no function for the ABI, and a host may have been linked without the
// others. Those are read from the strings in the object, which has its triple, its processor and its features in a row.
func (e *examiner) describeMachine(pages pagedReader, address uint64) (m Machine) {
	// A machine's options end well within this.
	const machineSize = 2048
	texts := stringsIn(pages, address, machineSize)
	i := slices.IndexFunc(texts, abiName.MatchString)
	if i >= 0 {
		m.ABI = texts[i]
	}
	if e.t.Address(mangled.GetCPU) != 0 {
		ask := func(function string) string {
			text, _ := e.t.CString(e.ask(function, address), longestString) // it is empty for another kind of object
			return text
		}
		m.Triple, m.CPU, m.Features = ask(mangled.GetTriple), ask(mangled.GetCPU), ask(mangled.GetFeatures)
		return m
	}
	// The data layout comes first, and may look like a triple but for its colons.
	i = slices.IndexFunc(texts, tripleName.MatchString)
	if i >= 0 && i+2 < len(texts) {
		m.Triple, m.CPU, m.Features = texts[i], texts[i+1], texts[i+2]
	}
	return m
}
