package driver

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
	"github.com/fixpoint/fixpoint/oracle/internal/machine"
)

// filter drives a command of which nothing is known but that it prints IR. The other drivers start from it.
type filter struct {
	*binary
	command toolcmd.Command
	// imposed says that the tracer gives the tool an order for which it has no switch.
	imposed bool
}

func (f filter) Command() toolcmd.Command { return f.command }

func (f filter) With(c toolcmd.Command) Driver {
	return constructors()[c.Tool.Name](filter{f.binary, c, f.imposed})
}

func (filter) start(context.Context) error { return nil }

func (f filter) Profile() judge.Profile { return f.profile("") }

func (f filter) profile(version string) judge.Profile {
	return judge.Profile{
		Command: f.command, Limits: f.limits, Version: f.describe(version), PointerFlag: f.pointerFlag,
		Orders: f.With(f.command).Orders(), Machine: f.command.Triple(), ShardSize: 400,
	}
}

func (filter) Syntax() ir.Syntax { return 0 }

func (filter) Orders() []string { return []string{judge.Written, judge.Permuted} }

func (f filter) HasOrderSwitch() bool { return f.With(f.command).Orders()[0] != judge.Written }

func (f filter) InOrder(bool) Driver { return f.With(f.command) }

func (f filter) ImposesOrder() bool { return f.imposed }

func (f filter) Run(ctx context.Context, in judge.Invocation) (ending.Run, error) {
	return f.execute(ctx, f.command, in)
}

func (filter) Read(_ context.Context, p judge.Program) (*ir.Module, error) {
	return irtext.ParseAny(p.Name, p.Text)
}

func (filter) Respell(_ context.Context, text []byte) ([]byte, error) { return text, nil }

func (filter) Culprit(_ context.Context, in judge.Invocation, r ending.Run) (string, error) {
	if r.Complaint.Line > 0 {
		return functionAt(in.Input, r.Complaint.Line), nil
	}
	return r.Function, nil
}

func (filter) Lacks([]byte, ending.Run) string { return "" }

func (filter) OnlyPass() string { return "" }

func (filter) Passes(context.Context) ([]toolcmd.Pass, error) { return nil, nil }

func (f filter) WithPasses([]toolcmd.Pass) Driver { return f.With(f.command) }

func (filter) Steps(context.Context, []byte, time.Duration) ([]string, error) { return nil, nil }

func (f filter) FirstSteps(int) Driver { return f.With(f.command) }

func (filter) BackEnd([]byte) string { return "" }

func (filter) Runner(context.Context, string) (*machine.Runner, error) {
	return nil, errors.New("it gives no machine code")
}

// functionAt names the function whose definition holds a line of a printed module.
func functionAt(text []byte, line int) (name string) {
	for content := range bytes.Lines(text) {
		if bytes.HasPrefix(content, []byte("define ")) || bytes.HasPrefix(content, []byte("func.func ")) {
			_, rest, _ := bytes.Cut(content, []byte("@"))
			before, _, _ := bytes.Cut(rest, []byte("("))
			name = string(before)
		}
		line--
		if line == 0 {
			return name
		}
		if bytes.HasPrefix(content, []byte("}")) {
			name = ""
		}
	}
	return ""
}
