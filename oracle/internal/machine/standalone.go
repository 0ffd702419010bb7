package machine

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

const mainEnd = `  %status = load i32, ptr @harness.status
  ret i32 %status
}

@harness.status = internal global i32 0

define internal void @harness.check(i64 %got, i64 %expected) {
  call void @harness.print(i64 %got, i64 %expected)
  %wrong = icmp ne i64 %got, %expected
  %before = load i32, ptr @harness.status
  %after = select i1 %wrong, i32 1, i32 %before
  store i32 %after, ptr @harness.status
  ret void
}

`

// standalone writes a harness from the source's run on a witness.
type standalone struct {
	machine *architecture
	run     *interp.Machine
	// declared holds the lines for buffers and variables, and body those of main.
	declared, body []string
	// unreachable says that the run needs something that another module cannot name.
	unreachable bool
}

// callOnWitness returns the start of a module whose main calls f on a witness. It lacks only harness.print.
// It is empty if no other module can make that call.
func (a *architecture) callOnWitness(m *ir.Module, f *ir.Func, w *verdict.Witness) string {
	if w == nil || interp.IsInternal(f.Attrs.Lead) || f.Variadic || m.Func("main") != nil {
		return ""
	}
	run, in, err := refine.Replay(m, f, w)
	if err != nil || run.Ending != interp.Returned {
		return ""
	}
	d := &standalone{machine: a, run: run}
	d.fillMemory(m, in)
	declaration, caller := d.call(f, in)
	if !f.Ret.IsVoid() {
		d.checkResult(f)
	}
	d.checkMemory(w)
	if d.unreachable {
		return ""
	}
	head := string(llvm.Print(&ir.Module{Triple: m.Triple, Types: m.Types}))
	return strings.TrimLeft(fmt.Sprintf("%s%s\n\ndefine i32 @main() %s{\n  %s\n%s",
		head, strings.Join(append(d.declared, declaration), "\n"), words(caller), strings.Join(d.body, "\n  "), mainEnd), "\n")
}

func words(attrs ir.Attrs) (text string) {
	for _, a := range attrs {
		text += string(a) + " "
	}
	return text
}

// emit adds an instruction that has a result, and returns the name of that.
func (d *standalone) emit(format string, args ...any) string {
	name := "%v" + strconv.Itoa(len(d.body))
	d.body = append(d.body, name+" = "+fmt.Sprintf(format, args...))
	return name
}

// fillMemory defines the buffers, and gives variables what they held when the run began.
func (d *standalone) fillMemory(m *ir.Module, in *interp.Input) {
	for i, b := range in.Buffers {
		d.declared = append(d.declared, fmt.Sprintf("@harness.buf%d = global [%d x i8] zeroinitializer, align 4096", i, b.Skew+uint64(len(b.Bytes))))
		d.store(interp.NewObject(interp.Given, i), nil)
	}
	loader := d.run.Function().Loader()
	for _, g := range m.Globals {
		if g.Init == nil {
			d.declared = append(d.declared, fmt.Sprintf("@%s = %sglobal %s zeroinitializer, align 256", g.Name, threadLocal(g), g.Type))
		}
	}
	for _, id := range loader.Shared() {
		g := m.Global(loader.Name(id))
		if d.run.Accessed(id) && g != nil && (g.Init == nil || in.Seed&interp.Randomizes != 0) {
			d.store(id, g)
		}
	}
}

func threadLocal(g *ir.Global) string {
	if g.Lead.Has("thread_local") {
		return "thread_local "
	}
	return ""
}

// store writes an object's first content, a word at a time. A buffer starts out as zeros.
func (d *standalone) store(id interp.Object, g *ir.Global) {
	content := d.run.Initial(id)
	for at := 0; at < len(content); at += d.machine.wordBytes {
		word, size := d.word(content[at:])
		value := d.integer([]interp.Cell{word}, 8*size)
		if value != "0" || g != nil {
			d.body = append(d.body, fmt.Sprintf("store i%d %s, ptr %s, align 1", 8*size, value, d.address(id, uint64(at))))
		}
	}
}

// word reads up to a word. Bits that may be anything are loose.
func (d *standalone) word(bytes []interp.Byte) (c interp.Cell, size int) {
	whole := d.machine.wordBytes
	bytes = slices.Clone(bytes[:min(whole, len(bytes))])
	if d.machine.bigEndian {
		slices.Reverse(bytes)
	}
	for i, b := range bytes {
		c.Bits |= uint64(b.Bits) << (8 * i)
		c.Loose |= uint64(b.Loose|b.Poison) << (8 * i)
		if b.Object.Class() > interp.Wild && (len(bytes) < whole || b.Object != bytes[0].Object || b.Object != bytes[whole-1].Object) {
			c.Loose |= 0xff << (8 * i) // part of an address
		} else if b.Object.Class() > interp.Wild {
			c.Object = b.Object
		}
	}
	return c, len(bytes)
}

