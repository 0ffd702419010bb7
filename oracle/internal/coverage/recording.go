package coverage

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

// Symbols name the places in a compiler that coverage needs, by the starts of their mangled names.
type Symbols struct {
	// Namespace marks the modules that are the compiler.
	Namespace string
	// Start runs once there is input. What ran before it is not counted.
	Start string
	// Function has what compiles one function of the input, and which of its arguments that is. Name returns its name.
	Function map[string]int
	Name     string
	// Rewrite lists what the combiner calls to replace a value.
	Rewrite []string
}

func (s Symbols) modules(space *ptrace.Space) []ptrace.Module {
	modules := slices.DeleteFunc(slices.Clone(space.Modules), func(m ptrace.Module) bool { return len(m.Lookup(s.Namespace)) == 0 })
	slices.SortStableFunc(modules, func(a, b ptrace.Module) int { return cmp.Or(cmp.Compare(b.Size, a.Size), cmp.Compare(a.Path, b.Path)) })
	return modules
}

// Recording is what some runs of the compiler did, one after the other.
type Recording struct {
	// Functions is keyed by the functions of the input. Under "" is what ran outside all of them.
	Functions map[string]*judge.Reach
	// Err says why a run was not recorded.
	Err error

	m       *Map
	watched []judge.Block
}

// Record returns an empty recording. If blocks are watched, it reports them for every function that runs them, and
// counts rewrites.
func (m *Map) Record(watched []judge.Block) *Recording {
	return &Recording{Functions: map[string]*judge.Reach{}, m: m, watched: slices.Sorted(slices.Values(watched))}
}

// run is the recording of one process.
type run struct {
	*Recording
	t      *ptrace.Tracee
	mapped bool
	// function is being compiled for as long as the stack holds caller at the place frame.
	function, frame, caller uint64
	// reach is nil until the function's name is needed, since asking for it takes several traps.
	reach *judge.Reach
	// disarmed lists the watched blocks that have no breakpoint.
	disarmed []judge.Block
}

// Setup prepares a process that has not read its input yet.
func (r *Recording) Setup(t *ptrace.Tracee) error {
	u := &run{Recording: r, t: t, disarmed: slices.Clone(r.watched)}
	symbols := r.m.symbols
	err := u.hook([]string{symbols.Start}, u.start)
	for prefix, arg := range symbols.Function {
		err = errors.Join(err, u.hook([]string{prefix}, func() error { return u.enter(t.Arg(arg)) }))
	}
	if len(r.watched) > 0 {
		err = errors.Join(err, u.hook(symbols.Rewrite, func() error {
			u.current().Rewrites++
			return nil
		}))
	}
	return err
}

func (u *run) hook(prefixes []string, f func() error) (err error) {
	for _, prefix := range prefixes {
		for _, symbol := range u.t.Lookup(prefix) {
			err = errors.Join(err, u.t.Hook(symbol.Address, f))
		}
	}
	return err
}

// start maps the patched code. If that fails, the process goes on without.
func (u *run) start() error {
	if u.mapped {
		return nil
	}
	u.mapped = true
	modules := u.m.symbols.modules(u.t.Space)
	if !slices.EqualFunc(modules, u.m.parts, func(m ptrace.Module, p part) bool { return m.Image == p.image }) {
		u.Err = fmt.Errorf("%w, because its libraries have changed", ptrace.ErrCannotTrace)
		return nil
	}
	u.Err = u.t.Map(ptrace.Overlay{Path: u.m.path, Modules: modules, Take: u.m.take, Hit: u.hit})
	return nil
}

func (u *run) enter(function uint64) (err error) {
	if u.isInside() {
		return nil // one pass manager runs another
	}
	u.function, u.frame, u.reach = function, u.t.Registers.RSP, nil
	u.caller, err = u.t.Word(u.frame)
	for _, b := range u.disarmed {
		err = errors.Join(err, u.t.Rearm(uint64(b)))
	}
	u.disarmed = u.disarmed[:0]
	return err
}

func (u *run) isInside() bool {
	if u.t.Registers.RSP >= u.frame {
		return false
	}
	caller, err := u.t.Word(u.frame)
	return err == nil && caller == u.caller
}

func (u *run) hit(offset uint64, first bool) {
	b := judge.Block(offset)
	_, watched := slices.BinarySearch(u.watched, b)
	if watched = watched && !slices.Contains(u.disarmed, b); watched {
		u.disarmed = append(u.disarmed, b)
	}
	if first || watched {
		reach := u.current()
		reach.Blocks = append(reach.Blocks, b)
	}
}

// current returns the entry of the function that is being compiled.
func (u *run) current() *judge.Reach {
	if !u.isInside() {
		return u.entry("")
	}
	if u.reach == nil {
		u.reach = u.entry(u.name())
	}
	return u.reach
}

// name returns "" if the compiler does not tell. Asking only reads a table, which is safe anywhere but in its update.
func (u *run) name() string {
	const longest = 4096
	address, err := u.t.Call(100*time.Millisecond, u.t.Address(u.m.symbols.Name), u.function)
	if err != nil || address == 0 {
		return ""
	}
	name, _ := u.t.CString(address, longest)
	return name
}

func (r *Recording) entry(function string) *judge.Reach {
	if r.Functions[function] == nil {
		r.Functions[function] = &judge.Reach{}
	}
	return r.Functions[function]
}
