package inputs

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// Shrink returns a simpler input on which fails still holds. It asks at most tries times. Each time, fails must run
// the source on the machine that is given here.
func Shrink(source *interp.Machine, in *interp.Input, tries int, fails func(*interp.Input) bool) *interp.Input {
	f, s := source.Function(), shrinker{Clone(in), tries, fails}
	if len(in.Patches) > 0 || slices.ContainsFunc(in.Buffers, func(b interp.Buffer) bool { return b.Open != 0 }) {
		s.surroundings()
		s.dropPatches(0, len(in.Patches))
		s.closeBuffers(source)
	}
	for progress := true; progress && s.tries > 0; {
		progress = s.surroundings()
		cell := 0
		for _, shape := range f.Params {
			for i := range shape.Slots {
				// Poison covers all cells of a wide lane, so it stays.
				wide := shape.Slots[i].More || i > 0 && shape.Slots[i-1].More
				if !wide || s.in.Args[cell].Plain() {
					progress = s.argument(cell, &shape.Slots[i]) || progress
				}
				cell++
			}
		}
		for i := range s.in.Buffers {
			progress = s.content(s.in.Buffers[i].Bytes) || progress
			progress = try(&s, &s.in.Buffers[i].Constant, false) || progress
		}
		s.dropBuffers()
	}
	return s.in
}

type shrinker struct {
	in    *interp.Input
	tries int
	fails func(*interp.Input) bool
}

// attempt makes a change, and undoes it unless the input still fails.
func (s *shrinker) attempt(change, undo func()) bool {
	s.tries--
	if s.tries < 0 {
		return false
	}
	change()
	if s.fails(s.in) {
		return true
	}
	undo()
	return false
}

func try[T comparable](s *shrinker, place *T, simpler T) bool {
	old := *place
	return old != simpler && s.attempt(func() { *place = simpler }, func() { *place = old })
}

func (s *shrinker) surroundings() bool {
	progress := try(s, &s.in.Surroundings, interp.Surroundings{})
	for _, mode := range []uint64{interp.Exits, interp.Clobbers, interp.Poisons, interp.Randomizes} {
		progress = try(s, &s.in.Seed, s.in.Seed&^mode) || progress
	}
	return try(s, &s.in.Frequent, 0) || progress
}

func (s *shrinker) argument(i int, slot *interp.Slot) (progress bool) {
	c, mask := &s.in.Args[i], interp.Mask(slot.Width)
	simplest := []uint64{0, 1, mask, 2 & mask}
	format := floats.Of(slot.Kind)
	switch {
	case slot.Kind == ir.PointerKind:
		return c.Object != 0 && try(s, c, interp.Cell{})
	case format.Exists():
		simplest = []uint64{0, format.Round(1), format.Round(-1), format.Round(2), format.NaN()}
	}
	for _, n := range simplest {
		if c.Plain() && c.Bits == n {
			return false
		}
		if try(s, c, interp.Cell{Bits: n}) {
			return true
		}
	}
	if !c.Plain() {
		return false
	}
	// Move towards zero from either side, or drop digits of a fraction.
	filler := uint64(interp.Signed(c.Bits, slot.Width)>>63) & mask
	bits := int(slot.Width)
	if format.Exists() {
		filler, bits = 0, int(format.Fraction)
	}
	for size := bits / 2; size > 0; size /= 2 {
		for low := bits - size; low >= 0; low -= size {
			part := interp.Mask(uint32(size)) << low
			progress = try(s, &c.Bits, c.Bits&^part|filler&part) || progress
		}
	}
	return progress
}

// content zeroes bytes, in halves. A pointer goes as a whole or not at all.
func (s *shrinker) content(bytes []interp.Byte) bool {
	if !slices.ContainsFunc(bytes, func(b interp.Byte) bool { return b != interp.Byte{} }) {
		return false
	}
	old := slices.Clone(bytes)
	if s.attempt(func() { clear(bytes) }, func() { copy(bytes, old) }) {
		return true
	}
	const widestPointer = 8
	half := len(bytes) / 2
	if slices.ContainsFunc(bytes, func(b interp.Byte) bool { return b.Object != 0 }) {
		half = half / widestPointer * widestPointer
	}
	if half == 0 || s.tries <= 0 {
		return false
	}
	progress := s.content(bytes[half:])
	return s.content(bytes[:half]) || progress
}

