package interp

import (
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// A run passes all variable arguments on the stack, as every ABI does once its registers are used up. So a va_list
// can be read by va_arg, and also by the code that a front end emits in its place.

// variadic holds the arguments of a call beyond its callee's parameters.
type variadic struct {
	shapes []*Shape
	cells  []Cell
	// byValue says that one of them is a byval pointer.
	byValue bool
}

// listLayout describes a va_list.
type listLayout struct {
	size uint64
	// cursor is the offset of the pointer to the next argument on the stack.
	cursor uint64
	// head is what the first eight bytes hold if they say that no register is left.
	head uint64
}

// listAt returns the layout of the va_list at a pointer. Tests often give one room for a single pointer only.
func (m *Machine) listAt(p Cell) listLayout {
	triple := m.loader.programs[0].module.Triple
	list := listLayout{size: m.loader.Shape(ir.Ptr()).Size}
	wide := list
	switch {
	case list.size != 8 || strings.Contains(triple, "windows"):
	case strings.HasPrefix(triple, "x86_64"):
		const integerBytes, allBytes = 48, 176
		wide = listLayout{size: 24, cursor: 8, head: allBytes<<32 | integerBytes}
	case strings.HasPrefix(triple, "aarch64") && !strings.Contains(triple, "apple"):
		wide.size = 32
	}
	o := m.object(p.Object)
	if o != nil && o.contains(p.Bits, wide.size) {
		return wide
	}
	return list
}

func (m *Machine) variableArguments(in *instr, callee *Function, args []Cell) variadic {
	if !callee.IR.Variadic {
		return variadic{}
	}
	v := variadic{shapes: in.args[len(callee.Params):], cells: m.cells.clone(args[callee.argCells:]), byValue: in.op.Call.Forwards}
	for i := len(callee.Params); in.signature != nil && i < len(in.args); i++ {
		v.byValue = v.byValue || in.signature.params[i].byValue != nil
	}
	return v
}

// stackSlot returns where an argument starts and ends, if the one before it ends at an offset.
func (m *Machine) stackSlot(shape *Shape, offset uint64) Range {
	word := m.loader.Shape(ir.Ptr()).Size
	align := min(max(shape.align, word), mallocAlign)
	start := (offset + align - 1) / align * align
	return Range{start, start + (shape.allocSize+word-1)/word*word}
}

func (m *Machine) startList(in *instr, args, _ []Cell) {
	if m.plan.Floating || m.loader.Layout.BigEndian || m.variadic.byValue {
		m.stop(Unsupported, "@"+in.op.Callee())
		return
	}
	area, list := m.argumentArea(), m.listAt(args[0])
	bytes := m.span(in, args, 0, list.size, true)
	if bytes != nil {
		clear(bytes)
		if list.head != 0 {
			m.loader.Shape(ir.Int(64)).Encode(bytes, []Cell{{Bits: list.head}})
		}
		m.loader.Shape(ir.Ptr()).Encode(bytes[list.cursor:], []Cell{area})
	}
}

// argumentArea puts the variable arguments into a new object. Those of the function under test are made up.
func (m *Machine) argumentArea() Cell {
	const madeUpSize = 256
	size := madeUpSize * bit(m.depth == 1)
	for _, shape := range m.variadic.shapes {
		size = m.stackSlot(shape, size).End
	}
	area := m.allocate(size, mallocAlign, false)
	if m.Ending != running {
		return area
	}
	m.object(area.Object).arguments = true
	if m.depth == 1 {
		m.overwrite(area.Object, background{madeUp, callArea(mix(0, 0))})
	}
	slot, cells := Range{}, m.variadic.cells
	for _, shape := range m.variadic.shapes {
		slot = m.stackSlot(shape, slot.End)
		shape.Encode(m.bytesAt(area.Object, slot.Start, shape.Size, true), cells)
		cells = cells[len(shape.Slots):]
	}
	return area
}

func (m *Machine) copyList(in *instr, args, _ []Cell) {
	list := m.listAt(args[1])
	if m.plan.Floating || list != m.listAt(args[0]) {
		m.stop(Unsupported, "@"+in.op.Callee())
	}
	from := m.span(in, args, 1, list.size, false)
	copy(m.span(in, args, 0, list.size, true), from)
}

// endList destroys the list of a source, so that an output need not have written it.
func (m *Machine) endList(_ *instr, args, _ []Cell) {
	o, size := m.object(args[0].Object), m.listAt(args[0]).size
	if m.source && o != nil && !o.constant && o.contains(args[0].Bits, size) {
		start := args[0].Bits - o.address
		m.poison(o.Object, Range{start, start + size})
	}
}

// nextArgument is va_arg.
func (m *Machine) nextArgument(in *instr, args, result []Cell) {
	pointer := m.loader.Shape(ir.Ptr())
	args[0].Bits += m.listAt(args[0]).cursor
	stored := m.span(in, args, 0, pointer.Size, true)
	if stored == nil {
		return
	}
	var cursor [1]Cell
	pointer.Decode(cursor[:], stored)
	area := m.object(cursor[0].Object)
	if area == nil || !area.arguments {
		m.stop(Unsupported, "va_arg on a list from elsewhere")
		return
	}
	slot := m.stackSlot(in.shape, cursor[0].Bits-area.address)
	if area.kind == madeUp {
		m.ArgumentBytes = max(m.ArgumentBytes, slot.End)
	}
	cursor[0].Bits = area.address + slot.End
	pointer.Encode(stored, cursor[:])
	cursor[0].Bits = area.address + slot.Start
	bytes := m.reach(cursor[0], access{size: in.shape.Size, align: 1})
	if bytes != nil {
		in.shape.Decode(result, bytes)
	}
}
