package machine

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// architecture is a machine whose code can be linked and run.
//
// What depends on the processor and its features is read from a listing: the assembly that the compiler under test
// gives for a small function with those settings.
type architecture struct {
	// name is qemu's, and triples matches the first part of the machine's triples.
	name, triples string
	// goArch is set if the code runs without an emulator on a host of that kind.
	goArch    string
	wordBytes int
	bigEndian bool
	kernel    kernel
	// firstLinker is the first version of lld that knows the machine, if that is recent.
	firstLinker int
	// traps holds the encodings of llvm.trap that raise SIGILL, as an instruction that the processor lacks does.
	traps []string
	// unfit matches the listing of code that cannot be linked, or whose encodings the emulator takes for others.
	unfit string
	// misemulated matches the start of instructions that qemu gets wrong before version soundEmulator, and
	// stillMisemulated of those that no version is known to get right.
	misemulated, stillMisemulated string
	// lapses says what the machine is known to get wrong about floats. It may be nil.
	lapses func(listing string) refine.Lapses
	// vscaleBits is the size of a vector register for each unit of vscale, or 0 if there are no scalable vectors.
	vscaleBits int
	// cpu gives qemu's option -cpu. Without it qemu chooses.
	cpu func(needs) string
	// libraries is set if Debian's static libc, libm and libgcc are used where they are installed. It matches the
	// listing of code that passes floats as they do.
	libraries string
	// startInLibgcc says that crti.o and crtn.o come with libgcc rather than libc.
	startInLibgcc bool
}

// needs is what decides on the emulated processor.
type needs struct {
	listing    string
	vectorBits int
	// emulatorVersion returns qemu's.
	emulatorVersion func() int
}

// kernel is how a program talks to Linux.
type kernel struct {
	// instruction makes a system call. Registers lists those of its result, its number and four arguments.
	instruction, registers string
	calls                  systemCalls
	// mips says that signals have the numbers, flags and structures of MIPS, which differ from all others.
	mips bool
}

type systemCalls struct{ read, write, exit, sigaction, setitimer int }

