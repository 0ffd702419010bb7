package refine

import (
	"fmt"
	"slices"

	"github.com/fixpoint/fixpoint/oracle/internal/inputs"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// A run has one thread, so what other threads could see is told from the accesses that both sides made. Accesses may
// be merged, dropped and made stronger. What is reported is an access that is still made, but promises less.

const orderingExcuse = "the rules for atomic accesses"

// race is a pair of accesses, by their positions in the lists of both sides, of which the output's promises too little.
type race struct {
	// got is -1 if the output lacks the access.
	want, got int
	// past is the output's ordered access that got has been moved across, or -1.
	past int
	// exposure, if set, is the write of another thread that the output's read would race with. The output may make
	// such a read as long as it does not rely on the value.
	exposure *interp.Race
}

// threads compares the accesses of two runs that agree in all that one thread can see.
func (c *comparison) threads() {
	if c.source.Unordered || c.output.Unordered || c.exposed {
		return
	}
	c.fences()
	want := c.source.Shared
	for i := 0; i < len(want) && c.worst != impossible; i++ {
		a := &want[i]
		earlier := func(b interp.SharedAccess) bool {
			return b.Object == a.Object && b.Range == a.Range && b.Write == a.Write
		}
		if a.Ordering != 0 && c.counterpart(a.Object) != 0 && !slices.ContainsFunc(want[:i], earlier) && c.keeps(a.Object) {
			c.location(a)
		}
	}
}

func (c *comparison) raced(r race) {
	if c.worst != impossible {
		c.at, c.race = place{event: racing}, r
		c.differ()
	}
}

// accessesTo returns the positions of the reads or of the writes that touch some bytes, or of the fences.
func accessesTo(list []interp.SharedAccess, id interp.Object, r interp.Range, write bool) (positions []int) {
	for i := range list {
		a := &list[i]
		if a.Object == id && (id == 0 || a.Write == write && a.Overlaps(r)) {
			positions = append(positions, i)
		}
	}
	return positions
}

// location compares all the reads, or all the writes, of the bytes of an atomic access.
func (c *comparison) location(a *interp.SharedAccess) {
	source, output := c.source.Shared, c.output.Shared
	want := accessesTo(source, a.Object, a.Range, a.Write)
	writes := accessesTo(source, a.Object, a.Range, true)
	// Where the source has an ordinary access too, no other thread may be racing with it.
	if slices.ContainsFunc(slices.Concat(want, writes), func(i int) bool { return source[i].Ordering == 0 || source[i].Range != a.Range }) {
		return
	}
	var whole, broken []int
	for _, j := range accessesTo(output, c.counterpart(a.Object), a.Range, a.Write) {
		if output[j].Ordering != 0 && output[j].Covers(a.Range) {
			whole = append(whole, j)
		} else {
			broken = append(broken, j)
		}
	}
	switch {
	case len(broken) > 0 && a.Write:
		c.raced(race{want: want[0], got: broken[0], past: -1})
	case len(broken) == 1 && len(whole) < len(want) && output[broken[0]].Ordering != 0:
		c.excused(orderingExcuse) // only a part of the value is read
	case len(broken) > 0 && len(whole) < len(want):
		c.raced(race{want: want[0], got: broken[0], past: -1, exposure: &interp.Race{Object: c.counterpart(a.Object), Range: a.Range}})
	case len(whole) == len(want):
		c.pairwise(want, whole)
	default:
		c.merged(want, whole)
	}
}

// pairwise holds accesses against as many of them. Only the unordered ones may have changed places.
func (c *comparison) pairwise(want, got []int) {
	coherent := func(list []interp.SharedAccess, positions []int) []int {
		return slices.DeleteFunc(slices.Clone(positions), func(i int) bool { return list[i].Ordering&interp.Coherent == 0 })
	}
	wanted, found := coherent(c.source.Shared, want), coherent(c.output.Shared, got)
	for k, i := range want {
		place := slices.Index(wanted, i)
		switch {
		case place >= 0 && len(wanted) == len(found):
			c.ordered(i, found[place])
		case place >= 0 && len(wanted) > len(found), !slices.ContainsFunc(got, func(j int) bool { return c.strength(i, j) == same }):
			c.ordered(i, got[k])
		}
	}
}

// promised returns the guarantees of an access that matter for its direction.
func promised(a *interp.SharedAccess) interp.Ordering {
	switch {
	case a.Object == 0:
		return a.Ordering
	case a.Write:
		return a.Ordering &^ interp.Acquires
	}
	return a.Ordering &^ interp.Releases
}

// merged holds accesses against a different number of them. Another thread need not see any write but the last.
func (c *comparison) merged(want, got []int) {
	writes := c.source.Shared[want[0]].Write
	if writes {
		want = want[len(want)-1:]
	}
	for _, i := range want {
		a, best := &c.source.Shared[i], impossible
		for _, j := range got {
			best = min(best, c.strength(i, j))
		}
		switch {
		case best == same, len(got) == 0 && promised(a)&(interp.Acquires|interp.Releases) == 0:
		case best == impossible && writes && len(got) > 0 && !a.Idle:
			c.raced(race{want: i, got: got[len(got)-1], past: -1})
		case a.Ordering != interp.Indivisible && (!a.Exchange || writes || !a.Op.Unused()):
			c.excused(orderingExcuse)
		}
	}
}

// ordered compares an access or a fence of the source with the one that the output makes in its place.
func (c *comparison) ordered(i, j int) {
	want, got := &c.source.Shared[i], &c.output.Shared[j]
	switch g := c.strength(i, j); {
	case g == impossible, want.Exchange && !want.Write && !got.Exchange && c.writesApart(i):
		c.raced(race{want: i, got: j, past: -1})
	case g == possible:
		c.excused(orderingExcuse)
	case !c.loader.Facts.Aliasing:
		c.moved(i, j)
	}
}

// writesApart reports whether the output has a store of its own for the atomicrmw or cmpxchg that starts at a position.
func (c *comparison) writesApart(i int) bool {
	source, a := c.source.Shared, &c.source.Shared[i]
	alone := func(list []interp.SharedAccess, id interp.Object) bool {
		return slices.ContainsFunc(accessesTo(list, id, a.Range, true), func(j int) bool { return !list[j].Exchange })
	}
	return alone(c.output.Shared, c.counterpart(a.Object)) && !alone(source, a.Object)
}

// strength grades whether the output's access promises all that the source's does.
func (c *comparison) strength(i, j int) grade {
	want, got := &c.source.Shared[i], &c.output.Shared[j]
	missing := promised(want) &^ got.Ordering
	g := same
	if promised(want) != interp.Indivisible || got.Scope == `"singlethread"` {
		g = scopeGrade(want.Scope, got.Scope)
	}
	if missing == 0 {
		return g
	}
	// Back ends put fences around a monotonic access, in patterns that only their machines make right.
	fences := accessesTo(c.output.Shared, 0, interp.Range{}, false)
	fenced := slices.ContainsFunc(fences, func(k int) bool { return missing&interp.Sequential != 0 || k < j == want.Write })
	switch {
	case !fenced || missing&interp.Coherent != 0 || want.Object == 0:
		return impossible
	case len(fences) > len(accessesTo(c.source.Shared, 0, interp.Range{}, false)):
		return g
	}
	return max(g, possible)
}

// scopeGrade grades whether one scope has all the threads of another. Only a target knows how its own scopes nest.
func scopeGrade(want, got string) grade {
	const oneThread = `"singlethread"`
	switch {
	case got == want, got == "", want == oneThread:
		return same
	case want == "", got == oneThread:
		return impossible
	}
	return possible
}

// fences looks for each fence of the source between the same ordered accesses of the output.
func (c *comparison) fences() {
	source, output := c.source.Shared, c.output.Shared
	want, got := accessesTo(source, 0, interp.Range{}, false), accessesTo(output, 0, interp.Range{}, false)
	placed := countOrdered(source) == countOrdered(output)
	for k, i := range want {
		if len(want) == len(got) && c.strength(i, got[k]) == same {
			c.ordered(i, got[k])
			continue
		}
		var given interp.Ordering
		nearest, scope := -1, same
		for _, j := range got {
			if placed && countOrdered(source[:i]) != countOrdered(output[:j]) {
				continue
			}
			nearest = j
			g := scopeGrade(source[i].Scope, output[j].Scope)
			if g != impossible {
				given, scope = given|output[j].Ordering, max(scope, g)
			}
		}
		switch {
		case source[i].Ordering&^given == 0 && scope == same:
		case source[i].Ordering&^given == 0 || c.strengthened():
			c.excused(orderingExcuse)
		default:
			c.raced(race{want: i, got: nearest, past: -1})
		}
	}
}

func countOrdered(list []interp.SharedAccess) (n int) {
	for i := range list {
		if list[i].Object != 0 && list[i].Ordering&interp.Coherent != 0 {
			n++
		}
	}
	return n
}

// strengthened reports whether the output has more accesses that acquire or release, which may stand in for a fence.
func (c *comparison) strengthened() bool {
	count := func(list []interp.SharedAccess) (n int) {
		for i := range list {
			if list[i].Object != 0 && list[i].Ordering&(interp.Acquires|interp.Releases) != 0 {
				n++
			}
		}
		return n
	}
	return count(c.output.Shared) > count(c.source.Shared)
}

// moved looks for an ordinary access that the output has taken out of the section that an ordered one begins or ends.
func (c *comparison) moved(i, j int) {
	source, output := c.source.Shared, c.output.Shared
	barrier := promised(&source[i])
	for k := range output {
		a := &output[k]
		if a.Object.Class() == interp.Local || a.Object == 0 || a.Ordering&interp.Coherent != 0 || !c.keeps(a.Object) {
			continue
		}
		late, early := k > j && a.Write && barrier&interp.Releases != 0, k < j && barrier&interp.Acquires != 0
		if !late && !early {
			continue
		}
		alike := accessesTo(source, a.Object, a.Range, a.Write)
		if len(alike) == 0 {
			continue
		}
		if late && alike[len(alike)-1] < i {
			c.raced(race{want: alike[len(alike)-1], got: k, past: j})
		}
		others := accessesTo(source[:i+1], a.Object, a.Range, !a.Write)
		switch {
		case !early || alike[0] < i || len(others) > 0:
		case a.Write:
			c.raced(race{want: alike[0], got: k, past: j})
		case len(accessesTo(output[j:], a.Object, a.Range, false)) == 0:
			first := source[alike[0]].Range
			if len(accessesTo(source[:i+1], a.Object, first, true))+len(accessesTo(source[:i+1], a.Object, first, false)) == 0 {
				c.raced(race{want: alike[0], got: k, past: j, exposure: &interp.Race{Object: a.Object, Range: first, Until: j}})
			}
		}
	}
}

// describeRace says what each side did.
func (c *comparison) describeRace() (source, output string) {
	r := c.race
	source = "makes " + accessText(c.source, r.want)
	switch {
	case r.got < 0:
		return source, "has no fence there"
	case r.past >= 0 && r.got > r.past:
		return source + " before " + accessText(c.output, r.past), "makes " + accessText(c.output, r.got) + " after it"
	case r.past >= 0:
		return source + " after " + accessText(c.output, r.past), "makes " + accessText(c.output, r.got) + " before it"
	}
	return source, "makes " + accessText(c.output, r.got)
}

func accessText(m *interp.Machine, position int) string {
	a := &m.Shared[position]
	text := "a " + a.Ordering.String()
	name := a.Ordering.String()
	if name[0] == 'a' || name[0] == 'u' {
		text = "an " + name
	}
	if a.Scope != "" {
		text += " syncscope(" + a.Scope + ")"
	}
	action := "load"
	switch {
	case a.Object == 0:
		return text + " fence"
	case a.Exchange:
		action = a.Op.Code.String()
	case a.Write:
		action = "store"
	}
	return fmt.Sprintf("%s %s of %d bits at %s%s", text, action, 8*(a.End-a.Start), objectName(m, a.Object), inputs.Offset(a.Start))
}
