package build

import (
	"bytes"
	"context"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// An earlyCheck tries the likeliest command while the compiler is still in its long pass, so that the two use up their time
// limits side by side. Nil is none.
type earlyCheck struct {
	command toolcmd.Command
	program []byte
	cancel  context.CancelFunc
	// result and err are set once done is closed.
	done   chan struct{}
	result verdict.Result
	err    error
}

func (e *examination) checkEarly(ctx context.Context, sus suspect) *earlyCheck {
	trials := sus.trials()
	if len(trials) == 0 {
		return nil
	}
	tool := sus.installation().Tool(ctx, e.runner, trials[0].stage)
	if tool == "" {
		return nil
	}
	c := &earlyCheck{command: toolcmd.New(tool, trials[0].options...), program: trials[0].program, done: make(chan struct{})}
	ctx, c.cancel = context.WithCancel(ctx)
	r := &replay{examination: e, suspect: sus, found: e.outcome(sus)}
	go func() {
		defer close(c.done)
		c.result, _, c.err = r.check(ctx, c.command, c.program)
	}()
	return c
}

func (c *earlyCheck) isOf(command toolcmd.Command, program []byte) bool {
	return c != nil && c.command.String() == command.String() && bytes.Equal(c.program, program)
}

func (c *earlyCheck) stop() {
	if c != nil {
		c.cancel()
		<-c.done
	}
}
