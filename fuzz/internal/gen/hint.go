package gen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// firstHint numbers the first node of loop metadata. Every program gives a hint the same number, so that programs
// can share a module.
const firstHint = 90000

// loopHints are the pragmas that a loop may have. They make passes do what their cost models would decline.
// None asks for full unrolling, after which passes are so slow that it looks like a hang.
func loopHints() [][]string {
	const force = `vectorize.enable", i1 true`
	return [][]string{
		{force, `vectorize.width", i32 4`},
		{force, `vectorize.width", i32 2`, `interleave.count", i32 2`},
		{force, `vectorize.width", i32 8`, `interleave.count", i32 1`},
		{force, `vectorize.width", i32 1`, `interleave.count", i32 3`},
		{force, `vectorize.width", i32 4`, `vectorize.predicate.enable", i1 true`},
		{force, `vectorize.predicate.enable", i1 true`, `interleave.count", i32 2`},
		{force, `vectorize.width", i32 4`, `vectorize.scalable.enable", i1 true`},
		{force},
		{`unroll.count", i32 3`},
		{`unroll_and_jam.count", i32 2`},
		{`distribute.enable", i1 true`},
	}
}

// hint at times gives a loop a pragma.
func (w *Writer) hint(latch *ir.Op) {
	if w.target.Tool.MachineCode || !w.c.Chance(w.ratios.loopHint) {
		return
	}
	const room = 4 // for the nodes of one hint
	all := loopHints()
	i := w.c.Intn(len(all))
	name := func(part int) string { return fmt.Sprint("!", firstHint+room*i+part) }
	nodes := []ir.Metadata{{Name: name(0), Text: "distinct !{" + name(0)}}
	for j, property := range all[i] {
		nodes[0].Text += ", " + name(j+1)
		nodes = append(nodes, ir.Metadata{Name: name(j + 1), Text: `!{!"llvm.loop.` + property + "}"})
	}
	nodes[0].Text += "}"
	taken := func(node ir.Metadata) bool {
		return slices.ContainsFunc(nodes, func(own ir.Metadata) bool { return own.Name == node.Name })
	}
	if !slices.Contains(w.module.Metadata, nodes[0]) {
		if slices.ContainsFunc(w.module.Metadata, taken) {
			return
		}
		w.module.Metadata = slices.Concat(w.module.Metadata, nodes)
	}
	latch.Meta = append(latch.Meta, ir.Attachment{Kind: "llvm.loop", Node: name(0)})
}

// dropUnsoundHints takes the pragmas off a function that adds or multiplies floats in strict order. A loop that is told
// to be vectorized may reorder them, which would look like a miscompile.
func dropUnsoundHints(m *ir.Module, f *ir.Func) {
	if !slices.ContainsFunc(m.Metadata, func(node ir.Metadata) bool { return strings.Contains(node.Text, "llvm.loop.vectorize") }) {
		return
	}
	ops := slices.Collect(f.Ops())
	if !slices.ContainsFunc(ops, func(op *ir.Op) bool {
		return slices.Contains([]ir.Opcode{ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FMulAdd}, op.Code) && !op.Flags.Has(ir.Reassoc)
	}) {
		return
	}
	for _, op := range ops {
		op.Meta = slices.DeleteFunc(slices.Clone(op.Meta), func(a ir.Attachment) bool { return a.Kind == "llvm.loop" })
	}
}
