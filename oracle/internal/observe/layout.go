package observe

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// This file has all that the tracer assumes about the layout of LLVM's objects. It holds with and without assertions,
// and TestLayoutAgreesWithTheHeaders checks it.

// The offsets and sizes, in bytes.
const (
	// An SDNode. Its opcode is followed by its flags, and nodeSize is that of the largest subclass.
	opcodeField, nodeSize = 24, 112

	// An SDUse, which is one operand of an SDNode.
	resultField, userField, nextUseField, operandSize = 8, 16, 32, 40

	// A link of an ilist holds the previous link and then the next. A build with assertions marks the list's sentinel
	// in one of the bits that alignment leaves free in the first, so those are masked.
	nextField, linkSize = 8, 16
	linkFlags           = 7

	// The list of a SelectionDAG's nodes lies within its first dagStart bytes.
	dagStart = 1024

	// A raw_svector_ostream is at most streamSize long. A SmallVector of characters holds an address, a length and a capacity.
	streamSize                             = 96
	lengthField, capacityField, vectorSize = 8, 16, 24

	// A PrettyStackTraceEntry. Its method print follows the two destructors in its table.
	outerEntryField, printMethod = 8, 16

	// An object points past the two words that start its table of methods.
	firstMethod = 16

	// An mlir::Operation has its block behind its link. An mlir::OpPrintingFlags is far shorter than printingFlagsSize.
	blockField, printingFlagsSize = linkSize, 256
)

// A nodeLayout has the offsets of an SDNode's list of operands, of its types, of its first use and of its count of operands.
type nodeLayout struct{ operands, types, uses, count uint64 }

// nodeLayouts returns today's layout, and then that of LLVM 14, whose opcode and flags were narrower.
func nodeLayouts() []nodeLayout { return []nodeLayout{{40, 48, 56, 64}, {32, 40, 48, 56}} }

// layoutOf returns the layout under which a node's first use or first operand points back at it. A node that has neither
// does not tell.
func layoutOf(pages pagedReader, node uint64) (nodeLayout, bool) {
	for _, l := range nodeLayouts() {
		used := pages.word(pages.word(node + l.uses))
		user := pages.word(pages.word(node+l.operands) + userField)
		if used == node || user == node {
			return l, true
		}
	}
	return nodeLayout{}, false
}

// vectorFields are the places at which a raw_svector_ostream may refer to its vector, the likeliest first.
func vectorFields() []int { return []int{48, 64, 56, 72, 40} }

// mostListed bounds a walk of a list. No DAG of that many nodes compiles within the limits.
const mostListed = 1 << 20

var errLayout = errors.New("this build lays out its selection DAG in an unknown way")

// memory is that of a stopped process.
type memory interface {
	Read(p []byte, address uint64) error
	Write(address uint64, p []byte) error
}

// nodeList returns the sentinel of a DAG's list of nodes, whose place varies with the version. It is the one member
// that is linked both ways with an earlier member, the entry node.
func nodeList(m memory, dag uint64) (uint64, error) {
	members := make([]byte, dagStart)
	err := m.Read(members, dag)
	if err != nil {
		return 0, err
	}
	for offset := uint64(0); offset+linkSize <= dagStart; offset += nextField {
		first := binary.LittleEndian.Uint64(members[offset+nextField:]) - dag
		if first > 0 && first < offset && binary.LittleEndian.Uint64(members[first:]) == dag+offset {
			return dag + offset, nil
		}
	}
	return 0, errLayout
}

// links returns those of an ilist in order, starting with its sentinel. Each must point back at the one before it,
// so a list that is not laid out as expected is refused at its first wrong link.
func links(m memory, sentinel uint64) ([]uint64, error) {
	pages := newPagedReader(m)
	ring := []uint64{sentinel}
	for len(ring) < mostListed {
		last := ring[len(ring)-1]
		next := pages.word(last + nextField)
		if pages.word(next)&^linkFlags != last {
			break
		}
		if next == sentinel {
			return ring, nil
		}
		ring = append(ring, next)
	}
	return nil, errLayout
}

// A pagedReader reads memory a page at a time, and keeps the pages. What cannot be read is zeros, which the checks of
// the layout refuse.
type pagedReader struct {
	memory memory
	pages  map[uint64][]byte
}

func newPagedReader(m memory) pagedReader { return pagedReader{m, map[uint64][]byte{}} }

func (r pagedReader) bytes(address uint64, size int) (data []byte) {
	const pageSize = 4096
	for len(data) < size {
		at := address + uint64(len(data))
		page := r.pages[at/pageSize]
		if page == nil {
			page = make([]byte, pageSize)
			r.pages[at/pageSize] = page
			_ = r.memory.Read(page, at-at%pageSize)
		}
		rest := page[at%pageSize:]
		data = append(data, rest[:min(len(rest), size-len(data))]...)
	}
	return data
}

func (r pagedReader) word(address uint64) uint64 {
	return binary.LittleEndian.Uint64(r.bytes(address, 8))
}

// longestString is far more than the list of any processor's features.
const longestString = 1 << 14

// stringsIn returns what look like libstdc++'s strings among the members of an object. One holds an address and a length, and
// then either its text, at that address, or a capacity.
func stringsIn(pages pagedReader, object, size uint64) (texts []string) {
	const stringSize, shortField = 32, 16
	for at := object; at < object+size; at += 8 {
		address, length, capacity := pages.word(at), pages.word(at+lengthField), pages.word(at+shortField)
		short := address == at+shortField && length < stringSize-shortField
		if !short && (length == 0 || length > capacity || capacity > longestString) {
			continue
		}
		text := pages.bytes(address, int(length)+1)
		if bytes.IndexByte(text, 0) == int(length) {
			texts = append(texts, string(text[:length]))
			at += stringSize - 8
		}
	}
	return texts
}
