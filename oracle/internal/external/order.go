package external

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// chooseOrders checks the orders that were asked for. A lone program is by default compiled only as the command
// compiles it, unless the tool has a switch of its own.
func (t *Tool) chooseOrders(asked []string, campaign bool) ([]string, error) {
	inText := func(order string) bool { return order == judge.Written || order == judge.Permuted }
	if len(asked) > 0 && !slices.ContainsFunc(asked, func(order string) bool { return !inText(order) }) {
		return asked, nil
	}
	if len(asked) == 0 && !campaign && !t.driver.HasOrderSwitch() {
		return []string{judge.Written}, nil
	}
	own := t.driver.Orders()
	for _, order := range asked {
		if !slices.Contains(own, order) && !inText(order) {
			return nil, fmt.Errorf("%s has no order %q: its orders are %s", t.name(), order, strings.Join(own, " and "))
		}
	}
	if len(asked) > 0 {
		return asked, nil
	}
	return own, nil
}

// Orders implements judge.Tool.
func (t *Tool) Orders() []string { return t.driver.Orders() }

// InOrder implements judge.Tool.
func (t *Tool) InOrder(order string) judge.Tool { return t.inOrder(order) }

// inOrder returns the tool with its order switch set. The permuted order changes the program instead.
func (t *Tool) inOrder(order string) *Tool {
	if order != judge.Topological && order != judge.Reverse {
		return t
	}
	return t.using(t.driver.InOrder(order == judge.Topological))
}

// gravest merges the outcomes of one program in each order, and lists the orders that fail in that way.
func gravest(orders []string, outcomes []judge.Outcome) judge.Outcome {
	worst, judged := outcomes[0], false
	for _, o := range outcomes {
		judged = judged || o.Judged
		if verdict.Graver(o.Verdict, worst.Verdict) {
			worst = o
		}
	}
	worst.Judged, worst.Output = judged, outcomes[0].Output
	worst.Digest = outcomes[0].Digest
	if worst.Verdict == "" {
		return worst // its batch ended before it
	}
	if worst.Verdict != verdict.OK && worst.Verdict != verdict.Unknown {
		worst.Orders = nil
		for i, o := range outcomes {
			if o.Verdict == worst.Verdict {
				worst.Imposed = worst.Imposed && o.Imposed
				worst.Orders = append(worst.Orders, orders[i])
			}
		}
	}
	worst.Result = verdict.Signed(worst.Result)
	return worst
}
