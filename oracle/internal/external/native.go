package external

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/pack"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/machine"
)

// machines holds, for each triple that modules name, what runs a code generator's output.
type machines struct {
	mu    sync.Mutex
	found map[string]func() (*machine.Runner, error)
}

var (
	layoutLine = regexp.MustCompile(`target datalayout = "(.*)"`)
	tripleLine = regexp.MustCompile(`target triple = "(.*)"`)
)

// machineFor returns the runner for modules with that triple, which the command line may override.
func (t *Tool) machineFor(ctx context.Context, triple string) (*machine.Runner, error) {
	t.machines.mu.Lock()
	find := t.machines.found[triple]
	if find == nil {
		find = sync.OnceValues(func() (*machine.Runner, error) { return t.newMachine(context.WithoutCancel(ctx), triple) })
		t.machines.found[triple] = find
	}
	t.machines.mu.Unlock()
	return find()
}

func (t *Tool) newMachine(ctx context.Context, triple string) (*machine.Runner, error) {
	own := t.withOptions(t.written)
	if reason := own.changesMeaning(); reason != "" {
		return nil, errors.New(reason)
	}
	// Thunks are compiled with only the options that may change a calling convention.
	var choosing, passing []string
	for _, name := range []string{"mtriple", "march", "mcpu", "mattr", "target-abi"} {
		for _, value := range optionValues(own.options, name) {
			if passing = append(passing, "-"+name+"="+value); name == "mtriple" || name == "march" {
				choosing = append(choosing, "-"+name+"="+value)
			}
		}
	}
	plain := t.withOptions(choosing)
	r, err := plain.run(ctx, judge.Invocation{Input: llvm.Print(&ir.Module{Triple: triple}), Extra: printOptions(judge.Llc)})
	if err != nil {
		return nil, err
	}
	config := machine.Config{
		Processes: t.runner, DataLayout: firstGroup(layoutLine, r.Stdout),
		Triple:  cmp.Or(firstGroup(tripleLine, r.Stdout), optionValue(choosing, "mtriple", "march")),
		Thunks:  t.withOptions(passing).compileModule,
		Runtime: plain.compileModule,
	}
	if config.Triple == "" {
		config.Triple = t.abilities().triple()
	}
	if strings.HasPrefix(config.Triple, "x86") {
		// Old code generators pass half in integer registers, and libgcc's helpers take it in others.
		r, err = plain.run(ctx, judge.Invocation{Input: []byte(halfProgram)})
		if bytes.Contains(r.Stdout, []byte("__gnu_h2f_ieee")) {
			config.Unusable = func(symbol string) bool { return strings.HasPrefix(symbol, "__") && strings.Contains(symbol, "hf") }
		}
	}
	if err != nil {
		return nil, err
	}
	return machine.New(ctx, config)
}

const halfProgram = "define float @f(half %x) {\n  %y = fpext half %x to float\n  ret float %y\n}\n"

// forObjects returns the tool set to write an object file.
func (t *Tool) forObjects() *Tool {
	other := t.plus()
	other.options = append(slices.DeleteFunc(other.options, func(o string) bool { return strings.Contains(o, "-filetype=") }), "-filetype=obj")
	return other
}

func (t *Tool) compileModule(ctx context.Context, m *ir.Module) ([]byte, error) {
	return t.compileObject(ctx, llvm.Print(m), t.pace.budget(m.Size())+probeCPU)
}

func (t *Tool) compileObject(ctx context.Context, text []byte, cpu time.Duration) ([]byte, error) {
	r, err := t.forObjects().run(ctx, judge.Invocation{Input: text, CPU: cpu})
	if err == nil && r.Ending != judge.Finished {
		err = errors.New("compiling it to run failed: " + cmp.Or(r.Message, "it passed a limit"))
	}
	return r.Stdout, err
}

// runCode compiles one program to an object and holds that against the interpreter.
func (t *Tool) runCode(ctx context.Context, s subject, o judge.Options) (verdict.Result, error) {
	runner, err := t.machineFor(ctx, s.module.Triple)
	if err != nil {
		return machine.NotRun(err.Error()), ctx.Err()
	}
	object, err := t.compileObject(ctx, s.text, 2*t.limits.CPU)
	if err != nil {
		return machine.NotRun(err.Error()), ctx.Err()
	}
	program := s.module
	if !irfile.IsBitcode(s.text) && bytes.Contains(s.text, []byte("*")) {
		if program, err = llvm.ParseOpaque("", s.text); err != nil {
			return verdict.Result{}, err
		}
	}
	results, err := runner.Judge(ctx, []*ir.Module{program}, object, o)
	return results[0], err
}

// runPack holds the object of a whole pack against the interpreter.
func (b *batch) runPack(ctx context.Context, runner *machine.Runner, p *pack.Pack, object []byte) error {
	programs := make([]*ir.Module, len(p.Members))
	for i, place := range p.Members {
		programs[i] = b.programs[place]
	}
	results, err := runner.Judge(ctx, programs, object, b.options)
	for i := 0; i < len(results) && err == nil; i++ {
		err = b.judged(ctx, p.Members[i], results[i])
	}
	return err
}
