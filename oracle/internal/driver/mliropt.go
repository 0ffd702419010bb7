package driver

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/mlir"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
)

const (
	genericOption = "--mlir-print-op-generic"
	// A tool built on MLIR may have no other dialect in common with it.
	emptyModule = "module {}\n"
)

// mlirOpt drives mlir-opt and the tools that are built on it, such as circt-opt.
type mlirOpt struct{ filter }

// builtOnMLIR reports whether a program of unknown name prints a module in generic form when it is asked to.
func builtOnMLIR(ctx context.Context, f filter) bool {
	// One that cannot run is reported when it is first used.
	r, _ := f.execute(ctx, f.bare(genericOption), judge.Invocation{Input: []byte(emptyModule), CPU: probeCPU})
	return r.Ending == judge.Finished && bytes.Contains(r.Stdout, []byte(`"builtin.module"`))
}

func (t mlirOpt) start(ctx context.Context) error {
	r, err := t.run(ctx, judge.Invocation{Input: []byte(emptyModule), CPU: probeCPU, Discard: true})
	refusal := t.refusal(r)
	if err == nil && r.Complaint.Line == 0 { // a pass may decline an empty module
		return refusal
	}
	return err
}

func (t mlirOpt) Profile() judge.Profile { return t.profile(t.banner(versionLine)) }

func (t mlirOpt) Syntax() (reads ir.Syntax) {
	for feature, operation := range map[ir.Syntax]string{
		ir.MLIROverflow:     "%y = arith.trunci %x overflow<nsw> : i32 to i8",
		ir.MLIRExact:        "%y = arith.shrsi %x, %x exact : i32",
		ir.MLIRIntegerLoops: "scf.for %i = %x to %x step %x : i32 {}",
	} {
		if t.probe(t.bare(), "func.func @f(%x: i32) {\n  "+operation+"\n  return\n}\n").Ending == judge.Finished {
			reads |= feature
		}
	}
	return reads
}

// Orders are those of the greedy rewriter, if the command line runs it and leaves its order open.
func (t mlirOpt) Orders() []string {
	if slices.ContainsFunc(t.passes(), leavesOrderOpen) {
		return []string{judge.Topological, judge.Reverse}
	}
	return t.filter.Orders()
}

func leavesOrderOpen(p toolcmd.Pass) bool {
	return p.Name() == toolcmd.Canonicalize && !strings.Contains(p.Parameters(), "top-down")
}

func (t mlirOpt) InOrder(topological bool) Driver {
	passes := t.passes()
	for i, p := range passes {
		if leavesOrderOpen(p) {
			passes[i] = p.WithOption("top-down=" + strconv.FormatBool(topological))
		}
	}
	return t.WithPasses(passes)
}

func (t mlirOpt) run(ctx context.Context, in judge.Invocation) (ending.Run, error) {
	// One thread puts the work, and so the stack dump, in the thread that gets the signal.
	const oneThread = "mlir-disable-threading"
	return t.execute(ctx, t.command.WithoutFiles().Without(oneThread).Plus("--"+oneThread).Plus(toOutput(in)...), in)
}

// Run tells apart what the tool reports alike: bad input, a pass that declines, and invalid output.
func (t mlirOpt) Run(ctx context.Context, in judge.Invocation) (ending.Run, error) {
	r, err := t.run(ctx, in)
	if err != nil || r.Ending != judge.Rejected || r.Complaint.Line == 0 || len(t.passes()) == 0 {
		return r, err
	}
	bare, err := t.WithPasses(nil).Run(ctx, judge.Invocation{Input: in.Input, Discard: true})
	if err != nil || bare.Ending != judge.Finished {
		return r, err
	}
	in.Discard, in.Dump, in.Extra = true, false, []string{"--verify-each=false"}
	unverified, err := t.run(ctx, in)
	r.Pass = t.OnlyPass()
	return ending.AfterReading(r, unverified), err
}

// Read has the tool spell in generic form what Fixpoint cannot read.
func (t mlirOpt) Read(ctx context.Context, p judge.Program) (*ir.Module, error) {
	m, unreadable := mlir.Parse(p.Name, p.Text)
	if unreadable == nil || len(bytes.TrimSpace(p.Text)) == 0 {
		return m, unreadable
	}
	r, err := t.WithPasses(nil).Run(ctx, judge.Invocation{Input: p.Text, Extra: []string{genericOption}, CPU: max(t.limits.CPU, probeCPU)})
	switch {
	case err != nil:
		return nil, err
	case r.Ending == judge.Finished:
		return mlir.Parse(p.Name+" in generic form", r.Stdout)
	case r.Complaint.Line > 0:
		// The tool knows more syntax, so its complaint is the one to believe.
		return nil, fmt.Errorf("%s:%d:%d: %s", p.Name, r.Complaint.Line, r.Complaint.Column, r.Message)
	}
	// It may be the parser or the verifier that fails.
	return mlir.ParseAny(p.Name, p.Text)
}

var genericOp = regexp.MustCompile(`"\w+\.[\w.]+"\(`)

// Respell has the tool print in custom form the operations that Fixpoint can only print in generic form.
func (t mlirOpt) Respell(ctx context.Context, text []byte) ([]byte, error) {
	if !genericOp.Match(text) {
		return text, nil
	}
	r, err := t.With(t.command.Only("allow-unregistered-dialect", "load-dialect-plugin")).Run(ctx, judge.Invocation{Input: text})
	if err != nil || r.Ending != judge.Finished {
		return text, err
	}
	return append(bytes.TrimSpace(r.Stdout), '\n'), nil
}

// runsPasses tells an option that runs something from one that only says how to read or print.
func runsPasses(o toolcmd.Option) bool {
	others := []string{"mlir-", "allow-", "verify-", "split-input", "no-implicit", "load-", "debug", "dump-", "emit-", "irdl-", "log-"}
	return o.Name() != "" && !o.Is("o") && !slices.ContainsFunc(others, func(start string) bool { return strings.HasPrefix(o.Name(), start) })
}

func (t mlirOpt) passes() (passes []toolcmd.Pass) {
	for _, o := range t.command.Where(runsPasses).Options {
		if o.IsPipeline() {
			passes = append(passes, toolcmd.ParsePipeline(o.Value())...)
		} else {
			passes = append(passes, toolcmd.Pass{Text: strings.TrimSuffix(o.Name()+"{"+o.Value()+"}", "{}")})
		}
	}
	return passes
}

func (t mlirOpt) Passes(context.Context) ([]toolcmd.Pass, error) { return t.passes(), nil }

func (t mlirOpt) WithPasses(passes []toolcmd.Pass) Driver {
	c := t.command.Where(func(o toolcmd.Option) bool { return !runsPasses(o) })
	if len(passes) > 0 && len(passes[0].Within) > 0 {
		return t.With(c.Plus("--pass-pipeline=" + toolcmd.SpellPipeline(passes)))
	}
	for _, p := range passes {
		c = c.Plus(strings.TrimSuffix("--"+p.Name()+"="+p.Parameters(), "="))
	}
	return t.With(c)
}

func (t mlirOpt) OnlyPass() string {
	passes := t.passes()
	if len(passes) == 1 {
		return passes[0].Name()
	}
	return ""
}

func (t mlirOpt) Steps(context.Context, []byte, time.Duration) (steps []string, _ error) {
	for _, p := range t.passes() {
		steps = append(steps, p.Name())
	}
	return steps, nil
}

func (t mlirOpt) FirstSteps(n int) Driver { return t.WithPasses(t.passes()[:n]) }
