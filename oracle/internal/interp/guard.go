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
	log    []logged
	tagged bool
}

// guard is one signature in force.
type guard struct {
	*signature
	// Local objects from firstLocal on were made during the call, and those from callerStart on by its caller.
	callerStart, firstLocal int
	// The borrows from firstBorrow up to endBorrow are the call's arguments, and the log from firstLogged on is its own.
	firstBorrow, endBorrow, firstLogged int
	exclusive                           bool
	// returned is the argument that the call promises to return.
	returned []Cell
}

// borrow is the provenance of a pointer that was passed as an argument.
type borrow struct {
	from, root Object
	limits     limits
	// deadOnReturn says that the caller does not read what the call leaves there.
	deadOnReturn bool
}

// accessTags are the aliasing metadata of an access.
type accessTags struct {
	typ                         string
	scoped, excludes, invariant bool
}

type logged struct {
	via, id    Object
	start, end uint64
	write      bool
	tags       accessTags
}

func (g *guards) resetGuards() {
	g.active, g.borrows, g.log, g.tagged = g.active[:0], g.borrows[:0], g.log[:0], false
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
		if i := o.Index(); i >= g.firstBorrow && i < g.endBorrow {
			return &m.borrows[i]
		}
	}
	return nil
}

// enter puts a signature in force and applies it to the arguments. If copies is set, it copies those passed by value.
func (m *Machine) enter(s *signature, shapes []*Shape, args []Cell, copies bool) int {
	g := guard{signature: s, callerStart: m.frameStart, firstLocal: len(m.locals), firstBorrow: len(m.borrows), firstLogged: len(m.log)}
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
		if shape.pointers && p.byValue == nil && (p.limits != 0 || s.barred != 0 || p.deadOnReturn) {
			m.lend(p, arg)
			g.exclusive = g.exclusive || p.limits&noAlias != 0
		}
		if len(p.initializes) > 0 && m.source {
			m.forget(arg[0], p.initializes)
		}
	}
	g.endBorrow = len(m.borrows)
	m.active = append(m.active, g)
	return len(m.active) - 1
}

func (m *Machine) lend(p *promise, arg []Cell) {
	for i, c := range arg {
		if c.Object != 0 || m.source && p.limits&noCapture != 0 && c.Plain() {
			m.charge(2)
			arg[i].Object = NewObject(borrowed, len(m.borrows))
			m.borrows = append(m.borrows, borrow{c.Object, m.Root(c.Object), p.limits, p.deadOnReturn})
		}
	}
}

// copyOf makes the callee's copy of a byval argument.
func (m *Machine) copyOf(pointer Cell, p *promise) Cell {
	size, align := p.byValue.allocSize, p.align
	if align == 0 {
		align = p.byValue.align
	}
	from := m.reach(pointer, access{size: size, align: max(1, p.align*bit(m.source))})
	duplicate := m.allocate(size, align, false)
	if m.Ending == running {
		copy(m.writable(duplicate.Object), from)
	}
	return duplicate
}

// forget poisons the ranges that a function promises to write before it reads them.
func (m *Machine) forget(p Cell, ranges []*big.Int) {
	o := m.object(p.Object)
	for i := 0; i < len(ranges) && o != nil && !o.constant; i += 2 {
		start, size := p.Bits+uint64(ranges[i].Int64()), uint64(ranges[i+1].Int64()-ranges[i].Int64())
		if bytes := m.writable(m.Root(p.Object)); bytes != nil && o.contains(start, size) {
			fill(bytes[start-o.address:][:size], Byte{Poison: 0xff})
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
	for i, c := range result {
		if b := m.argument(g, c.Object); b != nil {
			if result[i].Object = b.from; b.limits&noReturning != 0 && shape.Slots[i].Kind == ir.PointerKind {
				m.undefined("a pointer that may not be captured is returned")
			}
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
	for i := g.firstBorrow; i < g.endBorrow; i++ {
		b := &m.borrows[i]
		if o := m.object(b.root); b.deadOnReturn && m.source && o != nil && !o.constant {
			fill(m.writable(b.root), Byte{Poison: 0xff})
		}
		b.limits = 0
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

// checkAccess holds an access to object id, through a pointer with provenance via, against the guards.
func (m *Machine) checkAccess(via, id Object, offset uint64, a access) {
	kind, limit := reading, noRead
	if a.write {
		kind, limit = writing, noWrite
	}
	// An output may know better what a pointer without provenance is based on.
	if m.Root(via).Class() == Wild && !m.source {
		return
	}
	if m.limitsOf(via)&limit != 0 {
		m.undefined("an access breaks readonly, writeonly or readnone")
	}
	if m.object(id).constant {
		return
	}
	entry, exclusive := logged{via, id, offset, offset + a.size, a.write, a.tags}, false
	for i := range m.active {
		g := &m.active[i]
		if m.isNewer(id, g.firstLocal) {
			continue
		}
		place := onOther
		if g.barred != 0 && m.argument(g, via) != nil {
			place = onArgs
		}
		if g.barred&kind&place != 0 {
			m.undefined("an access breaks a memory attribute")
		}
		if g.tail && m.isNewer(id, g.callerStart) && !m.object(id).heap {
			m.undefined("a tail call accesses its caller's stack")
		}
		if g.exclusive {
			exclusive = true
			m.checkExclusive(g, &entry)
		}
	}
	if m.tagged = m.tagged || a.tags != (accessTags{}); m.tagged {
		m.checkTags(&entry)
	}
	if exclusive || m.tagged {
		m.record(entry)
	}
}

func (m *Machine) record(entry logged) {
	const longestLog = 512
	since := 0
	for _, g := range m.active {
		if g.exclusive {
			since = g.firstLogged
		}
	}
	switch m.steps -= len(m.log) / 8; {
	case slices.Contains(m.log[since:], entry):
	case len(m.log) == longestLog:
		m.doubt("aliasing rules over that many accesses")
	default:
		m.log = append(m.log, entry)
	}
}

func (e *logged) conflicts(other *logged) bool {
	return e.id == other.id && e.start < other.end && other.start < e.end && (e.write || other.write)
}

func (m *Machine) checkExclusive(g *guard, entry *logged) {
	owner := func(via Object) *borrow {
		if b := m.argument(g, via); b != nil && b.limits&noAlias != 0 {
			return b
		}
		return nil
	}
	for i := g.firstLogged; i < len(m.log); i++ {
		if entry.conflicts(&m.log[i]) && owner(entry.via) != owner(m.log[i].via) {
			m.undefined("accesses overlap in spite of noalias")
		}
	}
}

// checkTags doubts a source in which accesses overlap that its metadata may keep apart.
func (m *Machine) checkTags(entry *logged) {
	a := entry.tags
	for i := range m.log {
		b := m.log[i].tags
		if entry.conflicts(&m.log[i]) &&
			(a.typ != b.typ && a.typ != "" && b.typ != "" || a.scoped && b.excludes || a.excludes && b.scoped || a.invariant || b.invariant) {
			m.doubt("aliasing metadata")
		}
	}
	if a.invariant && m.object(entry.id).dirty {
		m.doubt("aliasing metadata")
	}
}

// checkCapture ends a run that stores a pointer which may not be captured where it outlives the call.
func (m *Machine) checkCapture(value []Cell, into Object) {
	for i := range m.active {
		for _, c := range value {
			if b := m.argument(&m.active[i], c.Object); b != nil && b.limits&noCapture != 0 && !m.isNewer(into, m.active[i].firstLocal) {
				m.undefined("a pointer that may not be captured is stored")
			}
		}
	}
}
