package interp

import (
	"cmp"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Area names something whose value the surroundings decide. It is an Object, for what that holds at the start, or a
// number above all of those: for the result of one call to an unknown function, or for an object that it overwrites.
type Area uint64

// Arguments is the area of [Input.Args], in which an offset counts cells. It has no patches.
const Arguments Area = 1<<32 - 1

// callArea returns the area that a key stands for.
func callArea(key uint64) Area { return Area(1<<32 | key>>32) }

// Object returns the object whose first content an area is, or zero.
func (a Area) Object() Object {
	if a >= Arguments {
		return 0
	}
	return Object(a)
}

// Place is up to eight bytes of an area. In a buffer, the offset counts from [Loader.BufferAddress].
// In the result of a call, each cell takes eight bytes.
type Place struct {
	Area         Area
	Offset, Size uint64
}

// Patch fixes a number, or a pointer into a buffer, where the surroundings would otherwise make one up.
type Patch struct {
	Place
	Value Cell
}

// Patches are in the order of their places, which do not overlap.
type Patches []Patch

// overlapping returns the bounds of the patches that share a byte with a place.
func (ps Patches) overlapping(p Place) (first, end int) {
	first, _ = slices.BinarySearchFunc(ps, p, func(patch Patch, p Place) int {
		if patch.Area != p.Area {
			return cmp.Compare(patch.Area, p.Area)
		}
		return cmp.Compare(patch.Offset+patch.Size-1, p.Offset)
	})
	end = first
	for end < len(ps) && ps[end].Area == p.Area && ps[end].Offset < p.Offset+p.Size {
		end++
	}
	return first, end
}

// At returns the patches that share a byte with a place.
func (ps Patches) At(p Place) Patches {
	first, end := ps.overlapping(p)
	return ps[first:end]
}

// Set adds a patch in place of those that it overlaps.
func (ps *Patches) Set(p Patch) {
	first, end := ps.overlapping(p.Place)
	*ps = slices.Replace(*ps, first, end, p)
}

// applyPatches changes bytes of an area that start at an offset.
func (m *Machine) applyPatches(to []Byte, area Area, offset uint64) {
	for _, p := range m.input.Patches.At(Place{area, offset, uint64(len(to))}) {
		var room [8]Byte
		bytes := room[:p.Size]
		for i := range bytes {
			bytes[i] = Byte{Bits: uint8(p.Value.Bits >> (8 * i)), Object: p.Value.Object}
		}
		if m.loader.Layout.BigEndian {
			slices.Reverse(bytes)
		}
		overlay(to, offset, bytes, p.Offset)
	}
}

// resultPlace returns the place of cell i of a call's result.
func resultPlace(area Area, i int, slot *Slot) Place {
	return Place{area, 8 * uint64(i), uint64(slot.Width+7) / 8}
}

// patchResult gives the result of a call the values that the input fixes for it.
func (m *Machine) patchResult(result []Cell, shape *Shape, area Area) {
	if len(m.input.Patches) == 0 && m.Trace == nil {
		return
	}
	for i := range result {
		slot := &shape.Slots[i]
		place := resultPlace(area, i, slot)
		patches := m.input.Patches.At(place)
		if len(patches) == 1 && patches[0].Place == place {
			result[i] = patches[0].Value.as(slot)
		}
		if m.Trace != nil {
			m.Trace.returned = append(m.Trace.returned, m.leaf(nil, place, slot, &result[i]))
		}
	}
	shape.spreadPoison(result)
}

// as returns the value of a patch as one of the right type.
func (c Cell) as(slot *Slot) Cell {
	c.Bits &= Mask(slot.Width)
	if !slot.isPointer() {
		c.Object = 0
	} else if c.Object == 0 && c.Bits != 0 {
		c.Object = NewObject(Wild, 0)
	}
	return c
}

// mayBeNull makes null of a pointer to a new object if the input has a patch that says so, and reports whether it did.
func (m *Machine) mayBeNull(p *Cell, area Area) bool {
	place := Place{area, 0, 8}
	patches := m.input.Patches.At(place)
	null := len(patches) > 0 && patches[0].Value == Cell{}
	if null {
		*p = Cell{}
	}
	t := m.Trace
	if t != nil {
		t.returned = append(t.returned, t.add(&Node{Kind: ir.PointerKind, Width: 64, Value: *p, Place: place}))
	}
	return null
}
