package inputs

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// Spell returns the arguments of an input, and its surroundings, as [Parse] reads them.
func Spell(f *interp.Function, in *interp.Input) (args []string, surroundings string) {
	s := speller{loader: f.Loader(), in: in, defined: make([]bool, len(in.Buffers))}
	args = make([]string, len(f.Params))
	cells := in.Args
	for i, shape := range f.Params {
		args[i] = Value(shape, cells, s.pointer)
		cells = cells[len(shape.Slots):]
	}
	if in.Seed == 0 && len(in.Patches) == 0 {
		return args, ""
	}
	surroundings = fmt.Sprintf("%d/%d", in.Seed, int64(in.Frequent))
	for i, b := range in.Buffers {
		if !s.defined[i] {
			surroundings += "/" + s.pointer(interp.Cell{Bits: s.loader.BufferAddress(i) + b.Skew, Object: interp.NewObject(interp.Given, i)})
		}
	}
	for _, p := range in.Patches {
		surroundings += "/" + s.patch(p)
	}
	return args, surroundings
}

func (s *speller) patch(p interp.Patch) string {
	area, start := fmt.Sprintf("#%x", uint32(p.Area)), int64(p.Offset)
	switch id := p.Area.Object(); id.Class() {
	case interp.Given:
		area, start = "buf"+strconv.Itoa(id.Index()), start-int64(s.in.Buffers[id.Index()].Skew)
	case interp.Global:
		area = "@" + s.loader.Name(id)
	}
	value := strconv.FormatInt(interp.Signed(p.Value.Bits, uint32(8*p.Size)), 10)
	if p.Value.Object != 0 {
		value = s.pointer(p.Value)
	}
	return fmt.Sprintf("%s[%d:%d]=%s", area, start, start+int64(p.Size), value)
}

type speller struct {
	loader *interp.Loader
	in     *interp.Input
	// defined marks the buffers whose size and content have been spelled.
	defined []bool
}

// Offset spells a distance from the start of an object.
func Offset(n uint64) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%+d", int64(n))
}

func (s *speller) pointer(c interp.Cell) string {
	switch c.Object.Class() {
	case interp.Global:
		return "@" + s.loader.Name(c.Object) + Offset(c.Bits)
	case interp.Given:
	default:
		return Address(c.Bits)
	}
	i := c.Object.Index()
	b := s.in.Buffers[i]
	name, offset := "buf"+strconv.Itoa(i), Offset(c.Bits-s.loader.BufferAddress(i)-b.Skew)
	if s.defined[i] {
		return name + offset
	}
	s.defined[i] = true
	name += ":" + strconv.FormatUint(b.Size(), 10)
	if b.Open != 0 {
		name += ":open"
	}
	if b.Constant {
		name += ":const"
	}
	if b.Skew != 0 {
		name += "~" + strconv.FormatUint(b.Skew, 10)
	}
	bytes := b.Bytes
	for len(bytes) > 0 && bytes[len(bytes)-1] == (interp.Byte{}) {
		bytes = bytes[:len(bytes)-1]
	}
	if len(bytes) == 0 {
		return name + offset
	}
	return name + offset + "=" + Bytes(s.loader, bytes, s.pointer)
}

// Address spells a pointer without provenance.
func Address(n uint64) string {
	if n == 0 {
		return "null"
	}
	return fmt.Sprintf("%#x", n)
}

// PointerAt returns the pointer that begins a run of bytes, and its size, which is zero if there is none.
func PointerAt(l *interp.Loader, bytes []interp.Byte) (interp.Cell, int) {
	shape := l.Shape(ir.Ptr())
	if bytes[0].Object == 0 || !shape.Modelled || len(bytes) < int(shape.Size) {
		return interp.Cell{}, 0
	}
	var value [1]interp.Cell
	shape.Decode(value[:], bytes)
	if value[0].Object != bytes[0].Object {
		return interp.Cell{}, 0
	}
	return value[0], int(shape.Size)
}

// Bytes spells memory: two digits for a byte, pp for poison, uu for undef, and a pointer in parentheses.
func Bytes(l *interp.Loader, bytes []interp.Byte, pointer func(interp.Cell) string) string {
	var text strings.Builder
	for len(bytes) > 0 {
		p, size := PointerAt(l, bytes)
		switch b := bytes[0]; {
		case size > 0:
			text.WriteString("(" + pointer(p) + ")")
		case b.Poison&1 != 0:
			text.WriteString("pp")
		case b.State&interp.Raw != 0 && b.Loose == 0xff:
			text.WriteString("uu")
		default:
			fmt.Fprintf(&text, "%02x", b.Bits)
		}
		bytes = bytes[max(size, 1):]
	}
	return text.String()
}

// Value spells the value that begins a run of cells, without its types.
func Value(shape *interp.Shape, cells []interp.Cell, pointer func(interp.Cell) string) string {
	var lanes []string
	for start, i := 0, 0; i < len(shape.Slots); i++ {
		slot := &shape.Slots[i]
		if !slot.More {
			lanes = append(lanes, laneText(slot, cells[start:i+1], pointer))
			start = i + 1
		}
	}
	if shape.Scalable {
		return "<" + strings.Join(lanes, ", ") + ">"
	}
	text, _ := nest(shape.Type, lanes)
	return text
}

// nest puts the brackets of a type around its lanes, and returns the lanes that are left.
func nest(t ir.Type, lanes []string) (string, []string) {
	brackets, count := "{}", int(t.Len())
	switch {
	case t.IsVoid():
		return "void", lanes
	case t.IsVector():
		brackets, count = "<>", t.Lanes()
	case t.Kind() == ir.ArrayKind:
		brackets = "[]"
	case t.Kind() != ir.StructKind:
		return lanes[0], lanes[1:]
	}
	members := make([]string, count)
	for i := range members {
		members[i], lanes = nest(t.Member(i), lanes)
	}
	return brackets[:1] + strings.Join(members, ", ") + brackets[1:], lanes
}

// laneText spells one lane, given the slot of its last cell.
func laneText(slot *interp.Slot, cells []interp.Cell, pointer func(interp.Cell) string) string {
	c, width := cells[0], uint(64*(len(cells)-1))+uint(slot.Width)
	switch format := floats.Of(slot.Kind); {
	case c.Is(interp.Poison):
		return "poison"
	case c.Is(interp.Raw) && c.Loose == interp.Mask(uint32(min(width, 64))):
		return "undef"
	case c.Is(interp.Raw):
		return fmt.Sprintf("%#x with undef in the bits %#x", c.Bits, c.Loose)
	case slot.Kind == ir.PointerKind:
		return pointer(c)
	case format.Exists():
		return realText(format, c.Bits)
	case slot.Kind == ir.WideFloatKind:
		return fmt.Sprintf("bits:%#x", interp.BigOf(cells))
	case width == 1:
		return strconv.FormatBool(c.Bits == 1)
	}
	n := interp.BigOf(cells)
	if n.Bit(int(width)-1) == 1 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), width))
	}
	return n.String()
}

func realText(f floats.Format, bits uint64) string {
	switch v := f.Value(bits); {
	case bits == f.NaN():
		return "nan"
	case f.IsNaN(bits):
		return fmt.Sprintf("nan:%#x", bits)
	case math.IsInf(v, 0):
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(v), "+"))
	default:
		size := 32
		if f == floats.Of(ir.DoubleKind) {
			size = 64
		}
		text := strconv.FormatFloat(v, 'g', -1, size)
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return text
	}
}
