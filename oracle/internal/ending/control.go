package ending

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// Control tells a program that fails from a tool that has stopped working, as one does while it is being rebuilt. It
// keeps a run that the tool has finished, and repeats that. The zero value is ready for use from several goroutines.
type Control struct {
	mu      sync.Mutex
	command toolcmd.Command
	in      judge.Invocation
	// passed is when the tool was last seen to work.
	passed time.Time
}

// controlPause keeps a stream of refusals from doubling the number of runs.
const controlPause = time.Second

// Check takes in a run, and returns an error that wraps [judge.ErrSetup] if the tool no longer finishes anything.
func (c *Control) Check(r Run, in judge.Invocation, run func(toolcmd.Command, judge.Invocation) (Run, error)) error {
	command, known, due := c.note(r, in)
	if !due {
		return nil
	}
	again, err := run(command, known)
	if err == nil && again.Ending != judge.Finished {
		again, err = run(command, known) // a tool that fails only now and then still works
	}
	if err != nil {
		return err
	}
	if again.Ending != judge.Finished {
		return fmt.Errorf("%w: %s has stopped working, and fails on a program that it compiled before: %s",
			judge.ErrSetup, command.Program, cmp.Or(again.Message, "it passed a limit"))
	}
	c.note(again, known)
	return nil
}

// note keeps the smallest run that finished, and returns it if it is to be repeated.
func (c *Control) note(r Run, in judge.Invocation) (_ toolcmd.Command, _ judge.Invocation, due bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case r.Ending == judge.Finished:
		c.passed = time.Now()
		plain := len(in.Input) > 0 && len(in.Extra) == 0
		if plain && (c.in.Input == nil || len(in.Input) < len(c.in.Input)) {
			// Ten times its time is enough on a machine that has become busy.
			c.command, c.in = r.Command, judge.Invocation{Input: in.Input, CPU: time.Second + 10*r.CPU}
		}
	case c.in.Input == nil || r.Pass != "" && r.Function != "": // a tool that gets as far as a function has started well
	default:
		due = r.Ending == judge.Crashed && !r.Dumped || time.Since(c.passed) >= controlPause
	}
	return c.command, c.in, due
}
