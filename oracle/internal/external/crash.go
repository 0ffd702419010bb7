package external

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
)

func (t *Tool) judgeCrash(ctx context.Context, s subject, r run) (result verdict.Result, err error) {
	if t.family == judge.Llc {
		if lacking := t.lacks(s, r); lacking != "" {
			return unknown(t.name + " cannot compile it: " + lacking), nil
		}
	}
	switch {
	case r.Pass == "" && (r.message.Kind == diagnose.InvalidOutput || t.family == judge.MLIROpt):
		r.Pass, err = t.blame(ctx, s, func(limited *Tool) (bool, error) {
			again, err := limited.run(ctx, judge.Invocation{Input: s.text, Discard: true})
			return again.Ending == judge.Crashed, err
		})
	case r.Pass == "" && t.logsPasses(r):
		var again run
		again, err = t.sample(ctx, s, t.limits.CPU, true)
		r.Pass, r.Function = again.Pass, again.Function
	}
	return located(verdict.Crash, r), err
}

// machineSpecific matches the intrinsics and types that belong to one family of machines, and names the family.
var machineSpecific = regexp.MustCompile(`@llvm\.(x86|aarch64|arm|riscv|ppc|amdgcn|nvvm|wasm|s390|hexagon|mips|loongarch)\.[\w.]+|` +
	`\b(x86)_(?:fp80|mmx|amx)\b|\b(ppc)_fp128\b`)

// belongsTo reports whether a triple is of the family that LLVM's names abbreviate so.
func belongsTo(triple, family string) bool {
	others := map[string]string{"x86": `i\d86|amd64`, "aarch64": "arm64", "arm": "thumb", "ppc": "powerpc", "nvvm": "nvptx", "s390": "systemz"}
	return regexp.MustCompile("^(" + family + "|" + cmp.Or(others[family], family) + ")").MatchString(triple)
}

// lacks names what the program needs and the machine does not have. Code generators crash on such input.
func (t *Tool) lacks(s subject, r run) string {
	written := firstGroup(tripleLine, s.text)
	scalable := bytes.Contains(s.text, []byte("<vscale x ")) || bytes.Contains(s.text, []byte("@llvm.vscale."))
	if scalable && !bytes.Contains(s.text, []byte(`"target-features"`)) &&
		!t.abilities().compiles(t, "target triple = \""+written+"\"\n"+scalableProgram) {
		return "this machine has no scalable vectors"
	}
	for _, match := range machineSpecific.FindAllSubmatch(s.text, -1) {
		triple := cmp.Or(optionValue(t.options, "mtriple", "march"), written, t.abilities().triple())
		if !belongsTo(triple, string(bytes.Join(match[1:], nil))) {
			return string(match[0]) + " is for another machine"
		}
		// This is how type legalization meets an intrinsic whose feature is off.
		if len(match[1]) > 0 && strings.HasPrefix(r.Message, "Do not know how to") {
			return string(match[0]) + " may need a feature that is off"
		}
	}
	return ""
}
