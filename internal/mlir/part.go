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
			parts = append(parts, Part{len(strings.TrimRight(op.Text[:one.start], " ")), one.end})
			if len(list) == 1 {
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
		rest := pieces(op.Text, match[1]-1, len(op.Text))
		if len(rest) > 0 {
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
