package machine

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// inlineAssembly matches a callee that has some text. One without is only a barrier.
var inlineAssembly = regexp.MustCompile(`^asm\b[^"]*"[^"]`)

// unrunnable names what makes a module's code differ from its IR by design, or depend on the processor.
func unrunnable(m *ir.Module) string {
	if slices.ContainsFunc(m.Extra, func(line string) bool { return strings.HasPrefix(line, "module") }) {
		return "it has module-level assembly"
	}
	for _, g := range m.Globals {
		if g.Lead.Has("available_externally") || g.Lead.Has("extern_weak") {
			return "@" + g.Name + " is defined elsewhere"
		}
	}
	for f := range m.Definitions() {
		if i := slices.IndexFunc(f.Attrs.Fn, changesCode); i >= 0 {
			return "a function has the attribute " + f.Attrs.Fn[i].Name()
		}
		if slices.ContainsFunc(f.Trail, func(a ir.Attr) bool { return strings.HasPrefix(string(a), "prologue") }) {
			return "@" + f.Name + " has prologue data"
		}
		// Even assembly that is never reached can redefine a symbol for the whole object.
		for op := range f.Ops() {
			if slices.ContainsFunc(op.Args, func(v *ir.Value) bool { return v.Kind == ir.ConstText && inlineAssembly.MatchString(v.Name) }) {
				return "@" + f.Name + " has inline assembly"
			}
		}
	}
	return ""
}

func changesCode(a ir.Attr) bool {
	name := a.Name()
	relaxed := a.Arg() == `"true"` && (strings.HasSuffix(name, `fp-math"`) || name == `"use-soft-float"`)
	addsCalls := strings.HasPrefix(name, `"instrument-function`) || name == `"fentry-call"` ||
		name == `"probe-stack"` && a.Arg() != `"inline-asm"`
	return relaxed || addsCalls || name == "vscale_range" || a == "naked" || strings.Contains(a.Arg(), "soft-float")
}
