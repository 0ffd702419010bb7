package wave

import (
	"math/big"
	"math/rand/v2"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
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
func (d *drawer) wave() (inputs [lanes]laneInput) {
	attrs := &d.fn.IR.Attrs
	stride := 1 + d.random.Uint64N(waveSize/lanes)
	for i := range inputs {
		in := &inputs[i]
		in.id = uint64(i) * stride
		for p, shape := range d.fn.Params {
			shared := i > 0 && (attrs.Param(p).Has("inreg") || attrs.Lead.Has("amdgpu_kernel") || attrs.Lead.Has("spir_kernel"))
			for _, slot := range shape.Slots {
				cell := interp.Cell{Bits: d.number() & interp.Mask(slot.Width)}
				if shared {
					cell = inputs[0].Args[len(in.Args)]
				}
				in.Args = append(in.Args, cell)
			}
		}
	}
	return inputs
}

// spell returns the arguments as `fixpoint run` takes them.
func (in laneInput) spell(fn *interp.Function) (args []string) {
	cells := in.Args
	for _, shape := range fn.Params {
		t := shape.Type
		var elems []*ir.Value
		n, shift := new(big.Int), uint(0)
		for i, slot := range shape.Slots {
			n.Or(n, new(big.Int).Lsh(new(big.Int).SetUint64(cells[i].Bits), shift))
			switch shift += 64; {
			case slot.More:
				continue
			case t.IsFloat():
				elems = append(elems, ir.FloatConst(t.Scalar(), cells[i].Bits))
			default:
				elems = append(elems, ir.BigConst(t.Scalar(), n))
			}
			n, shift = new(big.Int), 0
		}
		v := ir.List(t, elems)
		if len(elems) == 0 {
			v = ir.Poison(t)
		} else if !t.IsVector() {
			v = elems[0]
		}
		cells, args = cells[len(shape.Slots):], append(args, llvm.FormatConst(v))
	}
	return args
}
