package interp

import (
	"github.com/fixpoint/fixpoint/internal/ir"
)

// maxCells bounds the size of one value.
const maxCells = 4096

// Shape is a type flattened into cells, with the place of each in memory.
type Shape struct {
	Type  ir.Type
	Slots []Slot
	// Size is how many bytes a store writes.
	Size uint64
	// Modelled is false for a type that has no cells, such as token.
	Modelled bool
	// Scalable says that the type is or holds a scalable vector.
	Scalable bool

	align, allocSize uint64
	// sized says that the size is fixed, which it may be for a type with too many cells as well.
	sized bool
	// laneBits and limbs give the width and the cells of one lane of a scalar or vector.
	laneBits uint32
	limbs    int32
	lanes    int32
	// padded says that some bytes belong to no cell, ragged that some bits of a byte do not.
	padded, ragged bool
	pointers       bool
	bigEndian      bool
	// pointerBits is the least width of an index into one of the pointers.
	pointerBits int
}

// Slot describes one cell. Memory holds a scalar or a whole vector as one integer, the unit.
type Slot struct {
	Kind  ir.TypeKind
	Width uint32
	// More says that the next cell continues the same lane.
	More bool

	// The unit has size bytes at offset, and the cell begins at its bit number bit.
	offset, size, bit uint32
	// spare is the number of unused bits above the cell, if it is the top of its unit.
	spare uint32
	// straddles says that the lanes of the unit are no whole bytes.
	straddles bool
}

func (s *Slot) isPointer() bool { return s.Kind == ir.PointerKind }

func (s *Shape) cells() int32 { return int32(len(s.Slots)) }

// Shape returns the flattened form of a type under the loader's data layout.
func (l *Loader) Shape(t ir.Type) *Shape {
	small := t.IsInt() && !t.IsVector() && t.Bits() < len(l.intShapes)
	if small && l.intShapes[t.Bits()] != nil {
		return l.intShapes[t.Bits()]
	}
	s := l.shapes[t]
	if s == nil {
		s = l.newShape(t)
		l.shapes[t] = s
	}
	if small {
		l.intShapes[t.Bits()] = s
	}
	return s
}

// Alignment returns that of a load, a store or an alloca, whether or not it is spelled.
func (l *Loader) Alignment(op *ir.Op) uint64 {
	switch {
	case op.Align != 0:
	case op.Code == ir.Load:
		return l.Shape(op.Type()).align
	case op.Code == ir.Store:
		return l.Shape(op.Args[0].Type).align
	case op.Code == ir.Alloca:
		return l.Layout.PreferredAlign(op.Elem)
	}
	return op.Align
}

func (l *Loader) newShape(t ir.Type) *Shape {
	s := &Shape{
		Type: t, Size: l.Layout.StoreSize(t), align: l.Layout.Align(t), allocSize: l.Layout.AllocSize(t),
		laneBits: uint32(l.Layout.LaneBits(t)), bigEndian: l.Layout.BigEndian, pointerBits: 64,
	}
	s.limbs, s.lanes = limbsOf(s.laneBits), int32(l.Layout.Lanes(t))
	s.sized = t.Kind() != ir.OpaqueKind && t.Kind() != ir.FuncKind && (t.Kind() != ir.ArrayKind || l.Shape(t.Elem()).sized)
	for _, field := range t.Fields() {
		s.sized = s.sized && l.Shape(field).sized
	}
	s.Modelled = t.IsVoid() || s.sized && s.Size <= 8*maxCells && t.Parts() <= 8*maxCells && l.flatten(s, t, 0)
	if !s.Modelled {
		s.Slots = nil
	}
	covered := uint64(0)
	for _, slot := range s.Slots {
		covered += uint64(slot.Width + slot.spare)
		s.ragged = s.ragged || slot.spare > 0
		s.pointers = s.pointers || slot.Kind == ir.PointerKind
	}
	s.padded = covered < 8*s.Size
	return s
}

func (l *Loader) flatten(s *Shape, t ir.Type, offset uint64) bool {
	switch {
	case t.IsAggregate():
		if l.Layout.StoreSize(t) == 0 {
			return true
		}
		if t.Len() > maxCells {
			return false
		}
		for i := range int(t.Len()) {
			if !l.flatten(s, t.Member(i), offset+l.memberOffset(t, i)) {
				return false
			}
		}
		return true
	case !t.IsInt() && !t.IsFloat() && !t.IsPointer(), t.IsPointer() && l.Layout.LaneBits(t) > 64:
		return false
	}
	s.Scalable = s.Scalable || t.IsScalable()
	if t.IsPointer() {
		s.pointerBits = min(s.pointerBits, l.Layout.IndexBits(t.AddrSpace()))
	}
	width, lanes, size := uint32(l.Layout.LaneBits(t)), uint32(l.Layout.Lanes(t)), uint32(l.Layout.StoreSize(t))
	for lane := range lanes {
		if s.bigEndian {
			lane = lanes - 1 - lane
		}
		for low := uint32(0); low < width; low += 64 {
			slot := Slot{
				Kind: t.Kind(), Width: min(64, width-low), More: width-low > 64,
				offset: uint32(offset), size: size, bit: lane*width + low, straddles: width%8 != 0,
			}
			if slot.bit+slot.Width == lanes*width {
				slot.spare = 8*size - lanes*width
			}
			s.Slots = append(s.Slots, slot)
		}
	}
	return len(s.Slots) <= maxCells
}

