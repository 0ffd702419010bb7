// Package external judges compilers that are other programs, one program at a time or in batches. What is particular
// to a tool, it asks the tool's driver.
package external

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle/internal/driver"
)

// Tool implements judge.Tool.
type Tool struct {
	driver driver.Driver
	pace   *pace
	// lastBlamed is shared with the tools that With makes.
	lastBlamed *atomic.Pointer[blamed]
}

// New finds the tool that a command line names, and checks that it takes its options.
func New(ctx context.Context, c toolcmd.Command, limits judge.Limits) (*Tool, error) {
	d, err := driver.Open(ctx, c, limits)
	if err != nil {
		return nil, err
	}
	return &Tool{d, newPace(d.Startup()), new(atomic.Pointer[blamed])}, nil
}

// using returns the tool with a driver that does about as much work, so that it keeps its pace.
func (t *Tool) using(d driver.Driver) *Tool { return &Tool{d, t.pace, t.lastBlamed} }

func (t *Tool) replacing(d driver.Driver) *Tool { return &Tool{d, newPace(d.Startup()), t.lastBlamed} }

func (t *Tool) name() string { return t.driver.Command().Program }

func (t *Tool) traits() toolcmd.Tool { return t.driver.Command().Tool }

// With implements judge.Tool.
func (t *Tool) With(c toolcmd.Command) judge.Tool { return t.replacing(t.driver.With(c)) }

// Untrusted implements judge.Tool.
func (t *Tool) Untrusted(c toolcmd.Command) (judge.Tool, error) {
	if !t.driver.Limits().Confined {
		return nil, fmt.Errorf("%s takes options from a test only if it is confined", t.name())
	}
	err := cmp.Or(c.LoadsCode(), t.driver.MayRun(c))
	if err != nil {
		return nil, err
	}
	return t.With(c), nil
}

// WithPasses implements judge.Tool.
func (t *Tool) WithPasses(passes []toolcmd.Pass) judge.Tool {
	return t.replacing(t.driver.WithPasses(passes))
}

// Passes implements judge.Tool.
func (t *Tool) Passes(ctx context.Context) ([]toolcmd.Pass, error) { return t.driver.Passes(ctx) }

// Settings implements judge.Tool.
func (t *Tool) Settings(vary []string) []judge.Setting { return t.driver.Settings(vary) }

// Close implements judge.Tool.
func (t *Tool) Close() { t.driver.Close() }

// Profile says what the tool is. Its first call probes.
func (t *Tool) Profile() judge.Profile { return t.driver.Profile() }

// Abilities says which programs the tool takes. Its first call probes.
func (t *Tool) Abilities() judge.Abilities {
	runsCode := func() bool {
		_, err := t.runner(context.Background(), "")
		return err == nil
	}
	return judge.Abilities{Profile: t.Profile(), Reads: t.driver.Syntax(), RunsCode: runsCode, Compiles: t.driver.Compiles}
}

// Run implements judge.Tool.
func (t *Tool) Run(ctx context.Context, in judge.Invocation) (judge.Execution, error) {
	r, err := t.driver.Run(ctx, in)
	return r.Execution, err
}

// Read implements judge.Tool.
func (t *Tool) Read(ctx context.Context, p judge.Program) (*ir.Module, error) {
	if p.Module != nil {
		return p.Module, nil
	}
	return t.driver.Read(ctx, p)
}

// Respell implements judge.Tool.
func (t *Tool) Respell(ctx context.Context, text []byte) ([]byte, error) {
	return t.driver.Respell(ctx, text)
}
