package interp

import (
	"cmp"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Trace records how the values of a run came from its input, so that another input can be worked out from it.
// A traced run only guides the choice of inputs: no verdict rests on it.
type Trace struct {
	// Fill is asked for the value at each place that the run reads. It may add patches and buffers to the input.
	// If it reports false, the value stays as it is.
	Fill func(Place, *Slot) (Cell, bool)

	// Nodes begins with one that stands for every value that does not depend on the input.
	Nodes     []Node
	Decisions []Decision
	// Culprits are the operands of the instruction at which the run failed.
	Culprits []NodeID

	// shadows holds, for each depth of calls, the node of each register.
	shadows [][]NodeID
	// returned holds the nodes of the result of the call that has just ended.
	returned []NodeID
	writes   []write
}

// NodeID is a position in [Trace.Nodes].
type NodeID int32

// Node is one lane of a value that depends on the input.
type Node struct {
	Op *ir.Op
	// Code is Unknown for a value that depends on its operands in a way that is not recorded. A GEP adds its
	// second operand times its third to its first.
	Code ir.Opcode
	Pred ir.Predicate
	// Kind and Width describe the value, and ArgWidth the operand that has another width, if one does.
	Kind            ir.TypeKind
	Width, ArgWidth uint32
	Value           Cell
	Args            [3]NodeID
	ArgValues       [3]uint64
	// Place has a size if the value comes straight from the input.
	Place Place
}

// Decision is a branch or a switch that depends on the input.
type Decision struct {
	Op   *ir.Op
	Node NodeID
	// Taken is the number of the successor, and From that of the block; see [Loader.Blocks].
	Taken, From int
}

// write is an entry in the list of what was written to an object.
type write struct {
	Range
	node NodeID
	// A copy has the bytes of the object from, starting at fromOffset.
	from       Object
	fromOffset uint64
	// If replaces is set, the whole object got this background.
	replaces bool
	background
	previous int
}

// mostNodes is enough for the first trips round a loop, and the later ones are like them.
const mostNodes = 1 << 13

func (t *Trace) reset() {
	t.Nodes, t.Decisions, t.Culprits, t.writes = append(t.Nodes[:0], Node{}), t.Decisions[:0], t.Culprits[:0], t.writes[:0]
}

// shadow returns the nodes of a frame. They are stale until they are set.
func (t *Trace) shadow(depth, size int) []NodeID {
	for depth >= len(t.shadows) {
		t.shadows = append(t.shadows, nil)
	}
	missing := size - len(t.shadows[depth])
	if missing > 0 {
		t.shadows[depth] = append(t.shadows[depth], make([]NodeID, missing)...)
	}
	return t.shadows[depth][:size]
}

func (t *Trace) add(n *Node) NodeID {
	if n.Args == [3]NodeID{} && n.Place.Size == 0 || n.Width == 0 || len(t.Nodes) == mostNodes {
		return 0
	}
	t.Nodes = append(t.Nodes, *n)
	return NodeID(len(t.Nodes) - 1)
}

func (m *Machine) traceArguments(f *Function, frame []Cell) {
	t := m.Trace
	t.reset()
	shadow, i := t.shadow(0, len(frame)), 0
	for _, shape := range f.Params {
		for _, slot := range shape.Slots {
			shadow[i] = t.add(&Node{Kind: slot.Kind, Width: slot.Width, Value: frame[i], Place: Place{Arguments, uint64(i), 1}})
			i++
		}
	}
}

// leaf lets Fill decide a value that comes from the input, and returns its node.
func (m *Machine) leaf(op *ir.Op, place Place, slot *Slot, value *Cell) NodeID {
	filled, ok := m.Trace.Fill(place, slot)
	if ok {
		*value = filled
		m.addBuffers()
	}
	return m.Trace.add(&Node{Op: op, Kind: slot.Kind, Width: slot.Width, Value: *value, Place: place})
}

// passArguments gives the frame of a callee the nodes of its arguments.
func (m *Machine) passArguments(in *instr, size int) {
	t := m.Trace
	callee := t.shadow(m.depth+1, size)[:0]
	for i, from := range in.from {
		callee = append(callee, t.shadows[m.depth][from:from+in.args[i].cells()]...)
	}
	t.returned = t.returned[:0]
}

// trace records an instruction that has run, and the edge that it took, if any.
func (m *Machine) trace(in *instr, r []Cell, taken *edge) {
	t := m.Trace
	s := t.shadows[m.depth]
	switch in.kind {
	case doScalar, doInteger, doDivide, doComparePointers, doPointerToInt, doIntToPointer, doFloat, doConvert, doWide, doWideFloat, doSelect:
		m.traceLanes(in, r, s)
	case doCopy:
		copy(s[in.dst:in.dst+in.lanes], s[in.a:])
	case doFreeze, doCastSpace:
		copy(s[in.dst:in.dst+in.shape.cells()], s[in.a:])
	case doGather:
		for i, from := range in.from {
			s[in.dst+int32(i)] = s[from]
		}
	case doExtract:
		s[in.dst] = s[in.a+int32(r[in.c].Bits%uint64(in.lanes))*in.shape.limbs]
	case doInsert:
		copy(s[in.dst:in.dst+in.shape.cells()], s[in.a:])
		s[in.dst+int32(r[in.c].Bits%uint64(in.lanes))*in.shape.limbs] = s[in.b]
	case doRepack:
		for i := range in.shape.cells() {
			from := in.a + i*in.source.cells()/in.shape.cells()
			s[in.dst+i] = t.opaque(in, r[in.dst+i], s[from], s[in.a+in.source.cells()-1])
		}
	case doGEP:
		t.traceAddress(in, r, s)
	case doLoad, doStore:
		m.traceAccess(in, r, s)
	case doCall:
		t.traceResult(in, r, s)
	case doBranch, doSwitch:
		for i := range in.edges {
			if &in.edges[i] == taken && s[in.a] != 0 {
				t.Decisions = append(t.Decisions, Decision{in.op, s[in.a], i, m.fn.BlockNumber(in.op.Block())})
			}
		}
	}
	if taken != nil {
		t.returned = t.returned[:0]
		for _, mv := range taken.moves {
			t.returned = append(t.returned, s[mv.src:mv.src+mv.cells]...)
		}
		nodes := t.returned
		for _, mv := range taken.moves {
			nodes = nodes[copy(s[mv.dst:mv.dst+mv.cells], nodes):]
		}
	}
}

func (t *Trace) opaque(in *instr, value Cell, a, b NodeID) NodeID {
	return t.add(&Node{Op: in.op, Kind: in.shape.Type.Kind(), Width: min(max(in.shape.laneBits, 1), 64), Value: value, Args: [3]NodeID{a, b}})
}

func (m *Machine) traceLanes(in *instr, r []Cell, s []NodeID) {
	t := m.Trace
	if in.kind == doSelect && in.lanes != in.shape.cells() {
		from := in.b
		if r[in.a].Bits == 0 {
			from = in.c
		}
		copy(s[in.dst:in.dst+in.shape.cells()], s[from:])
		return
	}
	if in.width > 64 || in.toWidth > 64 {
		s[in.dst] = t.opaque(in, r[in.dst], s[in.a], s[in.b])
		return
	}
	operands := arity(in.code)
	if in.kind == doSelect {
		operands = 3
	}
	for i := range in.lanes {
		n := Node{Op: in.op, Code: in.code, Pred: in.pred, Kind: in.shape.Type.Kind(), Width: in.toWidth, ArgWidth: in.width, Value: r[in.dst+i]}
		if in.kind == doSelect {
			n.Code, n.Kind, n.Width, n.ArgWidth = ir.Select, in.shape.Slots[i].Kind, in.shape.Slots[i].Width, 1
		}
		for j, from := range [...]int32{in.a, in.b, in.c} {
			if j < operands {
				n.Args[j], n.ArgValues[j] = s[from+i], r[from+i].Bits
			}
		}
		s[in.dst+i] = t.add(&n)
	}
}

func (t *Trace) traceAddress(in *instr, r []Cell, s []NodeID) {
	if in.lanes != 1 {
		clear(s[in.dst : in.dst+in.lanes])
		return
	}
	node, address := s[in.a], r[in.a].Bits
	for _, step := range in.steps {
		index := r[step.index].Bits
		n := Node{
			Op: in.op, Code: ir.GEP, Kind: ir.PointerKind, Width: in.shape.laneBits, ArgWidth: step.width, Value: r[in.dst],
			Args: [3]NodeID{node, s[step.index]}, ArgValues: [3]uint64{address, index, step.scale},
		}
		address += uint64(Signed(index, step.width)) * step.scale
		n.Value.Bits = address
		if index != 0 || s[step.index] != 0 {
			node = t.add(&n)
		}
	}
	s[in.dst] = node
}

func (t *Trace) traceResult(in *instr, r []Cell, s []NodeID) {
	result := s[in.dst : in.dst+in.shape.cells()]
	if len(t.returned) == len(result) {
		copy(result, t.returned)
		return
	}
	var first, last NodeID
	for i, from := range in.from {
		if in.args[i].cells() > 0 {
			first, last = cmp.Or(first, s[from]), s[from]
		}
	}
	for i := range result {
		result[i] = t.opaque(in, r[in.dst+int32(i)], first, last)
	}
}

// blame lists the operands of an instruction at which the run has ended, unless one in a callee is to blame.
func (t *Trace) blame(in *instr, s []NodeID) {
	switch in.kind {
	case doLoad, doStore, doBranch, doSwitch, doAlloca:
		t.Culprits = append(t.Culprits, s[in.a])
	case doDivide:
		t.Culprits = append(t.Culprits, s[in.b])
	case doPromise:
		t.Culprits = append(t.Culprits, s[in.dst:in.dst+in.shape.cells()]...)
	case doCall:
		if in.builtin == nil {
			t.Culprits = append(t.Culprits, s[in.a])
		}
		for i, from := range in.from {
			t.Culprits = append(t.Culprits, s[from:from+in.args[i].cells()]...)
		}
	}
}
