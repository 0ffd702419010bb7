package observe

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

// hash covers the rewrite that is about to happen, with all nodes below it that were read. A node whose
// operands were not read counts by its address if exact is set, and otherwise by its label.
func (g graph) hash(exact bool) uint64 {
	type place struct {
		address uint64
		depth   int
	}
	known := map[place]uint64{}
	var hash func(address uint64, depth int) uint64
	hash = func(address uint64, depth int) uint64 {
		n, read := g.Nodes[address]
		data := []byte(n.Label)
		sum, done := known[place{address, depth}]
		if done {
			return sum
		}
		if !read || len(n.Operands) > 0 && (depth == 0 || n.isChain() && depth < g.Depth-1) {
			n.Operands = nil
			if exact {
				return address
			}
		}
		for _, o := range n.Operands {
			data = binary.LittleEndian.AppendUint64(data, hash(o.Node, depth-1)+uint64(o.Result))
		}
		known[place{address, depth}] = xxhash.Sum64(data)
		return known[place{address, depth}]
	}
	return 3*hash(g.From, g.Depth) + hash(g.To, g.Depth)
}

// rewrite identifies what is about to happen to which values, and kind only to which operations, types and constants.
func (g graph) rewrite() uint64 { return g.hash(true) }
func (g graph) kind() uint64    { return g.hash(false) }

// dagRecurrence looks for the same rewrites twice over, at the end of some graphs. The DAG has one node for each
// computation, so a rewrite that is made again has been undone or copied.
func dagRecurrence(graphs []graph, calls int, final bool) (rewrites, bool) {
	n := periodOf(graphs, calls, graph.rewrite)
	if n > 0 {
		r := dagRewrites(graphs[len(graphs)-1-n:])
		r.closed, r.events, r.identity = true, n, sum(graphs[:n], graph.rewrite)
		return r, true
	}
	if !final {
		return rewrites{}, false
	}
	n = periodOf(graphs, calls, graph.kind)
	if n > 0 {
		r := dagRewrites(graphs[n : 2*n+1])
		r.grows, r.events, r.identity = true, n, sum(graphs[:n], graph.kind)
		return r, true
	}
	return rewrites{steps: dagRewrites(graphs[:max(calls, 4)+1]).steps}, false
}

func sum(graphs []graph, key func(graph) uint64) (total uint64) {
	for _, g := range graphs {
		total += key(g)
	}
	return total
}

// periodOf returns the least multiple of calls with which the keys of all the graphs repeat, at least twice, or 0.
func periodOf(graphs []graph, calls int, key func(graph) uint64) int {
	keys := make([]uint64, len(graphs))
	for i, g := range graphs {
		keys[i] = key(g)
	}
	for n := calls; 2*n < len(keys); n += calls {
		if slices.Equal(keys[n:], keys[:len(keys)-n]) {
			return n
		}
	}
	return 0
}

var dagOpcode = regexp.MustCompile(`= (<<[^>]*>>|\w+(?:::\w+)?)`)

func (n node) opcode() string {
	match := dagOpcode.FindStringSubmatch(n.Label)
	if match != nil {
		return match[1]
	}
	return "node"
}

func (g graph) rule() string {
	if g.Nodes[g.To].Label == "" {
		return g.Nodes[g.From].opcode() + " changes in place"
	}
	return g.Nodes[g.From].opcode() + " => " + g.Nodes[g.To].opcode()
}

// dagRewrites spells some graphs that follow each other.
func dagRewrites(graphs []graph) (r rewrites) {
	names := newNodeNames(graphs)
	text := func(g graph) string { return nodeNames{names.passing, map[uint64]int{}}.spell(g) }
	closed := text(graphs[0]) == text(graphs[len(graphs)-1])
	// One replacement may pass through several probes, of which the last is the most exact.
	key := func(g graph) uint64 { return xxhash.Sum64String(text(g)) + xxhash.Sum64String(g.Nodes[g.From].Label) }
	kept := distinct(graphs, closed, key, func(g graph) string { return fmt.Sprintf("%09d %s", len(text(g)), g.rule()) })
	for i, g := range kept {
		r.steps = append(r.steps, verdict.Step{IR: names.spell(g)})
		if i > 0 {
			r.steps[i].Rule = kept[i-1].rule()
		}
	}
	if closed {
		r.steps = append(r.steps, verdict.Step{Rule: kept[len(kept)-1].rule(), IR: r.steps[0].IR})
	}
	for _, g := range graphs {
		// Users get other operands along with any replacement, and which users there are depends on the input.
		if g.To != 0 || !slices.ContainsFunc(graphs, func(g graph) bool { return g.To != 0 }) {
			r.repeats = append(r.repeats, g.rule())
		}
	}
	return r
}

