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
	// Start lists what runs the passes. What ran before is not counted.
	Start []string
	After []After
}

// After is a function that is called after each pass. What has run since the last such call is credited to the
// function of the input that the pass was given. It has a breakpoint only while there is something to credit.
type After struct {
	Symbol string
	// Arg is the argument that holds the function's name, or 0 if the pass was given more than a function.
	Arg int
	// Name, if set, is what returns the name of the argument, which is then the function itself.
	Name string
}

func (s Symbols) modules(space *ptrace.Space) []ptrace.Module {
	modules := slices.DeleteFunc(slices.Clone(space.Modules), func(m ptrace.Module) bool { return len(m.Lookup(s.Namespace)) == 0 })
	slices.SortStableFunc(modules, func(a, b ptrace.Module) int { return cmp.Or(cmp.Compare(b.Size, a.Size), cmp.Compare(a.Path, b.Path)) })
	return modules
}

// Recording is what some runs of the compiler did, one after the other.
type Recording struct {
	// Functions is keyed by name. Under other names than the input's is what ran for a whole module.
	Functions map[string][]judge.Block
	// Err says why a run was not recorded.
	Err error

	m *Map
	// pending has not been credited yet.
	pending []judge.Block
}

// Record returns an empty recording.
func (m *Map) Record() *Recording { return &Recording{Functions: map[string][]judge.Block{}, m: m} }

// Tail returns the blocks that ran after the last pass that ended: those of a failure, or of printing the output.
func (r *Recording) Tail() []judge.Block { return r.pending }

// IsEmpty reports whether no block was recorded.
func (r *Recording) IsEmpty() bool {
	for _, blocks := range r.Functions {
		if len(blocks) > 0 {
			return false
		}
	}
	return len(r.pending) == 0
}

// run is the recording of one process.
type run struct {
	*Recording
	t *ptrace.Tracee
	// began is when the patched code was mapped, and traps counts the hits since.
	began  time.Time
	traps  int
	gaveUp bool
	// waiting says which of the functions After have their breakpoint.
	waiting []bool
}

// Setup prepares a process that has not read its input yet.
func (r *Recording) Setup(t *ptrace.Tracee) (err error) {
	u := &run{Recording: r, t: t, waiting: make([]bool, len(r.m.symbols.After))}
	u.creditTo("") // what is left of a failure, which is run again to learn more
	for _, prefix := range r.m.symbols.Start {
		for _, symbol := range t.Lookup(prefix) {
			err = errors.Join(err, t.Hook(symbol.Address, u.start))
		}
	}
	return err
}

// start maps the patched code. If that fails, the process goes on without.
func (u *run) start() error {
	if !u.began.IsZero() {
		return nil
	}
	u.began = time.Now()
	modules := u.m.symbols.modules(u.t.Space)
	if !slices.EqualFunc(modules, u.m.parts, func(m ptrace.Module, p part) bool { return m.Image == p.image }) {
		u.Err = fmt.Errorf("%w, because its libraries have changed", ptrace.ErrCannotTrace)
		return nil
	}
	u.Err = u.t.Map(ptrace.Overlay{Path: u.m.path, Modules: modules, Take: u.m.take, Hit: u.hit})
	return nil
}

func (u *run) hit(offset uint64, first bool) {
	u.traps++
	if first {
		u.pending = append(u.pending, judge.Block(offset))
		_ = u.awaitEndOfPass() // fails only if the process is gone
	}
}

func (u *run) awaitEndOfPass() (err error) {
	for i, after := range u.m.symbols.After {
		if u.waiting[i] {
			continue
		}
		u.waiting[i] = true
		address := u.t.Address(after.Symbol)
		if address != 0 {
			err = errors.Join(err, u.t.HookNext(address, func() error { return u.endOfPass(i) }))
		}
	}
	return err
}

func (u *run) endOfPass(i int) error {
	u.waiting[i] = false
	if len(u.pending) == 0 {
		return nil
	}
	after := u.m.symbols.After[i]
	name := u.name(after)
	if name == "" && after.Arg != 0 && after.Name == "" {
		return u.awaitEndOfPass() // a loop pass names the loop's header, and its function follows
	}
	u.creditTo(name)
	if !u.gaveUp && u.isStarved() {
		u.gaveUp = true
		return u.t.Unmap()
	}
	return nil
}

// isStarved reports whether the machine is so busy that traps, each of which waits for a core twice, hold up the
// search. The process then goes on without, and leaves the blocks that it has not run for later ones.
func (u *run) isStarved() bool {
	const longEnough, manyTraps, slowdown = 2 * time.Second, 500, 10
	took := time.Since(u.began)
	return took > longEnough && u.traps > manyTraps && took > slowdown*u.t.CPU()
}

// name returns "" if the compiler does not tell.
func (u *run) name(after After) string {
	const longest = 4096
	if after.Arg == 0 {
		return ""
	}
	address := u.t.Arg(after.Arg)
	if after.Name != "" {
		var err error
		address, err = u.t.Call(100*time.Millisecond, u.t.Address(after.Name), address)
		if err != nil {
			return ""
		}
	}
	name, _ := u.t.CString(address, longest)
	return name
}

func (r *Recording) creditTo(function string) {
	r.Functions[function] = append(r.Functions[function], r.pending...)
	r.pending = nil
}
