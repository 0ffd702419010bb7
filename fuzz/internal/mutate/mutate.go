// Package mutate makes valid programs that are a few edits away from a given one.
//
// Known hangs are mostly two rewrites that undo each other, held apart by a guard: a count of uses, a flag, a
// constant that folds. So the edits are small, and many aim at just those guards.
package mutate

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/fuzz/internal/gen"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
)

// edit changes the function at hand, or reports false and changes nothing. It may leave the function invalid,
// which the verifier then catches.
type edit func(*Mutator) bool

// Mutator edits programs for one target. It is not safe for concurrent use.
type Mutator struct {
	c              *choose.Chooser
	target         judge.Abilities
	writer         *gen.Writer
	edits, details choose.Menu[edit]
	depths         choose.Menu[int]

	// The mutant being made.
	module *ir.Module
	fn     *ir.Func
	ops    []*ir.Op
	donor  *ir.Module
}

// New returns a mutator for the target of a writer, which is then the mutator's own.
func New(c *choose.Chooser, writer *gen.Writer) *Mutator {
	m := &Mutator{c: c, target: writer.Target(), writer: writer}
	for _, e := range edits() {
		m.edits.Add(e.weight, e.apply)
	}
	for _, e := range details() {
		m.details.Add(e.weight, e.apply)
	}
	for i, weight := range depthWeights() {
		m.depths.Add(weight, i+1)
	}
	return m
}

// Mutant returns an edited copy of parent, or nil if the edits came to nothing valid. The donor may be nil, and
// may lend a part. The mutant shares declarations with both.
func (m *Mutator) Mutant(parent, donor *ir.Module) *ir.Module {
	return m.mutant(parent, donor, &m.edits)
}

// Variant is Mutant with only the edits that keep the operations of parent: other constants, flags and types.
func (m *Mutator) Variant(parent *ir.Module) *ir.Module { return m.mutant(parent, nil, &m.details) }

func (m *Mutator) mutant(parent, donor *ir.Module, edits *choose.Menu[edit]) *ir.Module {
	if m.c.Intn(styleRun) == 0 {
		m.writer.Restyle()
	}
	m.module, m.donor = parent.ShallowClone(), donor
	var bodies []*ir.Func
	for i, f := range m.module.Funcs {
		if !f.IsDeclaration() {
			m.module.Funcs[i] = f.Clone()
			bodies = append(bodies, m.module.Funcs[i])
		}
	}
	m.fn = choose.Of(m.c, bodies[0], choose.From(m.c, bodies))
	params, ret := len(m.fn.Params), m.fn.Ret
	var called string
	if m.isCalled(m.fn) {
		called = convention(m.fn)
	}
	if !m.apply(edits, m.depths.Pick(m.c)) || !m.fitFunc(m.fn) {
		return nil
	}
	// A call that no longer fits its callee is undefined, and would leave nothing to compare.
	if called != "" && called != convention(m.fn) {
		return nil
	}
	m.writer.Finish(m.module, m.fn)
	// A guaranteed tail call ties its function to the signature of its callee.
	if slices.ContainsFunc(m.ops, mustLeadToReturn) && (len(m.fn.Params) != params || m.fn.Ret != ret) {
		return nil
	}
	return m.module
}

// apply makes some edits, and reports whether the function stayed valid.
func (m *Mutator) apply(edits *choose.Menu[edit], count int) bool {
	const attemptsPerEdit = 4
	m.ops = slices.AppendSeq(m.ops[:0], m.fn.Ops())
	for left := attemptsPerEdit * count; count > 0 && left > 0; left-- {
		if !edits.Pick(m.c)(m) {
			continue
		}
		if m.fn.Verify() != nil {
			return false
		}
		m.ops = slices.AppendSeq(m.ops[:0], m.fn.Ops())
		count--
	}
	return true
}

// op picks an operation for which fits holds.
func (m *Mutator) op(fits func(*ir.Op) bool) (*ir.Op, bool) { return choose.Where(m.c, m.ops, fits) }

// use picks an operand that may be any value of its type, and for which fits holds.
func (m *Mutator) use(fits func(*ir.Value) bool) (ir.Use, bool) {
	var room [32]ir.Use
	uses := room[:0]
	for _, op := range m.ops {
		for i, arg := range op.Args {
			if fits(arg) && isFree(op, i) {
				uses = append(uses, ir.Use{Op: op, Index: i})
			}
		}
	}
	if len(uses) == 0 {
		return ir.Use{}, false
	}
	return choose.From(m.c, uses), true
}

func valueOf(use ir.Use) *ir.Value { return use.Op.Args[use.Index] }

func handled(v *ir.Value) bool { return gen.Handles(v.Type) }

func computed(v *ir.Value) bool { return !v.IsConst() && handled(v) }

// isFree reports whether operand i may be any value of its type, rather than a callee, a mask or an immediate.
func isFree(op *ir.Op, i int) bool {
	switch form := op.Code.Form(); {
	case form == ir.Spelled:
		return false
	case form == ir.IntWithFlag, form == ir.FloatClass, op.Code == ir.Switch:
		return i == 0
	case op.Code == ir.ShuffleVector:
		return i < 2
	case op.Code == ir.GEP:
		return i < 2 || ir.Indexed(op.Elem, op.Args[1:i]).Kind() != ir.StructKind
	case op.Code == ir.Call, op.Code == ir.Invoke:
		return i > 0 && i <= len(op.CallArgs()) && isFreeArgument(op, i-1)
	}
	return true
}

// set replaces an operand. A phi takes the value on every edge from the same block.
func set(use ir.Use, v *ir.Value) {
	for i, from := range use.Op.From {
		if from == use.Op.From[use.Index] {
			use.Op.SetArg(i, v)
		}
	}
	use.Op.SetArg(use.Index, v)
}

// enter puts the writer where a value for an operand must be computed. It fails if that place does not exist.
func (m *Mutator) enter(use ir.Use) bool {
	before := use.Op
	if before.Code == ir.Phi {
		before = before.From[use.Index].Last()
	}
	return valueOf(use).Def != before && m.enterBefore(before)
}

func (m *Mutator) enterBefore(op *ir.Op) bool {
	if op.Code == ir.Phi || op.Code.Is(ir.Pad) || mustLeadToReturn(op.Prev()) {
		return false
	}
	m.writer.Enter(m.module, op)
	return true
}
