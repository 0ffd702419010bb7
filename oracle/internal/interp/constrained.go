package interp

import (
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

const constrainedPrefix = "llvm.experimental.constrained."

// constrained translates a constrained floating-point intrinsic as the plain operation. A run has the default
// environment, in which nothing traps and the status flags are never read.
func (t *translator) constrained(op *ir.Op, dst int32) {
	name, _, _ := strings.Cut(strings.TrimPrefix(op.Callee(), constrainedPrefix), ".")
	plain := &ir.Op{Flags: op.Flags, Results: op.Results, Call: op.Call, Meta: op.Meta}
	for _, arg := range op.CallArgs() {
		word := strings.Trim(arg.Name, `!"`)
		switch {
		case arg.Type.Kind() != ir.OpaqueKind:
			plain.Args = append(plain.Args, arg)
		case word == "round.dynamic" || word == "round.tonearest" || strings.HasPrefix(word, "fpexcept."):
		case strings.HasPrefix(word, "round."):
			t.refuse("the rounding mode " + word)
		default:
			plain.Pred = floatPredicate(word)
		}
	}
	code, known := ir.OpcodeNamed("llvm." + name)
	if !known {
		code, known = ir.OpcodeNamed(strings.Replace(name, "fcmps", "fcmp", 1))
	}
	if !known || len(plain.Args) != arity(code) || (code == ir.FCmp) != (plain.Pred != 0) {
		t.refuse("@" + op.Callee())
		return
	}
	plain.Code = code
	t.pure(plain, dst)
}

func floatPredicate(name string) ir.Predicate {
	for p := ir.FFalse; p <= ir.FTrue; p++ {
		if p.String() == name {
			return p
		}
	}
	return 0
}
