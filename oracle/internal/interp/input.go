package interp

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
)

// Input is everything outside a function that decides what it does.
type Input struct {
	// Args holds the cells of all arguments. A pointer to a Global holds its offset instead of its address.
	Args    []Cell
	Buffers []Buffer
	Surroundings
	Patches Patches
}

// Buffer is a Given object.
type Buffer struct {
	// Skew is added to [Loader.BufferAddress], to make the buffer less aligned.
	Skew  uint64
	Bytes []Byte
	// Open, if not zero, is the size of a buffer that has no Bytes: the surroundings and the patches decide its content.
	Open uint64
	// Constant makes it undefined to write to the buffer.
	Constant bool
}

// Size returns how many bytes the buffer has.
func (b *Buffer) Size() uint64 { return b.Open + uint64(len(b.Bytes)) }

// Surroundings stands for the rest of the program: what variables hold and what unknown functions do.
// With the zero value, variables hold their initializers or zero, and functions only return zero.
type Surroundings struct {
	// Seed has the modes in its low bits. The rest of it picks values.
	Seed uint64
	// Frequent is a number that comes up often, with its neighbours.
	Frequent uint64
}

// The modes of the surroundings.
const (
	// Randomizes gives shared variables other contents than their initializers.
	Randomizes = 1 << iota
	// Clobbers makes unknown functions write to the memory that they can reach.
	Clobbers
	// Poisons lets values from outside be poison.
	Poisons
	// Exits is a field of two bits: the number of the call that ends the program, or zero.
	Exits = 3 << exitShift
	// ModeBits covers them all.
	ModeBits = Randomizes | Clobbers | Poisons | Exits

	exitShift = 3
)

// arbitrary returns the value that the surroundings have for a key.
func (m *Machine) arbitrary(slot *Slot, key uint64) Cell {
	s := m.input.Surroundings
	if s.Seed == 0 {
		return Cell{}
	}
	h := mix(s.Seed&^ModeBits, key)
	way, h := h%16, h/16
	if way == 0 && s.Seed&Poisons != 0 {
		return poisoned(0)
	}
	if slot.Kind == ir.PointerKind {
		if len(m.input.Buffers) == 0 || way < 3 {
			return Cell{}
		}
		i := int(h % uint64(len(m.given)))
		return Cell{Bits: m.given[i].address, Object: NewObject(Given, i)}
	}
	small := [...]uint64{0, 0, 1, ^uint64(0), 2, signBit(slot.Width), signBit(slot.Width) - 1, 3}[h%8]
	switch format := floats.Of(slot.Kind); {
	case way < 4:
		h = s.Frequent
	case way < 6:
		h = s.Frequent + h&2 - 1
	case way < 13 && format.Exists():
		h = [...]uint64{0, format.Sign(), format.Inf(), format.NaN(), format.Round(1), format.Round(-1), format.Round(2.5), 1}[h%8]
	case way < 13:
		h = small
	default:
		h = mix(h, key)
	}
	return Cell{Bits: h & Mask(slot.Width)}
}

// arbitraryValue fills a value from the surroundings.
func (m *Machine) arbitraryValue(to []Cell, shape *Shape, key uint64) {
	for i := range shape.Slots {
		to[i] = m.arbitrary(&shape.Slots[i], key+uint64(i))
	}
	shape.spreadPoison(to)
}

// makeUp fills memory from the surroundings, with values of a shape or else with words. The bytes start at an offset
// in a run of such values.
func (m *Machine) makeUp(to []Byte, offset uint64, shape *Shape, key uint64) {
	clear(to)
	if m.input.Seed == 0 {
		return
	}
	if shape == nil {
		shape = m.loader.Shape(ir.Int(32))
	}
	var cellRoom [4]Cell
	var byteRoom [16]Byte
	value := slices.Grow(cellRoom[:0], len(shape.Slots))[:len(shape.Slots)]
	bytes := slices.Grow(byteRoom[:0], int(shape.Size))[:shape.Size]
	for at := offset / shape.allocSize * shape.allocSize; at < offset+uint64(len(to)); at += shape.allocSize {
		m.arbitraryValue(value, shape, mix(key, at))
		shape.Encode(bytes, value)
		overlay(to, offset, bytes, at)
	}
	m.steps -= len(to) / 2
}

// mix is the finalizer of SplitMix64 applied to a pair.
func mix(a, b uint64) uint64 {
	x := a*0x9e3779b97f4a7c15 + b + 0x632be59bd9b4e019
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// resolve returns the address of an extern_weak global, or null if these surroundings lack it.
func (m *Machine) resolve(present Cell) Cell {
	seed := m.input.Seed
	if seed&Randomizes != 0 && mix(seed&^ModeBits, m.loader.symbols[present.Object.Index()].hash)%2 == 0 {
		return Cell{}
	}
	return present
}

func unpoison(value []Cell) {
	for i := range value {
		value[i].State = 0
	}
}
