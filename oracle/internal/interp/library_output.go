package interp

import (
	"bytes"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// writer describes an output function that compilers turn into others. They all make the same kind of event.
type writer struct {
	// kinds is as for [instr.takes], without the arguments that a format converts.
	kinds string
	// stream and text count the parameters from one. The stream is zero for standard output.
	stream, text int
	form         textForm
}

type textForm uint8

const (
	oneCharacter textForm = iota
	plainString
	wholeLine
	formatString
	countedBytes
)

var writers = map[string]writer{
	"putchar": {"ii", 0, 1, oneCharacter},
	"fputc":   {"iip", 2, 1, oneCharacter},
	"fputs":   {"ipp", 2, 1, plainString},
	"puts":    {"ip", 0, 1, wholeLine},
	"printf":  {"ip", 0, 1, formatString},
	"fprintf": {"ipp", 1, 2, formatString},
	"fwrite":  {"ipiip", 4, 1, countedBytes},
}

// write plays an output function. It reports false if the call has to be taken as any other is.
func (m *Machine) write(in *instr, name string, args, result []Cell) bool {
	w, listed := writers[name]
	if !listed || !in.beginsWith(w.kinds) {
		return false
	}
	text, ok := m.written(in, w, args)
	if !ok {
		return false
	}
	e := Event{Prints: true, Bytes: text}
	if w.stream != 0 {
		m.libraryArgument(args[w.stream-1])
		e.Target = args[w.stream-1]
	}
	m.Printed = true
	if len(text) > 0 {
		m.addEvent(e)
	}
	m.arbitraryValue(result, in.shape, uint64(len(m.Events)))
	unpoison(result)
	result[0] = m.loosen(result[0], Mask(in.shape.laneBits), "the result of @"+name)
	if len(text) == 0 {
		result[0].Bits = 0
	}
	return true
}

// formatInto plays sprintf or snprintf. It reports false for any other call, and for conversions other than %s and %c.
func (m *Machine) formatInto(in *instr, name string, args, result []Cell) bool {
	kinds := "ipp"
	if name == "snprintf" {
		kinds = "ipip"
	}
	if name != "sprintf" && name != "snprintf" || !in.beginsWith(kinds) {
		return false
	}
	text, ok := m.format(in, args, len(kinds)-2)
	if !ok {
		return false
	}
	result[0] = Cell{Bits: uint64(len(text)) & Mask(in.shape.laneBits)}
	size := uint64(len(text)) + 1
	if name == "snprintf" {
		size = min(size, m.libraryArgument(args[1]))
	}
	for _, arg := range args[1:] {
		if m.source && arg.Object != 0 && m.Root(arg.Object) == m.Root(args[0].Object) {
			m.forbid("formatting within one object")
		}
	}
	if size > 0 {
		setText(m.span(in, args, 0, size, true), text[:size-1])
	}
	return true
}

// beginsWith is like [instr.takes] for a call that may have more scalar arguments.
func (in *instr) beginsWith(kinds string) bool {
	if len(in.args) < len(kinds)-1 || int(in.lanes) != len(in.args) {
		return false
	}
	fixed := instr{shape: in.shape, detail: &detail{args: in.args[:len(kinds)-1]}}
	return fixed.takes(kinds)
}

// written returns what a call prints, unless that takes a conversion other than %s and %c.
func (m *Machine) written(in *instr, w writer, args []Cell) (_ []Byte, ok bool) {
	var text []byte
	switch at := w.text - 1; w.form {
	case oneCharacter:
		text = []byte{uint8(m.libraryArgument(args[at]))}
	case plainString:
		text = m.scan(in, args, at, 0, unbounded)
	case wholeLine:
		text = append(m.scan(in, args, at, 0, unbounded), '\n')
	case formatString:
		text, ok = m.format(in, args, at)
		if !ok {
			return nil, false
		}
	case countedBytes:
		size, count := m.libraryArgument(args[1]), m.libraryArgument(args[2])
		if unsignedMulWraps(size, count, in.args[1].laneBits) {
			m.undefined("the size that fwrite is given overflows")
		}
		if size*count == 0 {
			return nil, true
		}
		data := m.span(in, args, at, size*count, false)
		if m.source && slices.ContainsFunc(data, func(b Byte) bool { return b.Poison|b.Loose != 0 }) {
			m.doubt("output of bytes that are not fixed")
		}
		m.charge(len(data))
		return m.bytes.clone(data), true
	}
	data := m.bytes.take(len(text))
	setText(data, text)
	return data, true
}

func (m *Machine) format(in *instr, args []Cell, at int) (text []byte, ok bool) {
	if !m.isConstantString(args[at]) {
		return nil, false
	}
	for rest := bytes.Clone(m.scan(in, args, at, 0, unbounded)); ; rest = rest[1:] {
		literal, after, converts := bytes.Cut(rest, []byte("%"))
		text, rest = append(text, literal...), after
		if !converts {
			return text, true
		}
		switch {
		case bytes.HasPrefix(rest, []byte("%")):
			text = append(text, '%')
			continue
		case at+1 == len(in.args):
			return nil, false
		case bytes.HasPrefix(rest, []byte("c")) && in.args[at+1].Type.Kind() == ir.IntKind:
			text = append(text, uint8(m.libraryArgument(args[at+1])))
		case bytes.HasPrefix(rest, []byte("s")) && in.args[at+1].pointers:
			text = append(text, m.scan(in, args, at+1, 0, unbounded)...)
		default:
			return nil, false
		}
		at++
	}
}
