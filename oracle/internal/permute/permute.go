// Package permute rewrites a program so that a compiler with no order switch meets it the other way round.
package permute

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

// Module returns the same program with its independent operations, and its use lists, reversed.
func Module(m *ir.Module) *ir.Module {
	m = m.Clone()
	for f := range m.Definitions() {
		place := make([]int, f.NumOps())
		for _, b := range f.Body.Blocks {
			reorder(b, place)
		}
		reverseUses(f)
	}
	return m
}

// movable operations have no effect and cannot be undefined behaviour, so only their operands hold them.
func movable(op *ir.Op) bool {
	return op.Removable() && !op.Code.Is(ir.Reads|ir.Traps) && op.Call == nil && op.Meta == nil && len(op.Regions) == 0
}

// closes reports whether op is the terminator, or a call that must stand right before it.
func closes(op *ir.Op) bool {
	return op.Next() == nil || op.Call != nil && op.Call.Tail == "musttail" ||
		strings.HasPrefix(op.Callee(), "llvm.experimental.deoptimize")
}

// reorder schedules a block again, always taking the last operation that is ready.
func reorder(b *ir.Block, place []int) {
	var ops []*ir.Op
	end := b.Start()
	for ; end != nil && !closes(end); end = end.Next() {
		ops = append(ops, end)
	}
	waiting, unblocks := make([]int, len(ops)), make([][]int, len(ops))
	var ready []int // ascending
	lastFixed := -1
	for i, op := range ops {
		follow := func(earlier int) {
			if earlier >= 0 {
				waiting[i]++
				unblocks[earlier] = append(unblocks[earlier], i)
			}
		}
		args := op.Args
		for _, r := range op.Regions {
			for nested := range r.Ops() {
				args = append(slices.Clip(args), nested.Args...)
			}
		}
		for _, arg := range args {
			if arg.Kind == ir.Result && arg.Def.Block() == b {
				follow(place[arg.Def.ID] - 1)
			}
		}
		if !movable(op) {
			follow(lastFixed)
			lastFixed = i
		}
		place[op.ID] = i + 1
		if waiting[i] == 0 {
			ready = append(ready, i)
		}
	}
	for len(ready) > 0 {
		i := ready[len(ready)-1]
		ready = ready[:len(ready)-1]
		b.Insert(ops[i], end)
		for _, next := range unblocks[i] {
			waiting[next]--
			if waiting[next] == 0 {
				at, _ := slices.BinarySearch(ready, next)
				ready = slices.Insert(ready, at, next)
			}
		}
	}
}

func reverseUses(f *ir.Func) {
	f.UseOrders = nil
	reverse := func(values []*ir.Value) {
		for _, v := range values {
			n := llvm.CountUses(v)
			if n > 1 {
				indices := make([]int, n)
				for i := range indices {
					indices[i] = n - 1 - i
				}
				f.UseOrders = append(f.UseOrders, ir.UseOrder{ID: v.ID, Indices: indices})
			}
		}
	}
	reverse(f.Params)
	for op := range f.Ops() {
		reverse(op.Results)
	}
}
