package interp

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// accessTags are the aliasing metadata of an access, or of all that a call does. The zero accessTags has none.
type accessTags struct{ *tagSet }

type tagSet struct {
	// path and exact are those of a [typeTag].
	path  string
	exact bool
	// fields holds the tags of the parts of a copy.
	fields []fieldTag
	// scopes and excluded hold the lists of !alias.scope and of !noalias: one for the access, and one for each call.
	scopes, excluded    [][]aliasScope
	invariant, parallel bool
}

type fieldTag struct {
	Range
	tags accessTags
}

type aliasScope struct{ name, domain string }

// within returns the tags of an access that is made during a call.
func (a accessTags) within(call accessTags) accessTags {
	if a.tagSet == nil || call.tagSet == nil || a == call {
		return cmp.Or(a, call)
	}
	both := *a.tagSet
	if call.path != "" {
		both.path, both.exact = call.path, false
	}
	both.scopes, both.excluded = slices.Concat(a.scopes, call.scopes), slices.Concat(a.excluded, call.excluded)
	both.invariant, both.parallel = a.invariant || call.invariant, a.parallel || call.parallel
	return accessTags{&both}
}

// logged is an access that was made under noalias or with aliasing metadata.
type logged struct {
	id, via Object
	Range
	write bool
	tags  accessTags
}

// logEntry links an access to the last one to its object, and to the last one that is like it: a wide one to its
// object, or a narrow one with the same hash. Positions in the log count from one.
type logEntry struct {
	logged
	previous, previousLike int
}

// narrowSize is the size up to which an access is narrow. Those are found by their place, which keeps loops linear.
const narrowSize = 32

func (g *guards) chunk(id Object, offset uint64) *int32 {
	return &g.chunks[(uint64(id)*61+offset/narrowSize)%uint64(len(g.chunks))]
}

// checkAliasing holds an access against the earlier ones to its object, and logs it.
func (m *Machine) checkAliasing(entry logged) {
	if entry.tags.tagSet != nil && len(entry.tags.fields) > 0 {
		for _, field := range entry.tags.fields {
			part := entry
			part.Range, part.tags = Range{entry.Start + field.Start, min(entry.End, entry.Start+field.End)}, field.tags
			if part.Start < part.End {
				m.checkAliasing(part)
			}
		}
		rest := *entry.tags.tagSet
		rest.fields, entry.tags = nil, accessTags{&rest}
	}
	o, since, known := m.object(entry.id), 0, false
	for i := range m.active {
		g := &m.active[i]
		if g.exclusive {
			since = g.firstLogged
		}
	}
	for at := range m.loggedNear(o, entry.Range) {
		earlier := &m.log[at-1].logged
		if earlier.id != entry.id || !earlier.Overlaps(entry.Range) {
			continue
		}
		if entry.write || earlier.write {
			m.checkTags(entry.tags, earlier.tags)
			m.checkExclusive(entry.id, entry.via, earlier.via, at, entry.write && earlier.write)
		}
		known = known || at > since && *earlier == entry
	}
	if entry.tags.tagSet != nil && entry.tags.invariant && o.dirty {
		m.doubt(aliasingDoubt)
	}
	if known {
		return
	}
	position, like := len(m.log)+1, o.lastWide
	if entry.End-entry.Start > narrowSize {
		o.lastWide = position
	} else {
		chunk := m.chunk(entry.id, entry.Start)
		like, *chunk = int(*chunk), int32(position)
	}
	m.log, o.lastLogged = append(m.log, logEntry{entry, o.lastLogged, like}), position
}

// loggedNear yields the positions in the log of the accesses that may overlap some bytes of an object.
func (m *Machine) loggedNear(o *object, r Range) iter.Seq[int] {
	return func(yield func(int) bool) {
		count := 0
		if r.End-r.Start > narrowSize {
			for at := o.lastLogged; at > 0 && yield(at); at = m.log[at-1].previous {
				count++
			}
			m.steps -= 1 + count/4
			return
		}
		for at := o.lastWide; at > 0 && yield(at); at = m.log[at-1].previousLike {
			count++
		}
		for start := (max(r.Start, narrowSize-1) - (narrowSize - 1)) / narrowSize * narrowSize; start < r.End; start += narrowSize {
			for at := int(*m.chunk(o.Object, start)); at > 0 && yield(at); at = m.log[at-1].previousLike {
				count++
			}
		}
		m.steps -= 2 + count/4
	}
}

// checkExclusive ends a run in which two accesses that conflict, the earlier at a position in the log, break noalias.
func (m *Machine) checkExclusive(id, via, earlier Object, at int, bothWrite bool) {
	owner := func(g *guard, via Object) *borrow {
		b := m.argument(g, via)
		if b != nil && b.limits&noAlias != 0 {
			return b
		}
		return nil
	}
	for i := 0; i < len(m.active) && via != earlier; i++ {
		g := &m.active[i]
		if g.exclusive && at > g.firstLogged && !m.isNewer(id, g.firstLocal) && owner(g, via) != owner(g, earlier) {
			// LLVM loads what is dereferenceable ahead of need, and then does not use the value.
			dereferenceable := id.Class() == Global || slices.ContainsFunc(g.params, func(p promise) bool { return p.dereferenceable > 0 })
			if !bothWrite && dereferenceable {
				m.doubtOutput("a load that may be speculative")
			}
			m.undefined("accesses overlap in spite of noalias")
		}
	}
}

const aliasingDoubt = "aliasing metadata"

// checkTags doubts a source in which two accesses conflict that its metadata may keep apart.
func (m *Machine) checkTags(a, b accessTags) {
	if a.tagSet != nil && a.invariant || b.tagSet != nil && b.invariant {
		m.forbid(aliasingDoubt)
	}
	if a.tagSet == nil || b.tagSet == nil {
		return
	}
	if a.path != b.path && !strings.HasSuffix(a.path, b.path) && !strings.HasSuffix(b.path, a.path) {
		m.doubt(aliasingDoubt)
		m.Forbidden = m.Forbidden || a.exact && b.exact && lastWord(a.path) == lastWord(b.path)
	}
	if a.excludes(b) || b.excludes(a) {
		m.forbid(aliasingDoubt)
	}
	if a.parallel && b.parallel {
		m.doubt(aliasingDoubt)
	}
}

// excludes reports whether, in some domain, the !noalias lists of one access hold all the scopes of another.
func (a accessTags) excludes(other accessTags) bool {
	listed := func(s aliasScope) bool {
		return slices.ContainsFunc(a.excluded, func(list []aliasScope) bool { return slices.Contains(list, s) })
	}
	for _, scopes := range other.scopes {
		for _, first := range scopes {
			if listed(first) && !slices.ContainsFunc(scopes, func(s aliasScope) bool { return s.domain == first.domain && !listed(s) }) {
				return true
			}
		}
	}
	return false
}
