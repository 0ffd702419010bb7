// Package builtin makes the built-in compiler a target: it compiles in every order and judges each output.
package builtin

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/fixpoint/fixpoint/compiler"
	"github.com/fixpoint/fixpoint/internal/engine"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

type target struct {
	profile  judge.Profile
	compiler engine.Compiler
	// native is set by --emit asm.
	native *native
	// checkers keeps scratch space, for each effort, from one check to the next.
	checkers [judge.Skip + 1]sync.Pool
}

// New returns the target for a command line whose first word is "builtin".
// The compiler counts steps, and gets as many as the CPU limit stands for. The memory limit binds only the assembler.
func New(command toolcmd.Command, limits judge.Limits) (judge.Target, error) {
	options, assembly, err := parseFlags(command.Arguments())
	if err != nil {
		return nil, fmt.Errorf("builtin: %w; it takes --fault NAME, --rules FILE, --passes LIST and --emit ir or asm", err)
	}
	c, err := compiler.New(options)
	if err != nil {
		return nil, err
	}
	profile := judge.Profile{
		Command: command, ShardSize: 1000, Version: "builtin", Limits: limits,
		Orders: []string{judge.Topological, judge.Reverse},
	}
	info, ok := debug.ReadBuildInfo()
	if ok {
		profile.Version = strings.TrimSpace("builtin " + info.Main.Version)
	}
	t := &target{profile: profile, compiler: sealed.Open(c)}
	if assembly {
		t.native, err = newNative(limits)
		if err != nil {
			return nil, err
		}
	}
	return t, nil
}

// Close removes the temporary files of --emit asm.
func (t *target) Close() {
	if t.native != nil {
		t.native.processes.Close()
	}
}

func parseFlags(args []string) (o compiler.Options, assembly bool, err error) {
	flags := flag.NewFlagSet("builtin", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Func("fault", "", func(name string) error {
		o.Fault += "," + name
		return nil
	})
	flags.Func("rules", "", func(path string) error {
		o.RuleFiles = append(o.RuleFiles, path)
		return nil
	})
	flags.Func("passes", "", func(list string) error {
		o.Passes = append(o.Passes, strings.Split(list, ",")...)
		return nil
	})
	emit := ""
	flags.Func("emit", "", func(form string) error {
		switch {
		case form != "asm" && form != "ir":
			return errors.New("no such form")
		case emit != "" && emit != form:
			return errors.New("it contradicts --emit " + emit)
		}
		emit = form
		return nil
	})
	err = flags.Parse(args)
	if err == nil && flags.NArg() > 0 {
		err = fmt.Errorf("unexpected word %q", flags.Arg(0))
	}
	return o, emit == "asm", err
}

func (t *target) Profile() judge.Profile { return t.profile }

func (t *target) Abilities() judge.Abilities {
	return judge.Abilities{Profile: t.profile, Reads: ir.AllSyntax, RunsCode: func() bool { return t.native != nil }}
}

func (t *target) Check(ctx context.Context, p judge.Program, o judge.Options) (judge.Outcome, error) {
	if p.Module == nil {
		var err error
		p.Module, err = irtext.Parse(p.Name, p.Text)
		if err != nil {
			return judge.Outcome{}, judge.Reject(err)
		}
	}
	outcomes, err := t.CheckBatch(ctx, []*ir.Module{p.Module}, o)
	if err != nil {
		return judge.Outcome{}, err
	}
	outcome := outcomes[0]
	i := slices.IndexFunc(p.Module.Funcs, isLeftAlone)
	if i >= 0 && outcome.Verdict == verdict.OK && !p.Module.MLIR {
		outcome.Verdict, outcome.Function = verdict.Unknown, p.Module.Funcs[i].Name
		outcome.Reason = "the built-in compiler does not know " + p.Module.Funcs[i].Unknown()
	}
	return outcome, nil
}

func isLeftAlone(f *ir.Func) bool { return !f.IsDeclaration() && f.HasUnknown() }

func (t *target) CheckBatch(ctx context.Context, programs []*ir.Module, o judge.Options) ([]judge.Outcome, error) {
	c, _ := t.checkers[o.Effort].Get().(*checker)
	if c == nil {
		c = newChecker(t, o.Effort)
	}
	// A checker's buffers keep the programs that filled them alive, so one that has seen a large program is dropped.
	const largeProgram = 1000
	if !slices.ContainsFunc(programs, func(m *ir.Module) bool { return m.Size() > largeProgram }) {
		defer t.checkers[o.Effort].Put(c)
	}
	err := c.configure(o)
	if err != nil {
		return nil, err
	}
	outcomes := make([]judge.Outcome, len(programs))
	var builds []build
	for i, src := range programs {
		outcomes[i], err = c.check(ctx, src)
		if err != nil {
			return nil, err
		}
		if t.native != nil && o.Effort != judge.Skip && !outcomes[i].Verdict.IsFailure() {
			builds = append(builds, c.builds(src, &outcomes[i])...)
		}
	}
	if len(builds) > 0 {
		return outcomes, t.native.run(ctx, builds, o)
	}
	return outcomes, ctx.Err()
}
