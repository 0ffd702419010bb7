package refine

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/inputs"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// describe says what a run did at one place, in words that follow "the source" or "the output".
func describe(m *interp.Machine, event int, object interp.Object, offset int) string {
	switch {
	case event >= 0 && event < len(m.Events):
		e := &m.Events[event]
		text := eventText(m, e)
		seen := snapshot(e, object)
		if seen != nil && object != 0 {
			text += " with " + contentText(m, seen, offset)
		}
		if event > 0 {
			text += fmt.Sprintf(" as event %d", event+1)
		}
		return text
	case object != 0 && m.Extent(object).Dead:
		return "frees " + objectName(m, object)
	case object != 0 && m.Extent(object).Constant && !m.Extent(object).Written && object.Class() == interp.Global:
		return endingText(m) + ", with " + contentText(m, m.Content(object), offset)
	case object != 0:
		return "leaves " + contentText(m, m.Content(object), offset)
	case event >= 0:
		return fmt.Sprintf("%s after %d events", endingText(m), len(m.Events))
	}
	return endingText(m)
}

func endingText(m *interp.Machine) string {
	switch m.Ending {
	case interp.Undefined:
		return "has undefined behaviour: " + m.Reason + located(m.At)
	case interp.Endless:
		return "never ends: its state repeats"
	case interp.Exited:
		return "does not return"
	}
	shape := m.Function().Result
	if !shape.Type.IsVoid() {
		return "returns " + inputs.Value(shape, m.Result, pointerText(m))
	}
	return "returns"
}

// located names an operation as well as that can be done without printing its function.
func located(op *ir.Op) string {
	switch {
	case op != nil && op.Code == ir.Unreachable && op.Text != "":
		return " (" + op.Text + ")"
	case op == nil || op.Code == ir.Unreachable:
		return ""
	case op.Result() != nil && op.Result().Name != "":
		return " (at %" + op.Result().Name + ")"
	case op.Code == ir.CondBr:
		return ""
	}
	return " (at a " + op.Code.String() + ")"
}

func eventText(m *interp.Machine, e *interp.Event) string {
	switch {
	case e.Prints:
		text := plainBytes(e.Bytes)
		if e.Target == (interp.Cell{}) {
			return fmt.Sprintf("prints %.80q", text)
		}
		return fmt.Sprintf("prints %.80q to %s", text, pointerText(m)(e.Target))
	case !e.Volatile:
		return "calls " + callText(m, e)
	case e.Bulk && len(e.Bytes) == 0:
		return fmt.Sprintf("makes a volatile read of %d bytes from %s", e.Size, pointerText(m)(e.Target))
	case e.Bulk:
		return fmt.Sprintf("makes a volatile write of %d bytes to %s", e.Size, pointerText(m)(e.Target))
	case len(e.Bytes) == 0:
		return "makes a volatile load from " + pointerText(m)(e.Target)
	}
	return "makes a volatile store of " + excerpt(m, e.Bytes, 0) + " to " + pointerText(m)(e.Target)
}

func callText(m *interp.Machine, e *interp.Event) string {
	callee := "@" + e.Callee
	if strings.HasPrefix(e.Callee, "asm ") {
		callee = e.Callee
	} else if e.Callee == "" {
		callee = pointerText(m)(e.Target)
	}
	args, cells := make([]string, len(e.Shapes)), e.Args
	for i, shape := range e.Shapes {
		args[i], cells = inputs.Value(shape, cells, pointerText(m)), cells[len(shape.Slots):]
	}
	return callee + "(" + strings.Join(args, ", ") + ")"
}

func objectName(m *interp.Machine, id interp.Object) string {
	switch {
	case id.Class() == interp.Given:
		return "buf" + strconv.Itoa(id.Index())
	case id.Class() == interp.Global:
		return "@" + m.Function().Loader().Name(id)
	case m.Extent(id).Heap:
		return "heap" + strconv.Itoa(id.Index())
	}
	return "stack" + strconv.Itoa(id.Index())
}

func pointerText(m *interp.Machine) func(interp.Cell) string {
	return func(c interp.Cell) string {
		id := m.Root(c.Object)
		if id.Class() <= interp.Wild {
			return inputs.Address(c.Bits)
		}
		return objectName(m, id) + inputs.Offset(c.Bits-m.Extent(id).Address)
	}
}

// shownBytes is how much of an object a description shows.
const shownBytes = 16

func memoryText(m *interp.Machine, id interp.Object, bytes []interp.Byte, offset int) string {
	offset = offset / 8 * 8
	return excerpt(m, bytes, offset) + " at " + objectName(m, id) + inputs.Offset(uint64(offset))
}

func contentText(m *interp.Machine, c *interp.Content, offset int) string {
	start := uint64(offset / 8 * 8)
	bytes := make([]interp.Byte, min(shownBytes, m.Extent(c.Object).Size-start))
	m.View(c, start, bytes)
	return excerpt(m, bytes, 0) + " at " + objectName(m, c.Object) + inputs.Offset(start)
}

func excerpt(m *interp.Machine, bytes []interp.Byte, offset int) string {
	bytes = bytes[min(offset, len(bytes)):]
	return "the bytes " + inputs.Bytes(m.Function().Loader(), bytes[:min(len(bytes), shownBytes)], pointerText(m))
}
