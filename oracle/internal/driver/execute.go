package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

const (
	// Output may be this much larger than the input, and then some, before it counts as a flood.
	outputGrowth = 16
	leastOutput  = 32 << 20
	keptStderr   = 16 << 20
	// keptLog holds the passes of some twenty thousand functions.
	keptLog  = 512 << 20
	probeCPU = 2 * time.Second
	// fastHeap has glibc use huge pages and keep more freed memory at hand, which saves opt a tenth of its time.
	fastHeap = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=4194304:glibc.malloc.tcache_count=4000"
)

// execute runs a command that has all its options but the invocation's extra ones. A run that does not finish counts
// only if the tool still works.
func (f filter) execute(ctx context.Context, command toolcmd.Command, in judge.Invocation) (ending.Run, error) {
	r, err := f.executeOnce(ctx, command, in)
	if errors.Is(err, ending.ErrKilled) {
		r, err = f.executeOnce(ctx, command, in) // one stray signal should not end a campaign
	}
	if err != nil {
		return r, err
	}
	return r, f.control.Check(r, in, func(c toolcmd.Command, in judge.Invocation) (ending.Run, error) {
		return f.executeOnce(ctx, c, in)
	})
}

func (f filter) executeOnce(ctx context.Context, command toolcmd.Command, in judge.Invocation) (ending.Run, error) {
	c := f.process(f.path, in.Input)
	c.Args, c.CPU, c.Abort = command.Plus(in.Extra...).Arguments(), cmp.Or(in.CPU, c.CPU), in.Dump
	if c.Confine == nil && f.mustConfine() {
		c.Confine = &proc.Confinement{}
	}
	if slices.ContainsFunc(command.Arguments(), func(arg string) bool { return strings.Contains(arg, toolcmd.InputFile) }) && !command.Tool.Standard {
		dir, err := f.processes.Scratch()
		if err != nil {
			return ending.Run{}, err
		}
		defer os.RemoveAll(dir)
		path := filepath.Join(dir, "input"+irfile.FormatOf("", in.Input).Extension())
		err = os.WriteFile(path, in.Input, 0o600)
		if err != nil {
			return ending.Run{}, err
		}
		for i, arg := range c.Args {
			c.Args[i] = strings.ReplaceAll(arg, toolcmd.InputFile, path)
		}
	}
	if in.Packed {
		c.Env = append(c.Env, fastHeap)
	}
	seen := observe.Observe(&c, in)
	var sampler observe.Sampler
	if in.Profile {
		c.Stderr = keptLog
		sampler.Watch(&c, f.startup/2)
	}
	result, err := f.processes.Run(ctx, c)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w: %w", judge.ErrSetup, err)
	}
	err = cmp.Or(ctx.Err(), f.unchanged(), err)
	if err != nil {
		return ending.Run{}, err
	}
	if seen.Abandoned && in.Watch.From > 0 {
		in.Watch = judge.Watch{}
		return f.executeOnce(ctx, command, in)
	}
	r, err := ending.Of(ending.Facts{Result: result, Command: command, Seen: *seen, MemoryLimit: c.Memory})
	if err != nil {
		return r, err
	}
	if seen.Printed && r.Ending == judge.Crashed || seen.Spoiled && r.Ending == judge.Finished {
		in.Watch = judge.Watch{} // nothing that the tracer may have caused is held against the tool
		return f.executeOnce(ctx, command, in)
	}
	r.Samples = sampler.Samples()
	only := f.With(f.command).OnlyPass()
	if only != "" && r.Ending != judge.Rejected && r.Ending != judge.Finished {
		r.Pass = only
	}
	return r, nil
}

func (b *binary) process(path string, input []byte) proc.Command {
	c := proc.Command{
		Path: path, Stdin: input, CPU: b.limits.CPU, Memory: b.limits.Memory,
		Stdout: leastOutput + outputGrowth*len(input), Stderr: keptStderr,
		// A symbolizer takes seconds, and release builds have only the symbols that are printed anyway.
		Env: []string{"LLVM_DISABLE_SYMBOLIZATION=1", "LLVM_DISABLE_CRASH_REPORT=1"},
	}
	if b.confined() {
		c.Confine = &proc.Confinement{}
	}
	return c
}

// toOutput returns the option that sends a standard tool's output where an invocation wants it.
func toOutput(in judge.Invocation) []string {
	if in.Discard {
		return []string{"-o", os.DevNull}
	}
	return []string{"-o", "-"}
}

// probe runs the tool once under other options, and remembers. One that cannot run finds nothing; the check that
// follows it reports why.
func (f filter) probe(c toolcmd.Command, program string) ending.Run {
	return f.probes.get(c.String()+"\n"+program, func() ending.Run {
		r, err := filter{binary: f.binary}.With(c).Run(f.probing, judge.Invocation{Input: []byte(program), CPU: probeCPU})
		if err != nil {
			r.Ending = judge.Stalled
		}
		return r
	})
}

// bare returns the tool with only these options.
func (f filter) bare(options ...string) toolcmd.Command { return f.command.With().Plus(options...) }

var versionLine = regexp.MustCompile(`(?m)^\s*(.*LLVM version .*\S)`)

// banner returns a part of what a standard tool says of its version.
func (f filter) banner(part *regexp.Regexp) string {
	return firstGroup(part, f.probe(f.bare("--version"), "").Stdout)
}

func firstGroup(pattern *regexp.Regexp, text []byte) string {
	match := pattern.FindSubmatch(text)
	if match != nil {
		return string(match[1])
	}
	return ""
}

// refusal returns the error for a trivial program that the tool did not take, or nil.
func (f filter) refusal(r ending.Run) error {
	f.startup = r.CPU
	if r.Ending != judge.Rejected && r.Ending != judge.Unsupported {
		return nil
	}
	_, complaint, prefixed := strings.Cut(r.Message, f.name+": ")
	if !prefixed {
		complaint = r.Message
	}
	return fmt.Errorf("%s: %s", f.name, complaint)
}
