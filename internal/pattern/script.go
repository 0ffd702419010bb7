package pattern

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// literal makes text stay text inside a formatted string of Python.
var literal = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "{", "{{", "}", "}}")

// Script returns a Python program that prints the program of the size given as its argument.
func (p Pattern) Script() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# Prints the program at size N, which is %s.\nimport sys\n\nn = int(sys.argv[1])", p.Counts)
	if p.Skip > 0 {
		fmt.Fprint(&b, " + ", p.Skip)
	}
	b.WriteString("\nparts = []\n")
	for _, part := range p.Parts {
		if part.Text == "" {
			continue
		}
		if part.Repeated {
			b.WriteString("for i in range(n):\n    ")
		}
		text := numberText.ReplaceAllStringFunc(literal.Replace(part.Text), func(spelled string) string {
			return "{" + parseNumber(spelled).python() + "}"
		})
		fmt.Fprintf(&b, "parts.append(f%[1]s\\\n%s%[1]s)\n", `'`+`''`, text)
	}
	b.WriteString("text = ''.join(parts)\n")
	for _, name := range slices.Sorted(maps.Keys(p.First)) {
		if p.needsStandIn(name) {
			fmt.Fprintf(&b, "text = text.replace(f'%s', f'%s')\n", literal.Replace(name), literal.Replace(p.First[name]))
		}
	}
	b.WriteString("print(text, end='')\n")
	return b.String()
}

// needsStandIn reports whether the program of any size uses a name of First.
func (p Pattern) needsStandIn(name string) bool {
	p.First = nil
	for size := 1; size <= tellingSizes; size++ {
		if bytes.Contains(p.At(size), []byte(name)) {
			return true
		}
	}
	return false
}

// python spells a number as an expression.
func (x Number) python() string {
	var b strings.Builder
	for _, term := range []struct {
		factor   int
		variable string
	}{{x.N, "n"}, {x.I, "i"}, {x.C, ""}} {
		switch {
		case term.factor == 0:
		case term.variable == "":
			fmt.Fprintf(&b, "%+d", term.factor)
		case term.factor == 1:
			b.WriteString("+" + term.variable)
		case term.factor == -1:
			b.WriteString("-" + term.variable)
		default:
			fmt.Fprintf(&b, "%+d*%s", term.factor, term.variable)
		}
	}
	return strings.TrimPrefix(b.String(), "+")
}