func architectures() []architecture {
	var (
		generic = systemCalls{63, 64, 93, 134, 103}
		classic = systemCalls{3, 4, 1, 174, 104}
		x86Trap = []string{"\x0f\x0b", "\x0f\xb9", "\x67\x0f\xb9"}
		aarch64 = kernel{instruction: "svc #0", registers: "x0 x8 x0 x1 x2 x3", calls: generic}
		// Thumb code may keep its frame pointer in r7, where the kernel wants the number.
		arm = kernel{instruction: "mov r12, r7; movs r7, r4; svc #0; mov r7, r12", registers: "r0 r4 r0 r1 r2 r3", calls: classic}
		// For the embedded ABIs, qemu takes the number from t0.
		riscv     = kernel{instruction: "mv t0, a7; ecall", registers: "x10 x17 x10 x11 x12 x13", calls: generic}
		riscvTrap = []string{"\x73\x10\x00\xc0", "\x00\x00"}
		powerPC   = kernel{instruction: "sc", registers: "r3 r0 r3 r4 r5 r6", calls: systemCalls{3, 4, 1, 173, 104}}
		o32       = kernel{"syscall", "$2 $2 $4 $5 $6 $7", systemCalls{4003, 4004, 4001, 4194, 4104}, true}
		n64       = kernel{"syscall", "$2 $2 $4 $5 $6 $7", systemCalls{5000, 5001, 5058, 5013, 5036}, true}
	)
	const (
		riscvUnfit = `"rv\d+e|_z[fdh]inx|_zcm[pt]|_zclsd|_xqc|_xwchc`
		// Version 8.1 of ARM's M profile gives new meanings to encodings of the A profile.
		armUnfit = `\.eabi_attribute\s+6, 21\b`
		// lld does not link the function descriptors of PowerPC's first ABI.
		powerPCUnfit = `\.opd|\befdadd`
		// AMD's XOP and TBM instructions are decoded as a pop.
		x86Misemulated = `bextr|blc|blsfill|blsic|t1mskc|tzmsk|vfrcz|vp(cmov|com|perm|rot|sha|shl[bwdq] |macs|madcs|haddu?[bwd][wdq]|hsub[bwd][wdq])`
		// One NaN spoils the lanes after it in a conversion to integers, and a conditional store of 16 bytes may always fail.
		powerPCMisemulated = `xvcv[sd]p[su]x[wd]s|stqcx`
		// A subnormal float belongs to every class that is tested for.
		powerPCStillMisemulated = `xststdcsp`
		// A scalar is cut to 32 bits as it slides in.
		riscv32Misemulated = `vfslide1`
		// The first factor of a widening product is read as if it were wide already.
		systemZMisemulated = `mxdb|mdeb`
		// SSE takes an operand that is not aligned only in a mode that Linux does not turn on.
		x86Unfit = `\tpaddd\t\(`
		// qemu skips the vector instructions of MIPS on a processor without them. Only its 64-bit one with new NaNs has them.
		mips32Unfit = `\.set\s+(micromips|mips16)|mulv\.w`
		mips64Unfit = `\.set\s+(micromips|mips16)|(?s:\.nan\s+legacy.*)mulv\.w`
	)
	return []architecture{
		{
			name: "x86_64", triples: "x86[_-]64|amd64", goArch: "amd64", wordBytes: 8, traps: x86Trap, lapses: x86Lapses(0), cpu: named("max"),
			kernel: kernel{instruction: "syscall", registers: "rax rax rdi rsi rdx r10", calls: systemCalls{0, 1, 60, 13, 38}}, libraries: "addsd",
			unfit: x86Unfit,
		},
		{
			name: "i386", triples: "i[3-6]86|x86", wordBytes: 4, traps: x86Trap, lapses: x86Lapses(refine.ChangesNaNs), cpu: named("max"),
			kernel: kernel{instruction: "int $$0x80", registers: "eax eax ebx ecx edx esi", calls: classic}, misemulated: x86Misemulated, unfit: x86Unfit,
		},
		{name: "aarch64", triples: "aarch64|arm64", goArch: "arm64", wordBytes: 8, kernel: aarch64, vscaleBits: 128, cpu: aarch64CPU, libraries: `fadd\s+d`},
		{name: "aarch64_be", triples: "aarch64_be", wordBytes: 8, bigEndian: true, kernel: aarch64, vscaleBits: 128, cpu: aarch64CPU},
		{
			name: "arm", triples: `(arm|thumb)(v\d[\w.]*)?`, wordBytes: 4, kernel: arm, traps: []string{"\xfe\xde"}, unfit: armUnfit,
			lapses: func(string) refine.Lapses { return refine.FlushesSubnormals }, cpu: named("max"),
		},
		{
			name: "riscv64", triples: "riscv64", goArch: "riscv64", wordBytes: 8, kernel: riscv, traps: riscvTrap, unfit: riscvUnfit,
			vscaleBits: 64, cpu: riscvCPU("rv64"), libraries: `fadd\.d\s+fa0, fa0, fa1`, startInLibgcc: true,
		},
		{
			name: "riscv32", triples: "riscv32", wordBytes: 4, kernel: riscv, traps: riscvTrap, unfit: riscvUnfit,
			vscaleBits: 64, cpu: riscvCPU("rv32"), misemulated: riscv32Misemulated,
		},
		{
			name: "ppc64le", triples: "(powerpc|ppc)64le", wordBytes: 8, kernel: powerPC, unfit: powerPCUnfit, cpu: named("power10"),
			misemulated: powerPCMisemulated, stillMisemulated: powerPCStillMisemulated,
		},
		{
			name: "ppc64", triples: "(powerpc|ppc)64", wordBytes: 8, bigEndian: true, kernel: powerPC, unfit: powerPCUnfit, cpu: named("power10"),
			misemulated: powerPCMisemulated, stillMisemulated: powerPCStillMisemulated,
		},
		{
			name: "s390x", triples: "s390x|systemz", firstLinker: 18, wordBytes: 8, bigEndian: true, traps: []string{"\x00\x01"}, cpu: named("max"),
			kernel: kernel{instruction: "svc 0", registers: "r2 r1 r2 r3 r4 r5", calls: classic}, misemulated: systemZMisemulated,
		},
		{
			name: "loongarch64", triples: "loongarch64", firstLinker: 17, wordBytes: 8, traps: []string{"\x00\x04\x60\x38"},
			kernel: kernel{instruction: "syscall 0", registers: "$r4 $r11 $r4 $r5 $r6 $r7", calls: generic},
		},
		{name: "mips", triples: "mips", wordBytes: 4, bigEndian: true, kernel: o32, unfit: mips32Unfit, lapses: mipsLapses, cpu: mips32CPU},
		{name: "mipsel", triples: "mipsel", wordBytes: 4, kernel: o32, unfit: mips32Unfit, lapses: mipsLapses, cpu: mips32CPU},
		{name: "mips64", triples: "mips64", wordBytes: 8, bigEndian: true, kernel: n64, unfit: mips64Unfit, lapses: mipsLapses, cpu: mips64CPU},
		{name: "mips64el", triples: "mips64el", wordBytes: 8, kernel: n64, unfit: mips64Unfit, lapses: mipsLapses, cpu: mips64CPU},
	}
}

