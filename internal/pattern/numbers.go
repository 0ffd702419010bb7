package pattern

import (
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// A kind of number that may be a size.
type numberKind struct {
	// spelling has the digits in its second group.
	spelling *regexp.Regexp
	// least is the smallest that could be the cause of a blow-up, and step how much the pattern adds for each size.
	least, step int
	counts      string
	// inBodies says that only instructions are looked at.
	inBodies bool
}

var numberKinds = []numberKind{
	{regexp.MustCompile(`(\bi|xi)(\d+)\b`), 65, 64, "the width of an integer", false},
	{regexp.MustCompile(`(<|<vscale x )(\d+) ?x`), 8, 8, "the number of lanes", false},
	{regexp.MustCompile(`(\[)(\d+) x`), 8, 8, "the length of an array", false},
	// A constant in a compare is most likely a trip count, so it comes before the others.
	{regexp.MustCompile(`(?m)(icmp .*, -?)(\d+)$`), 3, 1, "a bound in a compare", true},
	{regexp.MustCompile(`(?m)((?:[^n!] |\()-?)(\d+)(?:[,)]| [^x]|$)`), 3, 1, "a constant", true},
}

// Numbers returns a pattern for each number of a module that may be a size: a width, a count of lanes, the length of an
// array, or a constant such as a trip count. With small set, types of the usual sizes count too.
func Numbers(m *ir.Module, small bool) (patterns []Pattern) {
	text := printNamed(m)
	for _, kind := range numberKinds {
		for value, places := range kind.values(text) {
			if value >= kind.least || small && value > 1 {
				// More sizes than this between the least and the one that was found would only slow the measuring.
				const mostSteps = 256
				step := max(kind.step, value/mostSteps/kind.step*kind.step)
				patterns = append(patterns, kind.pattern(text, value, step, places))
			}
		}
	}
	return patterns
}

// NumbersIn returns a pattern for each number of another module that is of the same kind as this one's, in the same steps.
func (p Pattern) NumbersIn(m *ir.Module) (patterns []Pattern) {
	text := printNamed(m)
	for value, places := range p.kind.values(text) {
		if value > 1 {
			patterns = append(patterns, p.kind.pattern(text, value, p.step, places))
		}
	}
	return patterns
}

// values yields each value of this kind in a text, the largest first, with the places where it starts.
func (k numberKind) values(text string) iter.Seq2[int, []int] {
	places, start := map[int][]int{}, 0
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, " ") || !k.inBodies && !strings.HasPrefix(line, "target ") && !strings.HasPrefix(line, "!") {
			for _, match := range k.spelling.FindAllStringSubmatchIndex(line, -1) {
				value, err := strconv.ParseInt(line[match[4]:match[5]], 10, 32)
				if err == nil {
					places[int(value)] = append(places[int(value)], start+match[4])
				}
			}
		}
		start += len(line)
	}
	return func(yield func(int, []int) bool) {
		for _, value := range slices.Backward(slices.Sorted(maps.Keys(places))) {
			if !yield(value, places[value]) {
				return
			}
		}
	}
}

func (k numberKind) pattern(text string, value, step int, places []int) Pattern {
	var b strings.Builder
	done := 0
	for _, at := range places {
		b.WriteString(text[done:at] + Number{N: step}.String())
		done = at + len(strconv.Itoa(value))
	}
	counts := k.counts
	if step > 1 {
		counts += fmt.Sprint(", in steps of ", step)
	}
	return Pattern{Parts: []Part{{Text: b.String() + text[done:]}}, Counts: counts, Found: max(1, value/step), kind: k, step: step}
}
