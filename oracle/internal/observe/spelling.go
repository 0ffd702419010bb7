package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// spellAlike prints states so that a value has one name in all. Compilers number values by their place, and add
// a count to names that are taken.
func spellAlike(states []listing) (texts [][]string) {
	const longestName = 64 // some passes add a suffix each time round
	everywhere, fresh := map[string]int{}, 0
	for _, state := range states {
		for _, l := range state {
			everywhere[l.defines()]++
		}
	}
	var previous listing
	var earlier map[string]string
	for _, state := range states {
		names, from := map[string]string{}, origins(previous, state)
		for i, l := range state {
			name := l.defines()
			stem := strings.TrimRight(name, "0123456789")
			switch {
			case len(name) <= longestName && (stem == name || stem != "" && everywhere[name] == len(states)):
			case from[i] != "" && earlier[from[i]] != "":
				names[name] = earlier[from[i]]
			case previous == nil && stem == "":
				names[name] = name
			default:
				for fresh++; everywhere[fmt.Sprint("t", fresh)] > 0; {
					fresh++
				}
				names[name] = fmt.Sprint("t", fresh)
			}
		}
		text := make([]string, len(state))
		for i, l := range state {
			text[i] = l.spell(func(name string) string { return cmp.Or(names[name], name) })
		}
		texts, previous, earlier = append(texts, text), state, names
	}
	return texts
}

// origins gives for each line the name that the line defined which stood in its place before, or "".
func origins(before, after listing) []string {
	from := make([]string, len(after))
	i, j := 0, 0
	pair := func(endBefore, endAfter int) {
		// A replacement is inserted last, after what it is computed from.
		for a, b := endBefore-1, endAfter-1; a >= i && b >= j; a, b = a-1, b-1 {
			from[b] = before[a].defines()
		}
		i, j = endBefore, endAfter
	}
	for _, d := range lcs.DiffLines(before.skeletons(), after.skeletons()) {
		pair(d.Start, d.ReplStart)
		pair(d.End, d.ReplEnd)
	}
	pair(len(before), len(after))
	return from
}

// excerpts joins the lines of each state. Of a long function it keeps the first line and those around the changes.
func excerpts(states [][]string) (texts []string) {
	const longestWhole, context = 60, 4
	first := states[0]
	head, tail := len(first), len(first)
	for _, lines := range states {
		n := 0
		for n < min(head, len(lines)) && lines[n] == first[n] {
			n++
		}
		head, n = n, 0
		for n < min(tail, len(lines)) && lines[len(lines)-1-n] == first[len(first)-1-n] {
			n++
		}
		tail = n
	}
	for _, lines := range states {
		tail = min(tail, len(lines)-head)
	}
	if head == len(first) && len(states) == 1 {
		head, tail = 0, max(0, len(first)-longestWhole)
	}
	const gap = "  ...\n"
	for _, lines := range states {
		if len(first) > longestWhole && tail > context {
			lines = append(slices.Clip(lines[:len(lines)-tail+context]), gap)
		}
		if len(first) > longestWhole && head > context+1 {
			lines = slices.Concat(lines[:1], []string{gap}, lines[head-context:])
		}
		texts = append(texts, strings.Join(lines, ""))
	}
	return texts
}