// byteOrder reads, writes and appends numbers.
type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

func (a *architecture) order() byteOrder {
	if a.bigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

func (a *architecture) appendWords(to []byte, words ...uint64) []byte {
	for _, word := range words {
		if a.wordBytes == 4 {
			to = a.order().AppendUint32(to, uint32(word))
		} else {
			to = a.order().AppendUint64(to, word)
		}
	}
	return to
}

// word reads word number i.
func (a *architecture) word(from []byte, i int) uint64 {
	if a.wordBytes == 4 {
		return uint64(a.order().Uint32(from[4*i:]))
	}
	return a.order().Uint64(from[8*i:])
}

func named(cpu string) func(needs) string { return func(needs) string { return cpu } }

// x86Lapses follows the LangRef: the x87 unit computes with more precision, and on 32 bits it also carries results.
func x86Lapses(always refine.Lapses) func(string) refine.Lapses {
	return func(listing string) refine.Lapses {
		if strings.Contains(listing, "addsd") {
			return always
		}
		return always | refine.KeepsExcessPrecision
	}
}

func aarch64CPU(n needs) string {
	return "max,pauth-impdef=on,sve-default-vector-length=" + strconv.Itoa(n.vectorBits/8)
}

// leastVectorLength matches what a listing for RISC-V says of the size of its vector registers.
var leastVectorLength = regexp.MustCompile(`_zvl(\d+)b`)

func riscvCPU(base string) func(needs) string {
	return func(n needs) string {
		// Left to itself qemu keeps the lanes that are agnostic, which hides code that relies on them.
		vectors := fmt.Sprintf(",v=true,vext_spec=v1.0,elen=64,vlen=%d,rvv_ta_all_1s=true,rvv_ma_all_1s=true", n.vectorBits)
		if n.emulatorVersion() >= soundEmulator {
			return "max" + vectors
		}
		cpu := base + vectors
		for _, extension := range []string{"Zfh", "zbkb", "zbkc", "zbkx", "xventanacondops"} {
			if strings.Contains(n.listing, "_"+strings.ToLower(extension)) {
				cpu += "," + extension + "=true"
			}
		}
		return cpu
	}
}

func hasNewNaNs(listing string) bool { return strings.Contains(listing, ".nan\t2008") }

// mipsLapses follows the LangRef: before 2008, MIPS took quiet NaNs for signaling ones.
func mipsLapses(listing string) refine.Lapses {
	if hasNewNaNs(listing) {
		return 0
	}
	return refine.ChangesNaNs
}

// isRelease6 reports whether the listing is for the release of MIPS that changed many encodings.
func isRelease6(listing string) bool { return strings.Contains(listing, "seleqz") }

func mips32CPU(n needs) string {
	switch {
	case isRelease6(n.listing):
		return "mips32r6-generic"
	case hasNewNaNs(n.listing):
		return "P5600"
	}
	return "74Kf"
}

func mips64CPU(n needs) string {
	if isRelease6(n.listing) {
		return "I6400"
	}
	return "mips64dspr2"
}
