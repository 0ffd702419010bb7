package wave

import (
	"math/rand/v2"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/inputs"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// waveSize is the smallest wave that AMDGPU has. Thread ids below it are in one wave on any model.
const waveSize = 32

type laneInput struct {
	interp.Input
	id uint64
}

// drawer makes the inputs of waves. It is seeded alike for every function, so that a finding replays.
type drawer struct {
	fn     *interp.Function
	random *rand.Rand
	// numbers holds the function's own constants, which are what its branches test.
	numbers []uint64
}

func newDrawer(fn *interp.Function) *drawer {
	d := &drawer{fn: fn, random: rand.New(rand.NewPCG(1, 1)), numbers: []uint64{0}}
	for op := range fn.IR.Ops() {
		for _, arg := range op.Args {
			if arg.Kind == ir.ConstInt {
				d.numbers = append(d.numbers, uint64(arg.Signed()))
			}
		}
	}
	return d
}

func (d *drawer) number() uint64 {
	switch d.random.IntN(4) {
	case 0:
		return d.random.Uint64()
	case 1:
		return d.random.Uint64N(8)
	}
	return d.numbers[d.random.IntN(len(d.numbers))] + d.random.Uint64N(3) - 1
}

// wave gives all lanes the same kernel arguments and inreg arguments, and each its own of the others.
func (d *drawer) wave() (all [lanes]laneInput) {
	attrs := &d.fn.IR.Attrs
	stride := 1 + d.random.Uint64N(waveSize/lanes)
	for i := range all {
		in := &all[i]
		in.id = uint64(i) * stride
		for p, shape := range d.fn.Params {
			shared := i > 0 && (attrs.Param(p).Has("inreg") || attrs.Lead.Has("amdgpu_kernel") || attrs.Lead.Has("spir_kernel"))
			for _, slot := range shape.Slots {
				cell := interp.Cell{Bits: d.number() & interp.Mask(slot.Width)}
				if shared {
					cell = all[0].Args[len(in.Args)]
				}
				in.Args = append(in.Args, cell)
			}
		}
	}
	return all
}

// spell returns the arguments as `fixpoint run` takes them.
func (in laneInput) spell(fn *interp.Function) []string {
	args, _ := inputs.Spell(fn, &in.Input)
	return args
}
