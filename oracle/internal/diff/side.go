package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/lit"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/permute"
)

// side is one way of compiling.
type side struct {
	target  judge.Target
	command toolcmd.Command
	// order is empty for the command's own.
	order string
}

// errNoOrder says that a compiler cannot be asked for an order.
var errNoOrder = errors.New("has no order")

func (s side) inOrder(order string) (side, error) {
	s.order = order
	if s.command.Tool.InProcess && strings.HasPrefix(order, "random:") {
		return s, nil
	}
	if !s.command.Tool.InProcess && (order == judge.Written || order == judge.Permuted) {
		return s, nil
	}
	var orders []string
	tool, ok := s.target.(judge.Tool)
	if ok {
		orders = tool.Orders()
	} else {
		orders = s.target.Profile().Orders
	}
	if !slices.Contains(orders, order) {
		return s, fmt.Errorf("%s %w %q: its orders are %s", s.command.Program, errNoOrder, order, strings.Join(orders, " and "))
	}
	return s, nil
}

// single returns the side that compiles one part of a split input.
func (s side) single() side {
	tool, ok := s.target.(judge.Tool)
	if ok && lit.Splits(s.command) {
		s.command, _ = lit.Split(s.command, lit.Part{})
		s.target = tool.With(s.command)
	}
	return s
}

// orders names the one order of the side to the oracle, which would otherwise try several.
func (s side) orders() []string {
	if s.command.Tool.InProcess {
		return []string{cmp.Or(s.order, judge.Topological)}
	}
	return []string{cmp.Or(s.order, judge.Written)}
}

// check judges a program. One that is refused is unknown.
func (s side) check(ctx context.Context, p judge.Program, o judge.Options) (judge.Outcome, error) {
	o.Orders = s.orders()
	return judge.CheckOrRefuse(ctx, s.target, p, o)
}

// compilation is what a side made of a program: an output, or else a verdict that says why not.
type compilation struct {
	output []byte
	done   bool
	// cpu and memory are what another program took to finish.
	cpu    time.Duration
	memory uint64
	// suspect says that the compiler seemed to fail, and that this has not been judged yet.
	suspect bool
	// stalled says that it gave no answer at all.
	stalled bool
	verdict.Result
}

// firstLimit is far more CPU time than most programs of a size need. A run that passes it is judged under the full
// limit, which a hang then costs only once.
func firstLimit(text []byte) time.Duration {
	return time.Second + time.Duration(len(text))*20*time.Microsecond
}

// compile runs the compiler once, for at most that long, or to the full limit if it is zero.
func (s side) compile(ctx context.Context, p judge.Program, cpu time.Duration) (compilation, error) {
	tool, external := s.target.(judge.Tool)
	if !external {
		out, err := s.check(ctx, p, judge.Options{Effort: judge.Skip})
		if err != nil || out.Output == nil || out.Verdict.IsFailure() {
			return compilation{Result: out.Result}, err
		}
		return compilation{output: irtext.Print(out.Output), done: true}, nil
	}
	in := judge.Invocation{Input: p.Text, CPU: cpu}
	if s.order == judge.Permuted {
		m, unreadable := judge.Read(ctx, s.target, p)
		if unreadable != nil {
			return compilation{Result: unknown(unreadable.Error())}, ctx.Err()
		}
		in.Input = irtext.Print(permute.Module(m))
	}
	tool = tool.InOrder(s.order)
	r, err := tool.Run(ctx, in)
	if err == nil && r.Ending == judge.Rejected && strings.Contains(r.Message, "fixpoint") {
		in.Fixpoint = judge.OneIteration
		r, err = tool.Run(ctx, in)
	}
	if r.Ending == judge.Finished {
		return compilation{output: r.Stdout, done: true, cpu: r.CPU, memory: r.PeakMemory}, err
	}
	return compilation{suspect: r.Ending.IsFailure(), stalled: r.Ending == judge.Stalled, Result: unknown(r.Why(s.command.Program))}, err
}

// settle judges a compilation that seemed to fail.
func (s side) settle(ctx context.Context, p judge.Program, c compilation) (compilation, error) {
	if !c.suspect {
		return c, nil
	}
	out, err := s.check(ctx, p, judge.Options{Effort: judge.Skip})
	if err != nil || out.Verdict.IsFailure() || out.Refused {
		return compilation{Result: out.Result}, err
	}
	c, err = s.compile(ctx, p, 0)
	if !c.done {
		c.suspect, c.Reason, c.Function = false, cmp.Or(out.Reason, c.Reason), out.Function
	}
	return c, err
}

func unknown(reason string) verdict.Result {
	return verdict.Result{Verdict: verdict.Unknown, Reason: reason}
}
