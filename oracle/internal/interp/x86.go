package interp

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// blockBits is the width of the blocks within which AVX instructions move lanes.
const blockBits = 128

// packed is one call of an x86 intrinsic on up to three operands.
type packed struct {
	m *Machine
	// Each operand is followed by the later ones.
	a, b, c []Cell
	// width is that of the first operand's lanes, and toWidth of the result's.
	width, toWidth uint32
	// state and loose gather what the current lane has read.
	state State
	loose bool
}

// at reads a lane of an operand, and signedAt extends its sign.
func (p *packed) at(operand []Cell, i int) uint64 {
	c := p.m.settle(operand[i])
	p.state, p.loose = p.state|c.State, p.loose || c.Loose != 0
	return c.Bits
}

func (p *packed) signedAt(operand []Cell, i int) int64 { return Signed(p.at(operand, i), p.width) }

func (p *packed) clampSigned(n int64) uint64 {
	limit := int64(signBit(p.toWidth))
	return uint64(min(max(n, -limit), limit-1))
}

// interleaved returns the operand, and the place in its block, from which an instruction that takes half of each
// result block from either operand takes lane i.
func (p *packed) interleaved(i int) (operand []Cell, block, place int) {
	half := blockBits / int(p.toWidth) / 2
	operand = p.a
	if i/half%2 == 1 {
		operand = p.b
	}
	return operand, i / half / 2, i % half
}

// x86Model covers the exact intrinsics of SSE, AVX2 and AVX-512 that take no mask.
func x86Model(name string, in *instr) builtin {
	parts := strings.Split(name, ".")
	const set, operation = 2, 3
	if len(parts) <= operation || parts[1] != "x86" || parts[set] == "mmx" {
		return nil
	}
	lane := x86Selecting(parts[operation], in)
	if lane == nil {
		lane = x86Arithmetic(parts[operation], parts[operation+1:], in)
	}
	if lane == nil {
		return nil
	}
	return func(m *Machine, in *instr, args, result []Cell) {
		if m.source && slices.ContainsFunc(args, func(c Cell) bool { return c.Is(Poison) }) {
			// Nothing says how far poison spreads in a target's intrinsic, and LLVM blends in wider lanes.
			m.doubtPoison("poison in an operand of @" + name)
			m.Forbidden = true
		}
		n := in.args[0].cells()
		p := packed{m: m, a: args[:n], b: args[n:], c: args[min(2*int(n), len(args)):], width: in.args[0].laneBits, toWidth: in.shape.laneBits}
		for i := range result {
			p.state, p.loose = 0, false
			value := lane(&p, i) & Mask(p.toWidth)
			result[i] = m.derived(value, Mask(p.toWidth)*bit(p.loose), p.state)
			// A loose control might have picked another lane, and LLVM makes a poison lane of an undef one.
			if p.loose && (p.state&Undef != 0 || slices.ContainsFunc(args, func(c Cell) bool { return c.Is(Poison | MayPoison) })) {
				result[i].State |= MayPoison
			}
		}
	}
}

// x86Arithmetic covers the intrinsics on two vectors of integers, and returns the function that computes one lane.
func x86Arithmetic(operation string, suffixes []string, in *instr) func(*packed, int) uint64 {
	if len(in.args) != 2 || in.shape.Size%(blockBits/8) != 0 || in.args[0].Size != in.shape.Size ||
		slices.ContainsFunc([]*Shape{in.shape, in.args[0], in.args[1]}, func(s *Shape) bool { return !s.Type.IsInt() || !isWord(s.laneBits) }) {
		return nil
	}
	lane := x86Shift(operation, in)
	if lane != nil || in.args[0] != in.args[1] {
		return lane
	}
	return x86Lane(operation, suffixes, in.args[0].laneBits, in.shape.laneBits)
}

func isWord(width uint32) bool { return width == 8 || width == 16 || width == 32 || width == 64 }

