package verdict

import "testing"

// Stores are keyed by these strings. A change to any of them needs a new SignatureVersion.
func TestSignatures(t *testing.T) {
	for want, results := range map[string][]Result{
		"": {{Verdict: OK}, {Verdict: Unknown, Pass: "gvn"}},
		"hang: a > c > b": {
			{Verdict: Hang, Rules: []string{"c", "b", "a"}, Pass: "combine"},
			{Verdict: Hang, Rules: []string{"b", "a", "c", "b", "a", "c"}},
		},
		"hang: gvn: a < b < c: add,ret": {
			{Verdict: Hang, Pass: "gvn", Frames: []string{"a", "b", "c", "d"}, Opcodes: []string{"add", "ret"}, Evidence: Growth},
		},
		"hang: isel: a => b, b => a": {
			{Verdict: Hang, Pass: "isel", Repeats: []string{"a => b", "b => a"}, Frames: []string{"a"}, Opcodes: []string{"add"}},
		},
		"crash: Cannot select: AArch64ISD::CSEL": {
			{Verdict: Crash, Reason: "Cannot select: 0x56: f16 = AArch64ISD::CSEL 0x57, 0x58, Constant:i32<1>"},
			{Verdict: Crash, Reason: "Cannot select: t3: v2f32 = AArch64ISD::CSEL t1, ConstantFP:f16<APFloat(0)>, t2:1"},
		},
		"crash: x86: Cannot select: vectors of bf16": {
			{Verdict: Crash, Machine: "x86", Reason: "Cannot select: t5: v8bf16 = fadd t2, t4"},
			{Verdict: Crash, Machine: "x86", Reason: "Cannot select: 0x56: v32bf16,ch = strict_fsqrt 0x57"},
		},
		"crash: x86: Cannot select: fadd": {{Verdict: Crash, Machine: "x86", Reason: "Cannot select: t5: v8f16 = fadd t2, t4"}},
		"crash: ve: Cannot select: vectors": {
			{Verdict: Crash, Machine: "ve", Reason: "Cannot select: t5: v256i1 = and t2, t4"},
			{Verdict: Crash, Machine: "ve", Reason: "Cannot select: t5: v256f64 = fneg t2"},
		},
		"crash: arm: Do not know how to split this operator's operand!: ldexp": {
			{Verdict: Crash, Machine: "arm", Reason: "Do not know how to split this operator's operand!", Frames: []string{"a"}, Opcodes: []string{"ldexp"}},
		},
		"crash: Cannot select: llvm.x86.crc32": {{Verdict: Crash, Reason: "Cannot select: intrinsic %llvm.x86.crc32"}},
		"crash: unable to legalize instruction: G_STORE": {
			{Verdict: Crash, Reason: "unable to legalize instruction: G_STORE %1:_(s7), %0:_(p0) (in function: f)"},
		},
		"crash: cannot select: G_FADD": {
			{Verdict: Crash, Reason: "cannot select: %2:fpr(s16) = nnan nsz G_FADD %0, %1 (in function: f)"},
			{Verdict: Crash, Reason: "cannot select: %9:fpr(<2 x s16>) = G_FADD %7, %7 (in function: g)"},
		},
		"crash: isel: Bad node: tN: iN _ N: top": {
			{Verdict: Crash, Pass: "isel", Reason: "Bad node: t5: i32 %x 0x7f00", Frames: []string{"top"}},
			{Verdict: Crash, Pass: "isel", Reason: `Bad node: t12:  i8 @"a b" 3`, Frames: []string{"top"}, Opcodes: []string{"or"}},
		},
		"crash: gvn: output does not verify: bad _: load": {{Verdict: Crash, Pass: "gvn", Reason: InvalidOutput + "bad %x", Opcodes: []string{"load"}}},
		"miscompile: gvn: poison: shl":                    {{Verdict: Miscompile, Pass: "gvn", Evidence: ExtraPoison, Opcodes: []string{"shl"}}},
	} {
		for _, r := range results {
			got := Signed(r).Signature
			if got != want {
				t.Errorf("%+v is signed %q, want %q", r, got, want)
			}
		}
	}
}
