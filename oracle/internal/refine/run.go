package refine

import (
	"errors"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/flatten"
	"github.com/fixpoint/fixpoint/oracle/internal/inputs"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// Behaviour is one run of a function, in words.
type Behaviour struct {
	Ending interp.Ending
	// Reason explains an ending other than a return or an exit.
	Reason string
	// Value is what was returned, unless that is void.
	Value  string
	Events []string
	// Memory gives the final content of each buffer and variable that was written.
	Memory []string
	// Nondeterminism, if not empty, names a choice on which the behaviour may depend.
	Nondeterminism string
}

// Run runs f, a function of m, on an input that is spelled as a witness spells it.
func Run(m *ir.Module, f *ir.Func, args []string, surroundings string, steps int) (Behaviour, error) {
	machine, _, err := runSpelled(m, f, args, surroundings, steps)
	if err != nil {
		return Behaviour{}, err
	}
	b := Behaviour{Ending: machine.Ending, Nondeterminism: machine.Doubt}
	for i := range machine.Events {
		b.Events = append(b.Events, eventText(machine, &machine.Events[i]))
	}
	switch machine.Ending {
	case interp.Undefined:
		b.Reason = machine.Reason + located(machine.At)
	case interp.Unsupported:
		b.Reason = notModelled(machine.Reason)
	case interp.OutOfSteps:
		b.Reason = "out of steps"
	case interp.Returned:
		b.returned(machine)
	}
	return b, nil
}

// Replay runs f on a witness, and returns the finished run with its input.
func Replay(m *ir.Module, f *ir.Func, w *verdict.Witness) (*interp.Machine, *interp.Input, error) {
	const steps = 1 << 26
	surroundings, _, _ := strings.Cut(strings.TrimPrefix(w.Setting, settingPrefix), settingEnd)
	machine, in, err := runSpelled(m, f, w.Args, surroundings, steps)
	if err == nil && (len(in.Patches) > 0 || slices.ContainsFunc(in.Buffers, func(b interp.Buffer) bool { return b.Open != 0 })) {
		return nil, nil, errors.New("the witness does not list all of its memory")
	}
	return machine, in, err
}

func runSpelled(m *ir.Module, f *ir.Func, args []string, surroundings string, steps int) (*interp.Machine, *interp.Input, error) {
	var c Checker
	m, _ = flatten.Pair(m, nil)
	c.index(m, nil)
	reason := c.loadSource(m.Func(f.Name))
	if reason != "" {
		return nil, nil, errors.New(reason)
	}
	in, err := inputs.Parse(c.fn, args, surroundings)
	if err != nil {
		return nil, nil, err
	}
	c.source.Run(c.fn, in, interp.Plan{Steps: steps})
	return &c.source, in, nil
}

func (b *Behaviour) returned(m *interp.Machine) {
	shape := m.Function().Result
	if !shape.Type.IsVoid() {
		b.Value = inputs.Value(shape, m.Result, pointerText(m))
	}
	loose := false
	for _, c := range m.Result {
		loose = loose || c.Loose != 0 && !c.Is(interp.Raw) || c.Is(interp.MayPoison)
	}
	for _, class := range [...]interp.Class{interp.Given, interp.Global} {
		for i := range m.Objects(class) {
			id := interp.NewObject(class, i)
			if m.Extent(id).Written {
				loose = b.addMemory(m, id) || loose
			}
		}
	}
	if loose && b.Nondeterminism == "" {
		b.Nondeterminism = m.Nondeterminism
	}
}

// addMemory describes an object, or the parts that were written of a large one. It reports whether a byte is loose.
func (b *Behaviour) addMemory(m *interp.Machine, id interp.Object) (loose bool) {
	const largeSize = 1 << 16
	size := m.Extent(id).Size
	ranges := []interp.Range{{End: size}}
	if size > largeSize {
		ranges = interp.Changes(nil, m.Content(id), &interp.Content{}, size)
	}
	for _, r := range ranges {
		bytes := make([]interp.Byte, r.End-r.Start)
		m.View(m.Content(id), r.Start, bytes)
		b.Memory = append(b.Memory, objectName(m, id)+inputs.Offset(r.Start)+" = "+inputs.Bytes(m.Function().Loader(), bytes, pointerText(m)))
		loose = loose || slices.ContainsFunc(bytes, func(c interp.Byte) bool { return c.Loose != 0 && c.State&interp.Raw == 0 })
	}
	return loose
}
