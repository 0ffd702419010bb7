package inputs

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// Parse reads an input for f. docs/semantics.md describes the spelling.
func Parse(f *interp.Function, args []string, surroundings string) (*interp.Input, error) {
	if len(args) != len(f.Params) {
		return nil, fmt.Errorf("@%s takes %d arguments, not %d", f.IR.Name, len(f.Params), len(args))
	}
	p := parser{loader: f.Loader(), defined: map[int]bool{}}
	for i, shape := range f.Params {
		err := p.value(shape, args[i])
		if err != nil {
			return nil, fmt.Errorf("argument %d, of type %s: %w", i+1, shape.Type, err)
		}
	}
	err := p.surroundings(surroundings)
	if err != nil {
		return nil, fmt.Errorf("surroundings: %w", err)
	}
	return &p.in, nil
}

type parser struct {
	loader  *interp.Loader
	in      interp.Input
	defined map[int]bool
}

func (p *parser) surroundings(text string) error {
	if text == "" {
		return nil
	}
	parts := strings.Split(text, "/")
	seed, err := strconv.ParseUint(parts[0], 10, 64)
	if err != nil {
		return fmt.Errorf("%q is no seed", parts[0])
	}
	p.in.Seed = seed
	if len(parts) == 1 {
		return nil
	}
	frequent, err := strconv.ParseInt(parts[1], 10, 64)
	if err != nil {
		return fmt.Errorf("%q is no number", parts[1])
	}
	p.in.Frequent = uint64(frequent)
	for _, part := range parts[2:] {
		match := patchPattern.FindStringSubmatch(part)
		if match != nil {
			err = p.patch(match[1], match[2], match[3], match[4])
		} else {
			_, err = p.wholePointer(part)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// patch reads the value that the surroundings have from one offset of an area up to another.
func (p *parser) patch(area, from, to, value string) error {
	start, _ := strconv.ParseInt(from, 10, 64)
	end, _ := strconv.ParseInt(to, 10, 64)
	if end <= start || end > start+8 {
		return fmt.Errorf("%s[%s:%s] must have one to eight bytes", area, from, to)
	}
	id, origin, err := p.area(area)
	if err != nil {
		return err
	}
	place := interp.Place{Area: id, Offset: origin + uint64(start), Size: uint64(end - start)}
	var cell [1]interp.Cell
	if strings.HasPrefix(value, "buf") {
		cell[0], err = p.wholePointer(value)
	} else {
		err = integer(cell[:], uint32(8*place.Size), value)
	}
	p.in.Patches.Set(interp.Patch{Place: place, Value: cell[0]})
	return err
}

// area reads the name of a call, a buffer or a variable. Spelled offsets count from the origin that it returns.
func (p *parser) area(name string) (area interp.Area, origin uint64, err error) {
	digits, isCall := strings.CutPrefix(name, "#")
	if isCall {
		key, _ := strconv.ParseUint(digits, 16, 32) // patchPattern has checked it
		return interp.Arguments + 1 + interp.Area(key), 0, nil
	}
	pointer, err := p.wholePointer(name)
	if err != nil {
		return 0, 0, err
	}
	if pointer.Object.Class() == interp.Given {
		origin = p.in.Buffers[pointer.Object.Index()].Skew
	}
	return interp.Area(pointer.Object), origin, nil
}

var typeWord = regexp.MustCompile(`^(i\d+|half|bfloat|float|double|ptr)$`)

// value reads the lanes of a value in order, whatever brackets and types surround them. One lane stands for all.
func (p *parser) value(shape *interp.Shape, text string) error {
	var words []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("<>[]{}, ", r) }) {
		if !typeWord.MatchString(word) {
			words = append(words, word)
		}
	}
	var lanes [][]interp.Slot
	for start, i := 0, 0; i < len(shape.Slots); i++ {
		if !shape.Slots[i].More {
			lanes, start = append(lanes, shape.Slots[start:i+1]), i+1
		}
	}
	if len(words) != len(lanes) && len(words) != 1 {
		return fmt.Errorf("%q has %d values, not %d", text, len(words), len(lanes))
	}
	for i, slots := range lanes {
		cells := make([]interp.Cell, len(slots))
		err := p.lane(cells, slots, words[i%len(words)])
		if err != nil {
			return err
		}
		p.in.Args = append(p.in.Args, cells...)
	}
	return nil
}

func (p *parser) lane(to []interp.Cell, slots []interp.Slot, word string) (err error) {
	kind, width := slots[0].Kind, uint32(64*(len(slots)-1))+slots[len(slots)-1].Width
	switch {
	case word == "zeroinitializer":
	case word == "poison" || word == "undef":
		for i := range to {
			to[i] = interp.UndefCell(slots[i].Width)
			if word == "poison" {
				to[i] = interp.Cell{State: interp.Poison}
			}
		}
	case kind == ir.PointerKind:
		to[0], err = p.wholePointer(word)
		to[0].Bits &= interp.Mask(width)
	case kind == ir.IntKind:
		return integer(to, width, word)
	case strings.HasPrefix(word, "nan:"), strings.HasPrefix(word, "bits:"):
		return integer(to, width, word[strings.IndexByte(word, ':')+1:])
	default:
		to[0].Bits, err = realBits(kind, word)
	}
	return err
}

func integer(to []interp.Cell, width uint32, word string) error {
	if width == 1 && (word == "true" || word == "false") {
		word = map[string]string{"true": "1", "false": "0"}[word]
	}
	base := 10
	if strings.Contains(word, "0x") {
		base = 0
	}
	n, ok := new(big.Int).SetString(word, base)
	switch {
	case !ok:
		return fmt.Errorf("%q is no integer", word)
	case n.BitLen() > int(width) || n.Sign() < 0 && new(big.Int).Not(n).BitLen() >= int(width):
		return fmt.Errorf("%s does not fit", word)
	}
	interp.SetBig(to, n, width)
	return nil
}

func realBits(kind ir.TypeKind, word string) (uint64, error) {
	format := floats.Of(kind)
	if !format.Exists() {
		return 0, errors.New("spell a number of this type by its bits, as in bits:0x1")
	}
	v, err := strconv.ParseFloat(word, 64)
	if err == nil {
		return format.Round(v), nil
	}
	t := map[ir.TypeKind]ir.Type{ir.HalfKind: ir.Half(), ir.BFloatKind: ir.BFloat(), ir.FloatKind: ir.Float(), ir.DoubleKind: ir.Double()}[kind]
	constant, err := llvm.ParseConst(t, word)
	if err == nil && constant.Kind == ir.ConstFloat {
		return constant.Bits, nil
	}
	return 0, fmt.Errorf("%q is no floating-point number", word)
}

var (
	bufferPattern = regexp.MustCompile(`^buf(\d{1,2})(?::(\d{1,15})((?::open)?(?::const)?)(?:~(\d{1,15}))?)?([+-]\d+)?(=)?`)
	patchPattern  = regexp.MustCompile(`^(buf\d+|@.+|#[0-9a-f]{1,8})\[(-?\d{1,18}):(-?\d{1,18})\]=(.+)$`)
	globalPattern = regexp.MustCompile(`^@(.+?)([+-]\d+)?$`)
)

func (p *parser) wholePointer(word string) (interp.Cell, error) {
	match := globalPattern.FindStringSubmatch(word)
	if match != nil {
		id, ok := p.loader.Named(match[1])
		if !ok {
			return interp.Cell{}, fmt.Errorf("the function does not use @%s", match[1])
		}
		offset, _ := strconv.ParseInt(match[2], 10, 64)
		return interp.Cell{Bits: uint64(offset), Object: id}, nil
	}
	if word == "null" {
		return interp.Cell{}, nil
	}
	address, err := strconv.ParseUint(word, 0, 64)
	if err == nil && address != 0 {
		return interp.Cell{Bits: address, Object: interp.NewObject(interp.Wild, 0)}, nil
	}
	c, rest, err := p.buffer(word)
	if err == nil && rest != "" {
		err = fmt.Errorf("unexpected %q after a pointer", rest)
	}
	return c, err
}

// buffer reads a pointer into a buffer from the start of text.
func (p *parser) buffer(text string) (c interp.Cell, rest string, err error) {
	match := bufferPattern.FindStringSubmatch(text)
	if match == nil {
		return c, "", fmt.Errorf("%q is no pointer: try null, or buf0:16 for 16 zeroed bytes", text)
	}
	number := func(group int) int64 {
		n, _ := strconv.ParseInt(match[group], 10, 64)
		return n
	}
	i, defines, rest := int(number(1)), match[2] != "", text[len(match[0]):]
	count, room := p.loader.BufferLimits()
	open := strings.Contains(match[3], "open")
	switch {
	case i >= count:
		return c, "", fmt.Errorf("the last buffer is buf%d", count-1)
	case uint64(number(2)+number(4)) > room:
		return c, "", fmt.Errorf("a buffer has at most %d bytes", room)
	case !open && number(2) > largestBuffer:
		return c, "", fmt.Errorf("a buffer of more than %d bytes must be open, as in buf%d:%d:open", largestBuffer, i, number(2))
	case open && match[6] != "":
		return c, "", errors.New("the surroundings give the content of an open buffer")
	case defines == p.defined[i] || !defines && match[6] != "":
		return c, "", fmt.Errorf("give the size and content of buf%d once, where it first appears, as in buf%[1]d:16=01ff", i)
	case defines:
		p.in.Buffers = append(p.in.Buffers, make([]interp.Buffer, max(0, i+1-len(p.in.Buffers)))...)
		b := interp.Buffer{Skew: uint64(number(4)), Open: uint64(number(2)), Constant: strings.Contains(match[3], "const")}
		if !open {
			b.Open, b.Bytes = 0, make([]interp.Byte, number(2))
		}
		p.in.Buffers[i], p.defined[i] = b, true
	}
	c = interp.Cell{Bits: p.loader.BufferAddress(i) + p.in.Buffers[i].Skew + uint64(number(5)), Object: interp.NewObject(interp.Given, i)}
	if match[6] != "" {
		rest, err = p.content(p.in.Buffers[i].Bytes, rest)
	}
	return c, rest, err
}

func (p *parser) content(to []interp.Byte, text string) (rest string, err error) {
	for text != "" && text[0] != ')' {
		item := make([]interp.Byte, 1)
		switch n, err := strconv.ParseUint(text[:min(2, len(text))], 16, 8); {
		case text[0] == '(':
			c, rest, err := p.buffer(text[1:])
			shape := p.loader.Shape(ir.Ptr())
			if err != nil || !strings.HasPrefix(rest, ")") || !shape.Modelled {
				return "", cmp.Or(err, errors.New("a stored pointer is spelled like (buf1:8)"))
			}
			item, text = make([]interp.Byte, shape.Size), rest[1:]
			shape.Encode(item, []interp.Cell{c})
		case strings.HasPrefix(text, "pp"):
			item[0].Poison, text = 0xff, text[2:]
		case err == nil && len(text) >= 2:
			item[0].Bits, text = uint8(n), text[2:]
		default:
			return "", fmt.Errorf("%q is no content: give two hexadecimal digits for each byte", text)
		}
		if len(item) > len(to) {
			return "", errors.New("the content is longer than its buffer")
		}
		to = to[copy(to, item):]
	}
	return text, nil
}
