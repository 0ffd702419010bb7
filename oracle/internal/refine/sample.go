package refine

import (
	"cmp"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/inputs"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// Processor is what the comparison must know of where machine code runs.
type Processor struct {
	// VScale is 0 if it is not known.
	VScale int
	Lapses Lapses
}

// Trials are the inputs for the machine code of one function.
type Trials struct {
	Processor Processor
	Samples   []Sample
	// Funcs and Globals hold the definitions that the function may call, itself first, and the variables that they name.
	Funcs   []*ir.Func
	Globals []*ir.Global
}

// Sample is an input on which a function is well defined, in a form that machine code can be given.
// Variables start out as their initializers say, and those that are only declared as zero.
type Sample struct {
	Buffers []Buffer
	// Variables lists those that the source reads or writes.
	Variables []Variable
	// Steps is about how many operations the source runs.
	Steps int

	input  *interp.Input
	called []*ir.Func
	// args holds the cells of the arguments. A pointer into a buffer holds its offset.
	args []interp.Cell
}

// Variable is a global variable that a sample needs.
type Variable struct {
	Name    string
	Written bool
}

// Buffer is memory that the input points into.
type Buffer struct {
	// Skew is how far the buffer must start after an address that is a multiple of [interp.PageSize].
	Skew int
	// Bytes is its content, but for the Pointers.
	Bytes    []byte
	Pointers []Pointer
}

// Pointer is a place in a buffer that holds an address: that of buffer number Target, plus Offset.
type Pointer struct {
	At, Target int
	Offset     uint64
}

// Arguments returns the lanes of all arguments, given the address of each buffer. A lane takes as many words as it needs,
// the least significant first.
func (s *Sample) Arguments(buffers []uint64) []uint64 {
	words := make([]uint64, len(s.args))
	for i, c := range s.args {
		words[i] = c.Bits
		if c.Object.Class() == interp.Given {
			words[i] += buffers[c.Object.Index()]
		}
	}
	return words
}

// loadForMachine is loadSource for a function whose machine code is run.
func (c *Checker) loadForMachine(m *ir.Module, f *ir.Func, p Processor) (reason string) {
	if len(c.modules) != 1 || c.modules[0].Module != m {
		c.index(m, nil)
	}
	c.vscale = p.VScale
	reason = c.loadSource(f)
	if reason != "" {
		return reason
	}
	scalable := c.loader.Facts.Scalable || f.Ret.IsScalable() || slices.ContainsFunc(f.Params, func(v *ir.Value) bool { return v.Type.IsScalable() })
	if scalable && p.VScale != c.loader.Layout.VScale {
		return notModelled("the vscale of the machine")
	}
	return ""
}

// Trials returns up to n inputs on which f, a function of m, is well defined, returns, and calls nothing unknown.
// If there is none it says why. The data layout of m must be that of the machine.
func (c *Checker) Trials(m *ir.Module, f *ir.Func, p Processor, n int) (t Trials, reason string) {
	reason = c.loadForMachine(m, f, p)
	if reason != "" {
		return t, reason
	}
	t = Trials{Processor: p, Funcs: c.reached()}
	for i := range c.loader.Symbols() {
		g := c.fn.Variable(interp.NewObject(interp.Global, i))
		if g != nil {
			t.Globals = append(t.Globals, g)
		}
	}
	watch := watchLapses(&c.source, p.Lapses, t.Funcs)
	defer func() { c.source.Watch = nil }()
	c.generator.Reset(c.fn, true)
	listed, attempts := c.generator.Space(n), 4*n
	if listed > 0 {
		attempts = listed
	}
	// Large buffers cost more to draw, copy and compare than the function costs to run, so they make for fewer samples.
	const usualBytes, leastSamples = 512, 24
	room := n * usualBytes
	for i := 0; i < attempts && len(t.Samples) < n && (room > 0 || len(t.Samples) < leastSamples) && c.spent < max(c.budget.steps, 256*n); i++ {
		in := c.generator.Draw(i)
		if listed > 0 {
			in = c.generator.Nth(i)
		}
		steps := c.budget.runSteps
		if i == 0 {
			steps = c.budget.longSteps
		}
		watch.begin(c.fn, in)
		c.run(&c.source, c.fn, in, interp.Plan{Steps: steps, Floating: true})
		flaw := cmp.Or(unfit(&c.source), watch.met)
		if flaw != "" {
			reason = cmp.Or(reason, flaw)
		} else {
			t.Samples = append(t.Samples, c.sample(inputs.Clone(in)))
			for _, buffer := range in.Buffers {
				room -= len(buffer.Bytes)
			}
		}
	}
	if len(t.Samples) > 0 {
		return t, ""
	}
	return t, reason
}

// unfit says why machine code cannot be held to a run.
func unfit(m *interp.Machine) string {
	switch {
	case m.Ending == interp.Unsupported:
		return notModelled(m.Reason)
	case m.Ending == interp.OutOfSteps:
		return sourceTooLong
	case m.Ending == interp.Undefined:
		return neverDefined
	case m.Printed || len(m.Answers()) > 0 || slices.ContainsFunc(m.Events, func(e interp.Event) bool { return !e.Volatile }):
		return "the function calls code outside its module"
	case m.Ending != interp.Returned:
		return "the function does not return"
	case m.Doubt != "":
		return "whether the source is well defined depends on " + m.Doubt
	}
	for i := range m.Objects(interp.Given) {
		if m.Extent(interp.NewObject(interp.Given, i)).Dead {
			return "the function frees an argument, and the harness's buffers are not on the heap"
		}
	}
	return ""
}

func (c *Checker) sample(in *interp.Input) Sample {
	s := Sample{input: in, Steps: c.source.Steps(), called: slices.Clone(c.source.Called), args: slices.Clone(in.Args)}
	for i, arg := range s.args {
		if arg.Object.Class() == interp.Given {
			s.args[i].Bits -= c.source.Extent(arg.Object).Address
		}
	}
	for _, b := range in.Buffers {
		buffer := Buffer{Skew: int(b.Skew), Bytes: plainBytes(b.Bytes)}
		for at := 0; at < len(b.Bytes); at++ {
			if b.Bytes[at].Object.Class() != interp.Given {
				continue
			}
			p, size := inputs.PointerAt(&c.loader, b.Bytes[at:])
			if size > 0 {
				buffer.Pointers = append(buffer.Pointers, Pointer{at, p.Object.Index(), p.Bits - c.source.Extent(p.Object).Address})
				at += size - 1
			}
		}
		s.Buffers = append(s.Buffers, buffer)
	}
	for i := range c.source.Objects(interp.Global) {
		id := interp.NewObject(interp.Global, i)
		g := c.fn.Variable(id)
		if g != nil && g.Keyword == "global" && c.source.Accessed(id) {
			s.Variables = append(s.Variables, Variable{g.Name, c.source.Extent(id).Written})
		}
	}
	return s
}

func plainBytes(bytes []interp.Byte) []byte {
	plain := make([]byte, len(bytes))
	for i, b := range bytes {
		plain[i] = b.Bits
	}
	return plain
}
