package mlirgen

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// graphShare of the cyclic programs are graph regions, and the rest have a dead block. Newer versions of MLIR erase dead
// blocks before they try a pattern.
const graphShare choose.Percent = 75

// Cyclic returns a seed's operations where their order is free, with one that depends on its own result. A pattern that
// follows operands upwards may never end there. It returns nil if the seed has no place for that.
func (w *Writer) Cyclic(text, name string) *ir.Module {
	m, err := w.readSeed(text, name)
	if err != nil {
		return nil
	}
	f, ok := choose.Where(w.c, m.Funcs, hasOneBlock)
	if !ok {
		return nil
	}
	var block *ir.Block
	if w.c.Chance(graphShare) {
		block = copyToGraph(f)
	} else {
		block = f.Body.NewBlock("")
		copyOps(f.Entry(), block, map[*ir.Value]*ir.Value{})
	}
	if !w.closeCycle(block) || m.Verify() != nil {
		return nil
	}
	return m
}

func hasOneBlock(f *ir.Func) bool {
	if len(f.Body.Blocks) != 1 || f.Name == ir.TopLevel {
		return false
	}
	return !slices.ContainsFunc(slices.Collect(f.Entry().Ops()), func(op *ir.Op) bool { return !isStraight(op) })
}

// copyToGraph returns the body of a new module with all that a function does before it returns. The module stands inside
// the function, so that the program can share a batch with others.
func copyToGraph(f *ir.Func) *ir.Block {
	module := f.NewOp(ir.Unknown, ir.Void())
	module.Text = "builtin.module"
	region := f.NewRegion(module)
	region.Graph, region.Isolated = true, true
	block := region.NewBlock("")
	copies := map[*ir.Value]*ir.Value{}
	for _, param := range f.Params {
		// Every tool has this operation, and no pattern sees through it.
		standIn := f.NewOp(ir.Unknown, param.Type)
		standIn.Text = "builtin.unrealized_conversion_cast"
		block.Append(standIn)
		copies[param] = standIn.Result()
	}
	copyOps(f.Entry(), block, copies)
	block.Last().Erase()
	f.Entry().Insert(module, f.Entry().First())
	return block
}

func copyOps(from, to *ir.Block, copies map[*ir.Value]*ir.Value) {
	for op := range from.Ops() {
		to.Append(copyOp(to.Func(), op, copies))
	}
}

// closeCycle gives an operation, for an operand, its own result or one that is computed from that.
func (w *Writer) closeCycle(block *ir.Block) bool {
	type edge struct {
		op    *ir.Op
		index int
		value *ir.Value
	}
	var edges []edge
	for op := range block.Ops() {
		dependent := slices.Clone(op.Results)
		for _, v := range op.Results {
			for _, use := range v.Uses() {
				if use.Op.Block() == block {
					dependent = append(dependent, use.Op.Results...)
				}
			}
		}
		for i, arg := range op.Args {
			for _, v := range dependent {
				if !arg.IsConst() && canReplace(v, arg, op) {
					edges = append(edges, edge{op, i, v})
				}
			}
		}
	}
	if len(edges) == 0 {
		return false
	}
	e := choose.From(w.c, edges)
	e.op.SetArg(e.index, e.value)
	return true
}
