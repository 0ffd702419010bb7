package builtin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/fixpoint/fixpoint/compiler"
	"github.com/fixpoint/fixpoint/internal/engine"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/pack"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/machine"
)

const (
	triple = "x86_64-unknown-linux-gnu"
	// machinePass names instruction selection and register allocation in a finding.
	machinePass = "x86"
	// packSize is how many programs share one link.
	packSize = 1000
)

// errAssembler marks assembly that cc refuses, which is the compiler's fault.
var errAssembler = errors.New("the assembler rejects the output")

// native assembles the compiler's output and runs it.
type native struct {
	cc        string
	limits    judge.Limits
	processes *proc.Runner
	// sound has no fault and no added rule. It compiles the code around the code under test.
	sound engine.Compiler

	mu sync.Mutex
	// runners has one for each data layout.
	runners map[string]*machine.Runner
}

func newNative(limits judge.Limits) (*native, error) {
	cc, err := exec.LookPath("cc")
	if err != nil || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return nil, errors.New("builtin --emit asm runs its output, which takes cc and Linux on x86-64")
	}
	sound, err := compiler.New(compiler.Options{})
	if err != nil {
		return nil, err
	}
	processes, err := proc.NewRunner()
	if err != nil {
		return nil, err
	}
	return &native{cc: cc, limits: limits, processes: processes, sound: sealed.Open(sound), runners: map[string]*machine.Runner{}}, nil
}

func (n *native) runner(dataLayout string) (r *machine.Runner, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	r = n.runners[dataLayout]
	if r != nil {
		return r, nil
	}
	config := machine.Config{Processes: n.processes, Triple: triple, DataLayout: dataLayout, Compile: n.compile, Plain: n.compile, NeedsLibc: true}
	r, err = machine.New(config)
	if err == nil {
		n.runners[dataLayout] = r
	}
	return r, err
}

func (n *native) compile(ctx context.Context, m *ir.Module) ([]byte, error) {
	out, err := n.sound.Compile(ctx, m, engine.Run{})
	if err != nil {
		return nil, err
	}
	if out.Failure != nil {
		return nil, errors.New("compiling its callers failed: " + out.Failure.Reason)
	}
	return n.object(ctx, out.Module)
}

func (n *native) object(ctx context.Context, compiled *ir.Module) ([]byte, error) {
	text, err := n.sound.Assemble(compiled)
	if err != nil {
		return nil, err
	}
	dir, err := n.processes.Scratch()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "code.o")
	confinement := machine.Confine(n.processes, dir)
	if confinement != nil {
		confinement.Children = true // cc starts the assembler
	}
	result, err := n.processes.Run(ctx, proc.Command{
		Path: n.cc, Args: []string{"-c", "-x", "assembler", "-", "-o", path}, Env: []string{"LC_ALL=C"}, Stdin: text,
		CPU: 10 * n.limits.CPU, Memory: n.limits.Memory, Stderr: 4096, Confine: confinement,
	})
	if err != nil {
		return nil, err
	}
	err = machine.DiskError(result.Stderr)
	if err != nil {
		return nil, err
	}
	// Only a message about a line of the input is about the compiler.
	for line := range strings.Lines(string(result.Stderr)) {
		place, message, ok := strings.Cut(line, ": Error: ")
		if ok && strings.HasPrefix(place, "{standard input}:") {
			return nil, fmt.Errorf("%w: %s", errAssembler, strings.TrimSpace(message))
		}
	}
	if !result.Succeeded() {
		return nil, errors.New("cc failed to assemble it")
	}
	return os.ReadFile(path)
}

// build is one compiled form of one program.
type build struct {
	src, compiled *ir.Module
	orders        []string
	outcome       *judge.Outcome
}

// run holds the machine code of each build against its source, and records what is worse than its outcome so far.
func (n *native) run(ctx context.Context, builds []build, o judge.Options) error {
	modules := make([]*ir.Module, len(builds))
	var queue []int
	for i, b := range builds {
		b.outcome.Judged, modules[i] = false, b.compiled
		_, err := n.sound.Assemble(b.compiled)
		if err != nil {
			b.record(verdict.Result{Verdict: verdict.Unknown, Reason: err.Error()})
		} else {
			queue = append(queue, i)
		}
	}
	for len(queue) > 0 {
		var p *pack.Pack
		p, queue = pack.First(modules, queue, packSize)
		results, err := n.runPack(ctx, builds, p, o)
		if err != nil {
			return err
		}
		for i, r := range results {
			if len(p.Members) > 1 && r.Verdict.IsFailure() {
				alone, _ := pack.First(modules, p.Members[i:i+1], 1)
				again, err := n.runPack(ctx, builds, alone, o)
				if err != nil {
					return err
				}
				r = again[0]
			}
			builds[p.Members[i]].record(r)
		}
	}
	return ctx.Err()
}

// runPack returns a result for each member. If the pack does not assemble, that is the result for all.
func (n *native) runPack(ctx context.Context, builds []build, p *pack.Pack, o judge.Options) (results []verdict.Result, err error) {
	sources := make([]*ir.Module, len(p.Members))
	for i, member := range p.Members {
		sources[i] = builds[member].src
	}
	var object []byte
	runner, err := n.runner(p.Module.DataLayout)
	if err == nil {
		object, err = n.object(ctx, p.Module)
		if errors.Is(err, errAssembler) {
			return slices.Repeat([]verdict.Result{{Verdict: verdict.Crash, Reason: err.Error()}}, len(sources)), nil
		}
	}
	if err == nil {
		results, err = runner.Judge(ctx, sources, machine.Code{Object: object}, o)
	}
	err = machine.Classify(err)
	if errors.Is(err, machine.ErrSetup) {
		return nil, err
	}
	if err != nil {
		return slices.Repeat([]verdict.Result{machine.NotRun(err.Error())}, len(sources)), nil
	}
	return results, nil
}

func (b build) record(r verdict.Result) {
	judged := b.outcome.Judged || r.Judged
	if r.Verdict.IsFailure() {
		r.Pass, r.Orders = machinePass, b.orders
	}
	if verdict.Graver(r.Verdict, b.outcome.Verdict) {
		b.outcome.Result = verdict.Signed(r)
	}
	b.outcome.Judged = judged
}
