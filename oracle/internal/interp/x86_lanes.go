package interp

import (
	"math/bits"
	"slices"
	"strings"
)

// x86Selecting covers the intrinsics that pick lanes or bits, of whatever type, and returns the function for one lane.
func x86Selecting(operation string, in *instr) func(*packed, int) uint64 {
	if len(in.args) == 0 || !isWord(in.shape.laneBits) ||
		slices.ContainsFunc(in.args, func(s *Shape) bool { return !isWord(s.laneBits) || s.pointers }) {
		return nil
	}
	lanes, width := int(in.shape.lanes), in.shape.laneBits
	// sameSize counts the first operands that have the lanes of the result.
	sameSize := 0
	for sameSize < len(in.args) && in.args[sameSize].lanes == in.shape.lanes && in.args[sameSize].laneBits == width {
		sameSize++
	}
	all := func(n int) bool { return sameSize == n && len(in.args) == n }
	switch {
	case (operation == "permvar" || operation == "permd" || operation == "permps") && all(2):
		return func(p *packed, i int) uint64 { return p.at(p.a, int(p.at(p.b, i)%uint64(lanes))) }
	case operation == "vpermi2var" && all(3):
		return func(p *packed, i int) uint64 {
			index := int(p.at(p.b, i) % uint64(2*lanes))
			return p.at([...][]Cell{p.a, p.c}[index/lanes], index%lanes)
		}
	case operation == "vpermilvar" && all(2):
		inBlock := blockBits / int(width)
		return func(p *packed, i int) uint64 {
			return p.at(p.a, i/inBlock*inBlock+int(p.at(p.b, i)>>(width/64)%uint64(inBlock)))
		}
	case (strings.HasPrefix(operation, "blendv") || operation == "pblendvb") && all(3):
		return func(p *packed, i int) uint64 { return p.at([...][]Cell{p.a, p.b}[p.at(p.c, i)>>(width-1)], i) }
	case operation == "pternlog" && sameSize == 3 && len(in.args) == 4:
		return func(p *packed, i int) uint64 {
			return ternary(p.at(p.a, i), p.at(p.b, i), p.at(p.c, i), p.c[lanes].Bits)
		}
	case (operation == "movmsk" || operation == "pmovmskb") && len(in.args) == 1 && lanes == 1 && in.args[0].Size >= blockBits/8:
		return func(p *packed, _ int) (signs uint64) {
			for i := range p.a {
				signs |= p.at(p.a, i) >> (p.width - 1) << i
			}
			return signs
		}
	case lanes == 1 && all(2):
		return x86Bits(operation)
	}
	return nil
}

// ternary looks each position of three words up in a table of eight bits.
func ternary(a, b, c, table uint64) (result uint64) {
	for row := range uint64(8) {
		result |= ^(a ^ -(row >> 2)) & ^(b ^ -(row >> 1 & 1)) & ^(c ^ -(row & 1)) & -(table >> row & 1)
	}
	return result
}

// x86Bits covers the scalar intrinsics of BMI and TBM.
func x86Bits(operation string) func(*packed, int) uint64 {
	switch operation {
	case "bzhi":
		return func(p *packed, _ int) uint64 { return p.at(p.a, 0) & (1<<uint8(p.at(p.b, 0)) - 1) }
	case "bextr", "bextri":
		return func(p *packed, _ int) uint64 {
			control := p.at(p.b, 0)
			return p.at(p.a, 0) >> uint8(control) & (1<<uint8(control>>8) - 1)
		}
	case "pext", "pdep":
		return func(p *packed, _ int) (result uint64) {
			value, mask := p.at(p.a, 0), p.at(p.b, 0)
			for low := 0; mask != 0; low, mask = low+1, mask&(mask-1) {
				place := bits.TrailingZeros64(mask)
				if operation == "pext" {
					result |= value >> place & 1 << low
				} else {
					result |= value >> low & 1 << place
				}
			}
			return result
		}
	}
	return nil
}
