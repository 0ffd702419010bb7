package driver

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

// Source asks a symbolizer, which reads only as much of a build's debug information as it needs.
func (f filter) Source(ctx context.Context, calls []observe.Call) string {
	i := slices.IndexFunc(calls, func(c observe.Call) bool { return c.HasLines })
	if i < 0 {
		return ""
	}
	symbolizer, err := f.Sibling("llvm-addr2line")
	if err != nil {
		symbolizer, err = exec.LookPath("addr2line")
		if err != nil {
			return ""
		}
	}
	c := f.process(symbolizer, nil)
	c.Args, c.CPU = []string{"-e", calls[i].File, fmt.Sprintf("%#x", calls[i].Address)}, max(c.CPU, 10*time.Second)
	result, _ := f.processes.Run(ctx, c) // the verdict stands without a line
	return firstGroup(sourceLine, result.Stdout)
}

var sourceLine = regexp.MustCompile(`(?m)([^/\s?]+:[1-9]\d*)`)
