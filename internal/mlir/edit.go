package mlir

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// A Part is a stretch of a carried operation's Text.
type Part struct{ start, end int }

var startsLocation = regexp.MustCompile(` loc\(`)

// OptionalParts lists what a carried operation may well be valid without, from the end of its text to the start:
// dictionaries and their entries, a function's unused parameters, and then the locations of parameters.
func OptionalParts(op *ir.Op) (parts []Part) {
	if !IsCarried(op) {
		return nil
	}
	params, isFunction := parameterList(op)
	all := syntaxOf(op.Text)
	for i, one := range slices.Backward(all) {
		if !one.opens("{") && (!isFunction || one != params) {
			continue
		}
		list := items(op.Text, one.inside(op.Text))
		if one.opens("{") {
			if all[max(0, i-1)].text == "attributes" {
				one.start = all[i-1].start
			}
			if parts = append(parts, Part{len(strings.TrimRight(op.Text[:one.start], " ")), one.end}); len(list) == 1 {
				continue
			}
		}
		for j, item := range slices.Backward(list) {
			if j > 0 {
				item.start = list[j-1].end
			} else if len(list) > 1 {
				item.end = list[1].start
			}
			parts = append(parts, Part{item.start, item.end})
		}
	}
	for _, match := range slices.Backward(startsLocation.FindAllStringIndex(op.Text, -1)) {
		if rest := pieces(op.Text, match[1]-1, len(op.Text)); len(rest) > 0 {
			parts = append(parts, Part{match[0], rest[0].end})
		}
	}
	return slices.DeleteFunc(parts, func(part Part) bool {
		return strings.ContainsAny(op.Text[part.start:part.end], operandHole+successorHole+regionHole) ||
			slices.ContainsFunc(part.params(op), func(v *ir.Value) bool { return len(v.Uses()) > 0 })
	})
}

// params returns the parameters of the first region that a part names.
func (part Part) params(op *ir.Op) []*ir.Value {
	first, end := strings.Count(op.Text[:part.start], parameterHole), strings.Count(op.Text[:part.end], parameterHole)
	if first == end || len(op.Regions[0].Blocks) == 0 || end > len(op.Regions[0].Blocks[0].Params) {
		return nil
	}
	return op.Regions[0].Blocks[0].Params[first:end]
}

// Drop removes one of the OptionalParts of op. It leaves the earlier parts that it does not overlap in their places.
func Drop(op *ir.Op, part Part) {
	for _, v := range slices.Clone(part.params(op)) {
		v.Block.RemoveInput(v)
	}
	op.Text = op.Text[:part.start] + op.Text[part.end:]
}

// In returns the text of a part of op.
func (part Part) In(op *ir.Op) string { return op.Text[part.start:part.end] }

// Replace puts other text in the place of one of the Numbers of op.
func Replace(op *ir.Op, part Part, text string) {
	op.Text = op.Text[:part.start] + text + op.Text[part.end:]
}

// numberOrSkipped captures a number, and passes over strings, dictionaries, types and attributes other than splats.
var numberOrSkipped = regexp.MustCompile(`"[^"]*"|\{[^}]*\}|dense<|<[^>]*>|(\d+(?:\.\d*(?:[eE][-+]?\d+)?)?)\b|[\w.$]+`)

// Numbers lists the numbers in the syntax of a carried operation, such as its bounds and sizes.
func Numbers(op *ir.Op) (parts []Part) {
	if IsCarried(op) {
		for _, match := range numberOrSkipped.FindAllStringSubmatchIndex(op.Text, -1) {
			if match[2] >= 0 {
				parts = append(parts, Part{match[2], match[3]})
			}
		}
	}
	return parts
}

// Precedes reports whether a part ends before another starts.
func (part Part) Precedes(other Part) bool { return part.end <= other.start }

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
		if keyword, _, found := strings.Cut(list.text[1:], parameterHole); found {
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
		if last := b.Last(); last != nil && IsCarried(last) && len(last.Succs)+len(last.Regions) == 0 {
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
	if dialect, name, _ := strings.Cut(Name(op), "."); slices.Contains([]string{"br", "cond_br", "switch"}, name) {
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
