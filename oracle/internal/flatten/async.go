package flatten

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/mlir"
)

// A token, value or group is a row of a table that the outermost call owns. Its handle is the row's number.
// Row 0 holds the number of the last row in use, and the sum of all counts.
const (
	countColumn = iota
	payloadColumn
	errorColumn
	columns

	lastRowColumn = countColumn
	totalColumn   = payloadColumn
	mostRows      = 64
)

func handleType() ir.Type { return ir.Int(64) }

func anyOp(m *ir.Module, holds func(*ir.Op) bool) bool {
	for _, f := range m.Funcs {
		for op := range f.Ops() {
			if holds(op) {
				return true
			}
		}
	}
	return false
}

func anyRefCounted(values []*ir.Value) bool {
	return slices.ContainsFunc(values, func(v *ir.Value) bool { return v.Type.IsRefCounted() })
}

func usesAsync(m *ir.Module) bool {
	return slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool { return anyRefCounted(f.Params) }) ||
		anyOp(m, func(op *ir.Op) bool { return anyRefCounted(op.Results) || anyRefCounted(op.Args) })
}

func countsExplicitly(m *ir.Module) bool {
	return anyOp(m, func(op *ir.Op) bool { return op.Code == ir.AsyncAddRef || op.Code == ir.AsyncDropRef })
}

func (b *builder) field(handle *ir.Value, column int64) *ir.Value {
	return b.address(ir.Int(64), b.table, b.binary(ir.Add, b.binary(ir.Mul, handle, word(columns)), word(column)))
}

func (b *builder) get(handle *ir.Value, column int64) *ir.Value {
	return b.Value(ir.Load, ir.Int(64), b.field(handle, column))
}

func (b *builder) set(handle *ir.Value, column int64, v *ir.Value) {
	b.Op(ir.Store, ir.Void(), v, b.field(handle, column))
}

func (b *builder) add(handle *ir.Value, column, n int64) *ir.Value {
	sum := b.binary(ir.Add, b.get(handle, column), word(n))
	b.set(handle, column, sum)
	return sum
}

// create returns a new handle with one reference.
func (b *builder) create() *ir.Value {
	handle := b.add(word(0), lastRowColumn, 1)
	b.modelOnly(b.Compare(ir.ULT, handle, word(mostRows)), "so many async values")
	b.set(handle, countColumn, word(1))
	b.set(handle, payloadColumn, word(0))
	b.set(handle, errorColumn, word(0))
	b.add(word(0), totalColumn, 1)
	return handle
}

func (b *builder) use(handle *ir.Value) {
	if b.counted {
		b.require(b.Compare(ir.SGT, b.get(handle, countColumn), word(0)), "an async value is used after its last drop")
	}
}

func (b *builder) count(handle *ir.Value, n int64) {
	if b.counted {
		b.add(word(0), totalColumn, n)
		b.require(b.Compare(ir.SGE, b.add(handle, countColumn, n), word(0)), "an async value is dropped once too often")
	}
}

// entry writes the function that outsiders call. It owns the table, gives a reference to each async argument,
// takes one from each async result, and then expects none to be left.
func (l *lowering) entry(f, flat, inner *ir.Func) {
	b := &builder{lowering: l, fn: flat, Builder: ir.At(flat.Body.NewBlock(""))}
	args := slices.Clone(flat.Params)
	if l.async {
		table := b.Op(ir.Alloca, ir.Ptr())
		table.Elem, b.table = ir.Array(mostRows*columns, ir.Int(64)), table.Result()
		b.set(word(0), lastRowColumn, word(0))
		b.set(word(0), totalColumn, word(0))
		args = append(args, b.table)
	}
	b.receive(args, ir.TypesOf(f.Params))
	results := b.call(inner.Name, inner.Ret, args)
	b.release(results, mlir.Results(f))
	if l.async && l.counted {
		b.require(b.Compare(ir.EQ, b.get(word(0), totalColumn), word(0)), "an async value leaks")
	}
	b.ret(results)
}

// receive replaces each async value that comes from outside the module by a new handle.
func (b *builder) receive(values []*ir.Value, types []ir.Type) {
	for i, t := range types {
		if t.IsRefCounted() {
			values[i] = b.create()
		}
	}
}

// release hands a reference to each async value over to code outside the module, which sees only its payload.
func (b *builder) release(values []*ir.Value, types []ir.Type) {
	for i, t := range types {
		handle := values[i]
		if t.IsRefCounted() {
			values[i] = b.get(handle, payloadColumn)
			b.count(handle, -1)
		}
	}
}

func (b *builder) callFunction(op *ir.Op, args []*ir.Value) []*ir.Value {
	callee := b.from.Func(op.Callee())
	if !callee.IsDeclaration() {
		if b.async {
			args = append(args, b.table)
		}
		return b.call(innerName(callee.Name), flatType(callee.Ret), args)
	}
	b.release(args, ir.TypesOf(callee.Params))
	results := b.call(outsideName(callee.Name), flatType(callee.Ret), args)
	b.receive(results, mlir.Results(callee))
	return results
}

// runtime lowers an operation of the async runtime. Waiting is not modelled: everything is ready at once.
func (b *builder) runtime(op *ir.Op, args []*ir.Value) []*ir.Value {
	if op.Code == ir.AsyncDropRef {
		b.count(args[0], -int64(op.Indices[0]))
		return nil
	}
	for i, arg := range op.Args {
		if arg.Type.IsRefCounted() {
			b.use(args[i])
		}
	}
	var result *ir.Value
	switch t := flatType(op.Type()); op.Code {
	case ir.AsyncCreate, ir.AsyncCreateGroup:
		result = b.create()
	case ir.AsyncAddRef:
		b.count(args[0], int64(op.Indices[0]))
	case ir.AsyncAddToGroup:
		result = b.binary(ir.Sub, b.add(args[1], payloadColumn, 1), word(1))
	case ir.AsyncSetError:
		b.set(args[0], errorColumn, word(1))
	case ir.AsyncIsError:
		result = b.Compare(ir.NE, b.get(args[0], errorColumn), word(0))
	case ir.AsyncLoad:
		result = b.Value(ir.BitCast, t, b.resize(ir.ZExt, b.get(args[0], payloadColumn), bitsOf(t)))
	case ir.AsyncStore:
		b.set(args[1], payloadColumn, b.resize(ir.ZExt, b.Value(ir.BitCast, bitsOf(args[0].Type), args[0]), ir.Int(64)))
	}
	return []*ir.Value{result}
}

func bitsOf(t ir.Type) ir.Type { return ir.Int(t.Bits() * t.Lanes()) }
