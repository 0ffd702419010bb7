package driver

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/oracle/internal/coverage"
	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

// covered is the coverage of one binary, which is set up when it is first needed.
type covered struct {
	once   sync.Once
	blocks *coverage.Map
	err    error
}

func (c *covered) close() {
	c.once.Do(func() { c.err = errors.New("it has been closed") })
	if c.blocks != nil {
		c.blocks.Close()
	}
}

func (filter) Coverage() (*coverage.Map, error) {
	return nil, errors.New("it is not one of LLVM's tools")
}

func (t llvmTool) Coverage() (*coverage.Map, error) {
	return t.cover(plainProgram, coverage.Symbols{
		Namespace: mangled.LLVM,
		Start:     []string{mangled.RunModulePasses, mangled.RunLegacyPasses},
		After: []coverage.After{
			{Symbol: mangled.InvalidateFunction, Arg: 1, Name: mangled.ValueName},
			{Symbol: mangled.InvalidateModule},
			{Symbol: mangled.RemoveDeadPasses, Arg: 2},
		},
	})
}

// Coverage credits no function, since most passes take a whole module at once.
func (t mlirOpt) Coverage() (*coverage.Map, error) {
	return t.cover("module {}\n", coverage.Symbols{Namespace: mangled.MLIR, Start: []string{mangled.RunOperationPasses}})
}

func (f filter) cover(program string, symbols coverage.Symbols) (*coverage.Map, error) {
	f.covered.once.Do(func() { f.covered.blocks, f.covered.err = f.newCoverage(program, symbols) })
	return f.covered.blocks, f.covered.err
}

// newCoverage runs the tool once to see what code it loads, and once more to see that the patched copy works.
func (f filter) newCoverage(program string, symbols coverage.Symbols) (*coverage.Map, error) {
	trace := func(setup func(*ptrace.Tracee) error) error {
		r, err := f.With(f.command).Run(f.probing, judge.Invocation{Input: []byte(program), CPU: 2 * probeCPU, Discard: true, Setups: []func(*ptrace.Tracee) error{setup}})
		err = cmp.Or(err, r.Untraced)
		if err == nil && r.Ending == judge.Crashed {
			err = fmt.Errorf("it fails when it is traced: %s", r.Message)
		}
		return err
	}
	var space *ptrace.Space
	err := trace(func(t *ptrace.Tracee) error { space = t.Space; return nil })
	if err != nil {
		return nil, err
	}
	if space == nil {
		return nil, errors.New("it ends without reading its input")
	}
	folder, err := f.processes.Scratch()
	if err != nil {
		return nil, err
	}
	blocks, err := coverage.New(folder, f.command.Tool.Name, space, symbols)
	if err != nil {
		return nil, err
	}
	recording := blocks.Record()
	err = cmp.Or(trace(recording.Setup), recording.Err)
	if err != nil || recording.IsEmpty() {
		blocks.Close()
		return nil, cmp.Or(err, errors.New("it lacks the symbols of its pass manager"))
	}
	return blocks, nil
}
