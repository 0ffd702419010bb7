package machine

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc"
)

// runCPU bounds one process. Each call has a limit of its own, so this only ends one that has gone astray.
const runCPU = 20 * time.Second

const endedEarly = "the linked program ended early"

// execute runs the scripts of some jobs, in one process for each processor that they ask for.
func (r *Runner) execute(ctx context.Context, e *executable, jobs []*job) error {
	for len(jobs) > 0 {
		cpu := jobs[0].processor.cpu
		differs := func(j *job) bool { return j.processor.cpu != cpu }
		for alike := slices.DeleteFunc(slices.Clone(jobs), differs); len(alike) > 0; {
			done, err := r.runProcess(ctx, e, cpu, alike)
			if err != nil {
				return err
			}
			alike = alike[done:]
		}
		jobs = slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return !differs(j) })
	}
	return nil
}

// command returns what runs a linked program.
func (p *platform) command(path, cpu string) []string {
	switch {
	case p.emulator == "":
		return []string{path}
	case cpu == "":
		return []string{p.emulator, path}
	}
	return []string{p.emulator, "-cpu", cpu, path}
}

// runProcess runs scripts until the process dies, and returns how many jobs it has dealt with.
func (r *Runner) runProcess(ctx context.Context, e *executable, cpu string, jobs []*job) (done int, err error) {
	a := &r.platform.architecture
	// The reply to a first script shows that the program works at all, so that its death can be laid on a function.
	first := script{machine: a, arena: e.arena()}
	first.catchSignals(e.symbols[harnessPrefix+"fixpoint.trapped"].Value)
	header := headerWords * a.wordBytes
	input, replies := append(a.appendWords(nil, uint64(len(first.orders))), first.orders...), header
	for _, j := range jobs {
		input = a.appendWords(input, uint64(len(first.orders)+len(j.orders)))
		input = append(append(input, first.orders...), j.orders...)
		replies += header + j.shown
	}
	words := r.platform.command(e.path, cpu)
	result, err := r.config.Processes.Run(ctx, proc.Command{
		Path: words[0], Args: words[1:], Stdin: input, Stdout: 2*replies + pageSize, Stderr: 4096,
		CPU: runCPU, Memory: 2 << 30, Confine: Confine(r.config.Processes),
	})
	if err != nil {
		return 0, err
	}
	if len(result.Stdout) < header || result.Flooded || a.word(result.Stdout, 0) != 0 {
		return 0, errors.New(strings.TrimSuffix("the linked program does not start: "+firstLine(result), ": "))
	}
	output := result.Stdout[header:]
	for i, j := range jobs {
		if len(output) < header || uint64(len(output)-header) < a.word(output, 2) {
			j.observations, j.skipped = nil, endedEarly
			return i + 1, nil
		}
		signal, fault, size := a.word(output, 0), a.word(output, 1), int(a.word(output, 2))
		j.readReply(output[header:][:size])
		if signal != 0 {
			j.interrupted(e, signal, fault)
		}
		output = output[header+size:]
	}
	return len(jobs), nil
}
