package refine

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

const (
	libraryExcuse = "the dropping or rewriting of a call"
	escapeExcuse  = "a pointer that an unknown function can find on one side only"
	splitExcuse   = "a volatile access that was split"
)

func sameKind(a, b interp.Event) bool {
	return a.Callee == b.Callee && a.Volatile == b.Volatile && a.Prints == b.Prints && slices.EqualFunc(a.Shapes, b.Shapes, sameLanes) &&
		(!a.Volatile || len(a.Bytes) > 0 == (len(b.Bytes) > 0))
}

// isImplied reports whether a call matters only by its result and by what it writes, which the end of the run shows.
func isImplied(e interp.Event) bool { return e.Optional && !e.Library }

// events compares what both sides did on their way, up to the first difference.
func (c *comparison) events() {
	want, got := c.source.Events, c.output.Events
	aligned := slices.EqualFunc(want, got, sameKind)
	// A compiler may have a callee write to another object, and what the callee is made to write depends on that.
	overwrites := func(e interp.Event) bool { return isImplied(e) && e.Overwrites }
	skips := !aligned && !slices.ContainsFunc(want, overwrites) && !slices.ContainsFunc(got, overwrites)
	for c.worst == same {
		for skips && len(want) > 0 && isImplied(want[0]) {
			want = want[1:]
		}
		for skips && len(got) > 0 && isImplied(got[0]) {
			got = got[1:]
		}
		if len(want)+len(got) == 0 || len(got) == 0 && c.output.Ending == interp.Undefined {
			return
		}
		c.at = place{event: len(c.source.Events) - len(want), outputEvent: len(c.output.Events) - len(got)}
		if len(want) == 0 || len(got) == 0 || !sameKind(want[0], got[0]) {
			c.mismatch(want, got, skips)
			return
		}
		c.event(&want[0], &got[0])
		if c.worst != same && (want[0].Rewritable || want[0].Optional && !aligned) {
			c.worst, c.excuse = possible, libraryExcuse
		}
		want, got = want[1:], got[1:]
	}
}

// mismatch grades two lists of events of which the first are of different kinds, or of which one is empty.
func (c *comparison) mismatch(want, got []interp.Event, skips bool) {
	optional := func(e interp.Event) bool { return e.Optional && (e.Library || !skips) }
	switch {
	case len(want) > 0 && want[0].Bulk && !want[0].Optional:
		c.bulk(&want[0])
	case len(got) > 0 && got[0].Bulk:
		c.excused(splitExcuse)
	case slices.ContainsFunc(want, optional) || slices.ContainsFunc(got, optional):
		c.excused(libraryExcuse)
	case len(want) > 0 && len(got) > 0 && !want[0].Volatile && !got[0].Volatile && (want[0].Callee == "" && !want[0].Prints || want[0].Callee == got[0].Callee):
		c.excused("a call through a pointer, or with another type")
	default:
		c.differ()
	}
}

// bulk looks at a volatile memory intrinsic for which the output has no single event. It may have become any
// accesses, as long as they are volatile and cover its bytes.
func (c *comparison) bulk(want *interp.Event) {
	id := c.source.Root(want.Target.Object)
	next := want.Target.Bits - c.source.Extent(id).Address
	end := next + want.Size
	for progress := true; progress && next < end; {
		progress = false
		for i := range c.output.Events {
			e := &c.output.Events[i]
			start := e.Target.Bits - c.output.Extent(id).Address
			if sameKind(*want, *e) && c.output.Root(e.Target.Object) == id && start <= next && next < start+e.Size {
				next, progress = start+e.Size, true
			}
		}
	}
	if next < end && id.Class() != interp.Wild && c.output.Ending == interp.Returned {
		c.differ()
	} else {
		c.excused(splitExcuse)
	}
}

func (c *comparison) event(want, got *interp.Event) {
	if want.Bulk && want.Size != got.Size {
		c.bulk(want)
		return
	}
	c.pointer(want.Target, got.Target)
	switch {
	case want.Prints && len(want.Bytes) != len(got.Bytes):
		c.differ()
	case want.Size != got.Size:
		c.excused(splitExcuse)
	case want.Prints || want.Volatile:
		c.bytes(want.Bytes, got.Bytes, 0)
	default:
		c.call(want, got)
	}
}

// call compares the arguments of a call, and the memory that the callee can read.
func (c *comparison) call(want, got *interp.Event) {
	cell := 0
	for _, shape := range want.Shapes {
		c.value(shape, want.Args[cell:], got.Args[cell:])
		cell += len(shape.Slots)
	}
	if c.worst != same {
		return
	}
	// An object that is only held in memory comes after the one that holds it, by when it has been paired.
	for i := range want.Memory {
		before := &want.Memory[i]
		after := snapshot(got, c.counterpart(before.Object))
		if after != nil {
			c.at.object, c.at.outputObject = before.Object, after.Object
			c.object(before, after)
		} else if before.Held {
			c.excused(escapeExcuse)
		}
	}
	for i := range got.Memory {
		paired := func(p [2]interp.Object) bool { return p[1] == got.Memory[i].Object && snapshot(want, p[0]) != nil }
		if got.Memory[i].Held && !slices.ContainsFunc(c.pairs, paired) {
			c.excused(escapeExcuse)
		}
	}
}

// counterpart returns the output's object that stands for one of the source, or zero.
func (c *comparison) counterpart(id interp.Object) interp.Object {
	if id.Class() != interp.Local {
		return id
	}
	i := slices.IndexFunc(c.pairs, func(p [2]interp.Object) bool { return p[0] == id })
	if i >= 0 {
		return c.pairs[i][1]
	}
	return 0
}

func snapshot(e *interp.Event, id interp.Object) *interp.Content {
	i := slices.IndexFunc(e.Memory, func(s interp.Content) bool { return s.Object == id })
	if i >= 0 {
		return &e.Memory[i]
	}
	return nil
}

// speculation looks for a function without effects that only the output calls. It may be undefined there.
func (c *comparison) speculation() {
	called := c.source.Answers()
	for i, e := range c.output.Answers() {
		if len(called) < interp.MaxAnswers && !e.Optional && e.Callee != "" &&
			!slices.ContainsFunc(called, func(s interp.Event) bool { return s.Callee == e.Callee || s.Callee == "" }) {
			c.at = place{event: speculated, offset: i}
			c.note(impossible, verdict.ExtraUB, false)
		}
	}
}
