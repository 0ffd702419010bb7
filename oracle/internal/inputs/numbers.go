package inputs

import (
	"math"
	"math/big"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// poolSize bounds each list of a pool.
const poolSize = 128

// pool holds the constants of a program, and the widths and formats that it converts to.
type pool struct {
	integers []uint64
	wides    []*big.Int
	reals    []float64
	widths   []uint32
	hash     uint64
}

func (p *pool) reset() {
	*p = pool{integers: p.integers[:0], wides: p.wides[:0], reals: p.reals[:0], widths: p.widths[:0]}
}

func add[T comparable](list *[]T, item T) {
	if len(*list) < poolSize && !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}

func (p *pool) collect(f *ir.Func) {
	for op := range f.Ops() {
		p.hash = p.hash*31 + uint64(op.Code)
		if op.Code.Form() == ir.Cast && op.Type().IsInt() {
			add(&p.widths, uint32(op.Type().Bits()))
		}
		for i, arg := range op.Args {
			if arg.IsConst() && (op.Code != ir.ShuffleVector || i < 2) {
				p.constant(arg)
			}
		}
	}
}

func (p *pool) constant(v *ir.Value) {
	switch {
	case v.Big != nil:
		add(&p.wides, v.Big)
		add(&p.integers, v.Bits)
	case v.Kind == ir.ConstInt && v.Type.Bits() > 1:
		add(&p.integers, uint64(v.Signed()))
		add(&p.integers, v.Bits)
		p.hash += v.Bits
	case v.Kind == ir.ConstFloat:
		x := floats.Of(v.Type.Kind()).Value(v.Bits)
		if !math.IsNaN(x) {
			add(&p.reals, x)
		}
	}
	for _, elem := range v.Elems[:min(len(v.Elems), poolSize)] {
		p.constant(elem)
	}
}

// number draws a lane of at most 64 bits. It may be related to an earlier one.
func (g *Generator) number(slot *interp.Slot, earlier []interp.Cell) uint64 {
	format := floats.Of(slot.Kind)
	if format.Exists() {
		return g.real(format, earlier)
	}
	return g.integer(slot.Width, earlier)
}

// constant returns one of the program's integers, or a small number if it has none.
func (g *Generator) constant() uint64 {
	if len(g.pool.integers) == 0 {
		return uint64(g.below(9))
	}
	return g.pool.integers[g.below(len(g.pool.integers))]
}

// nudge returns 0 half of the time, and otherwise 1 or -1.
func (g *Generator) nudge() uint64 { return [...]uint64{0, 0, 1, math.MaxUint64}[g.below(4)] }

// boundary returns the width of the type, or of one that the program converts to.
func (g *Generator) boundary(width uint32) uint32 {
	i := g.below(2*len(g.pool.widths) + 1)
	if i < len(g.pool.widths) {
		return min(g.pool.widths[i], 64)
	}
	return width
}

func (g *Generator) integer(width uint32, earlier []interp.Cell) uint64 {
	bits := g.random.Uint64()
	if width == 1 {
		return bits & 1
	}
	if bits%8 < g.style.smallShare {
		return bits >> 8 % uint64(min(width, 8)) & interp.Mask(width)
	}
	var n uint64
	switch way := bits >> 3 % 32; {
	case way < 4:
		n = g.nudge()
	case way < 9:
		n = 1<<(g.boundary(width)-1) + g.nudge()
	case way < 14:
		n = g.constant() + g.nudge()
	case way < 16:
		n = -g.constant() + g.nudge()
	case way < 20:
		n = g.combined(width) + g.nudge()
	case way < 23 && len(earlier) > 0:
		other := earlier[g.below(len(earlier))].Bits
		n = [...]uint64{other, other, -other, other ^ 1<<(width-1), other + g.constant()}[g.below(5)] + g.nudge()
	case way < 24:
		n = uint64(g.below(int(width) + 2))
	case way < 27:
		n = (1<<g.below(int(width)) + g.nudge()) ^ -(bits >> 8 & 1)
	case way < 29:
		n = uint64(int64(g.random.Uint64()) >> (64 - width + uint32(g.below(int(width)))))
	default:
		n = g.random.Uint64()
	}
	return n & interp.Mask(width)
}

// combined returns a number at which an operation with the program's constants meets another, or overflows.
func (g *Generator) combined(width uint32) uint64 {
	a, b := g.constant(), g.constant()
	edge := uint64(1) << (g.boundary(width) - uint32(g.below(2)))
	switch g.below(12) {
	case 0:
		return a + b
	case 1:
		return a - b
	case 2:
		return a ^ b
	case 3:
		return a << (b % uint64(width))
	case 4:
		return 1 << (a % uint64(width))
	case 5:
		return edge - a
	case 6:
		return edge + a
	case 7:
		return (edge - 1) >> (a % uint64(width))
	case 8:
		return a * b
	case 9:
		return g.random.Uint64()&^a | b&a
	case 10:
		a = edge - 1
	}
	if b == 0 {
		return a
	}
	return uint64(int64(a)/int64(b)) ^ -uint64(g.below(2))
}

// wide draws an integer of more than 64 bits, which starts at cell i of the arguments.
func (g *Generator) wide(to []interp.Cell, width uint32, i int) {
	n := big.NewInt(int64(g.integer(64, nil)))
	nudge := big.NewInt(int64(g.nudge()))
	switch way := g.below(8); {
	case uint64(g.below(8)) < g.style.smallShare, way == 0:
	case way == 1 && len(g.pool.wides) > 0:
		n.Add(g.pool.wides[g.below(len(g.pool.wides))], nudge)
	case way == 2 && i >= len(to):
		n.Add(interp.BigOf(g.input.Args[i-len(to):i]), nudge)
	case way == 3:
		n.Lsh(big.NewInt(1), uint(width-1)).Add(n, nudge)
	case way == 4:
		n.Lsh(n, uint(g.below(int(width)))).Add(n, nudge)
	default:
		for range to {
			n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(g.integer(64, nil)))
		}
	}
	interp.SetBig(to, n, width)
}

