package verdict

import (
	"fmt"
	"strings"
)

// Describe returns the verdict and its reason on one line, and the details on indented lines below.
func (r Result) Describe() string {
	var b strings.Builder
	b.WriteString(string(r.Verdict))
	if r.Evidence != "" {
		fmt.Fprintf(&b, " (%s)", r.Evidence)
	}
	if r.Reason != "" {
		b.WriteString(": " + r.Reason)
	}
	b.WriteString("\n")
	detail := func(label, text string) {
		if text != "" {
			fmt.Fprintf(&b, "  %-10s %s\n", label+":", text)
		}
	}
	detail("pass", r.Pass)
	if r.Function != "" {
		detail("function", "@"+r.Function)
	}
	detail("orders", strings.Join(r.Orders, ", "))
	detail("rules", strings.Join(r.Rules, " > "))
	if w := r.Witness; w != nil {
		detail("input", "("+strings.Join(w.Args, ", ")+")")
		detail("setting", w.Setting)
		detail("source", w.Source)
		detail("output", w.Output)
		if w.Undef {
			detail("note", "this rests on undef")
		}
	}
	detail("signature", r.Signature)
	return b.String()
}
