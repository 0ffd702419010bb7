package interp

import "iter"

// checkAccess holds an access to object id, through a pointer with provenance via, against the guards.
// It reports whether the access is a read that is allowed but must not show. That is a read of what may only be written,
// and in an output any load that an attribute rules out, since LLVM speculates loads without a look at those.
func (m *Machine) checkAccess(via, id Object, offset uint64, a access) (hidden bool) {
	kind, limit := reading, noRead
	if a.write {
		kind, limit = writing, noWrite
	}
	// An output may know better what a pointer without provenance is based on.
	if m.Root(via).Class() == Wild && !m.source {
		return false
	}
	constant, speculated := m.object(id).constant, !m.source && !a.write && !a.volatile && a.by != nil
	switch l := m.limitsOf(via); {
	case l&limit == 0:
	case l&noWrite == 0 || speculated:
		hidden = true
	default:
		m.undefined("an access breaks readonly or readnone")
	}
	if constant {
		return hidden && m.source
	}
	if a.write && m.source && m.limitsOf(via)&deadOnReturn != 0 {
		m.dying = append(m.dying, dyingBytes{via, Range{offset, offset + a.size}})
	}
	exclusive := false
	for i := range m.active {
		g := &m.active[i]
		if m.isNewer(id, g.firstLocal) {
			continue
		}
		place := onOther
		if g.barred != 0 && m.argument(g, via) != nil {
			place = onArgs
		}
		const errnoSize = 4
		switch {
		case g.barred&kind&place == 0:
		case g.errno&kind != 0 && a.size <= errnoSize && id.Class() != Local:
			if m.source {
				m.doubt("which variable is errno")
			}
		case g.barred&writing&place == 0 || speculated:
			hidden = true
		default:
			m.undefined("an access breaks a memory attribute")
		}
		if g.tail && m.isNewer(id, g.callerStart) && !m.object(id).heap {
			m.undefined("a tail call accesses its caller's stack")
		}
		exclusive = exclusive || g.exclusive
	}
	m.tagged = m.tagged || a.tags != (accessTags{})
	if exclusive || m.tagged && m.loader.Facts.Aliasing || a.tags != (accessTags{}) {
		m.checkAliasing(logged{id, via, Range{offset, offset + a.size}, a.write, a.tags.within(m.callTags)})
	}
	return hidden
}

// noteCapture remembers that a pointer which may not be kept was stored where it could outlive the call.
func (m *Machine) noteCapture(value []Cell, into Object) {
	for i := range m.active {
		g := &m.active[i]
		for _, c := range value {
			b := m.argument(g, c.Object)
			if b != nil && b.limits&noStoring != 0 && !m.isNewer(into, g.firstLocal) {
				g.stored = true
			}
		}
	}
}

// checkKept ends a run in which a call returns while its caller can still read such a pointer.
func (m *Machine) checkKept(g *guard) {
	for _, objects := range [...][]object{m.given, m.globals, m.locals[:g.firstLocal]} {
		for i := range objects {
			for held := range m.pointersIn(&objects[i]) {
				b := m.argument(g, held)
				if b != nil && b.limits&noStoring != 0 {
					m.undefined("a pointer that may not be captured is stored")
				}
			}
		}
	}
}

// pointersIn yields the provenance of the pointers that the run may have stored in a live object.
func (m *Machine) pointersIn(o *object) iter.Seq[Object] {
	return func(yield func(Object) bool) {
		if o.dead {
			return
		}
		var last Object
		for _, bytes := range o.written {
			m.steps -= len(bytes) / 16
			for i := range bytes {
				held := bytes[i].Object
				if held != last && held != 0 && !yield(held) {
					return
				}
				last = bytes[i].Object
			}
		}
	}
}
