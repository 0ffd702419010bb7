package ir

import "strings"

func (op *Op) wellTypedStructured() bool {
	args, results, t := op.Args, op.Results, op.Type()
	shape := func(operands, gives int) bool { return len(args) == operands && len(results) == gives }
	switch op.Code {
	case Constant:
		return shape(1, 1) && args[0].IsConst() && args[0].Type == t
	case IndexCast, IndexCastUI:
		return shape(1, 1) && t.IsInt() && args[0].Type.IsInt() && t.IsIndex() != args[0].Type.IsIndex() && t.SameLanes(args[0].Type)
	case CeilDivS, CeilDivU, FloorDivS:
		return shape(2, 1) && t.IsInt() && allOfType(args, t)
	case AddUExtended:
		return shape(2, 2) && t.IsInt() && allOfType(args, t) && results[1].Type == t.WithScalar(Bool())
	case MulSExtended, MulUExtended:
		return shape(2, 2) && t.IsInt() && allOfType(args, t) && results[1].Type == t
	case AffineApply:
		return len(results) == 1 && t == Index() && allOfType(args, t)
	case If, For, While:
		return op.wellTypedControl()
	case Yield, Condition:
		return len(results) == 0 // the operation around it checks the rest
	case MemAlloca, MemAlloc:
		dimensions, ok := t.MemRefShape()
		return ok && shape(strings.Count(strings.Join(dimensions, ""), "?"), 1) && allOfType(args, Index())
	case MemDealloc:
		return shape(1, 0) && strings.HasPrefix(args[0].Type.Name(), "memref<")
	case MemLoad:
		return len(results) == 1 && validAccess(t, args)
	case MemStore:
		return len(results) == 0 && len(args) > 0 && validAccess(args[0].Type, args[1:])
	case AsyncCreate:
		return shape(0, 1) && t.IsRefCounted() && t.Name() != AsyncGroup
	case AsyncCreateGroup:
		return shape(1, 1) && args[0].Type == Index() && t.Name() == AsyncGroup
	case AsyncAddToGroup:
		return shape(2, 1) && args[0].Type.IsRefCounted() && args[1].Type.Name() == AsyncGroup && t == Index()
	case AsyncIsError:
		return shape(1, 1) && args[0].Type.IsRefCounted() && t == Bool()
	case AsyncLoad:
		return shape(1, 1) && holds(args[0], t)
	case AsyncStore:
		return shape(2, 0) && holds(args[1], args[0].Type)
	}
	counted := op.Code == AsyncAddRef || op.Code == AsyncDropRef
	return shape(1, 0) && args[0].Type.IsRefCounted() && counted == (len(op.Indices) == 1)
}

func holds(value *Value, t Type) bool {
	payload, ok := value.Type.AsyncPayload()
	return ok && payload == t
}

func validAccess(elem Type, place []*Value) bool {
	if len(place) == 0 {
		return false
	}
	dimensions, ok := place[0].Type.MemRefShape()
	return ok && len(dimensions) == len(place)-1 && place[0].Type.Elem() == elem && allOfType(place[1:], Index())
}

// flows reports whether a region is one block with those parameters, whose terminator passes on those values.
func flows(r *Region, params []*Value, terminator Opcode, passed []*Value) bool {
	if len(r.Blocks) != 1 || r.Blocks[0].last == nil {
		return false
	}
	b := r.Blocks[0]
	args := b.last.Args
	if terminator == Condition {
		if len(args) == 0 || args[0].Type != Bool() {
			return false
		}
		args = args[1:]
	}
	return b.last.Code == terminator && sameTypes(b.Params, params) && sameTypes(args, passed)
}

func (op *Op) wellTypedControl() bool {
	args, results, regions := op.Args, op.Results, op.Regions
	switch op.Code {
	case If:
		return len(args) == 1 && args[0].Type == Bool() && len(regions) == 2 && flows(regions[0], nil, Yield, results) &&
			(len(regions[1].Blocks) == 0 && len(results) == 0 || flows(regions[1], nil, Yield, results))
	case For:
		return len(args) >= 3 && isScalarInt(args[0]) && allOfType(args[:3], args[0].Type) && sameTypes(args[3:], results) &&
			len(regions) == 1 && flows(regions[0], args[2:], Yield, results)
	}
	return len(regions) == 2 && flows(regions[0], args, Condition, results) && flows(regions[1], results, Yield, args)
}
