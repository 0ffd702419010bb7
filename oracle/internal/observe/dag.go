package observe

import (
	"encoding/binary"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

// The layout of an SDNode and of an operand, which has been the same since LLVM 14. Each operand names its user,
// which checks it.
const (
	opcodeField, operandsField, typesField, usesField, countField = 24, 40, 48, 56, 64
	nodeSize                                                      = 112
	resultField, userField, nextUseField, operandSize             = 8, 16, 32, 40

	// mostUsers is how many users of a node are read, and shownDepth how far below them.
	mostUsers, shownDepth = 4, 3
	// mostNodes bounds those that are read at one event, and mostCounted the count of a whole DAG.
	mostNodes, mostCounted = 1000, 1 << 20
)

var errLayout = errors.New("this build lays out its selection DAG in an unknown way")

// A graph is the part of a DAG around its rewrites, at one moment.
type graph struct {
	Nodes map[uint64]node
	// Depth is how far below From and To the nodes were read.
	Depth int
	// From is about to be replaced by To, or to get other operands if To is 0.
	From, To uint64
	// Users are nodes that have used what was replaced, and are still there.
	Users []uint64
}

type node struct {
	// Label is the node as LLVM prints it, without its operands.
	Label    string
	Operands []operand
}

// isChain reports whether a node orders side effects. All of a block lies below those, so they are not followed far.
func (n node) isChain() bool {
	types, _, _ := strings.Cut(n.Label, " = ")
	return slices.Contains(strings.Split(types, ","), "ch")
}

type operand struct {
	Node   uint64
	Result uint32
}

// dagRecorder reads the nodes around each rewrite from memory. The whole DAG may be too large, or keep growing.
type dagRecorder struct {
	*printer
	depth  int
	dag    uint64
	graphs []graph
	// labels are kept by the address and the bytes of a node.
	labels map[string]string
}

func (r *dagRecorder) record(e event) error {
	r.dag = r.t.Arg(0)
	g, read := graph{Nodes: map[uint64]node{}, From: e.instruction, Depth: r.depth}, pagedReader(r.t)
	word := func(address uint64) uint64 { return binary.LittleEndian.Uint64(read(address, 8)) }
	switch e.action {
	case replaceNode:
		g.To = r.t.Arg(2)
	case replaceValue:
		g.To = r.t.Arg(3)
	case replaceValues:
		g.To = word(r.t.Arg(2))
	}
	if len(r.graphs) > 0 {
		g.Users = slices.Clone(r.graphs[len(r.graphs)-1].Users)
	}
	for use, n := word(g.From+usesField), 0; use != 0 && n < mostUsers; use, n = word(use+nextUseField), n+1 {
		if user := word(use + userField); !slices.Contains(g.Users, user) {
			g.Users = append(g.Users, user)
		}
	}
	// A node that is gone has no uses, and nor has the combiner's handle on the root.
	g.Users = slices.DeleteFunc(g.Users, func(user uint64) bool { return word(user+usesField) == 0 })
	err := errors.Join(r.read(g, read, r.depth, g.From, g.To), r.read(g, read, shownDepth, g.Users...))
	r.graphs = append(r.graphs, g)
	return err
}

// read adds nodes to a graph, and their operands to some depth.
func (r *dagRecorder) read(g graph, read func(uint64, int) []byte, depth int, addresses ...uint64) (err error) {
	var below []uint64
	for _, address := range addresses {
		if _, known := g.Nodes[address]; !known && address != 0 && len(g.Nodes) < mostNodes {
			g.Nodes[address], err = r.node(read, address)
			if err != nil {
				return err
			}
		}
		if n := g.Nodes[address]; !n.isChain() || depth >= g.Depth-1 || slices.Contains(g.Users, address) {
			for _, o := range n.Operands {
				below = append(below, o.Node)
			}
		}
	}
	slices.Sort(below)
	if depth == 0 {
		return nil
	}
	return r.read(g, read, depth-1, slices.Compact(below)...)
}

// nodeNoise is what LLVM adds to a node that says nothing of its meaning.
var nodeNoise = regexp.MustCompile(` ?\[(ORD|ID|NoOfDbgValues)=[-\d]+\]| # D:\d| ?0x[0-9a-f]{8,}`)

func (r *dagRecorder) node(read func(uint64, int) []byte, address uint64) (n node, err error) {
	raw, words := read(address, nodeSize), binary.LittleEndian
	uses := read(words.Uint64(raw[operandsField:]), operandSize*int(words.Uint16(raw[countField:])))
	for use := range slices.Chunk(uses, operandSize) {
		if words.Uint64(use[userField:]) != address {
			return n, errLayout
		}
		n.Operands = append(n.Operands, operand{words.Uint64(use), words.Uint32(use[resultField:])})
	}
	key := string(slices.Concat(words.AppendUint64(nil, address), raw[opcodeField:opcodeField+4], raw[typesField:usesField], raw[countField:]))
	if r.labels[key] == "" {
		// That prints "ID: TYPES = NAME<DETAILS>".
		text, err := r.object("_ZNK4llvm6SDNode6printrE", address, r.dag)
		if err != nil {
			return n, err
		}
		_, text, _ = strings.Cut(text, ": ")
		r.labels[key] = nodeNoise.ReplaceAllString(text, "")
	}
	n.Label = r.labels[key]
	return n, nil
}

func (r *dagRecorder) recurrence(calls int, final bool) (rewrites, bool) {
	found, ok := dagRecurrence(r.graphs, calls, final)
	if found.grows {
		found.size = r.count()
	}
	return found, ok
}

// count returns the number of nodes in the DAG, or 0.
func (r *dagRecorder) count() (n int) {
	offset, err := nodeListOffset(r.t, r.dag)
	list, read := r.dag+offset, pagedReader(r.t)
	for link := list; err == nil && link != 0 && n < mostCounted; n++ {
		link = binary.LittleEndian.Uint64(read(link+nextField, 8))
		if link == list {
			break
		}
	}
	return n
}

// pagedReader reads memory a page at a time. What cannot be read is zeros.
func pagedReader(t *ptrace.Tracee) func(address uint64, size int) []byte {
	const pageSize = 4096
	pages := map[uint64][]byte{}
	return func(address uint64, size int) (data []byte) {
		for len(data) < size {
			at := address + uint64(len(data))
			page := pages[at/pageSize]
			if page == nil {
				page = make([]byte, pageSize)
				pages[at/pageSize] = page
				_ = t.Read(page, at-at%pageSize) // the check of the layout notices
			}
			rest := page[at%pageSize:]
			data = append(data, rest[:min(len(rest), size-len(data))]...)
		}
		return data
	}
}
