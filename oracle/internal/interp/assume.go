package interp

import (
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

func (t *translator) assume(in instr) {
	in.builtin = func(m *Machine, _ *instr, args, _ []Cell) {
		if m.fixed(args[0], "assume of poison or undef") == 0 {
			m.undefinedBy(args[0], "an assumption is false")
		}
	}
	if !in.takes("vi") {
		t.refuse("a malformed assume")
	}
	t.emit(in)
	operands := in.op.Args[1+len(in.args):]
	for _, bundle := range in.op.Call.Bundles {
		t.assumeBundle(in.op, strings.Trim(bundle.Tag, `"`), operands[:bundle.Args])
		operands = operands[bundle.Args:]
	}
}

func (t *translator) assumeBundle(op *ir.Op, tag string, operands []*ir.Value) {
	if tag == "ignore" || tag == "cold" {
		return
	}
	in := t.callTo(op, operands)
	if !isKnownBundle(tag, operands) || len(operands) > 1 && int(in.lanes) != len(operands) {
		t.refuse("this form of the assume bundle " + tag)
	}
	in.builtin = func(m *Machine, in *instr, args, _ []Cell) {
		p := promise{noUndef: true, nonNull: tag == "nonnull"}
		switch tag {
		case "align":
			p.align = m.fixed(args[1], "an assumed alignment is poison or undef")
			if p.align&(p.align-1) != 0 {
				m.stop(Unsupported, "an assumed alignment that is no power of two")
			}
			if len(args) == 3 {
				args[0].Bits -= uint64(Signed(m.fixed(args[2], "an assumed offset is poison or undef"), in.args[2].laneBits))
			}
		case "dereferenceable":
			p.dereferenceable = m.fixed(args[1], "an assumed size is poison or undef")
		}
		m.keep(&p, in.args[0], args)
	}
	t.emit(in)
}

func isKnownBundle(tag string, operands []*ir.Value) bool {
	n := len(operands)
	onPointer := n > 0 && operands[0].Type.IsPointer() && !operands[0].Type.IsVector()
	switch tag {
	case "nonnull", "noundef":
		return n == 1
	case "dereferenceable":
		return onPointer && n == 2
	case "align":
		return onPointer && (n == 2 || n == 3)
	}
	return false
}
