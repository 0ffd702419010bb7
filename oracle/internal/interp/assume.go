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
	known := (tag == "nonnull" || tag == "noundef") && len(operands) == 1 ||
		(tag == "align" && len(operands) == 3 || (tag == "align" || tag == "dereferenceable") && len(operands) == 2) &&
			operands[0].Type.IsPointer() && !operands[0].Type.IsVector()
	in := t.callTo(op, operands)
	if !known || len(operands) > 1 && int(in.lanes) != len(operands) {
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
