package search

import (
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// hash identifies a program, one of its features, or a pair of rules.
type hash uint64

func hashText(text string) hash { return hash(xxhash.Sum64String(text)) }

func (m hash) with(n uint64) hash { return hash(choose.Mix(uint64(m), n)) }

// typeClass gives one number to all the types that rewrites treat alike.
func typeClass(t ir.Type) uint64 {
	switch {
	case t.IsBool():
		return uint64(ir.OpaqueKind) + 1
	case t.IsFloat():
		return uint64(ir.FloatKind)
	}
	return uint64(t.Kind())
}

// typeCode tells apart the types that a back end treats differently.
func typeCode(t ir.Type) uint64 {
	code := uint64(t.Kind()) | uint64(t.Bits())<<8
	if t.IsVector() {
		code |= uint64(t.Lanes()) << 33
	}
	if t.IsScalable() {
		code |= 1 << 32
	}
	return code
}

// origin says in one number what kind of operand v is.
func origin(v *ir.Value) uint64 {
	if v.Kind == ir.Result {
		return uint64(v.Def.Code) << 8
	}
	if v.Kind == ir.ConstSplat {
		return uint64(v.Elems[0].Kind)
	}
	return uint64(v.Kind)
}

// shapeOf hashes an operation with the kinds of its operands, which is about what a rewrite matches.
func shapeOf(op *ir.Op) hash {
	shape := hash(op.Code).with(uint64(op.Pred)<<8 | typeClass(op.Type()))
	for _, arg := range op.Args[:min(3, len(op.Args))] {
		shape = shape.with(origin(arg))
	}
	return shape
}

// featuresOf returns what a failure of m could be blamed on: its parent unless that is 0, its shapes, its
// callees, its types, and its operations with their types.
func featuresOf(m *ir.Module, parent hash) []hash {
	features := make([]hash, 0, 64)
	// A small table drops the repeats. The few that get through do no harm.
	var seen [256]hash
	add := func(more ...hash) {
		for _, feature := range more {
			slot := &seen[feature%hash(len(seen))]
			if *slot != feature {
				*slot, features = feature, append(features, feature)
			}
		}
	}
	add(parent)
	for _, f := range m.Funcs {
		for op := range f.Ops() {
			if len(op.Args) == 0 {
				continue
			}
			result, operand := typeCode(op.Type()), typeCode(op.Args[0].Type)
			action := hash(op.Code)
			callee := op.Callee()
			if callee != "" {
				action = hashText(callee)
			}
			// A failure seldom needs one exact width or lane count, so the type is also counted without them.
			rough := operand&(1<<32|0xff) | uint64(min(2, bits.OnesCount64(operand>>33)))<<8
			add(shapeOf(op), action.with(result).with(operand), action.with(^rough), hash(0).with(result))
		}
	}
	return slices.Clone(features) // they outlive the batch
}

// filter is a Bloom filter. The zero value is empty.
type filter struct {
	Bits  []byte
	Count int
}

const (
	filterProbes = 3
	// With bitsPerHash bits for each, 3% of new hashes are mistaken for known ones. A filter is emptied before it gets fuller.
	bitsPerHash = 8
)

func (f *filter) probe(m hash, i int) (place int, bit byte) {
	n := uint64(m.with(uint64(i))) % uint64(8*len(f.Bits))
	return int(n / 8), 1 << (n % 8)
}

func (f *filter) has(m hash) bool {
	if len(f.Bits) == 0 {
		return false
	}
	for i := range filterProbes {
		place, bit := f.probe(m, i)
		if f.Bits[place]&bit == 0 {
			return false
		}
	}
	return true
}

// with returns a filter for up to capacity hashes that also holds the given ones.
func (f filter) with(hashes []hash, capacity int) filter {
	if len(hashes) == 0 {
		return f
	}
	next := filter{Bits: make([]byte, capacity*bitsPerHash/8), Count: len(hashes)}
	if f.Count+len(hashes) <= capacity {
		copy(next.Bits, f.Bits)
		next.Count += f.Count
	}
	for _, m := range hashes {
		for i := range filterProbes {
			place, bit := next.probe(m, i)
			next.Bits[place] |= bit
		}
	}
	return next
}
