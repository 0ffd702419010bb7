package machine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

const (
	// missingStatus is how the runtime exits when a function that no library has is called.
	missingStatus = 77
	// trappedStatus plus a signal is how it exits on that signal.
	trappedStatus = 100
	// runCPU is far more than any function needs for inputs that the interpreter finished.
	runCPU = 3 * time.Second

	lacksHelper = "it calls a helper that the libraries lack"
)

// execute runs the scripts in one process, and starts another after each function that does not return.
func (r *Runner) execute(ctx context.Context, command proc.Command, e *executable, jobs []*job) error {
	// A handshake shows that the program works at all, so that its death can be laid on a function.
	handshake := script{replies: []int{0}}
	handshake.show(e.symbols["fixpoint.arena"].Value, 1)
	handshake.order(flushOrder, 0, 0)
	var orders []byte
	replies := 0
	for _, j := range jobs {
		orders = append(orders, j.orders...)
		for _, size := range j.replies {
			replies += size
		}
	}
	orders = append(make([]byte, len(handshake.orders)), orders...)
	for len(jobs) > 0 {
		copy(orders, handshake.orders)
		command.Stdin, command.Stdout, command.CPU = orders, 2*replies+pageSize, runCPU
		result, err := r.config.Processes.Run(ctx, command)
		if err != nil {
			return err
		}
		if len(result.Stdout) == 0 || result.Flooded {
			return errors.New(strings.TrimSuffix("the linked program does not start: "+firstLine(result), ": "))
		}
		for output, first := result.Stdout[1:], true; len(jobs) > 0; first = false {
			j := jobs[0]
			output = j.readReplies(output)
			unfinished := len(j.observations) < len(j.replies)
			if unfinished && result.Watchdog != proc.None && !first {
				break // others used some of the time, so it gets a process of its own
			}
			jobs, orders = jobs[1:], orders[len(j.orders):]
			if unfinished {
				j.died(result)
				break
			}
		}
	}
	return nil
}

// died records how the process ended during the job's next sample.
func (j *job) died(result proc.Result) {
	switch signal := syscall.Signal(result.Status - trappedStatus); {
	case result.Watchdog == proc.CPUTime && len(j.observations) < quickSamples:
		j.observations = append(j.observations, refine.Observation{Trap: "an endless loop"})
	case result.Watchdog != proc.None:
		j.skipped = "running it passed a limit"
	case slices.Contains([]syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGTRAP}, signal):
		j.observations = append(j.observations, refine.Observation{Trap: signal.String()})
	case signal == syscall.SIGILL:
		j.skipped = "the processor lacks one of its instructions"
	case result.Status == missingStatus:
		j.skipped = lacksHelper
	}
	j.skipped = cmp.Or(j.skipped, "the linked program ended early")
}
