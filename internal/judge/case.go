package judge

import "github.com/fixpoint/fixpoint/internal/verdict"

// Case is a program with the way in which it fails. The store keeps one as a record.Case.
type Case struct {
	Program
	Target Target
	// Order is the order that fails, or empty for the target's own.
	Order  string
	Result verdict.Result
}

// Options returns the options of a check that looks for this failure and no further.
func (c Case) Options(effort Effort) Options {
	kind := c.Result.Verdict
	o := Options{Effort: effort, Hint: c.Result.Witness, Costs: !kind.IsFailure()}
	if kind == verdict.Hang || kind == verdict.Crash {
		o.Effort = Skip
	}
	switch _, external := c.Target.(Tool); {
	case c.Result.Evidence == verdict.Costlier: // it shows only when all orders run
		o.Orders = c.Target.Profile().Orders
	case kind == verdict.Order: // a missed fixpoint shows in the target's own
	case c.Order != "":
		o.Orders = []string{c.Order}
	case external && kind != "":
		o.Orders = []string{Written}
	}
	return o
}
