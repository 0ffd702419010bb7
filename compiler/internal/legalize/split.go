package legalize

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// splitter represents a vector of integers by its lanes.
func splitter() scheme {
	return scheme{name: "split", takes: isSplit, apart: lanesOf, together: vectorOf, rewrite: split}
}

func isSplit(t ir.Type) bool {
	return t.IsVector() && t.IsInt() && !t.IsScalable() && t.Lanes() <= maxLanes
}

func laneIndex(i int) *ir.Value { return ir.IntConst(ir.Int(32), int64(i)) }

func lanesOf(b builder, v *ir.Value) []*ir.Value {
	lanes := make([]*ir.Value, v.Type.Lanes())
	for i := range lanes {
		if v.IsConst() {
			lanes[i] = v.Elem(i)
		}
		if lanes[i] == nil {
			lanes[i] = b.Value(ir.ExtractElement, v.Type.Scalar(), v, laneIndex(i))
		}
	}
	return lanes
}

func vectorOf(b builder, t ir.Type, lanes []*ir.Value) *ir.Value {
	v := ir.Poison(t)
	for i, lane := range lanes {
		v = b.Value(ir.InsertElement, t, v, lane, laneIndex(i))
	}
	return v
}

var reductionSteps = map[ir.Opcode]ir.Opcode{
	ir.ReduceAdd: ir.Add, ir.ReduceMul: ir.Mul, ir.ReduceAnd: ir.And, ir.ReduceOr: ir.Or, ir.ReduceXor: ir.Xor,
	ir.ReduceSMax: ir.SMax, ir.ReduceSMin: ir.SMin, ir.ReduceUMax: ir.UMax, ir.ReduceUMin: ir.UMin,
}

func split(s *sweep, op *ir.Op) *ir.Value {
	foreign := func(t ir.Type) bool { return !t.IsInt() || t.IsVector() && !isSplit(t) }
	if slices.ContainsFunc(ir.TypesOf(op.Args), foreign) || foreign(op.Type()) && op.Code.Form() != ir.IntOverflow {
		return nil
	}
	switch op.Code {
	case ir.ExtractElement:
		return s.extract(op)
	case ir.InsertElement:
		return s.insert(op)
	case ir.ShuffleVector:
		return s.shuffle(op)
	case ir.BitCast:
		return s.regroup(op)
	case ir.Select, ir.Freeze:
		return s.join(op.Type(), s.eachLane(op, op.Type().Scalar())...)
	}
	switch op.Code.Form() {
	case ir.Special, ir.Spelled:
		return nil
	case ir.IntReduce:
		lanes := s.of(op.Args[0])
		total := lanes[0]
		for _, lane := range lanes[1:] {
			total = s.binary(reductionSteps[op.Code], total, lane)
		}
		return total
	case ir.IntOverflow:
		return s.splitOverflow(op)
	}
	return s.join(op.Type(), s.eachLane(op, op.Type().Scalar())...)
}

// eachLane repeats op on every lane, with results of type t. A scalar operand serves all lanes.
func (s *sweep) eachLane(op *ir.Op, t ir.Type) []*ir.Value {
	var operands [][]*ir.Value
	count := max(op.Type().Lanes(), op.Args[0].Type.Lanes())
	for _, arg := range op.Args {
		if arg.Type.IsVector() {
			operands = append(operands, s.of(arg))
		} else {
			operands = append(operands, slices.Repeat([]*ir.Value{s.frozen(arg)}, count))
		}
	}
	lanes := make([]*ir.Value, count)
	for i := range lanes {
		lane := s.Op(op.Code, t)
		lane.Pred = op.Pred
		for _, operand := range operands {
			lane.AddArg(operand[i])
		}
		lanes[i] = lane.Result()
	}
	return lanes
}

func (s *sweep) splitOverflow(op *ir.Op) *ir.Value {
	t := op.Args[0].Type
	var results, flags []*ir.Value
	for _, pair := range s.eachLane(op, ir.Struct(t.Scalar(), ir.Bool())) {
		results, flags = append(results, s.field(pair, 0)), append(flags, s.field(pair, 1))
	}
	return s.pair(s.join(t, results...), s.join(t.WithScalar(ir.Bool()), flags...))
}

// isLane returns whether an index names a lane, as a constant if it is one.
func (s *sweep) isLane(index *ir.Value, lane int) *ir.Value {
	switch width := index.Type.Bits(); {
	case width < wordBits && lane>>width != 0:
		return ir.BoolConst(false)
	case index.Kind == ir.ConstInt:
		return ir.BoolConst(index.Bits == uint64(lane))
	}
	return s.Compare(ir.EQ, index, ir.IntConst(index.Type, int64(lane)))
}

func (s *sweep) pick(cond, yes, no *ir.Value) *ir.Value {
	switch {
	case !cond.IsConst():
		return s.choose(cond, yes, no)
	case cond.Bits == 1:
		return yes
	}
	return no
}

func (s *sweep) extract(op *ir.Op) *ir.Value {
	index, found := s.frozen(op.Args[1]), ir.Poison(op.Type())
	for i, lane := range s.of(op.Args[0]) {
		found = s.pick(s.isLane(index, i), lane, found)
	}
	return found
}

func (s *sweep) insert(op *ir.Op) *ir.Value {
	index, lanes := s.frozen(op.Args[2]), slices.Clone(s.of(op.Args[0]))
	for i, lane := range lanes {
		lanes[i] = s.pick(s.isLane(index, i), op.Args[1], lane)
	}
	return s.join(op.Type(), lanes...)
}

func (s *sweep) shuffle(op *ir.Op) *ir.Value {
	if op.Args[2].Elem(0) == nil {
		return nil
	}
	sources := slices.Concat(s.of(op.Args[0]), s.of(op.Args[1]))
	lanes := make([]*ir.Value, op.Type().Lanes())
	for i := range lanes {
		lanes[i] = ir.Poison(op.Type().Scalar())
		index := op.Args[2].Elem(i)
		if index.Kind == ir.ConstInt {
			sources[index.Bits] = s.frozen(sources[index.Bits])
			lanes[i] = sources[index.Bits]
		}
	}
	return s.join(op.Type(), lanes...)
}

// regroup builds each lane of a bitcast from the source lanes that overlap it.
func (s *sweep) regroup(op *ir.Op) *ir.Value {
	sources := slices.Clone(s.of(op.Args[0]))
	for i, lane := range sources {
		sources[i] = s.frozen(lane)
	}
	from, to := op.Args[0].Type.Bits(), op.Type().Bits()
	lanes := make([]*ir.Value, op.Type().Lanes())
	for i := range lanes {
		lanes[i] = ir.Zero(ir.Int(to))
		for j := i * to / from; j*from < (i+1)*to; j++ {
			offset := j*from - i*to
			piece := s.resize(ir.ZExt, s.withConst(ir.LShr, sources[j], max(0, -offset)), to)
			lanes[i] = s.binary(ir.Or, lanes[i], s.withConst(ir.Shl, piece, max(0, offset)))
		}
	}
	return s.join(op.Type(), lanes...)
}
