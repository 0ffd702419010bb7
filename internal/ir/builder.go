package ir

// Builder inserts new operations at one place.
type Builder struct {
	Block *Block
	// Before is the operation in front of which to insert, or nil for the end of Block.
	Before *Op
}

// At returns a builder that appends to b.
func At(b *Block) Builder { return Builder{Block: b} }

// Before returns a builder that inserts in front of op.
func Before(op *Op) Builder { return Builder{op.block, op} }

// Op inserts an operation with one result of type t, or none if t is void.
func (b Builder) Op(code Opcode, t Type, args ...*Value) *Op {
	op := b.Block.Func().NewOp(code, t, args...)
	b.Block.Insert(op, b.Before)
	return op
}

// Value inserts an operation and returns its result.
func (b Builder) Value(code Opcode, t Type, args ...*Value) *Value {
	return b.Op(code, t, args...).Result()
}

// Compare inserts an icmp or an fcmp, as the predicate says.
func (b Builder) Compare(pred Predicate, x, y *Value) *Value {
	code := ICmp
	if pred >= FFalse {
		code = FCmp
	}
	op := b.Op(code, x.Type.WithScalar(Bool()), x, y)
	op.Pred = pred
	return op.Result()
}

// Call inserts a direct call. An intrinsic needs no declaration; any other callee does.
func (b Builder) Call(callee string, ret Type, args ...*Value) *Op {
	op := b.Op(Call, ret, GlobalRef(callee))
	op.Call = &CallInfo{}
	for _, arg := range args {
		op.AddArg(arg)
	}
	return op
}

// Br inserts a branch that gives values to the inputs of its target.
func (b Builder) Br(to *Block, values ...*Value) *Op {
	op := b.Op(Br, Void())
	op.AddSucc(to, values...)
	return op
}

// CondBr inserts a conditional branch. The caller gives the targets' inputs their values.
func (b Builder) CondBr(cond *Value, yes, no *Block) *Op {
	op := b.Op(CondBr, Void(), cond)
	op.AddSucc(yes)
	op.AddSucc(no)
	return op
}
