package refine

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// Lapses is a set of the ways in which a machine is known not to compute with floats as the IR says. The LangRef names
// each of them, so they are no findings: an input on which one could show is not run.
type Lapses uint8

// The lapses.
const (
	ChangesNaNs Lapses = 1 << iota
	FlushesSubnormals
	KeepsExcessPrecision
)

// lapseWatch looks at every float of a run.
type lapseWatch struct {
	lapses Lapses
	// met says which lapse could show in the run, or is empty.
	met string
}

// watchLapses has a machine show its values to a new watch, if the functions have any floats.
func watchLapses(m *interp.Machine, lapses Lapses, funcs []*ir.Func) *lapseWatch {
	w := &lapseWatch{lapses: lapses}
	if lapses != 0 && slices.ContainsFunc(funcs, hasFloats) {
		m.Watch = func(_ int, op *ir.Op, result []interp.Cell) {
			w.value(m.Function().Loader().Shape(op.Type()), result)
			for _, arg := range op.Args {
				w.constant(arg)
			}
		}
	}
	return w
}

func hasFloats(f *ir.Func) bool {
	for op := range f.Ops() {
		if slices.ContainsFunc(op.Args, func(v *ir.Value) bool { return v.Type.IsFloat() || v.Type.IsAggregate() }) {
			return true
		}
	}
	return false
}

func (w *lapseWatch) begin(f *interp.Function, in *interp.Input) {
	w.met = ""
	cells := in.Args
	for _, shape := range f.Params {
		w.value(shape, cells)
		cells = cells[len(shape.Slots):]
	}
}

func (w *lapseWatch) value(shape *interp.Shape, cells []interp.Cell) {
	for i := range min(len(shape.Slots), len(cells)) {
		// Loose bits, as of undef, may make any float.
		w.float(shape.Slots[i].Kind, cells[i].Bits, cells[i].Loose != 0 && !cells[i].Is(interp.NaN|interp.Raw))
	}
}

func (w *lapseWatch) constant(v *ir.Value) {
	if v.Kind == ir.ConstFloat {
		w.float(v.Type.Kind(), v.Bits, false)
	}
	for _, elem := range v.Elems {
		w.constant(elem)
	}
}

func (w *lapseWatch) float(kind ir.TypeKind, bits uint64, anything bool) {
	switch format := floats.Of(kind); {
	case kind == ir.WideFloatKind || !format.Exists():
	case w.lapses&KeepsExcessPrecision != 0:
		w.met = "the x87 unit computes with more precision than the IR says"
	case w.lapses&ChangesNaNs != 0 && (anything || format.IsNaN(bits)):
		w.met = "this machine is known to change NaNs"
	case w.lapses&FlushesSubnormals != 0 && (anything || format.IsSubnormal(bits)):
		w.met = "this machine is known to flush subnormal numbers"
	}
}
