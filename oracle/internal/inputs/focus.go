package inputs

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// refocus picks the next target, most often one that has not run, and finds the inputs that came closest to it.
func (e *Explorer) refocus() {
	e.left = inputsPerFocus
	start := e.below(len(e.targets))
	previous := e.focus
	e.focus = &e.targets[start]
	if !e.oneIn(4) {
		for i := range e.targets {
			t := &e.targets[(start+i)%len(e.targets)]
			if !t.Ran {
				e.focus = t
				break
			}
		}
	}
	if e.focus == previous && len(e.kept) > 0 {
		return
	}
	e.measure()
	e.nearest = e.nearest[:0]
	for i := range e.kept {
		e.consider(i)
	}
	e.spent += len(e.distances) + 4*len(e.kept)
}

// measure works out how far each block is from the focus.
func (e *Explorer) measure() {
	blocks := e.loader.Blocks
	e.distances = slices.Grow(e.distances[:0], len(blocks))[:len(blocks)]
	for i := range e.distances {
		e.distances[i] = unreached
	}
	e.distances[e.focus.Block] = 0
	for queue := []int{e.focus.Block}; len(queue) > 0; queue = queue[1:] {
		number, b := queue[0], blocks[queue[0]]
		visit := func(before int) {
			if e.distances[before] == unreached {
				e.distances[before], queue = e.distances[number]+1, append(queue, before)
			}
		}
		for _, edge := range b.Preds() {
			visit(number - int(b.ID) + int(edge.From().ID))
		}
		if b != b.Func().Entry() || b.Func() == e.focus.Entry.IR {
			continue
		}
		for caller := range e.focus.Entry.Reached {
			for op := range caller.IR.Ops() {
				e.spent++
				if (op.Code == ir.Call || op.Code == ir.Invoke) && op.Callee() == b.Func().Name {
					visit(caller.BlockNumber(op.Block()))
				}
			}
		}
	}
}

func (e *Explorer) distanceOf(path []int) int32 {
	least := int32(unreached)
	for _, block := range path {
		least = min(least, e.distances[block])
	}
	return least
}

// consider adds a kept input to the nearest ones, if it is as near. At the focus itself, defined runs come first.
func (e *Explorer) consider(i int) {
	rank := func(x *explored) int32 {
		distance := e.distanceOf(x.path)
		if distance == 0 && x.defined {
			return -1
		}
		return distance
	}
	if e.kept[i].entry != e.focus.Entry {
		return
	}
	own, best := rank(&e.kept[i]), int32(unreached)
	if len(e.nearest) > 0 {
		best = rank(&e.kept[e.nearest[0]])
	}
	if own < best {
		e.nearest = e.nearest[:0]
	}
	if own <= best {
		e.nearest = append(e.nearest, i)
	}
}
