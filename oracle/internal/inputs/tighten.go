package inputs

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// Tighten cuts the buffers of an input down to what a run of the source needed, and makes those that it did not
// write constant. It reports whether that changed anything. An output must not need more.
func Tighten(in *interp.Input, source *interp.Machine) (changed bool) {
	writable := slices.ContainsFunc(source.Function().IR.Attrs.Params, func(a ir.Attrs) bool { return a.Has("writable") || a.Has("sret") })
	for i := range in.Buffers {
		b, id := &in.Buffers[i], interp.NewObject(interp.Given, i)
		e := source.Extent(id)
		low, high := e.Low, e.High
		for _, arg := range in.Args {
			if arg.Object == id && e.Contains(arg.Bits) {
				if high == 0 {
					low = arg.Bits
				}
				low, high = min(low, arg.Bits), max(high, arg.Bits)
			}
		}
		if high != 0 && high-low < e.Size && !e.Dead {
			b.Skew += low - e.Address
			if b.Open == 0 {
				b.Bytes = b.Bytes[low-e.Address : high-e.Address]
			} else {
				b.Open = high - low
			}
			b.Constant, changed = !e.Written && !writable, true
		}
	}
	return changed
}
