package oracle

import (
	"context"
	"fmt"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/lit"
	"github.com/fixpoint/fixpoint/internal/sealed"
)

// partChecker checks the programs of one file. A test may have hundreds of parts, so those of one RUN line share their
// target, and one run finds all that the tool does not read.
type partChecker struct {
	name    string
	limits  Limits
	options CheckOptions

	// The fields below are about the input of the latest run.
	whole  *lit.Whole
	target *Target
	err    error
	unread map[string]string
}

func (c *partChecker) close() {
	if c.target != nil {
		c.target.Close()
	}
}

func (c *partChecker) check(ctx context.Context, p lit.Program) (judge.Outcome, error) {
	if p.Whole != c.whole {
		c.close()
		c.whole, c.unread = p.Whole, nil
		c.target, c.err = NewTarget(ctx, p.String(), c.limits)
		if c.err == nil {
			c.err = c.findUnread(ctx)
		}
	}
	switch complaint, unread := c.unread[p.Name]; {
	case c.err != nil:
		return judge.Outcome{}, c.err
	case unread && complaint == "":
		return judge.Outcome{Result: Result{Verdict: Unknown, Reason: "the test expects the tool to refuse it"}}, nil
	case unread:
		return judge.Outcome{}, judge.Reject(fmt.Errorf("%s:%s", c.name, complaint))
	}
	o := c.options
	if len(o.Orders) == 0 && p.Order != "" {
		o.Orders = strings.Split(p.Order, ",")
	}
	o.Costs = o.Costs || p.FailOn == string(Order)
	return c.target.check(ctx, c.name, p.Text, o)
}

// findUnread finds nothing if the tool hangs or crashes on some part, and each is then checked alone.
func (c *partChecker) findUnread(ctx context.Context) error {
	command := c.whole.Command
	tool, ok := sealed.Open(c.target).(judge.Tool)
	if !ok || !command.Tool.MLIR || !lit.Splits(command) && !command.Has("verify-diagnostics") {
		return nil
	}
	r, err := tool.With(command).WithPasses(nil).Run(ctx, judge.Invocation{Input: c.whole.Text})
	if err == nil && (r.Ending == judge.Finished || r.Ending == judge.Rejected && len(r.Stdout) > 0) {
		c.unread = c.whole.Unread(r.Stdout, r.Stderr)
	}
	return err
}
