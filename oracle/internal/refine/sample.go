package refine

import (
	"cmp"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/inputs"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// Sample is an input on which a function is well defined, in a form that machine code can be given.
// Variables start out as their initializers say, and those that are only declared as zero.
type Sample struct {
	Args    []Argument
	Buffers []Buffer
	// Written names the variables that the source writes.
	Written []string

	input  *interp.Input
	steps  int
	called []*ir.Func
}

// Argument is the value of one parameter.
type Argument struct {
	// Bytes is what a store of the value would write. It is all zero for a pointer.
	Bytes []byte
	// Buffer is the buffer that a pointer points into, or -1 for null and for other types.
	Buffer int
	Offset int64
}

// Buffer is memory that pointer arguments point into. It holds no pointers.
type Buffer struct {
	// Skew is how far the buffer must start after an address that is a multiple of [interp.PageSize].
	Skew  int
	Bytes []byte
}

// Observation is what machine code did on a sample.
type Observation struct {
	// Trap says how the code failed to return, such as "SIGSEGV", and is empty if it returned.
	Trap string
	// Result is what a store of the returned value wrote.
	Result []byte
	// Buffers and Variables hold final contents. What is missing is not compared.
	Buffers   [][]byte
	Variables map[string][]byte
}

// Samples returns up to n inputs on which f, a function of m, is well defined, returns, and calls nothing unknown.
// If there is none it says why. The data layout of m must be that of the machine.
func (c *Checker) Samples(m *ir.Module, f *ir.Func, n int) (samples []Sample, reason string) {
	c.index(m, nil)
	if reason := c.loadSource(f); reason != "" {
		return nil, reason
	}
	for _, shape := range c.fn.Params {
		if t := shape.Type; holdsPointers(t) && (t.IsVector() || t.IsAggregate()) {
			return nil, notModelled("machine code that takes a " + shape.Type.String())
		}
	}
	if c.loader.Facts.Scalable || slices.ContainsFunc(c.fn.Params, func(s *interp.Shape) bool { return s.Type.IsScalable() }) {
		return nil, notModelled("the vscale of the machine")
	}
	c.generator.Reset(c.fn, true)
	listed, attempts := c.generator.Space(n), 4*n
	if listed > 0 {
		attempts = listed
	}
	for i := 0; i < attempts && len(samples) < n && c.spent < max(c.budget.steps, 256*n); i++ {
		in := c.generator.Draw(i)
		if listed > 0 {
			in = c.generator.Nth(i)
		}
		steps := c.budget.runSteps
		if i == 0 {
			steps = c.budget.longSteps
		}
		c.run(&c.source, c.fn, in, interp.Plan{Steps: steps, Floating: true})
		if flaw := unfit(&c.source); flaw != "" {
			reason = cmp.Or(reason, flaw)
		} else {
			samples = append(samples, c.sample(inputs.Clone(in)))
		}
	}
	if len(samples) > 0 {
		return samples, ""
	}
	return nil, reason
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
	s := Sample{input: in, steps: c.source.Steps(), called: slices.Clone(c.source.Called)}
	cells := in.Args
	for _, shape := range c.fn.Params {
		arg, bytes := Argument{Buffer: -1}, make([]interp.Byte, shape.Size)
		if !shape.Type.IsPointer() {
			shape.Encode(bytes, cells)
		} else if p := cells[0]; p.Object != 0 {
			arg.Buffer, arg.Offset = p.Object.Index(), int64(p.Bits-c.source.Extent(p.Object).Address)
		}
		arg.Bytes, cells = plainBytes(bytes), cells[len(shape.Slots):]
		s.Args = append(s.Args, arg)
	}
	for _, b := range in.Buffers {
		s.Buffers = append(s.Buffers, Buffer{int(b.Skew), plainBytes(b.Bytes)})
	}
	for i := range c.source.Objects(interp.Global) {
		if id := interp.NewObject(interp.Global, i); c.source.Extent(id).Written {
			s.Written = append(s.Written, c.loader.Name(id))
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

// Judge holds what machine code did on the samples of f, in their order, against what f allows.
// There may be fewer observations than samples.
func (c *Checker) Judge(m *ir.Module, f *ir.Func, samples []Sample, observations []Observation) verdict.Result {
	c.index(m, nil)
	result := unknown(cmp.Or(c.loadSource(f), "the machine code was not run"))
	undecided := ""
	for i := range observations {
		o := observed{comparison: comparison{loader: &c.loader}, Observation: &observations[i]}
		in := samples[i].input
		c.run(&c.source, c.fn, in, interp.Plan{Steps: samples[i].steps, Floating: true})
		g := o.grade(&c.source)
		if g == possible {
			search := search{checker: c, input: in, floating: true, runs: c.budget.searchRuns / 4, grade: o.grade}
			g = search.all(nil, o.result)
		}
		switch g {
		case impossible:
			result = miscompile(o.evidence, o.witness(in))
			result.Function = f.Name
			return result
		case possible:
			undecided = mayBeAllowedBy + cmp.Or(c.source.Nondeterminism, "undef")
		default:
			result = verdict.Result{Verdict: verdict.OK, Judged: true}
		}
	}
	// Machine code chooses whatever its registers hold, which the search seldom matches.
	if !result.Judged {
		result.Reason, result.Function = cmp.Or(undecided, result.Reason), f.Name
	}
	return result
}

// observed compares an observation with runs of the source.
type observed struct {
	comparison
	*Observation
	result []interp.Cell
	// found is the content of the object that differs.
	found []interp.Byte
}

func (o *observed) grade(source *interp.Machine) grade {
	o.source, o.worst, o.at = source, same, place{event: atEnd}
	if o.Trap != "" {
		o.note(impossible, verdict.ExtraUB, false)
	}
	if shape := source.Function().Result; o.Trap == "" && uint64(len(o.Result)) >= shape.Size {
		o.result = make([]interp.Cell, len(shape.Slots))
		shape.Decode(o.result, richBytes(o.Result))
		for i, want := range source.Result {
			// The addresses of the real objects are not known.
			if want.Object == 0 {
				o.number(want, o.result[i])
			}
		}
	}
	for i, bytes := range o.Buffers {
		o.content(interp.NewObject(interp.Given, i), bytes)
	}
	for i := range source.Objects(interp.Global) {
		id := interp.NewObject(interp.Global, i)
		o.content(id, o.Variables[o.loader.Name(id)])
	}
	if source.Doubt != "" || source.Ending != interp.Returned {
		return min(o.worst, possible)
	}
	return o.worst
}

func (o *observed) content(id interp.Object, bytes []byte) {
	if len(bytes) == 0 || o.worst == impossible || o.source.Extent(id).Dead {
		return
	}
	want := o.source.Final(id)
	o.at.object = id
	for i, w := range want[:min(len(want), len(bytes))] {
		o.at.offset = i
		if w.Object == 0 && w.Bits != bytes[i] {
			o.number(byteCell(w, ^w.Poison), interp.Cell{Bits: uint64(bytes[i] &^ w.Poison)})
		}
	}
	if o.worst == impossible {
		o.found = richBytes(bytes)
	}
}

func richBytes(plain []byte) []interp.Byte {
	bytes := make([]interp.Byte, len(plain))
	for i, b := range plain {
		bytes[i].Bits = b
	}
	return bytes
}

func (o *observed) witness(in *interp.Input) *verdict.Witness {
	w, at := witnessOf(o.source, in), o.where
	w.Source = describe(o.source, atEnd, at.object, at.offset)
	switch {
	case o.Trap != "":
		w.Output = "ends with " + o.Trap
	case at.object != 0:
		w.Output = "leaves " + memoryText(o.source, at.object, o.found, at.offset)
	default:
		w.Output = "returns " + inputs.Value(o.source.Function().Result, o.result, pointerText(o.source))
	}
	return w
}
