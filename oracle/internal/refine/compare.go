package refine

import (
	"cmp"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/inputs"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// grade says how a behaviour of an output stands to a run of its source.
type grade uint8

const (
	// same is a behaviour that the run allows.
	same grade = iota
	// possible is one that the source might show if it chose differently.
	possible
	// impossible is one that no choice left loose by the run can give.
	impossible
)

// place is a part of a behaviour.
type place struct {
	// event is the number of an event, or atEnd. If it is a number, outputEvent is that on the other side.
	event, outputEvent int
	// object is set, as each side knows it, for a place in memory.
	object, outputObject interp.Object
	offset               int
}

// The places that are no event: the end of a run, an unknown function that only the output calls, an access
// that promises less to other threads, and a variable argument that only the output reads.
const atEnd, speculated, racing, overread = -1, -2, -3, -4

// comparison holds a run of an output against runs of its source.
type comparison struct {
	loader         *interp.Loader
	source, output *interp.Machine
	module         *ir.Module
	// exposed says that the output has run beside a write of another thread.
	exposed bool

	// pairs matches the local objects of both sides, as pointers to them are seen.
	pairs [][2]interp.Object
	at    place
	difference

	// steps counts the work of comparing memory. The rest is scratch space.
	steps     int
	ranges    []interp.Range
	want, got []interp.Byte
}

// difference describes the first difference of the worst grade.
type difference struct {
	worst    grade
	evidence verdict.Evidence
	where    place
	onUndef  bool
	excuse   string
	race     race
}

func (c *comparison) note(g grade, evidence verdict.Evidence, onUndef bool) {
	if g > c.worst {
		if evidence == verdict.WrongValue && (c.at.object != 0 || c.at.event != atEnd) {
			evidence = verdict.WrongMemory
		}
		c.worst, c.evidence, c.where, c.onUndef = g, evidence, c.at, onUndef
	}
}

func (c *comparison) differ() { c.note(impossible, verdict.WrongValue, false) }

const addressExcuse = "the address of an object"

// excused notes a difference that something other than a loose bit may explain.
func (c *comparison) excused(excuse string) {
	c.note(possible, verdict.WrongValue, false)
	c.excuse = excuse
}

func (c *comparison) grade(source *interp.Machine) grade {
	c.source, c.pairs, c.worst, c.excuse = source, c.pairs[:0], same, ""
	// After events that may differ, the surroundings may have answered differently.
	if len(source.Events)+len(c.output.Events) > 0 && !source.Stalled && !c.output.Stalled {
		c.events()
	}
	// A compiler may move a call without effects past other calls, but nothing undefined before it.
	if c.worst == same && (c.output.Ending == interp.Undefined || !source.Stalled && !c.output.Stalled) {
		c.ending()
	}
	if c.worst == same && !source.Stalled {
		c.speculation()
	}
	if c.worst == same && c.loader.Facts.Atomics && source.Ending == interp.Returned && c.output.Ending == interp.Returned {
		c.threads()
	}
	if c.doubt() != "" || source.OutOfMemory != c.output.OutOfMemory {
		return min(c.worst, possible)
	}
	return c.worst
}

// doubt returns what either run was unsure of, if that could explain the difference between them.
func (c *comparison) doubt() string {
	// Poison turns into another value only by a choice, or in a function without effects.
	fromPoison := c.evidence == verdict.ExtraPoison || c.evidence == verdict.ExtraUB || len(c.output.Choices)+len(c.output.Answers()) > 0
	doubt := cmp.Or(c.output.Doubt, c.source.Doubt)
	if doubt != "" || !fromPoison {
		return doubt
	}
	return c.source.PoisonDoubt
}

func (c *comparison) ending() {
	c.at = place{event: atEnd}
	switch {
	case c.output.Ending == interp.Undefined:
		c.note(impossible, verdict.ExtraUB, c.output.OnUndef)
	case c.output.ArgumentBytes > c.source.ArgumentBytes:
		c.at.event = overread
		c.note(impossible, verdict.ExtraUB, false)
	case c.source.Ending != c.output.Ending:
		c.differ()
	case c.source.Ending == interp.Returned:
		c.value(c.source.Function().Result, c.source.Result, c.output.Result)
		c.finalMemory()
	}
}

func (c *comparison) value(shape *interp.Shape, want, got []interp.Cell) {
	for i := range shape.Slots {
		if shape.Slots[i].Kind == ir.PointerKind {
			c.pointer(want[i], got[i])
		} else if want[i] != got[i] {
			c.number(want[i], got[i])
		}
	}
}

// number compares a lane of the source with one of the output, whose loose bits can only be undef.
func (c *comparison) number(want, got interp.Cell) {
	// A freeze hides where a value came from, so one that rests on any choice may rest on undef.
	onUndef := want.Is(interp.Undef) || got.Is(interp.Undef) ||
		want.Loose != 0 && slices.ContainsFunc(c.source.Choices, func(choice interp.Choice) bool { return choice.Undef })
	differing := want.Bits ^ got.Bits | got.Loose
	within := differing&^want.Loose == 0
	switch {
	case want.Is(interp.Poison):
	case got.Is(interp.Poison) && want.Is(interp.MayPoison):
		c.note(possible, verdict.ExtraPoison, onUndef)
	case got.Is(interp.Poison):
		c.note(impossible, verdict.ExtraPoison, onUndef)
	case differing == 0, within && want.Is(interp.Raw), within && want.Is(interp.NaN) && got.Loose == 0:
	case want.Is(interp.MayPoison), within && (got.Loose == 0 || want.Is(interp.Undef)):
		c.note(possible, verdict.WrongValue, onUndef)
	default:
		c.note(impossible, verdict.WrongValue, onUndef)
	}
}

func (c *comparison) pointer(want, got interp.Cell) {
	got = c.output.Part(got)
	from, to := c.source.Root(want.Object), c.output.Root(got.Object)
	before, after := c.source.Extent(from), c.output.Extent(to)
	moves := from.Class() == interp.Local || from.Class() == interp.Global
	switch {
	case from.Class() == interp.Local && before.Dead && c.at.event == atEnd:
		// Nothing can be done with a pointer that dangles.
	case want.Is(interp.Poison) || got.Is(interp.Poison|interp.Raw):
		c.number(want, got)
	case !moves:
		c.number(want, got)
		if want.Plain() && want.Bits == got.Bits && before.Contains(want.Bits) && to != from && to.Class() != interp.Wild {
			c.differ()
		}
	case want.Plain() && got.Plain() && before.Constant && after.Constant && c.constants(from, to, want, got):
	case from == to && from.Class() == interp.Global, to.Class() == interp.Local && from.Class() == interp.Local && c.paired(from, to, want, got):
		got.Bits += before.Address - after.Address
		if want.Bits != got.Bits && want.Bits-before.Address > before.Size {
			c.excused(addressExcuse)
		} else {
			c.number(want, got)
		}
	case !want.Plain() || !before.Contains(want.Bits) || to.Class() == interp.Wild:
		if want.Bits != got.Bits {
			c.excused(addressExcuse)
		}
	case to == 0 && !before.Heap, from.Class() == interp.Global && !before.Constant && c.isShared(from):
		c.differ()
	default:
		c.excused("the replacement of one object by another")
	}
}

// constants compares what two pointers to constants lead to. It reports whether that settles the comparison.
func (c *comparison) constants(from, to interp.Object, want, got interp.Cell) (settled bool) {
	before, after := c.source.Extent(from), c.output.Extent(to)
	if before.Size != after.Size || want.Bits-before.Address != got.Bits-after.Address || before.Size > largestConstant ||
		from != to && !before.Mergeable {
		return false
	}
	wanted, found := c.source.Constant(from), c.output.Constant(to)
	if wanted == nil || found == nil {
		return false
	}
	c.steps += len(wanted) / 16
	alike := true
	for i, w := range wanted {
		// Passes rewrite tables of pointers, and of distances between them, in ways that only their users need agree on.
		switch g := found[i]; {
		case w.Object != 0 || g.Object != 0:
			return false
		case (w.Bits^g.Bits)&^(w.Loose|w.Poison) == 0:
		case !isLiteral(c.source.Function().Variable(from).Init) || c.at.object != 0:
			return false
		case alike:
			alike = false
			at := c.at
			c.at.object, c.at.outputObject, c.at.offset = from, to, i
			c.differ()
			c.at = at
		}
	}
	return true
}

// largestConstant bounds the constants that are compared each time that a pointer to one is seen.
const largestConstant = 1 << 16

func isLiteral(v *ir.Value) bool {
	literal := true
	v.Walk(func(part *ir.Value) { literal = literal && part.Kind < ir.ConstGlobal })
	return literal
}

func (c *comparison) isShared(id interp.Object) bool {
	v := c.source.Function().Variable(id)
	return v != nil && !interp.IsInternal(v.Lead)
}

// paired reports whether two local objects stand for each other. They do if that is how they are first seen.
func (c *comparison) paired(from, to interp.Object, want, got interp.Cell) bool {
	i := slices.IndexFunc(c.pairs, func(p [2]interp.Object) bool { return p[0] == from || p[1] == to })
	if i >= 0 {
		return c.pairs[i] == [2]interp.Object{from, to}
	}
	before, after := c.source.Extent(from), c.output.Extent(to)
	if before.Size != after.Size || want.Bits-before.Address != got.Bits-after.Address {
		return false
	}
	c.pairs = append(c.pairs, [2]interp.Object{from, to})
	return true
}

func (c *comparison) finalMemory() {
	for _, class := range [...]interp.Class{interp.Given, interp.Global} {
		for i := range c.source.Objects(class) {
			id := interp.NewObject(class, i)
			c.finalObject(id, id)
		}
	}
	for i := 0; i < len(c.pairs); i++ { //nolint:intrange // contents add pairs
		c.finalObject(c.pairs[i][0], c.pairs[i][1])
	}
}

func (c *comparison) finalObject(from, to interp.Object) {
	before, after := c.source.Extent(from), c.output.Extent(to)
	c.at = place{event: atEnd, object: from, outputObject: to}
	switch {
	case before.Dead:
	case after.Dead:
		c.differ()
	case before.Written || after.Written:
		c.object(c.source.Content(from), c.output.Content(to))
	}
}

// object compares two contents of the object at the current place.
func (c *comparison) object(want, got *interp.Content) {
	from, to := c.source.Extent(want.Object), c.output.Extent(got.Object)
	size := from.Size
	if size != to.Size || from.Unreadable || to.Unreadable {
		return
	}
	before := c.difference
	wanted, found := want.Whole(size), got.Whole(size)
	if wanted != nil && found != nil {
		c.bytes(wanted, found, 0)
	} else {
		c.pieces(want, got, size)
	}
	if c.worst != before.worst && !c.keeps(want.Object) {
		c.difference = before
	}
}

// pieces compares the parts of an object that either side has changed.
func (c *comparison) pieces(want, got *interp.Content, size uint64) {
	c.ranges = interp.Changes(c.ranges[:0], want, got, size)
	for _, r := range c.ranges {
		n := int(r.End - r.Start)
		c.want, c.got, c.steps = slices.Grow(c.want[:0], n)[:n], slices.Grow(c.got[:0], n)[:n], c.steps+n/8
		c.source.View(want, r.Start, c.want)
		c.output.View(got, r.Start, c.got)
		c.bytes(c.want, c.got, int(r.Start))
	}
}

// keeps reports whether the output has to leave in an object what the source does.
func (c *comparison) keeps(id interp.Object) bool {
	return id.Class() != interp.Global || keepsVariable(c.source.Function(), c.output.Function(), c.module, id)
}

// bytes compares bytes that start at an offset.
func (c *comparison) bytes(want, got []interp.Byte, offset int) {
	for i := 0; i < len(want) && c.worst != impossible; i++ {
		w, g := want[i], got[i]
		if w == g && w.Object.Class() <= interp.Given {
			continue
		}
		c.at.offset = offset + i
		if g.Poison&^w.Poison != 0 && c.output.ReadWriteOnly && c.untouched(w, offset+i) {
			c.excused("writing back what was read from memory that may only be written")
			continue
		}
		p, size := inputs.PointerAt(c.loader, want[i:])
		if size > 0 {
			var other [1]interp.Cell
			c.loader.Shape(ir.Ptr()).Decode(other[:], got[i:])
			c.pointer(p, other[0])
			i += size - 1
			continue
		}
		wanted, found := byteCell(w, ^w.Poison), byteCell(g, ^w.Poison)
		class := c.source.Root(w.Object).Class()
		if class == interp.Local || class == interp.Global {
			wanted.Loose = 0xff // part of an address
		}
		c.number(wanted, found)
	}
}

// untouched reports whether the source has a byte of the current object as it was at the start.
func (c *comparison) untouched(b interp.Byte, offset int) bool {
	if c.at.object == 0 {
		return false
	}
	var initial [1]interp.Byte
	c.source.View(&interp.Content{Object: c.at.object}, uint64(offset), initial[:])
	return initial[0] == b
}

// byteCell returns some bits of a byte as a lane.
func byteCell(b interp.Byte, mask uint8) interp.Cell {
	if b.Poison&mask != 0 {
		return interp.Cell{State: interp.Poison | b.State&interp.Undef}
	}
	return interp.Cell{Bits: uint64(b.Bits & mask), Loose: uint64(b.Loose & mask), State: b.State}
}
