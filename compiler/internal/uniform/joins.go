package uniform

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// path is an edge that some of the diverged lanes may take. Lanes on paths with one label are together.
type path struct {
	ir.Edge
	label int
}

func mixed(paths []path) bool {
	return slices.ContainsFunc(paths, func(p path) bool { return p.label != paths[0].label })
}

// diverge follows the lanes from a divergent branch, one loop at a time from the inside out, until they have
// all met again.
func (r *Result) diverge(branch *ir.Op) {
	var edges []ir.Edge
	for i := range branch.Succs {
		edges = append(edges, ir.Edge{Op: branch, Index: i})
	}
	for loop := r.loops.Of(branch.Block()); ; loop = loop.Parent {
		w := walk{Result: r, loop: loop, arrivals: map[*ir.Block][]path{}}
		w.follow(edges)
		if mixed(w.back) {
			r.join(loop.Header, w.back)
		}
		if len(w.exits) == 0 || !mixed(slices.Concat(w.back, w.exits)) || r.staggered[loop] {
			return
		}
		edges = r.stagger(loop)
	}
}

// walk labels the paths within one round of a loop, or within the function if loop is nil.
type walk struct {
	*Result
	loop   *ir.Loop
	labels int
	// pending lists the blocks that have arrivals, from the last in reverse postorder to the first.
	pending     []*ir.Block
	arrivals    map[*ir.Block][]path
	back, exits []path
}

func (w *walk) follow(edges []ir.Edge) {
	for _, e := range edges {
		w.labels++
		w.take(path{e, w.labels})
	}
	for len(w.pending) > 0 {
		b := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		label := w.arrivals[b][0].label
		if mixed(w.arrivals[b]) {
			w.join(b, w.arrivals[b])
			w.labels++
			label = w.labels
		}
		if len(w.pending)+len(w.back)+len(w.exits) == 0 {
			return // every lane that goes on passes b
		}
		for i := range b.Succs() {
			w.take(path{ir.Edge{Op: b.Last(), Index: i}, label})
		}
	}
}

func (w *walk) take(p path) {
	switch to := p.To(); {
	case w.loop != nil && to == w.loop.Header:
		w.back = append(w.back, p)
	case !w.loops.Holds(w.loop, to):
		w.exits = append(w.exits, p)
	case w.place[to.ID] > w.place[p.From().ID]: // not the back edge of an inner loop
		if len(w.arrivals[to]) == 0 {
			at, _ := slices.BinarySearchFunc(w.pending, to, func(a, b *ir.Block) int { return w.place[b.ID] - w.place[a.ID] })
			w.pending = slices.Insert(w.pending, at, to)
		}
		w.arrivals[to] = append(w.arrivals[to], p)
	}
}

// join marks the phis of a block where diverged paths meet, but for those to which they all bring one value.
// Edges that the lanes cannot have taken since they diverged do not matter.
func (r *Result) join(b *ir.Block, paths []path) {
	for phi := range b.Phis() {
		first := phi.Incoming(paths[0].From())
		if slices.ContainsFunc(paths, func(p path) bool { return !r.Agree(first, phi.Incoming(p.From())) }) {
			r.mark(phi)
		}
	}
}

// stagger records that lanes leave a loop in different rounds, so that outside it they hold different rounds'
// values. It returns the loop's exits, any of which a lane may take.
func (r *Result) stagger(loop *ir.Loop) (exits []ir.Edge) {
	r.staggered[loop] = true
	for stack := []*ir.Block{loop.Header}; len(stack) > 0; {
		b := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !r.loops.Holds(loop, b) {
			continue
		}
		stack = append(stack, r.tree.Children(b)...)
		for op := range b.Ops() {
			for _, v := range op.Results {
				r.markOutside(loop, v)
			}
		}
		for i, to := range b.Succs() {
			if !r.loops.Holds(loop, to) {
				exits = append(exits, ir.Edge{Op: b.Last(), Index: i})
			}
		}
	}
	return exits
}

func (r *Result) markOutside(loop *ir.Loop, v *ir.Value) {
	for _, use := range v.Uses() {
		if !r.loops.Holds(loop, use.Op.Block()) {
			r.mark(use.Op)
		}
	}
}
