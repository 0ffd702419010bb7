package machine

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
)

// architecture is a machine whose code can be linked and run.
type architecture struct {
	// names are how its triples start. Debian and qemu use the first.
	names  []string
	goArch string
	// emulatorOptions choose a processor that has what an object says it needs.
	emulatorOptions func(object []byte) ([]string, error)
	// linkable returns a copy of an object that the linker would refuse for its floating-point convention, changed so
	// that it links. The copy may call only integer helpers. It returns nil for any other object.
	linkable func(object []byte) []byte
	// startInLibgcc says that crti.o and crtn.o come with libgcc rather than libc.
	startInLibgcc bool
}

func architectures() []architecture {
	newest := func([]byte) ([]string, error) { return []string{"-cpu", "max"}, nil }
	asItIs := func([]byte) []byte { return nil }
	return []architecture{
		{[]string{"x86_64", "x86-64", "amd64"}, "amd64", newest, asItIs, false},
		{[]string{"aarch64", "arm64"}, "arm64", newest, asItIs, false},
		{[]string{"riscv64"}, "riscv64", riscvProcessor, riscvDoubleABI, true},
	}
}

var (
	// integerHelper matches what code without floating-point registers may call in a library built with them.
	integerHelper     = regexp.MustCompile(`^(__u?(mul|div|mod|ashl|ashr|lshr|clz|ctz|popcount|bswap)[sdt]i\d|mem(cpy|move|set|cmp))$`)
	leastVectorLength = regexp.MustCompile(`_zvl(\d+)b`)
	// These RISC-V extensions give other meanings to encodings that the emulator would run without a trap.
	reusedEncodings = regexp.MustCompile(`_z[fdh]inx|_zcm[pt]`)
)

func riscvProcessor(object []byte) ([]string, error) {
	if extension := reusedEncodings.Find(object); extension != nil {
		return nil, fmt.Errorf("the emulator lacks %s", extension[1:])
	}
	length := 128
	for _, match := range leastVectorLength.FindAllSubmatch(object, -1) {
		n, _ := strconv.Atoi(string(match[1])) // only digits were matched
		length = max(length, n)
	}
	return []string{"-cpu", "rv64,v=true,vext_spec=v1.0,elen=64,vlen=" + strconv.Itoa(length)}, nil
}

func riscvDoubleABI(object []byte) []byte {
	// Where an object says how it passes floating-point values, and the libraries' way.
	const flags, abiMask, doubleABI = 48, 6, 4
	if object[flags]&abiMask == doubleABI {
		return nil
	}
	patched := bytes.Clone(object)
	patched[flags] = patched[flags]&^abiMask | doubleABI
	return patched
}
