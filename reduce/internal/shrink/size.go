package shrink

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// A size ranks modules. An earlier measure outweighs all later ones.
type size [numMeasures]int

const (
	opCount = iota
	flowCount
	opWeight
	definitionCount
	operandWeight
	symbolCount
	typeWeight
	detailCount
	opcodeRank
	numMeasures
)

func (s size) less(t size) bool { return slices.Compare(s[:], t[:]) < 0 }

func sizeOf(m *ir.Module) (s size) {
	s[symbolCount] = len(m.Globals) + len(m.Funcs) + len(m.Types) + len(m.Metadata) + len(m.Extra)
	s[detailCount] = len(m.SourceName) + len(m.DataLayout) + len(m.Triple) + len(m.Meta)
	for _, g := range m.Globals {
		if g.Init != nil {
			s[definitionCount]++
		}
		s[detailCount] += weighAttrs(g.Lead, g.Trail, g.Attrs) + len(g.Meta)
	}
	for _, f := range m.Funcs {
		s[symbolCount] += len(f.Params)
		if !f.Ret.IsVoid() {
			s[symbolCount]++
		}
		s[detailCount] += weighAttrs(f.Place, f.Trail) + weighAttrSet(&f.Attrs) + len(f.Meta) + len(f.Locations)
		if f.Personality != nil {
			s[operandWeight]++
		}
		for _, p := range f.Params {
			s[typeWeight] += weighType(p.Type)
		}
		for op := range f.Ops() {
			s.add(op)
		}
	}
	return s
}

func (s *size) add(op *ir.Op) {
	s[opCount]++
	s[opcodeRank] += len(op.Code.Plainer())
	s[flowCount] += len(op.Succs) + len(op.Regions)
	switch op.Code {
	case ir.Ret, ir.Br:
	case ir.Store:
		s[opWeight]++
	case ir.Call, ir.Invoke:
		s[opWeight] += 3
	default:
		s[opWeight] += 2
	}
	for _, arg := range op.Args {
		s[operandWeight] += weighOperand(arg)
	}
	for _, v := range op.Results {
		s[typeWeight] += weighType(v.Type)
	}
	s[detailCount] += len(op.Meta) + len(op.Text) + int(min(op.Align, 1))
	for range op.Flags.Each() {
		s[detailCount]++
	}
	if op.Call != nil {
		s[detailCount] += weighAttrSet(&op.Call.AttrSet) + len(op.Call.Tail) + len(op.Call.Bundles)
	}
}

// weighOperand prefers parameters and plain numbers to constants that are harder to read.
func weighOperand(v *ir.Value) int {
	switch lane := v.SplatLane(); {
	case v.Kind == ir.Param && v.Block == nil:
		return 1
	case !v.IsConst():
		return 5
	case !isNumber(v):
		return 6
	case ir.Same(v, ir.Zero(v.Type)):
		return 1
	case lane != nil && lane.Bits == 1 && lane.Big == nil:
		return 2
	case lane != nil:
		return 3
	}
	return 4
}

// isNumber reports whether v is a constant with a plain number in every lane.
func isNumber(v *ir.Value) bool {
	switch v.Kind {
	case ir.ConstInt, ir.ConstFloat:
		return true
	case ir.ConstZero, ir.ConstSplat, ir.ConstList:
		return (v.Type.IsInt() || v.Type.IsFloat()) && !slices.ContainsFunc(v.Elems, func(e *ir.Value) bool { return !isNumber(e) })
	}
	return false
}

// weighType prefers few lanes, and narrow widths among the usual ones.
func weighType(t ir.Type) int {
	weight := t.Bits()
	if t.IsInt() && weight > 1 && !slices.Contains(usualWidths(), weight) {
		weight += 64
	}
	if t.IsVector() {
		weight += t.Lanes()
	}
	return weight
}

func usualWidths() []int { return []int{8, 16, 32, 64} }

func weighAttrSet(s *ir.AttrSet) int {
	return weighAttrs(s.Lead, s.Ret, s.Fn) + weighAttrs(s.Params...)
}

// weighAttrs counts the items of a list inside an attribute too, such as target features.
func weighAttrs(lists ...ir.Attrs) (n int) {
	for _, attrs := range lists {
		for _, a := range attrs {
			n += 1 + strings.Count(string(a), ",")
		}
	}
	return n
}
