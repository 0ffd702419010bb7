package diff

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/fixpoint/fixpoint/internal/installed"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/lit"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// Options say which two ways are compared. Package oracle describes them.
type Options struct {
	Target, Baseline string
	Lit              bool
	Bin, BaselineBin string
	Orders           []string
	Jobs             int
	Progress         func(done, files int)
}

// Open makes the target for a command.
type Open func(ctx context.Context, c toolcmd.Command) (judge.Target, error)

// Differ holds the compilers of both sides. It may be used from several goroutines.
type Differ struct {
	options Options
	open    Open
	limit   time.Duration
	// given holds the baseline's command and the target's, unless RUN lines give them.
	given [2]toolcmd.Command

	mu      sync.Mutex
	targets map[string]func() (judge.Target, error)
}

// The two sides.
const (
	baseline = iota
	target
)

// New checks the options, and the commands if they name any. The limit is the CPU time that open gives a compiler.
func New(ctx context.Context, o Options, limit time.Duration, open Open) (_ *Differ, err error) {
	err = o.check()
	if err != nil {
		return nil, err
	}
	d := &Differ{options: o, open: open, limit: limit, targets: map[string]func() (judge.Target, error){}}
	if o.Lit {
		return d, nil
	}
	for i, spec := range []string{cmp.Or(o.Baseline, o.Target), o.Target} {
		d.given[i], err = toolcmd.Split(spec)
		if err == nil {
			_, err = d.side(ctx, i, d.given[i])
		}
		if err != nil {
			d.Close()
			return nil, err
		}
	}
	a, b := d.given[baseline].Tool, d.given[target].Tool
	if a.MachineCode != b.MachineCode {
		d.Close()
		return nil, errors.New("one side prints machine code and the other IR, so they cannot be compared")
	}
	return d, nil
}

func (o Options) check() error {
	err := installed.CheckFolders(o.Bin, o.BaselineBin)
	if err != nil {
		return err
	}
	switch {
	case o.Lit && o.Target+o.Baseline != "":
		return errors.New("with --lit the RUN lines give the commands: choose the builds with --bin and --baseline-bin")
	case !o.Lit && o.Target == "":
		return errors.New("name the compiler with --target, or follow the tests' RUN lines with --lit")
	case len(o.Orders) != 0 && len(o.Orders) != 2:
		return errors.New("--orders takes the baseline's order and the new one, such as reverse,topological")
	case o.Baseline == "" && o.Bin == o.BaselineBin && (len(o.Orders) == 0 || o.Orders[0] == o.Orders[1]):
		return errors.New("there is nothing to compare with: give --baseline, --baseline-bin or two --orders")
	}
	return nil
}

// Close removes the temporary files of the compilers.
func (d *Differ) Close() {
	for _, opened := range d.targets {
		t, _ := opened() // one that failed has nothing to remove
		judge.Close(t)
	}
}

// side returns the compiler that one side uses for a command.
func (d *Differ) side(ctx context.Context, which int, c toolcmd.Command) (s side, err error) {
	bin := []string{d.options.BaselineBin, d.options.Bin}[which]
	if bin != "" {
		c = c.In(bin)
	} else if d.options.Lit {
		c = lit.Installed(c)
	}
	// Opening a tool costs a run of it, which a whole test suite shares.
	opened := c
	if d.options.Lit && c.Tool.Standard {
		opened = c.With()
	}
	s.target, err = d.target(ctx, opened)
	if err != nil {
		return s, err
	}
	tool, ok := s.target.(judge.Tool)
	if ok && len(opened.Options) != len(c.Options) {
		s.target, err = tool.Untrusted(c)
		if err != nil {
			return s, err
		}
	}
	s.command = c
	if !c.Tool.Standard {
		s.command = s.target.Profile().Command // it may have turned out to be built on MLIR
	}
	if len(d.options.Orders) > 0 {
		return s.inOrder(d.options.Orders[which])
	}
	return s, nil
}

func (d *Differ) target(ctx context.Context, c toolcmd.Command) (judge.Target, error) {
	d.mu.Lock()
	opened := d.targets[c.String()]
	if opened == nil {
		opened = sync.OnceValues(func() (judge.Target, error) { return d.open(ctx, c) })
		d.targets[c.String()] = opened
	}
	d.mu.Unlock()
	return opened()
}
