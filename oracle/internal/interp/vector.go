package interp

import "slices"

// vectorModel covers the intrinsics that move the lanes of a vector, or access memory lane by lane.
func vectorModel(name string, in *instr) builtin {
	if in.shape.limbs > 1 || slices.ContainsFunc(in.args, func(s *Shape) bool { return s.limbs != 1 }) {
		return nil
	}
	n, whole := len(in.args), len(in.args) > 0 && in.args[0] == in.shape
	switch {
	case isIntrinsic(name, "vscale") && in.takes("i") && in.shape.laneBits > 1:
		return func(m *Machine, in *instr, _, result []Cell) {
			result[0] = Cell{Bits: uint64(m.loader.Layout.VScale)}
			if result[0].Bits > Mask(in.shape.laneBits) {
				result[0] = poisoned(0)
			}
		}
	case isIntrinsic(name, "stepvector", "experimental.stepvector") && in.shape.Type.IsInt() && uint64(in.shape.lanes) <= Mask(in.shape.laneBits):
		return func(_ *Machine, _ *instr, _, result []Cell) {
			for i := range result {
				result[i] = Cell{Bits: uint64(i)}
			}
		}
	case isIntrinsic(name, "vector.reverse", "experimental.vector.reverse") && n == 1 && whole:
		return func(_ *Machine, _ *instr, args, result []Cell) {
			copy(result, args)
			slices.Reverse(result)
		}
	case isIntrinsic(name, "get.active.lane.mask") && n == 2 && in.lanes == 2:
		return (*Machine).activeLanes
	case isIntrinsic(name, "vector.splice", "experimental.vector.splice") && n == 3 && whole:
		return splicing(name)
	case isIntrinsic(name, "vector.interleave2", "experimental.vector.interleave2") && n == 2:
		return func(_ *Machine, _ *instr, args, result []Cell) {
			for i := range result {
				result[i] = args[i%2*len(result)/2+i/2]
			}
		}
	case isIntrinsic(name, "vector.deinterleave2", "experimental.vector.deinterleave2") && n == 1:
		return func(_ *Machine, _ *instr, args, result []Cell) {
			for i, c := range args {
				result[i%2*len(result)/2+i/2] = c
			}
		}
	case isIntrinsic(name, "vector.extract", "experimental.vector.extract") && n == 2:
		return func(m *Machine, in *instr, args, result []Cell) {
			copy(result, m.subvector(args[:in.args[0].lanes], in.shape, args[len(args)-1]))
		}
	case isIntrinsic(name, "vector.insert", "experimental.vector.insert") && n == 3 && whole:
		return func(m *Machine, in *instr, args, result []Cell) {
			copy(result, args)
			copy(m.subvector(result, in.args[1], args[len(args)-1]), args[len(result):])
		}
	case isIntrinsic(name, "masked.load", "masked.gather") && (n == 3 || n == 4) && in.args[n-1] == in.shape && in.args[n-2].lanes == in.shape.lanes:
		return maskedAccess(in, in.shape, 0)
	case isIntrinsic(name, "masked.store", "masked.scatter") && (n == 3 || n == 4) && in.args[n-1].lanes == in.args[0].lanes:
		return maskedAccess(in, in.args[0], 1)
	}
	return nil
}

// activeLanes compares a base plus the number of each lane with a bound, without wrapping.
func (m *Machine) activeLanes(_ *instr, args, result []Cell) {
	base, bound := m.settle(args[0]), m.settle(args[1])
	for i := range result {
		on := base.Bits < bound.Bits && uint64(i) < bound.Bits-base.Bits
		result[i] = m.derived(bit(on), bit(base.Loose|bound.Loose != 0), base.State|bound.State)
	}
	if bound.Bits == 0 {
		m.doubt("a mask of active lanes for a bound of zero") // that was poison until LLVM 22
	}
}

// splicing takes a vector out of two that are joined. A negative offset counts from the end of the first.
func splicing(name string) builtin {
	return func(m *Machine, in *instr, args, result []Cell) {
		lanes, offset := int64(len(result)), Signed(m.fixed(args[len(args)-1], "the offset is poison or undef"), in.args[2].laneBits)
		if isIntrinsic(name, "vector.splice.right") {
			offset = lanes - offset
		} else if offset < 0 {
			offset += lanes
		}
		if offset < 0 || offset > lanes {
			m.stop(Unsupported, "a splice that is out of range")
			return
		}
		copy(result, args[offset:])
	}
}

func (m *Machine) subvector(whole []Cell, part *Shape, index Cell) []Cell {
	start := index.Bits
	if part.Type.IsScalable() {
		start *= uint64(m.loader.Layout.VScale)
	}
	if start > uint64(len(whole)) || start+uint64(part.lanes) > uint64(len(whole)) {
		m.stop(Unsupported, "a subvector that is out of range")
		return nil
	}
	return whole[start:][:part.lanes]
}

// maskedAccess models a load or store of some lanes of a vector. The pointer is argument 0 of a load and 1 of a
// store. It is followed by its alignment, which LLVM 22 moved into an attribute, and by the mask.
func maskedAccess(in *instr, vector *Shape, pointer int) builtin {
	if vector.laneBits%8 != 0 || !in.args[pointer].Type.IsPointer() || in.args[pointer].Type.IsVector() && in.args[pointer].lanes != vector.lanes {
		return nil
	}
	return func(m *Machine, in *instr, args, result []Cell) {
		lanes, scattered := int(vector.lanes), in.args[pointer].Type.IsVector()
		values, rest := args, args[pointer*lanes:]
		pointers, mask := rest[:in.args[pointer].lanes], rest[in.args[pointer].lanes:]
		align := uint64(1)
		if len(in.args) == 4 {
			align, mask = mask[0].Bits, mask[1:]
			if align == 0 {
				// A gather or a scatter spells the alignment of its lanes so.
				align = m.loader.Layout.Align(vector.Type.Scalar())
			}
		} else if in.signature != nil {
			align = max(1, in.signature.params[pointer].align)
		}
		if m.source && !scattered && (!pointers[0].Plain() || pointers[0].Bits%align != 0 || m.alignedByLuck(pointers[0].Object, align)) {
			// Whether that is allowed when no lane is on depends on the spelling, and LLVM changes that as it reads.
			m.forbid("a masked access through a pointer that is not aligned")
		}
		if pointer == 0 {
			values = result
			copy(result, mask[lanes:])
		}
		lane := m.loader.Shape(vector.Type.Scalar())
		one := instr{kind: doLoad + kind(pointer), shape: lane, dst: 1, b: int32(in.args[pointer].Type.AddrSpace())}
		one.detail = &detail{align: align, tags: in.tags}
		for i := 0; i < lanes && m.Ending == running; i++ {
			if !mask[i].Plain() {
				m.doubt("a mask that is poison or not fixed")
			}
			registers := [...]Cell{pointers[i%len(pointers)], values[i]}
			offset := uint64(i) * lane.Size
			if !scattered {
				registers[0].Bits += offset
				one.align = (align | offset) & -(align | offset)
			}
			if mask[i].Bits != 0 {
				m.step(&one, registers[:])
				values[i] = registers[1]
			}
		}
	}
}
