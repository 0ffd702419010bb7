package shrink

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// deleteOps removes operations and block parameters, the last first, since users go before what they use.
func deleteOps(s *subject) (edits []edit) {
	for _, b := range s.blocks() {
		for _, p := range b.Params {
			if len(b.Preds()) > 0 {
				edits = append(edits, onBlock(b, func(f *body, b *ir.Block) {
					param := f.value(p)
					f.release([]*ir.Value{param})
					b.RemoveInput(param)
				}))
			}
		}
		for op := range b.Ops() {
			if deletable(op) {
				edits = append(edits, deleteOp(op))
			}
		}
	}
	slices.Reverse(edits)
	return edits
}

func deleteOp(op *ir.Op) edit { return onOp(op, func(f *body, op *ir.Op) { f.remove(op) }) }

// replace returns the edit that removes op and uses v instead.
func replace(op *ir.Op, v *ir.Value) edit {
	return onOp(op, func(f *body, op *ir.Op) {
		op.Result().ReplaceWith(f.value(v))
		f.remove(op)
		f.rewired = true // v may not reach every use
	})
}

// forwardOperands replaces an operation by one of its operands or, in a small function, by any value in scope.
func forwardOperands(s *subject) (edits []edit) {
	for f := range s.Definitions() {
		var known []*ir.Value
		small, scope := f.Size() <= largestSearched/2, ir.NewScope(f)
		if small {
			known = slices.Clone(f.Params)
		}
		for op := range f.Ops() {
			if len(op.Results) == 1 && deletable(op) {
				visible := slices.DeleteFunc(slices.Clone(known), func(v *ir.Value) bool {
					return slices.Contains(op.Args, v) || !scope.VisibleAt(v, op)
				})
				for _, v := range slices.Concat(op.Args, visible) {
					if v.Type == op.Type() && v != op.Result() && !isUndefOrPoison(v) {
						edits = append(edits, replace(op, v))
					}
				}
			}
			if small {
				known = append(known, op.Results...)
			}
		}
	}
	return edits
}

func isUndefOrPoison(v *ir.Value) bool { return v.Kind == ir.ConstUndef || v.Kind == ir.ConstPoison }

// foldToConstants replaces an operation by a simple number.
func foldToConstants(s *subject) (edits []edit) {
	for op := range s.ops() {
		t := op.Type()
		if len(op.Results) != 1 || !deletable(op) || !t.IsInt() && !t.IsFloat() {
			continue
		}
		edits = append(edits, replace(op, ir.Zero(t)))
		if t.IsInt() && !t.IsScalable() {
			edits = append(edits, replace(op, ir.IntConst(t, 1)), replace(op, ir.IntConst(t, -1)))
		}
	}
	return edits
}

// simplifyUsers replaces an operation that matters only as a second use of a value by a store of that value.
func simplifyUsers(s *subject) (edits []edit) {
	for op := range s.ops() {
		for i, arg := range op.Args {
			if !arg.IsConst() && movable(op) && op.Code != ir.Store {
				edits = append(edits, onOp(op, func(f *body, op *ir.Op) {
					f.observe(op.Args[i], op)
					f.remove(op)
				}))
			}
		}
	}
	return edits
}

// operandsToParams replaces operands other than plain numbers by new parameters.
func operandsToParams(s *subject) (edits []edit) {
	for f := range s.free() {
		for op := range f.Ops() {
			for i, arg := range op.Args {
				if !isNumber(arg) && weighOperand(arg) > 1 && variable(op, i) {
					edits = append(edits, onOp(op, func(f *body, op *ir.Op) { op.SetArg(i, f.fresh(arg.Type)) }))
				}
			}
		}
	}
	return edits
}

// simplifyOpcodes tries simpler related opcodes for each operation, so that one bug in all three shifts reduces to one program.
func simplifyOpcodes(s *subject) (edits []edit) {
	for op := range s.ops() {
		for _, code := range op.Code.Plainer() {
			edits = append(edits, onOp(op, func(_ *body, op *ir.Op) { op.Recode(code) }))
		}
	}
	return edits
}

// simplifyConstants replaces constants by one number.
func simplifyConstants(n int64) func(*subject) []edit {
	return func(s *subject) (edits []edit) {
		for op := range s.ops() {
			for i, arg := range op.Args {
				t := arg.Type
				if !arg.IsConst() || !variable(op, i) || !t.IsInt() && !t.IsFloat() || n != 0 && (t.IsFloat() || t.IsScalable()) {
					continue
				}
				simple := ir.Zero(t)
				if n != 0 {
					simple = ir.IntConst(t, n)
				}
				if weighOperand(simple) < weighOperand(arg) {
					edits = append(edits, onOp(op, func(_ *body, op *ir.Op) { op.SetArg(i, simple) }))
				}
			}
		}
		return edits
	}
}

// variable reports whether operand i of op is one that any value of its type may fill, as far as the
// verifier here does not know better.
func variable(op *ir.Op, i int) bool {
	switch op.Code {
	case ir.Call, ir.Invoke:
		kind := op.Args[i].Kind
		immediate := strings.HasPrefix(op.Callee(), "llvm.") && (kind == ir.ConstInt || kind == ir.ConstFloat)
		return i > 0 && !immediate && kind != ir.ConstText
	case ir.Switch:
		return i == 0
	case ir.ShuffleVector:
		return i < 2
	}
	return op.Code != ir.Debug && (op.Code.Form() != ir.Spelled || !op.Args[i].IsConst())
}
