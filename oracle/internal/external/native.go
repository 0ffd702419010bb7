package external

import (
	"bytes"
	"context"
	"errors"
	"sync"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/pack"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/driver"
	"github.com/fixpoint/fixpoint/oracle/internal/machine"
)

// runner returns what runs the tool's code for modules with that triple, or the reason why nothing can.
func (t *Tool) runner(ctx context.Context, triple string) (*machine.Runner, error) {
	reason := t.changesMeaning()
	if reason != nil {
		return nil, reason
	}
	return t.driver.Runner(ctx, triple)
}

// code returns the object of a program, with a way to get its assembly.
func (t *Tool) code(ctx context.Context, text, object []byte) machine.Code {
	return machine.Code{Object: object, Assembly: sync.OnceValue(func() []byte {
		r, _ := t.driver.Run(ctx, judge.Invocation{Input: text, CPU: 2 * t.driver.Limits().CPU}) // the same has just compiled
		return r.Stdout
	})}
}

// runCode compiles one program to an object and holds that against the interpreter.
func (t *Tool) runCode(ctx context.Context, p judge.Program, o judge.Options) (verdict.Result, error) {
	runner, err := t.runner(ctx, p.Module.Triple)
	if err != nil {
		return notRun(ctx, err)
	}
	object, err := driver.Object(ctx, t.driver, p.Text, 2*t.driver.Limits().CPU)
	if err != nil {
		return notRun(ctx, err)
	}
	program := p.Module
	if irfile.FormatOf("", p.Text) == irfile.LLVM && bytes.Contains(p.Text, []byte("*")) {
		program, err = llvm.ParseOpaque("", p.Text)
		if err != nil {
			return machine.NotRun(err.Error()), nil
		}
	}
	results, err := runner.Judge(ctx, []*ir.Module{program}, t.code(ctx, p.Text, object), o)
	if err != nil {
		return verdict.Result{}, err
	}
	return results[0], nil
}

// runPack holds the output of a whole pack against the interpreter.
func (b *batch) runPack(ctx context.Context, runner *machine.Runner, p *pack.Pack, in judge.Invocation, object []byte) (err error) {
	if !in.Object {
		// That was assembly, so the object takes a second run.
		object, err = driver.Object(ctx, b.tool.driver, in.Input, 2*in.CPU)
		if err != nil {
			return ctx.Err()
		}
	}
	programs := make([]*ir.Module, len(p.Members))
	for i, place := range p.Members {
		programs[i] = b.programs[place]
	}
	results, err := runner.Judge(ctx, programs, b.tool.code(ctx, in.Input, object), b.options)
	for i := 0; i < len(results) && err == nil; i++ {
		err = b.judged(ctx, p.Members[i], results[i])
	}
	return err
}

// notRun is the verdict on code that could not be built, or an error if the set-up is at fault.
func notRun(ctx context.Context, why error) (verdict.Result, error) {
	err := machine.Classify(why)
	if errors.Is(err, machine.ErrSetup) {
		return verdict.Result{}, err
	}
	return machine.NotRun(why.Error()), ctx.Err()
}

// Harness implements judge.Tool.
func (t *Tool) Harness(ctx context.Context, p judge.Program, failure verdict.Result) (string, []string) {
	m, err := llvm.ParseOpaque(p.Name, p.Text)
	if err != nil {
		return "", nil
	}
	runner, err := t.runner(ctx, m.Triple)
	if err != nil {
		return "", nil
	}
	object, err := driver.Object(ctx, t.driver, p.Text, 2*t.driver.Limits().CPU)
	harness := runner.Standalone(m, object, failure)
	if err != nil || harness.Text == "" {
		return "", nil
	}
	profile := t.Profile()
	command := profile.Reading(profile.Command, p.Text)
	if t.driver.ImposesOrder() {
		command = command.Plus("-" + verdict.OrderFlag)
	}
	return harness.Text, harness.Commands(command, profile.Reading(profile.Calling(), []byte(harness.Text)))
}
