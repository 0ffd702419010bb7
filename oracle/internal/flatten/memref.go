package flatten

import (
	"math/bits"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// largestMemRef is in bytes.
const largestMemRef = 1 << 16

func isMemRef(t ir.Type) bool {
	_, ok := t.MemRefShape()
	return ok
}

// cell returns the type in which a memref holds an element: integers fill whole bytes.
func cell(elem ir.Type) ir.Type {
	if elem.IsInt() {
		return ir.Int(max(8, 1<<bits.Len(uint(elem.Bits()-1))))
	}
	return elem
}

// byteSize returns the size of a memref, 0 for any other type, and -1 if it is dynamic or too large.
func byteSize(t ir.Type) int64 {
	dimensions, ok := t.MemRefShape()
	if !ok {
		return 0
	}
	size := int64(cell(t.Elem()).Bits() / 8)
	for _, dimension := range dimensions {
		n, err := strconv.ParseInt(dimension, 10, 32)
		size *= n
		if err != nil || size > largestMemRef {
			return -1
		}
	}
	return size
}

func (b *builder) memory(op *ir.Op, args []*ir.Value) []*ir.Value {
	switch op.Code {
	case ir.MemDealloc:
		return nil
	case ir.MemLoad:
		load := b.Op(ir.Load, cell(op.Type()), b.element(op.Args[0].Type, args))
		value := b.resize(ir.ZExt, load.Result(), flatType(op.Type()))
		if value != load.Result() {
			// No store leaves other bits above the element, so an input that has some says nothing.
			value.Def.Flags |= ir.NUW
		}
		return []*ir.Value{value}
	case ir.MemStore:
		place := b.element(op.Args[1].Type, args[1:])
		b.Op(ir.Store, ir.Void(), b.resize(ir.ZExt, args[0], cell(args[0].Type)), place)
		return nil
	}
	alloca := b.Op(ir.Alloca, ir.Ptr())
	alloca.Elem, alloca.Align = ir.Array(uint64(byteSize(op.Type())), ir.Int(8)), 16
	return alloca.Results
}

// element returns the address for a memref and its indices.
func (b *builder) element(memref ir.Type, args []*ir.Value) *ir.Value {
	dimensions, _ := memref.MemRefShape()
	offset := word(0)
	for i, dimension := range dimensions {
		n, _ := strconv.ParseInt(dimension, 10, 32) // byteSize has read it
		b.require(b.Compare(ir.ULT, args[1+i], word(n)), "an index is out of bounds")
		offset = b.binary(ir.Add, b.binary(ir.Mul, offset, word(n)), args[1+i])
	}
	return b.address(cell(memref.Elem()), args[0], offset)
}

func (b *builder) address(elem ir.Type, base, index *ir.Value) *ir.Value {
	gep := b.Op(ir.GEP, ir.Ptr(), base, index)
	gep.Elem = elem
	return gep.Result()
}
