package interp

import (
	"math/big"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// guards holds what the attributes of the calls in progress forbid.
type guards struct {
	active  []guard
	borrows []borrow
	// log lists the accesses made under noalias or with aliasing metadata; tagged says that one had metadata.
	log    []logEntry
	tagged bool
	// dying lists what was written through pointers that are dead_on_return.
	dying []dyingBytes
	// chunks holds the positions in the log of the last narrow accesses, by a hash of their place.
	chunks [256]int32
	// callTags are the aliasing metadata of the calls in progress.
	callTags accessTags
}

type dyingBytes struct {
	via Object
	Range
}

// guard is one signature in force.
type guard struct {
	*signature
	// Local objects from firstLocal on were made during the call, and those from callerStart on by its caller.
	callerStart, firstLocal int
	// The borrows from firstBorrow up to endBorrow are the call's arguments, and the log from firstLogged on is its own.
	firstBorrow, endBorrow, firstLogged int
	exclusive                           bool
	// definedArgs says that no argument is poison or undef, and stored that one which may not be kept was put in memory.
	definedArgs, stored bool
	// returned is the argument that the call promises to return.
	returned []Cell
}

// borrow is the provenance of a pointer that was passed as an argument.
type borrow struct {
	from, root Object
	limits     limits
}

func (g *guards) resetGuards() {
	if len(g.log) > 0 {
		clear(g.chunks[:])
	}
	g.active, g.borrows, g.log, g.tagged, g.dying = g.active[:0], g.borrows[:0], g.log[:0], false, g.dying[:0]
	g.callTags = accessTags{}
}

// Root returns the object behind a provenance.
func (m *Machine) Root(o Object) Object {
	if o.Class() == borrowed {
		return m.borrows[o.Index()].root
	}
	return o
}

// limitsOf returns what may not be done through a provenance.
func (m *Machine) limitsOf(o Object) (l limits) {
	for ; o.Class() == borrowed; o = m.borrows[o.Index()].from {
		l |= m.borrows[o.Index()].limits
	}
	return l
}

// argument returns the borrow of a guard on which a provenance is based, or nil.
func (m *Machine) argument(g *guard, o Object) *borrow {
	for ; o.Class() == borrowed; o = m.borrows[o.Index()].from {
		i := o.Index()
		if i >= g.firstBorrow && i < g.endBorrow {
			return &m.borrows[i]
		}
	}
	return nil
}

// enter puts a signature in force and applies it to the arguments. If copies is set, it copies those passed by value.
func (m *Machine) enter(s *signature, shapes []*Shape, args []Cell, copies bool) int {
	g := guard{signature: s, callerStart: m.frameStart, firstLocal: len(m.locals), firstBorrow: len(m.borrows), firstLogged: len(m.log)}
	if s.unlisted != "" {
		m.doubt(s.unlisted)
	}
	m.steps -= len(m.active) / 4
	if s.noRecurse && s.owner != nil && slices.ContainsFunc(m.active, func(g guard) bool { return g.owner == s.owner }) {
		m.undefined("a norecurse function calls itself")
	}
	all := args
	for i, shape := range shapes[:min(len(shapes), len(s.params))] {
		p, arg := &s.params[i], args[:len(shape.Slots)]
		args = args[len(arg):]
		switch {
		case p.obscure != "":
			m.stop(Unsupported, "the attribute "+p.obscure)
		case p.byValue != nil && copies:
			arg[0] = m.copyOf(arg[0], p)
		case p.byValue != nil:
			continue
		case p.binds:
			m.keep(p, shape, arg)
		}
		if p.returned {
			g.returned = m.cells.clone(arg)
		}
		if shape.pointers && p.byValue == nil && (p.limits != 0 || s.barred != 0) {
			m.lend(p, arg)
			g.exclusive = g.exclusive || p.limits&noAlias != 0
		}
		if len(p.initializes) > 0 && m.source {
			m.forget(arg[0], p.initializes)
		}
	}
	g.endBorrow = len(m.borrows)
	g.definedArgs = s.createsNoPoison && !slices.ContainsFunc(all[:len(all)-len(args)], func(c Cell) bool { return c.Is(Poison | Undef) })
	m.active = append(m.active, g)
	if m.source {
		m.writeBack(s, shapes, all)
	}
	return len(m.active) - 1
}

// writeBack makes the stores that writable stands for. They change no byte, but may be undefined.
func (m *Machine) writeBack(s *signature, shapes []*Shape, args []Cell) {
	for i, shape := range shapes[:min(len(shapes), len(s.params))] {
		p := &s.params[i]
		if p.writable && p.dereferenceable > 0 && shape.pointers && m.Ending == running {
			o := m.object(args[0].Object)
			if o != nil && o.constant {
				m.undefined("a writable argument is constant")
			} else if o != nil {
				m.checkAccess(args[0].Object, m.Root(args[0].Object), args[0].Bits-o.address, access{size: p.dereferenceable, write: true})
			}
		}
		args = args[len(shape.Slots):]
	}
}

// afterCall returns what may not be done, once a call has returned, through the copies of an argument that it kept.
func (l limits) afterCall() limits {
	return noWrite*limits(bit(l&keptReadOnly != 0)) | (noRead|noWrite)*limits(bit(l&noCapture != 0))
}

func (m *Machine) lend(p *promise, arg []Cell) {
	for i, c := range arg {
		if c.Object != 0 || m.source && p.limits&noCapture != 0 && c.Plain() {
			m.charge(2)
			arg[i].Object = NewObject(borrowed, len(m.borrows))
			m.borrows = append(m.borrows, borrow{c.Object, m.Root(c.Object), p.limits})
		}
	}
}

// copyOf makes the callee's copy of a byval argument.
func (m *Machine) copyOf(pointer Cell, p *promise) Cell {
	size, align := p.byValue.allocSize, p.align
	if align == 0 {
		align = p.byValue.align
	}
	// Without `align`, the LangRef lets a compiler assume an alignment of the pointer.
	from := m.reach(pointer, access{size: size, align: max(1, align*bit(m.source))})
	duplicate := m.allocate(size, align, false)
	if m.Ending == running {
		copy(m.bytesAt(duplicate.Object, 0, size, true), from)
		if m.source && partlyPoison(from) {
			m.doubtPoison(partialCopy)
		}
		if m.Trace != nil {
			m.Trace.noteWrite(m.object(duplicate.Object), write{Range: Range{0, size}})
			m.noteCopy(pointer)
		}
	}
	return duplicate
}

// forget poisons the ranges that a function promises to write before it reads them.
func (m *Machine) forget(p Cell, ranges []*big.Int) {
	o := m.object(p.Object)
	for i := 0; i < len(ranges) && o != nil && !o.constant; i += 2 {
		start, size := p.Bits+uint64(ranges[i].Int64()), uint64(ranges[i+1].Int64()-ranges[i].Int64())
		if o.contains(start, size) {
			m.poison(o.Object, Range{start - o.address, start - o.address + size})
		}
	}
}

// leave ends the guard that enter returned, and applies it to the result.
func (m *Machine) leave(index int, shape *Shape, result []Cell) {
	g := &m.active[index]
	m.active = m.active[:index]
	if m.Ending == Exited && g.willReturn {
		m.Ending, m.Reason = Undefined, "a willreturn function does not return"
	}
	if m.Ending != running {
		return
	}
	if g.noReturn {
		m.undefined("a noreturn function returns")
	}
	if g.stored {
		m.checkKept(g)
	}
	for i, c := range result {
		b := m.argument(g, c.Object)
		if b != nil {
			l := b.limits
			result[i].Object = b.from
			captured := l&noReturning != 0 && shape.Slots[i].Kind == ir.PointerKind
			switch {
			case captured && m.source:
				m.undefined("a pointer that may not be captured is returned")
			case captured:
				// It may stand in for poison, as any value may.
				result[i] = Cell{State: Poison}
			case l&returnedReadOnly != 0 && m.source:
				m.lend(&promise{limits: noWrite}, result[i:i+1])
			}
		}
		if g.definedArgs {
			m.require(c, "a nocreateundeforpoison function gives poison or undef")
		}
		if i < len(g.returned) {
			m.checkReturned(g.returned[i], c)
		}
		if g.ret.limits&noAlias != 0 && m.source && c.Object != 0 && !m.isNewer(c.Object, g.firstLocal) {
			m.undefined("a noalias result is no new object")
		}
	}
	if g.ret.binds {
		m.keep(&g.ret, shape, result)
	}
	for _, d := range m.dying {
		b := m.argument(g, d.via)
		if b != nil && b.limits&deadOnReturn != 0 {
			m.poison(b.root, d.Range)
		}
	}
	m.steps -= len(m.dying) / 4
	for i := g.firstBorrow; i < g.endBorrow; i++ {
		b := &m.borrows[i]
		b.limits = b.limits.afterCall() * limits(bit(m.source))
	}
}

// checkReturned holds a result to the argument that is marked returned.
func (m *Machine) checkReturned(arg, result Cell) {
	const reason = "the result is not the argument marked returned"
	switch {
	case arg.Is(Poison):
	case arg.Plain() && result.Plain():
		if arg.Bits != result.Bits {
			m.undefined(reason)
		}
	case m.source && result.Is(Poison):
		m.undefined(reason)
	case m.source:
		m.doubt("the attribute returned")
	}
}

// isNewer reports whether a provenance leads to a local object from first on.
func (m *Machine) isNewer(o Object, first int) bool {
	o = m.Root(o)
	return o.Class() == Local && o.Index() >= first
}
