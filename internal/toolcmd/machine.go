package toolcmd

import (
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
	// GPU says that a function runs in many threads at once.
	GPU bool
	// Scalable says that some of its processors have scalable vectors.
	Scalable bool
	// Triples are those that a campaign may choose among.
	Triples []Triple
}

// Triple is one form of a machine.
type Triple struct {
	Name string
	// CPUs are options that lead to different lowerings.
	CPUs []string
}

// Machines is the table of machines. One that is missing from it is known only by its triple.
func Machines() []Machine {
	list := strings.Fields
	return []Machine{
		{Name: "x86", Arches: list("x86 i386 i486 i586 i686 amd64"), Own: list("@llvm.x86. x86_fp80 x86_mmx x86_amx"), Triples: []Triple{
			{"x86_64-linux-gnu", list("-mcpu=x86-64 -mcpu=x86-64-v2 -mcpu=x86-64-v3 -mcpu=x86-64-v4 -mcpu=sandybridge -mcpu=bdver2 -mcpu=knl -mcpu=sapphirerapids")},
			{"i686-linux-gnu", list("-mcpu=i686 -mcpu=pentium4 -mcpu=haswell")},
		}},
		{Name: "aarch64", Arches: list("aarch64 arm64"), Own: list("@llvm.aarch64."), Scalable: true, Triples: []Triple{
			{"aarch64-linux-gnu", list("-mattr=+neon -mattr=+fullfp16,+dotprod -mattr=+sve -mattr=+sve2,+bf16")},
		}},
		{Name: "riscv", Arches: list("riscv"), Own: list("@llvm.riscv."), Scalable: true, Triples: []Triple{
			{"riscv64-linux-gnu", list("-mattr=+m -mattr=+m,+f,+d,+zba,+zbb,+zbs -mattr=+m,+v -mattr=+m,+v,+zbb,+zfh")},
			{"riscv32-linux-gnu", list("-mattr=+m -mattr=+m,+zbb,+zbs -mattr=+m,+v")},
		}},
		{Name: "arm", Arches: list("arm thumb"), Own: list("@llvm.arm."), Triples: []Triple{{"armv7-linux-gnueabihf", list("-mattr=-neon -mattr=+neon")}}},
		{Name: "powerpc", Arches: list("powerpc ppc"), Own: list("@llvm.ppc. ppc_fp128"), Triples: []Triple{{"powerpc64le-linux-gnu", list("-mcpu=pwr8 -mcpu=pwr10")}}},
		{Name: "systemz", Arches: list("s390 systemz"), Own: list("@llvm.s390."), Triples: []Triple{{"s390x-linux-gnu", list("-mcpu=z10 -mcpu=z15")}}},
		{Name: "wasm", Arches: list("wasm"), Own: list("@llvm.wasm."), Triples: []Triple{{"wasm32-unknown-unknown", list("-mcpu=mvp -mattr=+simd128")}}},
		{Name: "amdgpu", Arches: list("amdgcn amdgpu"), Own: list("@llvm.amdgcn."), GPU: true},
		{Name: "nvptx", Arches: list("nvptx"), Own: list("@llvm.nvvm.")},
		{Name: "hexagon", Arches: list("hexagon"), Own: list("@llvm.hexagon.")},
		{Name: "mips", Arches: list("mips"), Own: list("@llvm.mips.")},
		{Name: "loongarch", Arches: list("loongarch"), Own: list("@llvm.loongarch.")},
		{Name: "sparc", Arches: list("sparc")},
		{Name: "bpf", Arches: list("bpf"), Own: list("@llvm.bpf.")},
		{Name: "spirv", Arches: list("spirv"), Own: list("@llvm.spv.")},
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
