package repeat

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/pattern"
)

// A writer writes one pattern.
type writer struct {
	unit
	c     *choose.Chooser
	parts []pattern.Part
	first map[string]string
}

func newWriter(c *choose.Chooser, u unit) *writer {
	return &writer{unit: u, c: c, first: map[string]string{}}
}

// In the text that shapes write, these stand for the numbers of copies. The unit's own names end in the first.
var numbers = strings.NewReplacer(
	own, pattern.Number{I: 1}.String(),
	"PREVIOUS", pattern.Number{I: 1, C: -1}.String(),
	"EARLIER", pattern.Number{I: 1, C: -2}.String(),
	"LAST", pattern.Number{N: 1, C: -1}.String(),
	// These count down, for the ends of what is nested.
	"INNER", pattern.Number{I: -1, N: 1, C: -1}.String(),
	"OUTER", pattern.Number{I: -1, N: 1, C: -2}.String(),
)

func (w *writer) once(lines ...string) {
	w.parts = append(w.parts, pattern.Part{Text: numbers.Replace(strings.Join(lines, ""))})
}

func (w *writer) each(lines ...string) {
	text := counted.ReplaceAllStringFunc(numbers.Replace(strings.Join(lines, "")), func(mark string) string {
		start, _ := strconv.Atoi(counted.FindStringSubmatch(mark)[1]) // the pattern has matched digits
		return pattern.Number{I: 1, C: start}.String()
	})
	w.parts = append(w.parts, pattern.Part{Text: text, Repeated: true})
}

// rest writes text that comes from the module, in which no word stands for a number.
func (w *writer) rest(text string) { w.parts = append(w.parts, pattern.Part{Text: text}) }

// in returns the name that one of the unit's values has in another copy.
func in(name, copyName string) string { return strings.ReplaceAll(name, own, copyName) }

// before says what stands for a name in the copies before the first.
func (w *writer) before(name, standIn string) {
	for _, k := range []string{"-1", "-2"} {
		w.first[strings.TrimPrefix(in(name, k), "%")] = strings.TrimPrefix(standIn, "%")
	}
}

// parameters spells those of the unit, each with a format that takes its type and then its name.
func (w *writer) parameters(format string) (list string) {
	for k, t := range w.params {
		list += fmt.Sprintf(format, t, parameter(k))
	}
	return list
}

func parameter(k int) string { return "%a" + strconv.Itoa(k) }

// carried returns the value that goes from copy to copy, and the parameters that can take it. Its type is void if there is none.
func (w *writer) carried() (v value, takers []int) {
	for k, t := range w.params {
		if len(w.results) > 0 && t == w.results[0].typ {
			v, takers = w.results[0], append(takers, k)
		}
	}
	return v, takers
}

// chained returns the operand for each parameter that takes an earlier copy's value of that name: the last one's, and
// for a ladder that of the one before it too.
func (w *writer) chained(name string) map[int]string {
	operands := map[int]string{}
	_, takers := w.carried()
	for i, k := range takers {
		switch {
		case i == 0:
			operands[k] = in(name, "PREVIOUS")
			w.before(name, parameter(k))
		case w.c.Coin():
			operands[k] = in(name, choose.Of(w.c, "PREVIOUS", "EARLIER"))
		}
	}
	return operands
}

// filled returns the body with its inputs, each of which is the function's parameter unless operands has another.
func (w *writer) filled(operands map[int]string, block string) string {
	body := strings.ReplaceAll(w.body, entered, block)
	for k := range w.params {
		body = strings.ReplaceAll(body, input(k), cmp.Or(operands[k], parameter(k)))
	}
	return body
}
