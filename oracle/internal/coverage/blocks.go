package coverage

import (
	"bytes"
	"slices"

	"golang.org/x/arch/x86/x86asm"
)

// endbr64 starts the functions of a hardened build. The decoder does not know it.
const endbr64 = "\xf3\x0f\x1e\xfa"

// findBlocks decodes a function, and returns where its basic blocks start: at the target of a jump, and after a jump
// or a return. exits are the targets outside it. It gives up at an instruction that it does not know, since a
// breakpoint inside an instruction would change it.
func findBlocks(code []byte) (blocks, exits []int) {
	starts, leads := make([]bool, len(code)), make([]bool, len(code))
	for at, ended := 0, true; at < len(code); {
		inst, err := decode(code[at:])
		if err != nil || inst.Op == 0 {
			break
		}
		starts[at] = true
		isPadding := inst.Op == x86asm.NOP || inst.Op == x86asm.INT
		if !isPadding {
			leads[at], ended = leads[at] || ended, false
		}
		at += inst.Len
		distance, isRelative := inst.Args[0].(x86asm.Rel)
		switch target := at + int(distance); {
		case !isRelative || inst.Op == x86asm.CALL:
			ended = ended || slices.Contains([]x86asm.Op{x86asm.JMP, x86asm.RET, x86asm.UD2}, inst.Op)
		case target < 0 || target >= len(code):
			exits, ended = append(exits, target), true
		default:
			leads[target], ended = true, true
		}
	}
	for at := range code {
		if starts[at] && leads[at] && code[at] != int3 {
			blocks = append(blocks, at)
		}
	}
	return blocks, exits
}

func decode(code []byte) (x86asm.Inst, error) {
	if bytes.HasPrefix(code, []byte(endbr64)) {
		return x86asm.Inst{Op: x86asm.PAUSE, Len: len(endbr64)}, nil
	}
	return x86asm.Decode(code, 64)
}
