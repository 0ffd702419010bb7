package llvm

import (
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Probe is one line of IR that a tool either reads or refuses.
type Probe struct {
	Feature ir.Syntax
	// Line has NAME where it needs a fresh symbol name.
	Line string
	// Intrinsic, if set, is what Line declares. Any tool reads that, but only one that knows it gives it attributes.
	Intrinsic string
}

// Probes returns a line for each feature of LLVM's syntax, apart from scalable vectors, which must be compiled.
func Probes() []Probe {
	probes := []Probe{
		{ir.SplatConst, "@NAME = global <2 x i8> splat (i8 1)", ""},
		{ir.OldFloats, "@NAME = global half 0xH7C00", ""},
		{ir.NewFloats, "@NAME = global half f0x7C00", ""},
		{ir.ShlExpr, "@NAME = global i64 shl (i64 ptrtoint (ptr @NAME to i64), i64 1)", ""},
		{ir.MulExpr, "@NAME = global i64 mul (i64 ptrtoint (ptr @NAME to i64), i64 3)", ""},
	}
	for _, row := range ir.RecentAttrs() {
		probes = append(probes, Probe{row.Feature, "declare void @NAME" + row.Sample, ""})
	}
	for _, row := range ir.RecentFlags() {
		probes = append(probes, probeOf(row.Feature, row.Code, row.Flags))
	}
	for code := range ir.NumOpcodes {
		if code.Syntax() != 0 {
			probes = append(probes, probeOf(code.Syntax(), code, 0))
		}
	}
	return probes
}

func probeOf(feature ir.Syntax, code ir.Opcode, flags ir.Flags) Probe {
	p := &printer{module: &ir.Module{}, intrinsics: map[string]string{}}
	f := Sample(code, flags)
	p.function(f)
	op := f.Entry().First()
	if code.Is(ir.Intrinsic) {
		return Probe{feature, strings.TrimSpace(p.intrinsics[string(appendIntrinsicName(nil, op))]), intrinsicPrefix + code.String()}
	}
	return Probe{feature, strings.Join(strings.Fields(string(p.b)), " "), ""}
}

// Sample returns a function with one operation, on the first types that suit it.
func Sample(code ir.Opcode, flags ir.Flags) *ir.Func {
	types := []ir.Type{ir.Int(32), ir.Int(64), ir.Bool(), ir.Float(), ir.Double(), ir.Ptr(), ir.Vector(2, ir.Int(32)), ir.Vector(2, ir.Float())}
	f := ir.NewFunc("NAME", ir.Void())
	for _, from := range types {
		x := ir.Zero(from)
		for _, to := range append(types, ir.Struct(from, ir.Bool())) {
			for _, args := range [][]*ir.Value{{x}, {x, x}, {x, x, x}, {x, ir.Zero(ir.Int(32))}, {x, ir.BoolConst(false)}, {ir.Zero(to), x}} {
				op := f.NewOp(code, to, args...)
				op.Flags, op.Elem, op.Pred = flags, ir.Int(8), ir.PredicateNamed(code, "ult")
				if op.CheckTypes() == nil {
					entry := f.Body.NewBlock("")
					f.Body.Blocks = []*ir.Block{entry}
					entry.Append(op)
					entry.Append(f.NewOp(ir.Ret, ir.Void()))
					return f
				}
			}
		}
	}
	panic("no sample of " + code.String())
}
