package rules

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// profileFor returns the metadata of the matched select that a new one stands for.
func (m *Matcher) profileFor(sel *ir.Op) ir.Attachments {
	for slot, n := range m.rule.slots {
		if n.code != ir.Select {
			continue
		}
		switch old := m.values[slot].Def; {
		case old.Args[0] == sel.Args[0], old.Args[1] == sel.Args[1] && old.Args[2] == sel.Args[2]:
			return old.Meta
		case old.Args[1] == sel.Args[2] && old.Args[2] == sel.Args[1]:
			return swapWeights(old.Meta)
		}
	}
	return nil
}

// SwapSuccessors exchanges the targets of a conditional branch, and their weights with them.
func SwapSuccessors(br *ir.Op) {
	yes, no := ir.Edge{Op: br, Index: 0}, ir.Edge{Op: br, Index: 1}
	yesTo, yesValues, noTo, noValues := yes.To(), yes.Values(), no.To(), no.Values()
	yes.Redirect(noTo, noValues...)
	no.Redirect(yesTo, yesValues...)
	br.Meta = swapWeights(br.Meta)
}

// swapWeights exchanges the last two fields of `!prof !{!"branch_weights", i32 1, i32 9}`.
func swapWeights(meta ir.Attachments) ir.Attachments {
	meta = slices.Clone(meta)
	for i, a := range meta {
		fields := strings.Split(strings.TrimSuffix(a.Node, "}"), ",")
		n := len(fields)
		if a.Kind == "prof" && n > 2 {
			fields[n-2], fields[n-1] = fields[n-1], fields[n-2]
			meta[i].Node = strings.Join(fields, ",") + "}"
		}
	}
	return meta
}
