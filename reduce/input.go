package reduce

import (
	"context"
	"fmt"
	"strings"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// read returns a program as a case that has no result yet. A tool helps with bitcode and with syntax that only it knows.
func read(ctx context.Context, target judge.Target, program []byte, o Options) (c judge.Case, err error) {
	c.Name, c.Target = o.name(), target
	c.Text, err = irfile.Decode(c.Name, program)
	if err != nil {
		return c, err
	}
	tool, ok := target.(judge.Tool)
	if ok {
		c.Module, err = tool.Read(ctx, c.Program)
	} else {
		c.Module, err = irtext.ParseAny(c.Name, c.Text)
	}
	if err == nil && irfile.FormatOf("", c.Text).IsBinary() {
		c = withModule(c, c.Module)
	}
	return c, err
}

// readFailure reads a program and establishes how the target fails on it.
func readFailure(ctx context.Context, target judge.Target, program []byte, o Options) (judge.Case, error) {
	c, err := read(ctx, target, program, o)
	if err != nil {
		return c, err
	}
	return establish(ctx, c, o)
}

// establish gives a case its result. If only the permuted program fails, that takes the place of the written one.
func establish(ctx context.Context, c judge.Case, o Options) (_ judge.Case, err error) {
	o.turnTo("checking that it fails")
	outcome, err := firstOutcome(ctx, c, o)
	if err != nil {
		return c, err
	}
	if !strings.Contains(o.Order, ",") {
		c.Order = o.Order
	}
	c.Result = outcome.Result
	c.Result.Opcodes = nil
	if c.Order == "" && len(c.Result.Orders) > 0 {
		c.Order = c.Result.Orders[0]
	}
	// The order of a tool lies in its command line or in the text, unless it is imposed.
	tool, ok := c.Target.(judge.Tool)
	if ok && c.Result.Verdict != verdict.Order {
		c.Result.Rules = nil // the same fault may show at another instruction of a smaller program
		c.Target = tool.InOrder(c.Order)
		if !c.Result.Imposed {
			c.Order = ""
		}
	}
	if outcome.Failing != nil {
		c = withModule(c, outcome.Failing)
	}
	kind := c.Result.Verdict
	if kind == verdict.OK || kind == verdict.Unknown {
		return c, noFailure(c)
	}
	return c, nil
}

func firstOutcome(ctx context.Context, c judge.Case, o Options) (judge.Outcome, error) {
	if o.Known != nil && o.Order != judge.Permuted {
		return judge.Outcome{Result: *o.Known}, nil
	}
	options := c.Options(judge.Thorough)
	if o.Order != "" {
		options.Orders = strings.Split(o.Order, ",")
	}
	outcome, err := c.Target.Check(ctx, c.Program, options)
	if err != nil || o.Order != "" || outcome.Verdict.IsFailure() || outcome.Verdict == verdict.Slow {
		return outcome, err
	}
	// A file that is said to fail may need the order that is imposed only on request.
	orders := c.Target.Profile().Orders
	if orders[0] == judge.Reverse {
		other, err := c.Target.Check(ctx, c.Program, judge.Options{Orders: orders[1:]})
		if err != nil || other.Verdict.IsFailure() {
			return other, err
		}
	}
	return outcome, nil
}

func noFailure(c judge.Case) error {
	message := fmt.Sprintf("%s is %s on %s", c.Name, c.Result.Verdict, c.Target.Profile().Command)
	if c.Result.Reason != "" {
		message += ": " + c.Result.Reason
	}
	return &NoFailureError{c.Result, message}
}
