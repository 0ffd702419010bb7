package interp

import (
	"slices"
)

func (m *Machine) execute(code []instr, r, result []Cell) {
	watched := m.Watch != nil || m.Compared != nil || m.Trace != nil
	for pc := int32(0); m.Ending == running; {
		in := &code[pc]
		pc++
		m.steps -= 1 + int(in.lanes>>2)
		var taken *edge
		switch in.kind {
		case doScalar:
			a, b := &r[in.a], &r[in.b]
			if uint64(a.State|b.State)|a.Loose|b.Loose != 0 || watched {
				m.integer(in, r)
				break
			}
			value, poison := evalInteger(in, a.Bits, b.Bits, 0)
			r[in.dst] = Cell{Bits: value}
			if poison {
				r[in.dst] = Cell{State: Poison}
			}
			continue
		case doInteger:
			m.integer(in, r)
		case doCopy:
			copy(r[in.dst:in.dst+in.lanes], r[in.a:])
		case doJump:
			taken = &in.edges[0]
		case doBranch:
			taken = m.branch(in, r)
		case doSwitch:
			taken = m.dispatch(in, r)
		case doReturn:
			copy(result, r[in.a:in.a+in.lanes])
			if m.Watch != nil {
				m.Watch(m.depth, in.op, nil)
			}
			t := m.Trace
			if t != nil {
				t.returned = append(t.returned[:0], t.shadows[m.depth][in.a:in.a+in.lanes]...)
			}
			return
		default:
			m.step(in, r)
		}
		if m.Ending != running {
			if m.At == nil && m.Trace != nil {
				m.Trace.blame(in, m.Trace.shadows[m.depth])
			}
			if m.At == nil {
				m.At = in.op
			}
			return
		}
		if m.Trace != nil {
			m.trace(in, r, taken)
		}
		if m.Watch != nil && in.shown >= 0 {
			m.Watch(m.depth, in.op, r[in.showAt:in.showAt+in.shown])
		}
		if taken != nil {
			pc = m.take(taken, r)
		}
	}
}

func (m *Machine) step(in *instr, r []Cell) {
	switch in.kind {
	case doDivide:
		m.divide(in, r)
	case doWide:
		m.wide(in, r)
	case doFloat:
		m.steps -= floatCost * int(in.lanes)
		m.float(in, r)
	case doFloatFlags:
		if in.format.Exists() {
			r[in.dst] = m.flaggedResult(in, r[in.dst])
		} else {
			m.keepWideClass(in.op.Type(), r[in.dst:], 0, in.flags)
		}
	case doWideFloat:
		m.wideFloat(in, r)
	case doCastSpace:
		m.castSpace(in, r)
	case doConvert:
		m.convert(in, r)
	case doGather:
		for i, from := range in.from {
			r[in.dst+int32(i)] = r[from]
		}
	case doRepack:
		m.repack(in, r)
	case doSelect:
		m.selectLanes(in, r)
	case doFreeze:
		m.freeze(in, r)
	case doExtract:
		m.extract(in, r)
	case doInsert:
		m.insert(in, r)
	case doPromise:
		m.keep(in.promise, in.shape, r[in.dst:])
	case doComparePointers:
		m.comparePointers(in, r)
	case doPointerToInt:
		m.pointerToInt(in, r)
	case doIntToPointer:
		m.intToPointer(in, r)
	case doGEP:
		m.gep(in, r)
	case doAlloca:
		m.alloca(in, r)
	case doLoad:
		m.load(in, r)
	case doStore:
		m.store(in, r)
	case doFence:
		m.fence(in)
	case doCall:
		m.call(in, r)
	case doDoubt:
		m.doubt(in.reason)
	case doResolve:
		r[in.dst] = m.resolve(r[in.a])
	case doUnreachable:
		m.undefined("unreachable is reached")
	default:
		m.stop(Unsupported, in.reason)
	}
}

// take gives the phis and parameters of a block their values, all at once, and returns where the block starts.
func (m *Machine) take(e *edge, r []Cell) int32 {
	values := m.scratch[:0]
	for _, mv := range e.moves {
		values = append(values, r[mv.src:mv.src+mv.cells]...)
	}
	m.scratch = values
	for _, mv := range e.moves {
		values = values[copy(r[mv.dst:mv.dst+mv.cells], values):]
		if m.Watch != nil && mv.phi != nil {
			m.Watch(m.depth, mv.phi, r[mv.dst:mv.dst+mv.cells])
		}
	}
	if m.KeepsPath {
		m.enterBlock(e.to)
	}
	if m.steps < m.checkBelow {
		m.checkRepeat(e.pc, r)
	}
	return e.pc
}

func (m *Machine) branch(in *instr, r []Cell) *edge {
	c := r[in.a]
	if !c.Plain() {
		m.require(c, "branch on poison or undef")
		if c.Loose != 0 {
			// Either way may be possible, so the way is a choice of its own.
			flip, loose := m.choose(1, m.Nondeterminism)
			c.Bits ^= flip
			if loose != 0 {
				m.doubt(m.Nondeterminism)
			}
		}
	}
	return &in.edges[1-c.Bits&1]
}

func (m *Machine) dispatch(in *instr, r []Cell) *edge {
	value := r[in.a : in.a+in.lanes]
	for _, c := range value {
		m.fixed(c, "switch on poison or undef")
	}
	for i, label := range in.from {
		if m.Compared != nil {
			m.Compared(in.op, value[0].Bits, r[label].Bits)
		}
		if slices.EqualFunc(value, r[label:label+in.lanes], func(a, b Cell) bool { return a.Bits == b.Bits }) {
			return &in.edges[i+1]
		}
	}
	return &in.edges[0]
}
