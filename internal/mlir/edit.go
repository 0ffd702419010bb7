package mlir

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// parameterList finds the parentheses of a carried operation that is written like a function with a body.
func parameterList(op *ir.Op) (list piece, ok bool) {
	header := definesSymbol.FindString(op.Text)
	if header == "" || op.Code != ir.Unknown || len(op.Regions) != 1 || len(op.Regions[0].Blocks) == 0 || len(op.Args) > 0 {
		return piece{}, false
	}
	rest := pieces(op.Text, len(header), len(op.Text))
	if len(rest) == 0 || !rest[0].opens("(") {
		return piece{}, false
	}
	return rest[0], strings.Count(op.Text, parameterHole) == len(op.Regions[0].Blocks[0].Params)
}

// AddParam gives one more parameter to the carried function, such as an llvm.func, that holds an operation.
// It returns nil if there is none.
func AddParam(within *ir.Op, t ir.Type) *ir.Value {
	for op := within.Block().Region().Parent; op != nil; op = op.Block().Region().Parent {
		list, ok := parameterList(op)
		if !ok {
			continue
		}
		// It goes first, since an ellipsis or the outputs may come last, and takes any keyword that the next has.
		spelled := parameterHole + ": " + Spell(t)
		keyword, _, found := strings.Cut(list.text[1:], parameterHole)
		if found {
			spelled = keyword + spelled
		}
		if len(list.inside(op.Text)) > 0 {
			spelled += ", "
		}
		op.Text = op.Text[:list.start+1] + spelled + op.Text[list.start+1:]
		entry := op.Regions[0].Blocks[0]
		v := entry.AddParam(t)
		entry.Params = slices.Insert(entry.Params[:len(entry.Params)-1], 0, v)
		return v
	}
	return nil
}

// DropResults makes a carried function return nothing. It leaves any other operation as it is.
func DropResults(op *ir.Op) {
	list, ok := parameterList(op)
	if !ok {
		return
	}
	rest := pieces(op.Text, list.end, len(op.Text))
	end := slices.IndexFunc(rest, func(one piece) bool { return one.text == "attributes" || one.text == regionHole })
	if end < 1 || rest[0].text != "->" {
		return
	}
	op.Text = op.Text[:list.end] + op.Text[rest[end-1].end:]
	for _, b := range op.Regions[0].Blocks {
		last := b.Last()
		if last != nil && IsCarried(last) && len(last.Succs)+len(last.Regions) == 0 {
			last.Text = Name(last) + textMark
			last.SetArgs()
		}
	}
}

// Return puts a return without operands in the place of a branch in a carried function.
func Return(branch *ir.Op) {
	dialect, _, _ := strings.Cut(Name(branch.Block().Region().Parent), ".")
	ir.Before(branch).Op(ir.Unknown, ir.Void()).Text = dialect + ".return" + textMark
	branch.Erase()
}

// KeepSuccessor puts a plain branch to successor i in the place of a carried one. It stays in its dialect if that
// names its branches as cf does, since the tool may lack cf.
func KeepSuccessor(op *ir.Op, i int) {
	branch := ir.Before(op).Br(op.Succs[i], successorOperands(op, i)...)
	dialect, name, _ := strings.Cut(Name(op), ".")
	if slices.Contains([]string{"br", "cond_br", "switch"}, name) {
		branch.Text = dialect + ".br"
	}
	op.Erase()
}

// successorOperands returns the operands that a carried operation spells in parentheses after successor i.
func successorOperands(op *ir.Op, i int) []*ir.Value {
	before := strings.Join(strings.SplitAfter(op.Text, successorHole)[:i+1], "")
	rest := pieces(op.Text, len(before), len(op.Text))
	if len(rest) == 0 || !rest[0].opens("(") {
		return nil
	}
	return slices.Clone(op.Args[strings.Count(before, operandHole):][:strings.Count(rest[0].text, operandHole)])
}