func (d *standalone) address(id interp.Object, offset uint64) string {
	loader := d.run.Function().Loader()
	var base string
	switch id.Class() {
	case interp.Given:
		base, offset = "@harness.buf"+strconv.Itoa(id.Index()), offset+d.run.Extent(id).Address-loader.BufferAddress(id.Index())
	case interp.Global:
		base = "@" + loader.Name(id)
		g := d.run.Function().Variable(id)
		d.unreachable = d.unreachable || g == nil || interp.IsInternal(g.Lead)
		if g != nil && g.Init != nil {
			line := fmt.Sprintf("%s = external %sglobal i8", base, threadLocal(g))
			if !slices.Contains(d.declared, line) {
				d.declared = append(d.declared, line)
			}
		}
	default:
		d.unreachable = true
	}
	if offset == 0 {
		return base
	}
	return fmt.Sprintf("getelementptr (i8, ptr %s, i64 %d)", base, int64(offset))
}

func (d *standalone) pointer(c interp.Cell) string {
	id := d.run.Root(c.Object)
	if id.Class() > interp.Wild {
		return d.address(id, c.Bits-d.run.Extent(id).Address)
	}
	return fmt.Sprintf("inttoptr (i64 %d to ptr)", int64(c.Bits))
}

// integer spells one lane as an integer constant, which may be an address.
func (d *standalone) integer(cells []interp.Cell, width int) string {
	c := cells[0]
	if c.Object.Class() > interp.Wild && width >= 8*d.machine.wordBytes {
		return fmt.Sprintf("ptrtoint (ptr %s to i%d)", d.pointer(c), width)
	}
	n := interp.BigOf(cells)
	if width > 1 && n.Bit(width-1) == 1 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(width)))
	}
	return n.String()
}

func (d *standalone) widthOf(lane ir.Type) int {
	if lane.IsPointer() {
		return 8 * d.machine.wordBytes
	}
	return lane.Bits()
}

// members counts what a vector or an aggregate holds. It is -1 for a scalar.
func members(t ir.Type) int {
	switch {
	case t.IsVector():
		return t.Lanes()
	case t.IsAggregate():
		return int(t.Len())
	}
	return -1
}

// constant spells the value that begins a run of cells, and returns the cells that are left.
func (d *standalone) constant(t ir.Type, cells []interp.Cell) (string, []interp.Cell) {
	if members(t) >= 0 {
		d.unreachable = d.unreachable || t.IsScalable()
		parts := make([]string, members(t))
		for i := range parts {
			parts[i], cells = d.constant(t.Member(i), cells)
			parts[i] = t.Member(i).String() + " " + parts[i]
		}
		form := "{ %s }"
		switch {
		case t.IsVector():
			form = "<%s>"
		case t.Kind() == ir.ArrayKind:
			form = "[%s]"
		case t.IsPacked():
			form = "<{ %s }>"
		}
		return fmt.Sprintf(form, strings.Join(parts, ", ")), cells
	}
	width := d.widthOf(t)
	lane, rest := cells[:(width+63)/64], cells[(width+63)/64:]
	if lane[0].Object.Class() == interp.Global {
		lane = []interp.Cell{lane[0]} // an argument holds only the offset
		lane[0].Bits += d.run.Extent(lane[0].Object).Address
	}
	switch {
	case t.IsPointer():
		return d.pointer(lane[0]), rest
	case t.IsInt():
		return d.integer(lane, width), rest
	}
	return fmt.Sprintf("bitcast (i%d %s to %s)", width, d.integer(lane, width), t), rest
}

// argument is constant for a parameter. Integers get the same junk above them as in Fixpoint's own runs.
func (d *standalone) argument(t ir.Type, cells []interp.Cell) (string, []interp.Cell) {
	carrier := d.machine.carrierOf(t)
	if carrier == t || carrier.Bits() > 64 {
		return d.constant(t, cells)
	}
	const junk = junkByte * 0x0101_0101_0101_0101
	lanes := slices.Clone(cells[:t.Lanes()])
	for i := range lanes {
		lanes[i].Bits |= junk &^ interp.Mask(uint32(t.Bits())) & interp.Mask(uint32(carrier.Bits()))
	}
	content, _ := d.constant(carrier, lanes)
	name := "@harness.arg" + strconv.Itoa(len(d.declared))
	d.declared = append(d.declared, fmt.Sprintf("%s = global %s %s", name, carrier, content))
	return d.emit("trunc %s %s to %s", carrier, d.emit("load volatile %s, ptr %s", carrier, name), t), cells[len(lanes):]
}

