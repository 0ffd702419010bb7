package toolcmd

import (
	"regexp"
	"slices"
	"strings"
)

// Machine is what one of LLVM's back ends compiles for.
type Machine struct {
	// Name stands in the signatures of the back end's bugs.
	Name string
	// Arches lists how its triples, and its names for -march, start.
	Arches []string
	// Own lists how the names of its own intrinsics and types start.
	Own []string
	// Common says that it is widely used.
	Common bool
	// GPU says that a function runs in many threads at once.
	GPU bool
	// NoRuntime says that its code has no C library to call, and no thread-local storage.
	NoRuntime bool
	// DefaultCPU is set if the back end's own default is no real processor.
	DefaultCPU string
	// Scalable says that some of its processors have scalable vectors.
	Scalable bool
	// sized, if set, matches the mnemonics whose last letter only gives the size of their operands.
	sized *regexp.Regexp
	// Triples are those that a campaign may choose among, one that is listed twice more often. Without any, it takes
	// the names that the back end registers.
	Triples []Triple
}

// Triple is one form of a machine.
type Triple struct {
	Name string
	// CPUs has patterns for the processors that fit it. If it is empty, all do that the tool takes.
	CPUs string
	// Extensions has patterns for the features that may be added to any of those. A comma joins two that need each other.
	Extensions string
}

var sizedOnX86 = regexp.MustCompile(`^(?:ad[cd]|s[bu]b|andn?|x?or|not|neg|inc|dec|cmp|test|lea|i?mul|i?div|sh[lr][dx]?|sarx?|ro[lr]x?|` +
	`bt[crs]?|bs[fr]|bswap|(?:lz|tz|pop)cnt|push|pop|call|ret|jmp|xchg|mov(?:abs|[sz][bwl])?|cmov..?)[bwlq]$`)

