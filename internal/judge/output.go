package judge

import (
	"cmp"
	"context"
	"fmt"
)

// Output returns what a tool prints for a program. It is an error if the tool does not finish.
func Output(ctx context.Context, target Target, program []byte) ([]byte, error) {
	tool, ok := target.(Tool)
	if !ok {
		return nil, fmt.Errorf("%s prints nothing for another compiler to read", target.Profile().Command)
	}
	r, err := tool.Run(ctx, Invocation{Input: program, Fixpoint: OneIteration})
	if err == nil && r.Ending != Finished {
		err = fmt.Errorf("%s gave no output: %s", target.Profile().Command, cmp.Or(r.Message, "it passed a limit"))
	}
	return r.Stdout, err
}