// nodeNames numbers nodes as LLVM's own dumps do. A node that lasts keeps its name. One that comes and goes is
// named for what it computes, so that it has the same name each time round.
type nodeNames struct {
	// passing has the nodes that are replaced or that replace others, and what is new below those.
	passing map[uint64]bool
	numbers map[uint64]int
}

func newNodeNames(graphs []graph) nodeNames {
	names := nodeNames{map[uint64]bool{}, map[uint64]int{}}
	for _, g := range graphs {
		names.passing[g.From], names.passing[g.To] = true, true
		// What only a replacement uses was made for it.
		old := map[uint64]bool{}
		g.walk(g.From, shownDepth+1, func(address uint64) bool {
			old[address] = true
			return true
		}, func(uint64) {})
		g.walk(g.To, shownDepth, func(address uint64) bool { return !old[address] }, func(address uint64) { names.passing[address] = true })
	}
	return names
}

// walk visits the nodes from one down that enter accepts, operands first.
func (g graph) walk(address uint64, depth int, enter func(uint64) bool, visit func(uint64)) {
	n, known := g.Nodes[address]
	if !known || depth < 0 || !enter(address) {
		return
	}
	for i, o := range n.Operands {
		if i == 0 || o != n.Operands[i-1] {
			g.walk(o.Node, depth-1, enter, visit)
		}
	}
	visit(address)
}

func (names nodeNames) name(g graph, o operand) string {
	n := g.Nodes[o.Node]
	types, leaf, _ := strings.Cut(n.Label, " = ")
	details, plain := strings.CutPrefix(leaf, n.opcode())
	if plain && len(n.Operands) == 0 {
		return n.opcode() + ":" + types + details
	}
	id := names.identity(g, o.Node, shownDepth)
	if names.numbers[id] == 0 {
		names.numbers[id] = len(names.numbers) + 1
	}
	if o.Result > 0 {
		return fmt.Sprintf("t%d:%d", names.numbers[id], o.Result)
	}
	return fmt.Sprint("t", names.numbers[id])
}

func (names nodeNames) identity(g graph, address uint64, depth int) uint64 {
	n, known := g.Nodes[address]
	if known && len(n.Operands) == 0 {
		return xxhash.Sum64String(n.Label)
	}
	if !known || !names.passing[address] || depth == 0 {
		return address
	}
	data := []byte(n.Label)
	for _, o := range n.Operands {
		data = binary.LittleEndian.AppendUint64(data, names.identity(g, o.Node, depth-1)+uint64(o.Result))
	}
	return xxhash.Sum64(data)
}

// spell prints the nodes that take part in the rewrites, operands first.
func (names nodeNames) spell(g graph) string {
	var text strings.Builder
	seen := map[uint64]bool{}
	enter := func(address uint64) bool {
		wanted := !seen[address] && (names.passing[address] || slices.Contains(g.Users, address))
		seen[address] = seen[address] || wanted
		return wanted && len(g.Nodes[address].Operands) > 0
	}
	for _, root := range append(slices.Clone(g.Users), g.From) {
		g.walk(root, 2*shownDepth, enter, func(address uint64) {
			var operands []string
			for _, o := range g.Nodes[address].Operands {
				operands = append(operands, names.name(g, o))
			}
			if len(operands) > 2 && len(slices.Compact(slices.Clone(operands))) == 1 {
				operands = []string{fmt.Sprintf("%s (%d times)", operands[0], len(operands))}
			}
			fmt.Fprintf(&text, "%s: %s %s\n", names.name(g, operand{Node: address}), g.Nodes[address].Label, strings.Join(operands, ", "))
		})
	}
	return cmp.Or(text.String(), names.name(g, operand{Node: g.From})+"\n")
}