func (l *Loader) memberOffset(t ir.Type, i int) uint64 {
	if t.Kind() == ir.StructKind {
		return l.Layout.FieldOffset(t, i)
	}
	return uint64(i) * l.Shape(t.Elem()).allocSize
}

// memberCell returns the first cell of the member that an extractvalue names.
func (l *Loader) memberCell(t ir.Type, indices []int) (cell int32) {
	for _, index := range indices {
		for i := range index {
			cell += l.Shape(t.Member(i)).cells()
		}
		t = t.Member(index)
	}
	return cell
}

// byteOf returns which byte holds bit number b of a slot's unit.
func (s *Shape) byteOf(slot *Slot, b uint32) uint32 {
	if s.bigEndian {
		return slot.offset + slot.size - 1 - b/8
	}
	return slot.offset + b/8
}

// Encode writes a value into Size bytes. Bits that belong to no cell become zero, and bytes undef.
func (s *Shape) Encode(to []Byte, value []Cell) { s.encode(to, value, undefByte()) }

func (s *Shape) encode(to []Byte, value []Cell, padding Byte) {
	if s.padded {
		fill(to[:s.Size], padding)
	}
	for i := range s.Slots {
		slot, c := &s.Slots[i], value[i]
		if slot.straddles {
			s.encodeBits(to, slot, c, i)
			continue
		}
		b := Byte{State: c.State &^ Poison, Object: c.Object}
		if c.Is(Poison) {
			b.Poison = 0xff
		}
		for done := uint32(0); done < slot.Width; done += 8 {
			b.Bits, b.Loose = uint8(c.Bits>>done), uint8(c.Loose>>done)
			to[s.byteOf(slot, slot.bit+done)] = b
		}
	}
}

// encodeBits writes cell i where it may share bytes with its neighbours.
func (s *Shape) encodeBits(to []Byte, slot *Slot, c Cell, i int) {
	if i == 0 || s.Slots[i-1].offset != slot.offset {
		clear(to[slot.offset : slot.offset+slot.size])
	}
	for done := uint32(0); done < slot.Width; {
		shift := (slot.bit + done) % 8
		n := min(8-shift, slot.Width-done)
		mask := uint8(Mask(n)) << shift
		b := &to[s.byteOf(slot, slot.bit+done)]
		loose := uint8(c.Loose>>done) << shift & mask
		b.State = joinStates(b.State, uint64(b.Loose), c.State&^Poison, uint64(loose))
		b.Bits |= uint8(c.Bits>>done) << shift & mask
		b.Loose |= loose
		if c.Is(Poison) {
			b.Poison |= mask
		}
		done += n
	}
}

// joinStates returns the state of two groups of bits together. What describes the loose bits must hold of both.
func joinStates(a State, aLoose uint64, b State, bLoose uint64) State {
	const describing = Raw | NaN
	switch {
	case bLoose == 0:
		return a | b&MayPoison
	case aLoose == 0:
		return b | a&MayPoison
	}
	return (a|b)&^describing | a&b&describing
}

// Decode reads a value from Size bytes.
func (s *Shape) Decode(value []Cell, from []Byte) {
	for i := range s.Slots {
		slot := &s.Slots[i]
		c := Cell{Object: from[s.byteOf(slot, slot.bit)].Object}
		poison := false
		for done := uint32(0); done < slot.Width; {
			shift := (slot.bit + done) % 8
			n := min(8-shift, slot.Width-done)
			mask := uint8(Mask(n))
			b := &from[s.byteOf(slot, slot.bit+done)]
			c.Bits |= uint64(b.Bits>>shift&mask) << done
			if b.Loose|b.Poison|uint8(b.State) != 0 {
				loose := uint64(b.Loose >> shift & mask)
				c.State = joinStates(c.State, c.Loose, b.State, loose)
				c.Loose |= loose << done
				poison = poison || b.Poison>>shift&mask != 0
			}
			if b.Object != c.Object {
				c.Object = NewObject(Wild, 0)
			}
			done += n
		}
		switch {
		case poison:
			c = poisoned(c.State)
		case slot.Kind == ir.PointerKind && c.Object == 0 && c.Bits != 0:
			c.Object = NewObject(Wild, 0)
		}
		value[i] = c
	}
	if s.limbs != 1 {
		s.spreadPoison(value)
	}
}

// spreadPoison makes all of a wide lane poison if a part of it is, and likewise if a part may be.
func (s *Shape) spreadPoison(value []Cell) {
	start, state := 0, State(0)
	for i := range s.Slots {
		state |= value[i].State
		if s.Slots[i].More {
			continue
		}
		if state&Poison != 0 {
			fill(value[start:i+1], poisoned(state))
		} else {
			for j := start; j <= i; j++ {
				value[j].State |= state & MayPoison
			}
		}
		start, state = i+1, 0
	}
}
