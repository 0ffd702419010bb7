package coverage

import (
	"slices"
	"testing"
)

func TestFindBlocks(t *testing.T) {
	const (
		test, call, ret, nop = "\x85\xff", "\xe8\x00\x10\x00\x00", "\xc3", "\x90"
		load                 = "\xb8\x01\x00\x00\x00"
	)
	for name, c := range map[string]struct {
		code          string
		blocks, exits []int
	}{
		"both sides of a branch":          {endbr64 + test + "\x74\x05" + load + ret, []int{0, 8, 13}, nil},
		"a call ends no block":            {call + load + ret, []int{0}, nil},
		"padding starts no block":         {ret + nop + nop + load + ret, []int{0, 3}, nil},
		"a jump to a cold part":           {"\x74\x40" + ret, []int{0, 2}, []int{0x42}},
		"a target inside an instruction":  {"\x74\x02" + load + ret, []int{0, 2}, nil},
		"nothing after an unknown opcode": {"\x74\x02\x06\x06" + ret, []int{0}, nil},
	} {
		blocks, exits := findBlocks([]byte(c.code))
		if !slices.Equal(blocks, c.blocks) || !slices.Equal(exits, c.exits) {
			t.Errorf("%s: the blocks are %v and the exits %v, want %v and %v", name, blocks, exits, c.blocks, c.exits)
		}
	}
}
