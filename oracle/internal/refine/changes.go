package refine

import (
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/inputs"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// A block has changed if the function of the same name on the other side has no block like it. Operations are alike
// if they do the same to operands that are alike, which is followed for a few levels.

// outline holds a hash of each operation of a function, by its ID.
type outline struct {
	fn     *interp.Function
	hashes []uint64
}

// mostLevels bounds how far operands are followed when functions differ only in which value goes where.
const mostLevels = 8

// findTargets lists the blocks of the source and of each subject that have changed.
func (c *Checker) findTargets() {
	c.targets = c.targets[:0]
	sources := map[string]*interp.Function{}
	for f := range c.fn.Reached {
		sources[f.IR.Name] = f
	}
	for i := range c.subjects {
		s := &c.subjects[i]
		if s.fn == nil {
			continue
		}
		c.compareBlocks(c.fn, s.fn, s.fn)
		for f := range s.fn.Reached {
			if f.IR != s.fn.IR {
				c.compareBlocks(sources[f.IR.Name], f, s.fn)
			}
		}
	}
	if len(c.targets) == 0 {
		// What differs is an attribute or a variable, which any block may depend on.
		c.targets = append(c.targets, inputs.Target{Entry: c.fn, Block: c.fn.BlockNumber(c.fn.IR.Entry())})
	}
}

// compareBlocks adds the targets of one function of an output. The source's is nil if it has none of that name.
func (c *Checker) compareBlocks(source, output, entry *interp.Function) {
	after := c.outline(output)
	if source == nil {
		c.addTargets(after, outline{}, entry)
		return
	}
	before, count := c.outline(source), len(c.targets)
	before.deepen(c.seed)
	after.deepen(c.seed)
	for level := 1; level < mostLevels && len(c.targets) == count; level++ {
		c.addTargets(after, before, entry)
		c.addTargets(before, after, c.fn)
		before.deepen(c.seed)
		after.deepen(c.seed)
	}
}

// addTargets adds the blocks that can run, and of whose kind one function has more than another.
func (c *Checker) addTargets(own, other outline, entry *interp.Function) {
	blocks, ops := map[uint64]int{}, map[uint64]int{}
	own.count(blocks, ops, 1)
	var counterpart *ir.Func
	if other.fn != nil {
		counterpart = other.fn.IR
		other.count(blocks, ops, -1)
	}
	for _, b := range blocksToRun(own.fn.IR, counterpart) {
		if blocks[own.block(b)] <= 0 {
			continue
		}
		target := inputs.Target{Entry: entry, Block: own.fn.BlockNumber(b)}
		for op := range b.Ops() {
			if ops[own.hashes[op.ID]] > 0 {
				target.Ops = append(target.Ops, op)
			}
		}
		c.targets = append(c.targets, target)
	}
}

func (o outline) count(blocks, ops map[uint64]int, each int) {
	for _, b := range o.fn.IR.Body.Blocks {
		blocks[o.block(b)] += each
		for op := range b.Ops() {
			ops[o.hashes[op.ID]] += each
		}
	}
}

func combine(a, b uint64) uint64 { return (a^a>>29)*0x9e3779b97f4a7c15 + b }

func (o outline) block(b *ir.Block) (hash uint64) {
	for op := range b.Ops() {
		if op.Code != ir.Debug {
			hash = combine(hash, o.hashes[op.ID])
		}
	}
	return hash
}

// action is what an operation does, without what printing a module may respell.
type action struct {
	code         ir.Opcode
	pred         ir.Predicate
	flags        ir.Flags
	result, elem ir.Type
	align        uint64
	text         string
}

func (c *Checker) outline(f *interp.Function) outline {
	o := outline{f, make([]uint64, f.IR.NumOps())}
	for op := range f.IR.Ops() {
		a := action{op.Code, op.Pred, op.Flags, op.Type(), op.Elem, c.loader.Alignment(op), op.Text}
		hash := maphash.Comparable(c.seed, a)
		for _, index := range op.Indices {
			hash = combine(hash, uint64(index))
		}
		if op.Call != nil {
			for _, attr := range slices.Concat(op.Call.Ret, slices.Concat(op.Call.Params...)) {
				hash += maphash.String(c.seed, string(attr))
			}
		}
		o.hashes[op.ID] = hash
	}
	return o
}

// deepen takes one more level of operands into each hash, and the start of each successor.
func (o *outline) deepen(seed maphash.Seed) {
	deeper := slices.Clone(o.hashes)
	for op := range o.fn.IR.Ops() {
		var operands uint64
		for _, arg := range op.Args {
			hash := o.operand(seed, arg)
			if op.Code == ir.Phi {
				operands += combine(hash, 0) // the order of a phi's values means nothing
			} else {
				operands = combine(operands, hash)
			}
		}
		for _, to := range op.Succs {
			operands = combine(operands, uint64(to.First().Code))
		}
		deeper[op.ID] = combine(deeper[op.ID], operands)
	}
	o.hashes = deeper
}

func (o *outline) operand(seed maphash.Seed, v *ir.Value) (hash uint64) {
	switch {
	case v.Kind == ir.Result:
		return o.hashes[v.Def.ID]
	case v.Kind == ir.Param:
		return uint64(slices.Index(o.fn.IR.Params, v))
	case v.Type.IsVector() && v.SplatLane() != nil:
		v = v.SplatLane()
	}
	v.Walk(func(part *ir.Value) {
		hash = combine(hash, uint64(part.Kind)+combine(part.Bits, maphash.String(seed, part.Name)))
	})
	return hash
}

// blocksToRun returns the blocks of a function that a run may have, and that are worth a run if they have changed.
func blocksToRun(f, other *ir.Func) []*ir.Block {
	skipped := make([]bool, f.NumBlocks())
	reshaped := other == nil || len(other.Body.Blocks) != len(f.Body.Blocks)
	// A block that is undefined to enter cannot be run. It is suspicious if it has taken the place of one that is not.
	if reshaped || slices.Contains(doomedBlocks(other), true) {
		skipped = doomedBlocks(f)
	}
	skipped[f.Entry().ID] = true
	blocks := []*ir.Block{f.Entry()}
	for i := 0; i < len(blocks); i++ {
		for _, to := range possibleSuccessors(blocks[i].Last()) {
			if !skipped[to.ID] {
				skipped[to.ID], blocks = true, append(blocks, to)
			}
		}
	}
	// Passes split edges, also those that no run takes.
	return slices.DeleteFunc(blocks, func(b *ir.Block) bool { return reshaped && b != f.Entry() && onlyJumps(b) })
}

func onlyJumps(b *ir.Block) bool {
	for op := range b.Ops() {
		if op.Code != ir.Br && op.Code != ir.Debug && (op.Code != ir.Phi || len(op.Args) > 1) {
			return false
		}
	}
	return true
}

// noteRun marks the targets on the path of a run that was compared.
func (c *Checker) noteRun(m *interp.Machine) {
	for i := 0; i < len(c.targets) && c.unrun > 0; i++ {
		t := &c.targets[i]
		if !t.Ran && t.Entry == m.Function() && m.Entered(t.Block) {
			t.Ran = true
			c.unrun--
		}
	}
}

// unrunIn returns a changed block of a subject's function, known by its name, that has not run. It may return nil.
func (c *Checker) unrunIn(s *subject, name string) *ir.Block {
	for _, t := range c.targets {
		b := c.loader.Blocks[t.Block]
		if !t.Ran && t.Entry == s.fn && b.Func().Name == name {
			return b
		}
	}
	return nil
}

func neverRun(b *ir.Block) string {
	name := "%" + b.Name
	if b.Name == "" {
		name = "number " + strconv.Itoa(slices.Index(b.Func().Body.Blocks, b)+1)
	}
	return "not compared: the output's block " + name + " differs, and was never run on a well-defined input"
}
