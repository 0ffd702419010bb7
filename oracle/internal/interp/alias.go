package interp

import (
	"slices"
	"strings"
)

// accessTags are the aliasing metadata of an access, or of all that a call does.
type accessTags struct {
	// path and exact are those of a [typeTag].
	path                                         string
	exact, scoped, excludes, invariant, parallel bool
}

// within returns the tags of an access that is made during a call.
func (a accessTags) within(call accessTags) accessTags {
	if call.path != "" {
		a.path, a.exact = call.path, false
	}
	a.scoped, a.excludes = a.scoped || call.scoped, a.excludes || call.excludes
	a.invariant, a.parallel = a.invariant || call.invariant, a.parallel || call.parallel
	return a
}

// logged is an access that was made under noalias or with aliasing metadata.
type logged struct {
	via        Object
	start, end uint64
	write      bool
	tags       accessTags
}

// logEntry links the accesses to one object. Positions in the log count from one.
type logEntry struct {
	logged
	previous int
}

func (e *logged) conflicts(other *logged) bool {
	return e.start < other.end && other.start < e.end && (e.write || other.write)
}

// checkAliasing holds an access against the earlier ones to its object, and logs it.
func (m *Machine) checkAliasing(id Object, entry logged) {
	const mostPerObject = 512
	o, since, count, known := m.object(id), 0, 0, false
	for i := range m.active {
		if g := &m.active[i]; g.exclusive {
			since = g.firstLogged
		}
	}
	for at := o.lastLogged; at > 0; at = m.log[at-1].previous {
		earlier := &m.log[at-1].logged
		count++
		if entry.conflicts(earlier) {
			m.checkTags(entry.tags, earlier.tags)
			m.checkExclusive(id, entry.via, earlier.via, at, entry.write && earlier.write)
		}
		known = known || at > since && *earlier == entry
	}
	if entry.tags.invariant && o.dirty {
		m.doubt(aliasingDoubt)
	}
	switch m.steps -= count / 8; {
	case known:
	case count == mostPerObject:
		m.doubt("aliasing rules over that many accesses")
	default:
		m.log = append(m.log, logEntry{entry, o.lastLogged})
		o.lastLogged = len(m.log)
	}
}

// checkExclusive ends a run in which two accesses that conflict, the earlier at a position in the log, break noalias.
func (m *Machine) checkExclusive(id, via, earlier Object, at int, bothWrite bool) {
	owner := func(g *guard, via Object) *borrow {
		if b := m.argument(g, via); b != nil && b.limits&noAlias != 0 {
			return b
		}
		return nil
	}
	for i := 0; i < len(m.active) && via != earlier; i++ {
		if g := &m.active[i]; g.exclusive && at > g.firstLogged && !m.isNewer(id, g.firstLocal) && owner(g, via) != owner(g, earlier) {
			// LLVM loads what is dereferenceable ahead of need, and then does not use the value.
			if !bothWrite && slices.ContainsFunc(g.params, func(p promise) bool { return p.dereferenceable > 0 }) {
				m.doubtOutput("a load that may be speculative")
			}
			m.undefined("accesses overlap in spite of noalias")
		}
	}
}

const aliasingDoubt = "aliasing metadata"

// checkTags doubts a source in which two accesses conflict that its metadata may keep apart.
func (m *Machine) checkTags(a, b accessTags) {
	if !strings.HasSuffix(a.path, b.path) && !strings.HasSuffix(b.path, a.path) {
		m.doubt(aliasingDoubt)
		m.Mistyped = m.Mistyped || a.exact && b.exact && lastWord(a.path) == lastWord(b.path)
	}
	if a.scoped && b.excludes || a.excludes && b.scoped || a.invariant || b.invariant || a.parallel && b.parallel {
		m.doubt(aliasingDoubt)
	}
}