// mentions reports whether the input has a pointer into a buffer.
func (s *shrinker) mentions(buffer int) bool {
	id := interp.NewObject(interp.Given, buffer)
	return slices.ContainsFunc(s.in.Args, func(c interp.Cell) bool { return c.Object == id }) ||
		slices.ContainsFunc(s.in.Patches, func(p interp.Patch) bool { return p.Value.Object == id || p.Area.Object() == id }) ||
		slices.ContainsFunc(s.in.Buffers[:buffer], func(b interp.Buffer) bool {
			return slices.ContainsFunc(b.Bytes, func(b interp.Byte) bool { return b.Object == id })
		})
}

// dropBuffers removes the last buffers as long as nothing points into them.
func (s *shrinker) dropBuffers() {
	for all := s.in.Buffers; len(all) > 0 && !s.mentions(len(all)-1); all = s.in.Buffers {
		if !s.attempt(func() { s.in.Buffers = all[:len(all)-1] }, func() { s.in.Buffers = all }) {
			return
		}
	}
}

// dropPatches removes the patches from first up to end that are not needed, in halves.
func (s *shrinker) dropPatches(first, end int) {
	all := s.in.Patches
	if first == end || s.attempt(func() { s.in.Patches = slices.Concat(all[:first], all[end:]) }, func() { s.in.Patches = all }) {
		return
	}
	middle := (first + end) / 2
	if middle > first && s.tries > 0 {
		s.dropPatches(middle, end)
		s.dropPatches(first, middle)
	}
}

// closeBuffers cuts each open buffer down to about what the source needs, and lists its bytes if they are few.
func (s *shrinker) closeBuffers(source *interp.Machine) {
	const margin, mostListed = 16, 256
	for i := range s.in.Buffers {
		// An attempt that changes nothing makes the machine describe the current input again.
		if s.in.Buffers[i].Open == 0 || !s.attempt(func() {}, func() {}) {
			continue
		}
		id, before := interp.NewObject(interp.Given, i), Clone(s.in)
		e, needed := source.Extent(id), s.needed(source, id)
		if !e.Contains(needed.Start) || !e.Contains(needed.End+margin) {
			continue
		}
		// The output may well touch a little more than the source.
		start, size := (needed.Start-e.Address)/8*8, (needed.End-needed.Start/8*8+margin)/8*8
		cut := interp.Buffer{Skew: before.Buffers[i].Skew + start, Open: size, Constant: e.Constant}
		if size <= mostListed {
			cut.Open, cut.Bytes = 0, make([]interp.Byte, size)
			source.View(&interp.Content{Object: id}, start, cut.Bytes)
		}
		s.attempt(func() {
			s.in.Buffers[i] = cut
			s.in.Patches = slices.DeleteFunc(s.in.Patches, func(p interp.Patch) bool { return cut.Open == 0 && p.Area.Object() == id })
		}, func() { *s.in = *before })
	}
}

// needed returns the addresses of a buffer that the source has used, or that the input points to.
func (s *shrinker) needed(source *interp.Machine, id interp.Object) interp.Range {
	e := source.Extent(id)
	needed, pointers := interp.Range{Start: e.Low, End: e.High}, slices.Clone(s.in.Args)
	for _, p := range s.in.Patches {
		pointers = append(pointers, p.Value)
	}
	for _, p := range pointers {
		switch {
		case p.Object != id || !e.Contains(p.Bits):
		case needed.End == 0:
			needed = interp.Range{Start: p.Bits, End: p.Bits}
		default:
			needed = interp.Range{Start: min(needed.Start, p.Bits), End: max(needed.End, p.Bits)}
		}
	}
	if needed.End == 0 {
		return interp.Range{Start: e.Address, End: e.Address}
	}
	return needed
}
