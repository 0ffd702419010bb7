package verdict

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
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
	detail("machine", r.Machine)
	detail("pass", r.Pass)
	if r.Function != "" {
		detail("function", "@"+r.Function)
	}
	if r.Inflater != "" {
		detail("fed by", r.Inflater+", which inflates the IR")
	}
	if r.Growth != nil {
		detail("growth", r.Growth.String())
	}
	detail("orders", strings.Join(r.Orders, ", "))
	if r.Imposed {
		detail("note", "Fixpoint imposed this order; an llc newer than 22 takes it with -"+OrderFlag)
	}
	detail("rules", strings.Join(r.Rules, " > "))
	w := r.Witness
	if w != nil {
		detail("input", "("+strings.Join(w.Args, ", ")+")")
		detail("setting", w.Setting)
		detail("source", w.Source)
		detail("output", w.Output)
		detail("differ", w.carets())
		if w.Undef {
			detail("note", "this rests on undef")
		}
	}
	detail("signature", r.Signature)
	return b.String()
}

// Counted returns r with a reason that says how many functions were compared, after the given words.
// It leaves a finding as it is, and an ok for a single function.
func (r Result) Counted(first string) Result {
	if r.Functions == 0 || r.Verdict != Unknown && (r.Verdict != OK || r.Functions == 1) {
		return r
	}
	count := fmt.Sprintf("%scompared %d of %s", first, r.Compared, english.Plural(r.Functions, "function", ""))
	switch {
	case r.Reason == "":
		r.Reason = count
	case r.Verdict == OK:
		r.Reason = count + "; " + r.Reason
	default:
		r.Reason += " (" + count + ")"
	}
	return r
}