func (g *Generator) real(f floats.Format, earlier []interp.Cell) uint64 {
	bits := g.random.Uint64()
	if bits%8 < g.style.smallShare {
		return f.Round(float64(bits>>8%8) / 2)
	}
	sign := f.Sign() * (bits >> 8 & 1)
	var n uint64
	switch way := bits >> 3 % 32; {
	case way < 4:
	case way < 7:
		n = f.Inf()
	case way < 9:
		n = f.NaN()
	case way < 10:
		n = f.Inf() | [...]uint64{1, f.Quiet() >> 1, f.Quiet() | 1, f.Quiet()<<1 - 1}[g.below(4)]
	case way < 13:
		n = [...]uint64{1, f.Quiet()<<1 - 1, f.Quiet() << 1, f.Inf() - 1, f.Inf() - 1, f.Round(1)}[g.below(6)]
	case way < 18 && len(g.pool.reals) > 0:
		a, b := g.pool.reals[g.below(len(g.pool.reals))], g.pool.reals[g.below(len(g.pool.reals))]
		n = f.Round([...]float64{a, a, a, a, a - b, a / b}[g.below(6)]) + g.nudge()
	case way < 20 && len(earlier) > 0:
		n = earlier[g.below(len(earlier))].Bits + g.nudge()
	case way < 23:
		// Where a narrower format, or an integer type, runs out of precision or range.
		edges := [...]int{8, 11, 16, 24, 53, 128, -14, -24, -25, -126, -149, -150, int(g.boundary(32)), int(g.boundary(64)) - 1}
		n = f.Round(math.Ldexp(1, edges[g.below(len(edges))])) + g.nudge()
	case way < 25:
		n = f.Round(float64(int64(g.integer(64, nil)))) + g.nudge()
	case way < 28:
		n = f.Round(float64(g.below(24))/4) + g.nudge()*(bits>>9&1)
	case way < 30:
		n = f.Round(math.Ldexp(float64(bits>>11), g.below(24)-64))
	default:
		n = g.random.Uint64()
	}
	return (n ^ sign) & f.All()
}

// wideReal draws an x86_fp80 or an fp128. It may be related to the one before cell i of the arguments.
func (g *Generator) wideReal(to []interp.Cell, f floats.Wide, i int) {
	double := floats.Of(ir.DoubleKind)
	v := double.Big(g.real(double, nil))
	switch way := g.below(8); {
	case v == nil || uint64(g.below(8)) < g.style.smallShare:
	case way == 0:
		// The edges of the format.
		v.SetMantExp(v, [...]int{16383, 16000, -16382, -16400, -16440}[g.below(5)])
	case way == 1:
		// A number that needs all the precision.
		v = floats.Arithmetic(ir.FDiv, v, big.NewFloat(3), nil)
	case way == 2 && i >= len(to) && g.lanes[i-1].format == f:
		v = f.Value(interp.BigOf(g.input.Args[i-len(to) : i]))
	}
	interp.SetBig(to, f.Round(v), uint32(f.SignBit()+1))
}
