package observe

import (
	"encoding/binary"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

const (
	// mostUsers is how many users of a node are read, and shownDepth how far below them. More would not fit a screen.
	mostUsers, shownDepth = 4, 3
	// mostNodes bounds those that are read at one event, since each new one takes a call of the printer.
	mostNodes = 1000
)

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
	layout nodeLayout
	graphs []graph
	// labels are kept by the address and the bytes of a node.
	labels map[string]string
}

func (r *dagRecorder) record(e event) error {
	r.dag = r.t.Arg(0)
	g := graph{Nodes: map[uint64]node{}, From: e.instruction, Depth: r.depth}
	pages := newPagedReader(r.t)
	if r.layout == (nodeLayout{}) {
		var known bool
		r.layout, known = layoutOf(pages, g.From)
		if !known {
			return errLayout
		}
	}
	switch e.action {
	case replaceNode:
		g.To = r.t.Arg(2)
	case replaceValue:
		g.To = r.t.Arg(3)
	case replaceValues:
		g.To = pages.word(r.t.Arg(2))
	}
	if len(r.graphs) > 0 {
		g.Users = slices.Clone(r.graphs[len(r.graphs)-1].Users)
	}
	use := pages.word(g.From + r.layout.uses)
	for n := 0; use != 0 && n < mostUsers; n++ {
		user := pages.word(use + userField)
		if !slices.Contains(g.Users, user) {
			g.Users = append(g.Users, user)
		}
		use = pages.word(use + nextUseField)
	}
	// A node that is gone has no uses, and nor has the combiner's handle on the root.
	g.Users = slices.DeleteFunc(g.Users, func(user uint64) bool { return pages.word(user+r.layout.uses) == 0 })
	err := errors.Join(r.read(g, pages, r.depth, g.From, g.To), r.read(g, pages, shownDepth, g.Users...))
	r.graphs = append(r.graphs, g)
	return err
}

// read adds nodes to a graph, and their operands to some depth.
func (r *dagRecorder) read(g graph, pages pagedReader, depth int, addresses ...uint64) (err error) {
	var below []uint64
	for _, address := range addresses {
		_, known := g.Nodes[address]
		if !known && address != 0 && len(g.Nodes) < mostNodes {
			g.Nodes[address], err = r.node(pages, address)
			if err != nil {
				return err
			}
		}
		n := g.Nodes[address]
		if !n.isChain() || depth >= g.Depth-1 || slices.Contains(g.Users, address) {
			for _, o := range n.Operands {
				below = append(below, o.Node)
			}
		}
	}
	slices.Sort(below)
	if depth == 0 {
		return nil
	}
	return r.read(g, pages, depth-1, slices.Compact(below)...)
}

// nodeNoise is what LLVM adds to a node that says nothing of its meaning.
var nodeNoise = regexp.MustCompile(` ?\[(ORD|ID|NoOfDbgValues)=[-\d]+\]| # D:\d| ?0x[0-9a-f]{8,}`)

func (r *dagRecorder) node(pages pagedReader, address uint64) (n node, err error) {
	raw, words := pages.bytes(address, nodeSize), binary.LittleEndian
	uses := pages.bytes(words.Uint64(raw[r.layout.operands:]), operandSize*int(words.Uint16(raw[r.layout.count:])))
	for use := range slices.Chunk(uses, operandSize) {
		// Each operand names its user, which checks the layout.
		if words.Uint64(use[userField:]) != address {
			return n, errLayout
		}
		n.Operands = append(n.Operands, operand{words.Uint64(use), words.Uint32(use[resultField:])})
	}
	key := string(slices.Concat(words.AppendUint64(nil, address), raw[opcodeField:opcodeField+8], raw[r.layout.types:r.layout.uses], raw[r.layout.count:]))
	if r.labels[key] == "" {
		// The method prints "ID: TYPES = NAME<DETAILS>".
		text, err := r.object(mangled.NodePrint, address, r.dag)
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

// count returns the number of nodes in the DAG, or 0 if they cannot be read.
func (r *dagRecorder) count() int {
	sentinel, err := nodeList(r.t, r.dag)
	if err != nil {
		return 0
	}
	ring, err := links(r.t, sentinel)
	if err != nil {
		return 0
	}
	return len(ring) - 1
}
