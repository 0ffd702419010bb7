package elfimage

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
	"sort"
)

// KeptRegisters is how many registers a call leaves as they were.
const KeptRegisters = 6

// Rule says how to find the caller at one instruction. The frame ends at RSP or RBP plus Offset, and the return
// address is its last word.
type Rule struct {
	// Start and End bound the function, even one that has no symbol.
	Start, End uint64
	FromRBP    bool
	Offset     int64
	// Saved says where the caller's RBP, RBX and R12 to R15 lie, counted from the end of the frame. It has 0 for one that is
	// still in its register.
	Saved [KeptRegisters]int32
	// Last says that the caller cannot be found.
	Last bool
}

// frameIndex is the sorted table of .eh_frame_hdr: for each function, its start and its entry in .eh_frame.
type frameIndex struct {
	address uint64
	table   []byte
}

func (m *Image) readFrameIndex() frameIndex {
	// The version, then the encodings that every linker uses: relative to itself, unsigned, relative to the header.
	const header, headerSize = "\x01\x1b\x03\x3b", 12
	for _, segment := range m.file.Progs {
		if segment.Type != elf.PT_GNU_EH_FRAME || segment.Filesz < headerSize || segment.Filesz > uint64(m.Size) {
			continue
		}
		data := make([]byte, segment.Filesz)
		_, err := segment.ReadAt(data, 0)
		if err == nil && bytes.HasPrefix(data, []byte(header)) {
			return frameIndex{segment.Vaddr, data[headerSize:]}
		}
	}
	return frameIndex{}
}

func (x frameIndex) word(i int) uint64 {
	return x.address + uint64(int32(binary.LittleEndian.Uint32(x.table[4*i:])))
}

// Functions returns where each function starts, in ascending order, even in a file that has no symbols.
func (m *Image) Functions() []uint64 {
	index := m.frames()
	starts := make([]uint64, len(index.table)/8)
	for i := range starts {
		starts[i] = index.word(2 * i)
	}
	return starts
}

// Unwind returns the rule at an address. Its Start is 0 if the file describes no function there.
func (m *Image) Unwind(address uint64) Rule {
	index := m.frames()
	m.mu.Lock()
	defer m.mu.Unlock()
	rule, known := m.rules[address]
	if !known {
		rule = Rule{Last: true}
		i := sort.Search(len(index.table)/8, func(i int) bool { return index.word(2*i) > address }) - 1
		if i >= 0 {
			rule = m.readRule(index.word(2*i), index.word(2*i+1), address)
		}
		m.rules[address] = rule
	}
	return rule
}

// record reads an entry of .eh_frame, without its length.
func (m *Image) record(address uint64) cursor {
	const longest = 1 << 20
	var length [4]byte
	if m.ReadAt(length[:], address) != nil {
		return nil
	}
	data := make([]byte, min(longest, binary.LittleEndian.Uint32(length[:])))
	if m.ReadAt(data, address+4) != nil {
		return nil
	}
	return data
}

// readRule runs the instructions that all functions share, and then the function's own up to an address.
func (m *Image) readRule(start, entry, address uint64) Rule {
	own := m.record(entry)
	common := m.record(entry + 4 - own.fixed(4))
	own.take(4)
	end := start + own.fixed(4)
	common.take(5) // its mark and version
	augmentation := common.take(uint64(bytes.IndexByte(common, 0) + 1))
	if address >= end || !bytes.HasPrefix(augmentation, []byte("z")) {
		return Rule{Last: true}
	}
	u := unwinder{rule: Rule{Start: start, End: end}, at: start, codeScale: common.unsigned(), dataScale: common.signed()}
	common.take(1) // the column of the return address
	common.take(common.unsigned())
	own.take(own.unsigned())
	u.run(common, address)
	u.run(own, address)
	return u.rule
}

// The call frame instructions of DWARF. The first three keep their operand in their low six bits.
const (
	cfaAdvance, cfaOffset, cfaRestore = 0x40, 0x80, 0xc0

	cfaNop, cfaAdvance1, cfaAdvance2, cfaAdvance4 = 0x00, 0x02, 0x03, 0x04
	cfaUndefined, cfaArgumentsSize                = 0x07, 0x2e
	cfaRemember, cfaRecall                        = 0x0a, 0x0b
	cfaDefine, cfaDefineRegister, cfaDefineOffset = 0x0c, 0x0d, 0x0e

	dwarfRBX, dwarfRBP, dwarfRSP, dwarfR12, dwarfReturn = 3, 6, 7, 12, 16
)

type unwinder struct {
	rule          Rule
	remembered    []Rule
	at, codeScale uint64
	dataScale     int64
}

func (u *unwinder) run(program cursor, address uint64) {
	for len(program) > 0 && u.at <= address {
		code := program.fixed(1)
		operand := code & 0x3f
		if code >= cfaAdvance {
			code -= operand
		}
		u.step(code, operand, &program)
	}
}

func (u *unwinder) step(code, operand uint64, program *cursor) {
	r := &u.rule
	switch code {
	case cfaNop:
	case cfaAdvance:
		u.at += operand * u.codeScale
	case cfaAdvance1, cfaAdvance2, cfaAdvance4:
		u.at += program.fixed(1<<(code-cfaAdvance1)) * u.codeScale
	case cfaOffset:
		offset := int64(program.unsigned()) * u.dataScale
		r.save(operand, offset)
	case cfaRestore:
		r.save(operand, 0)
	case cfaUndefined:
		r.Last = program.unsigned() == dwarfReturn || r.Last
	case cfaRemember:
		u.remembered = append(u.remembered, *r)
	case cfaRecall:
		n := len(u.remembered)
		if n > 0 {
			*r, u.remembered = u.remembered[n-1], u.remembered[:n-1]
		}
	case cfaDefine, cfaDefineRegister:
		register := program.unsigned()
		r.FromRBP, r.Last = register == dwarfRBP, register != dwarfRBP && register != dwarfRSP
		if code == cfaDefine {
			r.Offset = int64(program.unsigned())
		}
	case cfaDefineOffset:
		r.Offset = int64(program.unsigned())
	case cfaArgumentsSize:
		program.unsigned()
	default: // such as the expressions that describe signal handlers and the linker's stubs
		r.Last, *program = true, nil
	}
}

func (r *Rule) save(register uint64, offset int64) {
	kept := [KeptRegisters]uint64{dwarfRBP, dwarfRBX, dwarfR12, dwarfR12 + 1, dwarfR12 + 2, dwarfR12 + 3}
	i := slices.Index(kept[:], register)
	if i >= 0 {
		r.Saved[i] = int32(offset)
	}
}

// cursor reads DWARF's numbers. Past its end it reads zeros.
type cursor []byte

func (c *cursor) take(n uint64) (taken []byte) {
	n = min(n, uint64(len(*c)))
	taken, *c = (*c)[:n], (*c)[n:]
	return taken
}

func (c *cursor) fixed(size uint64) uint64 {
	var word [8]byte
	copy(word[:], c.take(size))
	return binary.LittleEndian.Uint64(word[:])
}

func (c *cursor) unsigned() uint64 {
	value, size := binary.Uvarint(*c)
	c.take(uint64(max(1, size)))
	return value
}

func (c *cursor) signed() int64 {
	before := len(*c)
	value := c.unsigned()
	unused := max(0, 64-7*(before-len(*c)))
	return int64(value) << unused >> unused
}
