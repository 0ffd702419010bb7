package cleanup

import (
	"slices"

	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// CSE replaces each operation by an equal one that dominates it, and erases dead ones on the way.
type CSE struct {
	// Local merges only within a block, which makes each block a DAG.
	Local bool
	// Met, if set, is called on meeting a dead operation, with what would erase all those met so far.
	// They are erased anyway once their region's scope has unwound; until then the table may hold their operands.
	Met func(sweep func())
	// Key, if set, replaces the hash under which an operation is filed. Equal operations must get the same.
	Key func(*pass.Context, *ir.Op) uint64
}

// Run is the pass.
func (c CSE) Run(ctx *pass.Context) {
	m := merger{CSE: c, sweeper: newSweeper(ctx), listed: make([]bool, ctx.Func.NumOps())}
	m.region(ctx.Func.Body, nil)
}

type merger struct {
	CSE
	sweeper
	// listed says, by ID, which operations are in a table.
	listed []bool
	// epochs counts the stretches of code without a write. Reads are equal only within one.
	epochs int
}

func (m *merger) newEpoch() int {
	m.epochs++
	return m.epochs
}

func (m *merger) region(r *ir.Region, known *table) {
	if len(r.Blocks) == 0 {
		return
	}
	if r.Isolated {
		known = &table{latest: map[uint64]int{}}
	}
	var duplicates []*ir.Op
	tree := m.ctx.Dominators(r)
	var visit func(b *ir.Block, epoch int)
	visit = func(b *ir.Block, epoch int) {
		scope := len(known.entries)
		if len(b.Preds()) != 1 {
			epoch = m.newEpoch()
		}
		epoch, duplicates = m.block(b, known, epoch, duplicates)
		if m.Local {
			known.unwind(scope)
		}
		for _, child := range tree.Children(b) {
			visit(child, epoch)
		}
		known.unwind(scope)
	}
	visit(r.Blocks[0], 0)
	// A duplicate shares its operands with what replaced it, so nothing else dies with it.
	m.erase(r, duplicates, func(*ir.Op) {})
	m.sweep(r)
}

func (m *merger) block(b *ir.Block, known *table, epoch int, duplicates []*ir.Op) (int, []*ir.Op) {
	for op := range b.Ops() {
		switch {
		case isDead(op):
			m.mark(op)
			if m.Met != nil {
				m.Met(func() { m.sweep(b.Region()) })
			}
		case len(op.Regions) > 0 || !op.Removable():
			for _, nested := range op.Regions {
				m.region(nested, known)
			}
			if op.May(ir.Writes) || op.Flags.Has(ir.Atomic|ir.Volatile) {
				epoch = m.newEpoch()
			}
		case mergeable(op.Code) && m.merge(op, known, epoch):
			duplicates = append(duplicates, op)
		}
	}
	return epoch, duplicates
}

// mergeable excludes what depends on its block, and what gives new memory each time.
func mergeable(code ir.Opcode) bool {
	return code != ir.Phi && code != ir.Alloca && code != ir.MemAlloca && code != ir.MemAlloc
}

// merge replaces the uses of op if the table has its equal, and otherwise enters it.
func (m *merger) merge(op *ir.Op, known *table, epoch int) bool {
	if !op.Code.Is(ir.Reads) {
		epoch = 0
	} else if op.Block().Region().Graph {
		return false // with no order, any write may come between
	}
	e := entry{op: op, epoch: epoch, hash: hash(op, epoch)}
	e.key = e.hash
	if m.Key != nil && !op.Block().Region().Graph {
		e.key = m.Key(m.ctx, op)
	}
	equal := known.find(m.ctx, op, epoch, e.key)
	if equal == nil || m.feedsTable(op) {
		known.add(e)
		m.listed[op.ID] = true
		return false
	}
	for i, v := range op.Results {
		v.ReplaceWith(equal.Results[i])
	}
	m.ctx.Fired("merge-equal")
	return true
}

// feedsTable reports whether a listed operation uses op, as it can in a graph region. Replacing that operand
// would change the entry's hash.
func (m *merger) feedsTable(op *ir.Op) bool {
	return slices.ContainsFunc(op.Results, func(v *ir.Value) bool {
		return slices.ContainsFunc(v.Uses(), func(u ir.Use) bool { return m.listed[u.Op.ID] })
	})
}
