package pattern

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Repeats returns patterns in which some lines of a module repeat, the one that covers most first.
func Repeats(m *ir.Module) (patterns []Pattern) {
	// Later runs cover little of the program.
	const mostRuns = 3
	pieces := piecesOf(m)
	runs := runsOf(pieces)
	links := map[int][]link{}
	for i, r := range runs {
		own, ok := linksOf(pieces, runs, r)
		if ok {
			links[i] = own
		}
	}
	used := map[int]bool{}
	for first := range runs[:min(mostRuns, len(runs))] {
		if used[first] {
			continue
		}
		g := group{pieces: pieces, runs: runs, links: links, members: map[int]alignment{first: {0, 1}}}
		if !g.gather() {
			continue
		}
		for member := range g.members {
			used[member] = true
		}
		// What repeats in a corner of the program is not what makes it large.
		const leastShare = 8
		p, ok := g.pattern().fromFirstValid()
		if ok && p.SizeFor(m.Size()/leastShare+p.Instructions(1)) <= p.Found {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// fromFirstValid leaves out the sizes that have too few copies for what the rest of the program uses.
func (p Pattern) fromFirstValid() (Pattern, bool) {
	for ; p.Skip <= reach; p.Skip++ {
		if p.IsValid() {
			p.Found = max(1, p.Found-p.Skip)
			return p, true
		}
	}
	return p, false
}

// reach is how far from either end a copy may be that the rest of the program uses. Uses further in move to that copy.
const reach = 2

// A group is runs that use each other's names, and so must grow together: a switch, its cases, and the phi after them.
type group struct {
	pieces  []piece
	runs    []run
	links   map[int][]link
	members map[int]alignment
	// from and to bound the steps that all members have. What lies outside them is written out.
	from, to int
	// series holds the names that move on, by their places.
	series map[int]seriesName
}

// An alignment says that copy k of a run belongs to step first+k*direction of its group.
type alignment struct{ first, direction int }

func (a alignment) step(copyIndex int) int { return a.first + copyIndex*a.direction }

// A seriesName is one of the names that a definition has in the copies of its run.
type seriesName struct{ series, step int }

// gather adds the runs that are linked to the first, and reports whether all of them can grow together.
func (g *group) gather() bool {
	for known := 0; known < len(g.members); {
		known = len(g.members)
		for _, from := range slices.Sorted(maps.Keys(g.links)) {
			for _, l := range g.links[from] {
				user, hasUser := g.members[from]
				used, hasUsed := g.members[l.to]
				if hasUser && !hasUsed {
					direction := user.direction * l.direction
					g.members[l.to] = alignment{user.first - l.first*direction, direction}
				} else if hasUsed && !hasUser {
					g.members[from] = alignment{used.step(l.first), used.direction * l.direction}
				}
			}
		}
	}
	g.from, g.to = math.MinInt, math.MaxInt
	for member, a := range g.members {
		_, linked := g.links[member]
		if !linked {
			return false
		}
		first, last := a.step(0), a.step(g.runs[member].copies-1)
		g.from, g.to = max(g.from, min(first, last)), min(g.to, max(first, last)+1)
	}
	g.closeRegions()
	return g.to-g.from >= fewestCopies
}

// closeRegions adds the run that closes the regions which the members open. No name links it to them.
func (g *group) closeRegions() {
	opened := func(r run) int {
		text := spell(g.pieces[r.start:r.start+r.period], func(int, int) string { return "" })
		return strings.Count(text, "{") - strings.Count(text, "}")
	}
	open := 0
	for member := range g.members {
		open += opened(g.runs[member])
	}
	for i, r := range g.runs {
		links, linked := g.links[i]
		if open > 0 && linked && len(links) == 0 && opened(r) == -open && r.copies >= g.to-g.from {
			g.members[i] = alignment{g.from, 1}
			return
		}
	}
}

// kept returns the copies of a member whose steps all members have.
func (g *group) kept(member int) (r run, firstCopy int) {
	r, a := g.runs[member], g.members[member]
	firstCopy = min((g.from-a.first)*a.direction, (g.to-1-a.first)*a.direction)
	return run{r.start + firstCopy*r.period, r.period, g.to - g.from}, firstCopy
}

// nameSeries numbers the definitions that repeat, and notes the step of each of their names.
func (g *group) nameSeries(members []int) {
	g.series = map[int]seriesName{}
	numbers := map[[2]int]int{}
	for _, member := range members {
		r, firstCopy := g.kept(member)
		for _, l := range g.links[member] {
			owner := g.runs[l.to]
			for k := firstCopy; k < firstCopy+r.copies; k++ {
				place := g.pieces[l.piece+k*r.period].tokens[l.token].value
				copyIndex := owner.copyAt(place / placesPerPiece)
				definition := [2]int{l.to, place - copyIndex*owner.period*placesPerPiece}
				_, known := numbers[definition]
				if !known {
					numbers[definition] = len(numbers)
				}
				g.series[place] = seriesName{numbers[definition], g.members[l.to].step(copyIndex)}
			}
		}
	}
}

func (g *group) pattern() Pattern {
	members := slices.SortedFunc(maps.Keys(g.members), func(a, b int) int { return g.runs[a].start - g.runs[b].start })
	g.nameSeries(members)
	p, done := Pattern{Counts: "the number of copies of the lines that repeat", Found: g.to - g.from}, 0
	for _, member := range members {
		r, _ := g.kept(member)
		p.Parts = append(p.Parts, Part{Text: g.fixed(g.pieces[done:r.start])}, Part{g.repeated(r, g.members[member].direction), true})
		done = r.end()
	}
	p.Parts = append(p.Parts, Part{Text: g.fixed(g.pieces[done:])})
	return p
}

func spell(pieces []piece, token func(at, i int) string) string {
	var b strings.Builder
	for at, p := range pieces {
		for i := range p.tokens {
			b.WriteString(p.texts[i] + token(at, i))
		}
		b.WriteString(p.texts[len(p.tokens)])
	}
	return b.String()
}

func (g *group) fixed(pieces []piece) string {
	return spell(pieces, func(at, i int) string { return g.fixedToken(pieces[at].tokens[i]) })
}

// fixedToken spells a token that is the same in all copies. A name of a series counts from the nearer end.
func (g *group) fixedToken(t token) string {
	name, moves := g.series[t.value]
	switch {
	case t.kind != nameToken || !moves:
		return t.text
	case name.step-g.from < g.to-1-name.step:
		return Name(name.series, Number{C: min(name.step-g.from, reach-1)})
	}
	return Name(name.series, Number{N: 1, C: max(name.step-g.to, -reach)})
}

// Name returns the name, without its sigil, of one value of a series.
func Name(series int, step Number) string { return fmt.Sprint("v", series, ".", step) }

func (g *group) repeated(r run, direction int) string {
	// step is that of copy i, counted from the group's first.
	step, firstStep := Number{I: 1}, g.from
	if direction < 0 {
		step, firstStep = Number{I: -1, N: 1, C: -1}, g.to-1
	}
	return spell(g.pieces[r.start:r.start+r.period], func(at, i int) string {
		in := func(k int) token { return g.pieces[r.start+k*r.period+at].tokens[i] }
		first, stride := in(0), in(1).value-in(0).value
		switch {
		case stride == 0:
			return g.fixedToken(first)
		case first.kind == nameToken:
			name := g.series[first.value]
			return Name(name.series, Number{step.I, step.N, step.C + name.step - firstStep})
		case in(r.copies-1).value != first.value+stride*(r.copies-1):
			return first.text // it follows no rule, so all copies get the first one's
		}
		perStep := stride * direction
		return Number{perStep * step.I, perStep * step.N, perStep*step.C + first.value - perStep*(firstStep-g.from)}.String()
	})
}
