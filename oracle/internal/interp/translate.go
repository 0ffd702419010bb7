package interp

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// translator turns one function at a time into its flat form. Its slices are scratch space.
type translator struct {
	loader  *Loader
	program *Program
	fn      *Function

	code, prologue []instr
	registers      []Cell
	// homes gives the first register of each value, plus one, and starts the first step of each block.
	homes, starts []int32
	// refused names what the current operation uses that is not modelled.
	refused string
	// floatFlags are those that the function's attributes put on every operation.
	floatFlags ir.Flags
	depth      int
}

func zeroed(s []int32, n int) []int32 {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

func (t *translator) function(fn *Function) {
	f := fn.IR
	t.loader, t.program, t.fn = fn.program.loader, fn.program, fn
	t.code, t.prologue, t.registers = t.code[:0], t.prologue[:0], t.registers[:0]
	t.homes, t.starts = zeroed(t.homes, f.NumValues()), zeroed(t.starts, f.NumBlocks())
	doubt := t.readModes()
	for _, param := range f.Params {
		t.home(param)
	}
	t.doubt(nil, doubt)
	fn.firstBlock = len(t.loader.Blocks)
	t.loader.Blocks = append(t.loader.Blocks, make([]*ir.Block, f.NumBlocks())...)
	for _, b := range f.Body.Blocks {
		t.loader.Blocks[fn.BlockNumber(b)] = b
		t.starts[b.ID] = int32(len(t.code))
		for op := b.First(); op != nil; op = op.Next() {
			t.statement(op)
		}
	}
	fn.code = t.loader.pools.code.take(len(t.prologue) + len(t.code))
	copy(fn.code[copy(fn.code, t.prologue):], t.code)
	for i := range fn.code {
		in := &fn.code[i]
		if in.kind >= doJump && in.detail != nil {
			for j := range in.edges {
				in.edges[j].pc = int32(len(t.prologue)) + t.starts[in.edges[j].to.ID]
			}
		}
	}
	fn.registers = t.loader.pools.cells.clone(t.registers)
}

// readModes finds the flags that every operation has. It returns a property of a loop that is not understood, if any.
func (t *translator) readModes() (unlisted string) {
	t.floatFlags = 0
	if t.program.side != Source {
		return ""
	}
	t.floatFlags = t.fn.floatFlags
	for _, b := range t.fn.IR.Body.Blocks {
		last := b.Last()
		if last != nil && len(last.Meta) > 0 {
			unlisted = cmp.Or(t.readLoop(last), unlisted)
		}
	}
	return unlisted
}

func (t *translator) statement(op *ir.Op) {
	start, prologue := len(t.code), len(t.prologue)
	t.refused = ""
	var dst, cells int32
	result := op.Result()
	if result != nil {
		dst, cells = t.home(result), t.shape(result.Type).cells()
	}
	if len(op.Meta) > 0 || op.Call != nil {
		t.doubtUnlisted(op)
	}
	what := op.Unknown()
	if what == "" || op.Code == ir.Unknown && len(op.Args)+len(op.Succs) == 0 {
		t.operation(op, dst)
	} else {
		t.refused = what
	}
	switch {
	case t.refused != "":
		t.code, t.prologue = t.code[:start], t.prologue[:prologue]
		t.emit(instr{kind: doUnsupported, op: op, detail: t.detail(detail{reason: t.refused})})
	case len(t.code) > start && op.Code != ir.Phi:
		last := &t.code[len(t.code)-1]
		last.shown, last.showAt, last.op = cells, dst, op
	}
}

func (t *translator) refuse(what string) {
	if t.refused == "" {
		t.refused = what
	}
}

func (t *translator) emit(in instr) {
	in.shown = -1
	t.code = append(t.code, in)
}

func (t *translator) detail(d detail) *detail { return t.loader.pools.details.put(d) }

func (t *translator) shape(typ ir.Type) *Shape {
	s := t.loader.Shape(typ)
	if !s.Modelled {
		t.refuse("the type " + typ.String())
	}
	if s.Scalable {
		t.useVScale()
	}
	if t.program.side == Source {
		t.loader.notePointers(s)
	}
	return s
}

func (t *translator) useVScale() {
	t.loader.Facts.Scalable = true
	least, most := VScaleRange(t.fn.IR)
	vscale := t.loader.Layout.VScale
	if vscale < least || vscale > most {
		t.refuse("a vscale other than " + strconv.Itoa(vscale))
	}
}

// VScaleRange returns the least and the greatest vscale with which a function may be run.
func VScaleRange(f *ir.Func) (least, most int) {
	arg, _ := f.Attrs.Fn.Get("vscale_range")
	bounds := numbersIn(arg + "," + arg)
	if len(bounds) == 0 {
		return 1, math.MaxInt
	}
	return int(bounds[0].Int64()), cmp.Or(int(bounds[1].Int64()), math.MaxInt)
}

func (t *translator) reserve(s *Shape) int32 {
	at := len(t.registers)
	t.registers = append(t.registers, make([]Cell, len(s.Slots))...)
	return int32(at)
}

// cell returns a register that holds a constant.
func (t *translator) cell(c Cell) int32 {
	t.registers = append(t.registers, c)
	return int32(len(t.registers) - 1)
}

// home returns the first register of a value.
func (t *translator) home(v *ir.Value) int32 {
	if v.IsConst() {
		return t.constant(v)
	}
	if t.homes[v.ID] == 0 {
		t.homes[v.ID] = t.reserve(t.loader.Shape(v.Type)) + 1
	}
	return t.homes[v.ID] - 1
}

func (t *translator) copy(dst, src, cells int32) {
	t.emit(instr{kind: doCopy, dst: dst, a: src, lanes: cells})
}

func (t *translator) operation(op *ir.Op, dst int32) {
	switch op.Code {
	case ir.Debug:
	case ir.Fence:
		t.emit(instr{kind: doFence, op: op, detail: t.detail(detail{sync: t.synchronization(op)})})
	case ir.Phi:
		t.resultFlags(op, dst)
	case ir.Call:
		t.call(op, dst)
	case ir.Invoke:
		t.call(op, dst)
		t.jump(op, doJump, op.Succs[:1])
	case ir.Br:
		t.jump(op, doJump, op.Succs)
	case ir.CondBr:
		t.jump(op, doBranch, op.Succs)
	case ir.Switch:
		t.jump(op, doSwitch, op.Succs)
	case ir.Unreachable:
		t.emit(instr{kind: doUnreachable, op: op})
	case ir.Ret:
		t.ret(op)
	case ir.Alloca:
		t.alloca(op, dst)
	case ir.Load, ir.Store:
		t.access(op, dst)
	case ir.GEP:
		t.gep(op, dst)
	case ir.VAArg:
		in := t.callTo(op, op.Args)
		in.dst, in.builtin = dst, (*Machine).nextArgument
		t.emit(in)
	case ir.AtomicRMW, ir.CmpXchg:
		t.atomic(op, dst)
	default:
		if op.Code == ir.Unknown && !strings.Contains(op.Text, "(") {
			t.refuse(op.Text) // the name of an MLIR operation
			return
		}
		if op.Code.Form() == ir.Spelled {
			t.refuse(op.Code.String())
			return
		}
		t.pure(op, dst)
	}
}

func (t *translator) ret(op *ir.Op) {
	in := instr{kind: doReturn, op: op}
	if len(op.Args) > 0 {
		in.a, in.lanes = t.home(op.Args[0]), t.shape(op.Args[0].Type).cells()
	}
	t.emit(in)
}

func (t *translator) jump(op *ir.Op, k kind, targets []*ir.Block) {
	in := instr{kind: k, op: op, detail: t.detail(detail{edges: t.loader.pools.edges.take(len(targets))})}
	if k != doJump {
		own := op.OwnArgs()
		in.a, in.lanes = t.home(own[0]), t.shape(own[0].Type).cells()
		in.from = t.loader.pools.registers.take(len(own) - 1)
		for i, label := range own[1:] {
			in.from[i] = t.home(label)
		}
	}
	for i, to := range targets {
		in.edges[i] = edge{to: to, moves: t.moves(ir.Edge{Op: op, Index: i})}
	}
	t.emit(in)
}

func (t *translator) moves(e ir.Edge) []move {
	to := e.To()
	n := len(to.Params)
	for op := to.First(); op != nil && op.Code == ir.Phi; op = op.Next() {
		n++
	}
	moves := t.loader.pools.moves.take(n)[:0]
	add := func(input, value *ir.Value) {
		moves = append(moves, move{t.home(input), t.home(value), t.shape(input.Type).cells(), input.Def})
	}
	if len(to.Params) > 0 {
		for i, value := range e.Values()[:len(to.Params)] {
			add(to.Params[i], value)
		}
	}
	for op := to.First(); op != nil && op.Code == ir.Phi; op = op.Next() {
		add(op.Result(), op.Incoming(e.From()))
	}
	return moves
}
