package shrink

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// The LangRef ties some attributes to each other or to a function's body, and LLVM's verifier does not check that.
// A report whose program breaks such a rule is closed as invalid. So these attributes go together or not at all.

const strictFP = "strictfp"

// isABI reports whether a call and its callee must agree on an attribute of a parameter or a result.
func isABI(name string) bool {
	return slices.Contains([]string{
		"zeroext", "signext", "noext", "inreg", "byval", "byref", "sret", "inalloca", "preallocated", "nest", "alignstack",
		"swiftself", "swiftasync", "swifterror",
	}, name)
}

// requiredBy returns the attribute that a function must have in order to call the callee, or "".
func requiredBy(callee string) string {
	for _, rule := range []struct{ callee, attribute string }{
		{"llvm.experimental.constrained.", strictFP},
		{"llvm.set.rounding", strictFP},
		{"llvm.set.fp", strictFP},
		{"llvm.reset.fp", strictFP},
		{"llvm.coro.id", "presplitcoroutine"},
		{"llvm.experimental.gc.", "gc"},
	} {
		if strings.HasPrefix(callee, rule.callee) {
			return rule.attribute
		}
	}
	return ""
}

// isSharedWithCallee reports whether a kind of detail of a call is part of its calling convention.
func isSharedWithCallee(call *ir.Op, kind string) bool {
	return isABI(kind) || call.Call.Lead.Has(kind)
}

// callDetails lists the attributes of a call.
func callDetails(call *ir.Op) []detail {
	return attrSetDetails(&call.Call.AttrSet, func(d *draft) *ir.AttrSet {
		return &ownCall(d.body(call.Block().Func()).ops[call.ID]).AttrSet
	})
}

// looseCallDetails lists the attributes of a call that are not tied to its caller or its callee.
func (s *subject) looseCallDetails(call *ir.Op) []detail {
	return slices.DeleteFunc(callDetails(call), func(d detail) bool {
		return d.kind == strictFP || s.declared[call.Callee()] && isSharedWithCallee(call, d.kind)
	})
}

// tie takes the details of f itself. It leaves out those that its body requires, and joins to the others the details
// of calls that must go with them.
func (s *subject) tie(f *ir.Func, own []detail) []detail {
	var tied []detail
	required := map[string]bool{}
	for op := range f.Ops() {
		if op.Call == nil {
			continue
		}
		required[requiredBy(op.Callee())] = true
		if op.Call.Fn.Has(strictFP) {
			tied = append(tied, slices.DeleteFunc(callDetails(op), func(d detail) bool { return d.kind != strictFP })...)
		}
	}
	for _, call := range s.calls[f.Name] {
		tied = append(tied, slices.DeleteFunc(callDetails(call), func(d detail) bool { return !isSharedWithCallee(call, d.kind) })...)
	}
	kinds, all := kindsOf(tied), slices.Concat(own, tied)
	details := slices.DeleteFunc(own, func(d detail) bool { return slices.Contains(kinds, d.kind) })
	for _, kind := range kinds {
		details = append(details, detail{kind, dropWhere(all, func(d detail) bool { return d.kind == kind })})
	}
	return slices.DeleteFunc(details, func(d detail) bool { return required[d.kind] })
}

// inFunclet reports whether a call names the exception handler that it is in. Without that, it is undefined.
func inFunclet(call *ir.Op) bool {
	return slices.ContainsFunc(call.Call.Bundles, func(b ir.Bundle) bool { return strings.Trim(b.Tag, `"`) == "funclet" })
}
