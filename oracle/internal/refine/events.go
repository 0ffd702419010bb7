package refine

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

const libraryExcuse = "the dropping or rewriting of a call"

func sameKind(a, b interp.Event) bool {
	return a.Callee == b.Callee && a.Volatile == b.Volatile && a.Prints == b.Prints && slices.EqualFunc(a.Shapes, b.Shapes, sameLanes) &&
		(!a.Volatile || len(a.Memory) == len(b.Memory))
}

func isOptional(e interp.Event) bool { return e.Optional }

// events compares what both sides did on their way, up to the first difference.
func (c *comparison) events() {
	want, got := c.source.Events, c.output.Events
	aligned := slices.EqualFunc(want, got, sameKind)
	for i := 0; i < max(len(want), len(got)) && c.worst == same; i++ {
		c.at = place{event: i}
		switch {
		case i < min(len(want), len(got)) && sameKind(want[i], got[i]):
			c.event(&want[i], &got[i])
			if c.worst != same && (want[i].Rewritable || want[i].Optional && !aligned) {
				c.worst, c.excuse = possible, libraryExcuse
			}
		case i == len(got) && c.output.Ending == interp.Undefined:
			return
		case slices.ContainsFunc(want[min(i, len(want)):], isOptional) || slices.ContainsFunc(got[min(i, len(got)):], isOptional):
			c.excused(libraryExcuse)
		case i < min(len(want), len(got)) && !want[i].Volatile && !got[i].Volatile && (want[i].Callee == "" && !want[i].Prints || want[i].Callee == got[i].Callee):
			c.excused("a call through a pointer, or with another type")
		default:
			c.differ()
		}
	}
}

func (c *comparison) event(want, got *interp.Event) {
	c.pointer(want.Target, got.Target)
	if want.Prints {
		if len(want.Memory[0].Bytes) != len(got.Memory[0].Bytes) {
			c.differ()
		} else {
			c.bytes(want.Memory[0].Bytes, got.Memory[0].Bytes)
		}
		return
	}
	if want.Volatile {
		if want.ResultShape.Size != got.ResultShape.Size {
			c.excused("a volatile access that was split")
		} else if len(want.Memory) > 0 {
			c.bytes(want.Memory[0].Bytes, got.Memory[0].Bytes)
		}
		return
	}
	cell := 0
	for _, shape := range want.Shapes {
		c.value(shape, want.Args[cell:], got.Args[cell:])
		cell += len(shape.Slots)
	}
	if c.worst != same {
		return
	}
	for i := range want.Memory {
		before := &want.Memory[i]
		if after := snapshot(got, c.counterpart(before.Object)); after != nil && (before.Bytes != nil || after.Bytes != nil) {
			c.at.object, c.at.outputObject = before.Object, after.Object
			c.object(seenBytes(c.source, before), seenBytes(c.output, after))
		}
	}
}

// counterpart returns the output's object that stands for one of the source, or zero.
func (c *comparison) counterpart(id interp.Object) interp.Object {
	if id.Class() != interp.Local {
		return id
	}
	if i := slices.IndexFunc(c.pairs, func(p [2]interp.Object) bool { return p[0] == id }); i >= 0 {
		return c.pairs[i][1]
	}
	return 0
}

func snapshot(e *interp.Event, id interp.Object) *interp.Snapshot {
	if i := slices.IndexFunc(e.Memory, func(s interp.Snapshot) bool { return s.Object == id }); i >= 0 {
		return &e.Memory[i]
	}
	return nil
}

func seenBytes(m *interp.Machine, s *interp.Snapshot) []interp.Byte {
	if s.Bytes == nil {
		return m.Initial(s.Object)
	}
	return s.Bytes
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