// x86Shift covers shifts by a scalar, by the low 64 bits of a vector, and by each lane's own amount.
func x86Shift(operation string, in *instr) func(*packed, int) uint64 {
	const stem = len("psll")
	if len(operation) < stem || in.args[0] != in.shape {
		return nil
	}
	code, known := map[string]ir.Opcode{"psll": ir.Shl, "psrl": ir.LShr, "psra": ir.AShr}[operation[:stem]]
	form, counts := operation[stem:], in.args[1]
	if !known || form == "v" && counts != in.shape || form == "" && (counts.Size < 8 || counts.laneBits != in.shape.laneBits) ||
		form != "" && form != "v" && form != "i" {
		return nil
	}
	return func(p *packed, i int) uint64 {
		var amount uint64
		switch form {
		case "v":
			amount = p.at(p.b, i)
		case "i":
			amount = p.at(p.b, 0)
		default:
			for j := range 64 / p.width {
				amount |= p.at(p.b, int(j)) << (j * p.width)
			}
		}
		value, _ := evalInteger(&instr{code: code, width: p.width}, p.at(p.a, i), amount, 0)
		return value
	}
}

// x86Lane returns the function that computes one lane of an intrinsic whose operands have the same type.
func x86Lane(operation string, suffixes []string, width, toWidth uint32) func(*packed, int) uint64 {
	switch {
	case width == toWidth:
		return x86SameWidth(operation, slices.Contains(suffixes, "sw"), width)
	case operation == "psad" && width == 8 && toWidth == 64:
		return func(p *packed, i int) (sum uint64) {
			for j := 8 * i; j < 8*i+8; j++ {
				a, b := p.at(p.a, j), p.at(p.b, j)
				sum += max(a, b) - min(a, b)
			}
			return sum
		}
	case strings.HasPrefix(operation, "pmadd") && width == 16 && toWidth == 32:
		return func(p *packed, i int) uint64 {
			return uint64(p.signedAt(p.a, 2*i)*p.signedAt(p.b, 2*i) + p.signedAt(p.a, 2*i+1)*p.signedAt(p.b, 2*i+1))
		}
	case strings.HasPrefix(operation, "pmadd") && width == 8 && toWidth == 16:
		return func(p *packed, i int) uint64 {
			return p.clampSigned(int64(p.at(p.a, 2*i))*p.signedAt(p.b, 2*i) + int64(p.at(p.a, 2*i+1))*p.signedAt(p.b, 2*i+1))
		}
	case strings.HasPrefix(operation, "pack") && width == 2*toWidth:
		return func(p *packed, i int) uint64 {
			operand, block, place := p.interleaved(i)
			n := p.signedAt(operand, block*blockBits/int(width)+place)
			if strings.HasPrefix(operation, "packus") {
				return min(uint64(max(n, 0)), Mask(toWidth))
			}
			return p.clampSigned(n)
		}
	}
	return nil
}

func x86SameWidth(operation string, saturates bool, width uint32) func(*packed, int) uint64 {
	switch operation {
	case "pavg":
		return func(p *packed, i int) uint64 { return (p.at(p.a, i) + p.at(p.b, i) + 1) >> 1 }
	case "pmulh":
		return func(p *packed, i int) uint64 { return uint64(p.signedAt(p.a, i) * p.signedAt(p.b, i) >> width) }
	case "pmulhu":
		return func(p *packed, i int) uint64 { return p.at(p.a, i) * p.at(p.b, i) >> width }
	case "pmul":
		return func(p *packed, i int) uint64 {
			return uint64((p.signedAt(p.a, i)*p.signedAt(p.b, i)>>(width-2) + 1) >> 1)
		}
	case "psign":
		return func(p *packed, i int) uint64 { return uint64(p.signedAt(p.a, i) * min(max(p.signedAt(p.b, i), -1), 1)) }
	case "pshuf":
		return func(p *packed, i int) uint64 {
			const lanes, zeroing = 16, 0x80
			control := p.at(p.b, i)
			if control&zeroing == 0 && width == 8 {
				return p.at(p.a, i/lanes*lanes+int(control%lanes))
			}
			return 0
		}
	case "phadd", "phsub":
		return func(p *packed, i int) uint64 {
			operand, block, place := p.interleaved(i)
			first := block*blockBits/int(width) + 2*place
			a, b := p.signedAt(operand, first), p.signedAt(operand, first+1)
			if operation == "phsub" {
				b = -b
			}
			if saturates {
				return p.clampSigned(a + b)
			}
			return uint64(a + b)
		}
	}
	return nil
}