// Machines is the table of machines. One that is missing from it is known only by its triple.
func Machines() []Machine {
	list := strings.Fields
	const (
		// XOP comes only with its own processors, since none has it beside AVX-512.
		x86 = "ssse3 sse4* avx avx2 avx512* avx10* fma* bmi* tbm lzcnt popcnt movbe f16c gfni fast-* slow-* prefer-* " +
			"avx512f avx512bw,avx512vl,avx512dq retpoline lvi-* seses"
		aarch64 = "sve sve2 sve2p? fullfp16 fullfp16 bf16 dotprod i8mm cssc lse* mops rcpc* cmpbr sha3 strict-align v[89].?a"
		riscv   = "m m,v m,v m,f m,d c a zba zbb zbs zbc zbk? zicond zfh* zfa zfbfmin v,zvfh* v,zvfbf??? v,zvb? v,zvl[25]??b m,zve* " +
			"a,zabha a,zacas xthead* xventanacondops xandesperf short-forward-branch-* unaligned-*"
		mips = "msa,fp64 msa,fp64 dsp dspr2"
	)
	return []Machine{
		{Name: "x86", Common: true, sized: sizedOnX86, Arches: list("x86 i386 i486 i586 i686 amd64"), Own: list("@llvm.x86. x86_fp80 x86_mmx x86_amx"), Triples: []Triple{
			{Name: "x86_64-linux-gnu", Extensions: x86 + " egpr,ndd,ccmp,nf,cf"},
			{Name: "x86_64-linux-gnu", Extensions: x86},
			{Name: "i686-linux-gnu", Extensions: x86 + " sse2"},
		}},
		{Name: "aarch64", Common: true, Arches: list("aarch64 arm64"), Own: list("@llvm.aarch64."), Scalable: true, Triples: []Triple{
			{Name: "aarch64-linux-gnu", Extensions: aarch64},
			{Name: "aarch64-linux-gnu", Extensions: aarch64},
			{Name: "aarch64_be-linux-gnu", Extensions: aarch64},
		}},
		{Name: "riscv", Common: true, Arches: list("riscv"), Own: list("@llvm.riscv."), Scalable: true, Triples: []Triple{
			{Name: "riscv64-linux-gnu", Extensions: riscv},
			{Name: "riscv64-linux-gnu", Extensions: riscv},
			{Name: "riscv32-linux-gnu", Extensions: riscv + " xcv* xqci"},
		}},
		{Name: "arm", Common: true, Arches: list("arm thumb"), Own: list("@llvm.arm."), Triples: []Triple{
			{Name: "arm-linux-gnueabihf"},
			{Name: "thumb-none-eabi", CPUs: "cortex-* arm1[01]* arm7tdmi"},
			{Name: "armebv7-linux-gnueabihf", CPUs: "cortex-a[5789] cortex-a1[257]", Extensions: "neon vfp4"},
			{Name: "armv8.2a-linux-gnueabihf", CPUs: "generic cortex-a55 cortex-a7[5-8]", Extensions: "fullfp16 fp16fml dotprod bf16 i8mm"},
			{Name: "thumbv8.1m.main-none-eabihf", CPUs: "generic cortex-m5[25] cortex-m85", Extensions: "mve mve.fp mve.fp,fp64 fullfp16"},
		}},
		{Name: "powerpc", Arches: list("powerpc ppc"), Own: list("@llvm.ppc. ppc_fp128"), Triples: []Triple{
			{Name: "powerpc64le-linux-gnu", CPUs: "pwr[89] pwr1? future"},
			{Name: "powerpc64-linux-gnu", CPUs: "pwr* 970 a2 e5500", Extensions: "altivec"},
			{Name: "powerpc-linux-gnu"},
		}},
		{Name: "systemz", Arches: list("s390 systemz"), Own: list("@llvm.s390."), Triples: []Triple{{Name: "s390x-linux-gnu"}}},
		{Name: "wasm", Common: true, Arches: list("wasm"), Own: list("@llvm.wasm."), Triples: []Triple{
			{Name: "wasm32", Extensions: "simd128 simd128,relaxed-simd simd128,fp16 sign-ext nontrapping-fptoint wide-arithmetic atomics,bulk-memory"},
			{Name: "wasm64", Extensions: "simd128"},
		}},
		{Name: "amdgpu", Common: true, Arches: list("amdgcn amdgpu"), Own: list("@llvm.amdgcn."), GPU: true, NoRuntime: true, DefaultCPU: "gfx900", Triples: []Triple{
			{Name: "amdgcn-amd-amdhsa", CPUs: "gfx[7-9]* gfx1*"},
			{Name: "amdgcn-amd-amdpal", CPUs: "gfx*"},
		}},
		{Name: "nvptx", Common: true, Arches: list("nvptx"), Own: list("@llvm.nvvm."), NoRuntime: true, Triples: []Triple{{Name: "nvptx64-nvidia-cuda"}}},
		{Name: "hexagon", Arches: list("hexagon"), Own: list("@llvm.hexagon."), Triples: []Triple{
			{Name: "hexagon", CPUs: "hexagonv[6-9]?", Extensions: "hvx,hvx-length128b"},
		}},
		{Name: "mips", Arches: list("mips"), Own: list("@llvm.mips."), Triples: []Triple{
			{Name: "mips-linux-gnu", CPUs: "mips2 mips32*"},
			{Name: "mipsel-linux-gnu", CPUs: "mips32r[256] p5600", Extensions: mips},
			{Name: "mips64-linux-gnuabi64", CPUs: "mips[34] mips64* octeon*"},
			{Name: "mips64el-linux-gnuabi64", CPUs: "mips64r[256] i6?00", Extensions: mips},
		}},
		{Name: "loongarch", Arches: list("loongarch"), Own: list("@llvm.loongarch."), Triples: []Triple{
			{Name: "loongarch64-linux-gnu", Extensions: "lsx lasx lasx d,frecipe div32 lam*"},
			{Name: "loongarch32", Extensions: "d 32s"},
		}},
		{Name: "sparc", Arches: list("sparc"), Triples: []Triple{
			{Name: "sparc"},
			{Name: "sparcv9", CPUs: "v9 ultrasparc* niagara*", Extensions: "vis* popc hard-quad-float"},
		}},
		{Name: "bpf", Arches: list("bpf"), Own: list("@llvm.bpf."), Triples: []Triple{{Name: "bpfel", CPUs: "v?"}}},
		{Name: "spirv", Arches: list("spirv"), Own: list("@llvm.spv."), Triples: []Triple{{Name: "spirv64"}}},
		{Name: "avr", Arches: list("avr"), Triples: []Triple{{Name: "avr", CPUs: "avr[2-6]* avrxmega*"}}},
	}
}

// MachineOf returns the machine of a triple.
func MachineOf(triple string) Machine {
	for _, m := range Machines() {
		if slices.ContainsFunc(m.Arches, func(arch string) bool { return strings.HasPrefix(triple, arch) }) {
			return m
		}
	}
	arch, _, _ := strings.Cut(triple, "-")
	return Machine{Name: arch}
}

// IsRare reports whether a result names a machine, and one that few use.
func IsRare(name string) bool { return name != "" && !MachineOf(name).Common }

// Unsized returns a mnemonic of the machine without the size of its operands.
func (m Machine) Unsized(mnemonic string) string {
	if m.sized != nil && m.sized.MatchString(mnemonic) {
		return mnemonic[:len(mnemonic)-1]
	}
	return mnemonic
}

// ModelCPU names the processor whose timings stand in when a command names none. It should know every extension.
func ModelCPU(triple string) string {
	switch {
	case strings.HasPrefix(triple, "riscv32"):
		return "rocket-rv32"
	case strings.HasPrefix(triple, "riscv64"):
		return "sifive-x280"
	case MachineOf(triple).Name == "x86":
		return "skylake-avx512"
	}
	return "generic"
}
