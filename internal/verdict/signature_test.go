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
		"crash: isel: Cannot select: tN: iN _ N: top": {
			{Verdict: Crash, Pass: "isel", Reason: "Cannot select: t5: i32 %x 0x7f00", Frames: []string{"top"}},
			{Verdict: Crash, Pass: "isel", Reason: `Cannot select: t12:  i8 @"a b" 3`, Frames: []string{"top"}, Opcodes: []string{"or"}},
		},
		"crash: gvn: output does not verify: bad _: load": {{Verdict: Crash, Pass: "gvn", Reason: InvalidOutput + "bad %x", Opcodes: []string{"load"}}},
		"miscompile: gvn: poison: shl":                    {{Verdict: Miscompile, Pass: "gvn", Evidence: ExtraPoison, Opcodes: []string{"shl"}}},
	} {
		for _, r := range results {
			if got := Signed(r).Signature; got != want {
				t.Errorf("%+v is signed %q, want %q", r, got, want)
			}
		}
	}
}