// checkResult checks a result together with the bits above it, if the function promises to extend it.
func (d *standalone) checkResult(f *ir.Func) {
	t, want := f.Ret, d.run.Result
	signed := f.Attrs.Ret.Has("signext")
	if !signed && !f.Attrs.Ret.Has("zeroext") || !t.IsInt() || t.IsVector() || t.Bits() >= 64 || !want[0].Plain() {
		d.checkValue(t, "%result", want)
		return
	}
	extended, how := want[0], "zext"
	if signed {
		extended.Bits, how = uint64(interp.Signed(extended.Bits, uint32(t.Bits()))), "sext"
	}
	d.check(d.emit("%s %s %%result to i64", how, t), 64, extended)
}

// call adds the call, and returns the function's declaration and the attributes that its caller needs.
func (d *standalone) call(f *ir.Func, in *interp.Input) (string, ir.Attrs) {
	attrs, caller := convention(f)
	var types, args []string
	cells := in.Args
	for i, p := range f.Params {
		var value string
		value, cells = d.argument(p.Type, cells)
		typed := p.Type.String() + " " + words(attrs.Param(i))
		types, args = append(types, strings.TrimSpace(typed)), append(args, typed+value)
	}
	callee := words(attrs.Lead) + words(attrs.Ret) + f.Ret.String() + " @" + f.Name
	call := "call " + callee + "(" + strings.Join(args, ", ") + ")"
	if !f.Ret.IsVoid() {
		call = "%result = " + call
	}
	d.body = append(d.body, call)
	return "declare " + callee + "(" + strings.Join(types, ", ") + ")", caller
}

// checkValue checks each lane of a value against the cells that begin a run, and returns the cells that are left.
func (d *standalone) checkValue(t ir.Type, value string, cells []interp.Cell) []interp.Cell {
	if members(t) >= 0 {
		d.unreachable = d.unreachable || t.IsScalable()
		extract := "extractvalue %s %s, %d"
		if t.IsVector() {
			extract = "extractelement %s %s, i32 %d"
		}
		for i := range members(t) {
			cells = d.checkValue(t.Member(i), d.emit(extract, t, value, i), cells)
		}
		return cells
	}
	width := d.widthOf(t)
	if t.IsPointer() {
		value = d.emit("ptrtoint %s %s to i%d", t, value, width)
	} else if !t.IsInt() {
		value = d.emit("bitcast %s %s to i%d", t, value, width)
	}
	for low := 0; low < width; low, cells = low+64, cells[1:] {
		part := value
		if low > 0 {
			part = d.emit("lshr i%d %s, %d", width, value, low)
		}
		d.check(part, width, cells[0])
	}
	return cells
}

// check compares the low 64 bits of an integer with those that the source defines.
func (d *standalone) check(value string, width int, want interp.Cell) {
	if want.Is(interp.Poison|interp.MayPoison) || want.Object.Class() == interp.Local {
		return
	}
	if width < 64 {
		value = d.emit("zext i%d %s to i64", width, value)
	} else if width > 64 {
		value = d.emit("trunc i%d %s to i64", width, value)
	}
	if want.Object.Class() <= interp.Wild && want.Loose != 0 {
		value, want.Bits = d.emit("and i64 %s, %d", value, int64(^want.Loose)), want.Bits&^want.Loose
	}
	d.body = append(d.body, fmt.Sprintf("call void @harness.check(i64 %s, i64 %s)", value, d.integer([]interp.Cell{want}, 64)))
}

// wrongBytes is how a witness ends that names the first eight bytes of memory to differ.
var wrongBytes = regexp.MustCompile(`^leaves the bytes .* at (?:buf(\d+)|@(.+?))(?:\+(\d+))?(?:, among other choices)?$`)

func (d *standalone) checkMemory(w *verdict.Witness) {
	match := wrongBytes.FindStringSubmatch(w.Source)
	if match == nil {
		return
	}
	// Only digits were matched.
	buffer, _ := strconv.Atoi(match[1])
	offset, _ := strconv.Atoi(cmp.Or(match[3], "0"))
	id, named := d.run.Function().Loader().Named(match[2])
	if !named {
		id = interp.NewObject(interp.Given, buffer)
	}
	content := d.run.Final(id)
	for at := offset; at < min(offset+8, len(content)); at += d.machine.wordBytes {
		want, size := d.word(content[at:])
		d.check(d.emit("load i%d, ptr %s, align 1", 8*size, d.address(id, uint64(at))), 8*size, want)
	}
}
