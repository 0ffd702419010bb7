package refine

import (
	"cmp"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/inputs"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// Observation is what machine code did on a sample.
type Observation struct {
	// Trap says how the code failed to return, such as "a trap", and is empty if it returned.
	Trap string
	// Result holds the lanes of the returned value, as [Sample.Arguments] does those of the arguments.
	Result []uint64
	// Unextended says that the bits above the result are not what its attribute promises.
	Unextended bool
	// Buffers holds the sample's, and Variables any of the function's. What is missing is not compared.
	Buffers   []Memory
	Variables map[string]Memory
}

// Memory is an object of the running code.
type Memory struct {
	Address uint64
	// Bytes is its final content, or is nil.
	Bytes []byte
}

// Judge holds what machine code did on the samples of f, in their order, against what f allows.
// There may be fewer observations than samples.
func (c *Checker) Judge(m *ir.Module, f *ir.Func, t Trials, observations []Observation) verdict.Result {
	result := unknown(cmp.Or(c.loadForMachine(m, f, t.Processor), "the machine code was not run"))
	undecided := ""
	// Searches may take a few times as long as the runs themselves. One for each sample could take minutes.
	const searchShare = 4
	allowed := c.budget.leastSteps
	for _, sample := range t.Samples {
		allowed += searchShare * (sample.Steps + runOverhead)
	}
	for i := range observations {
		o := observed{comparison: comparison{loader: &c.loader}, Observation: &observations[i]}
		in := t.Samples[i].input
		c.run(&c.source, c.fn, in, interp.Plan{Steps: t.Samples[i].Steps, Floating: true})
		g := o.grade(&c.source)
		if g == possible && c.spent < allowed {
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
	// result is what was returned, and found the content of the object that differs. In both, an address where the
	// source has a pointer is moved to where the interpreter has that object.
	result []interp.Cell
	found  []interp.Byte
	// onlyUnextended says that the result is right but for the bits above it.
	onlyUnextended bool
}

func (o *observed) grade(source *interp.Machine) grade {
	o.source, o.worst, o.at, o.onlyUnextended = source, same, place{event: atEnd}, false
	if o.Trap != "" {
		o.note(impossible, verdict.ExtraUB, false)
	} else if source.Ending == interp.Returned {
		o.returned()
	}
	for i, buffer := range o.Buffers {
		o.content(interp.NewObject(interp.Given, i), buffer.Bytes)
	}
	for i := range source.Objects(interp.Global) {
		id := interp.NewObject(interp.Global, i)
		o.content(id, o.Variables[o.loader.Name(id)].Bytes)
	}
	if source.Doubt != "" || source.Ending != interp.Returned {
		return min(o.worst, possible)
	}
	return o.worst
}

func (o *observed) returned() {
	slots := o.source.Function().Result.Slots
	o.result = make([]interp.Cell, len(o.source.Result))
	for i, want := range o.source.Result {
		o.result[i] = interp.Cell{Bits: o.Result[i]}
		switch {
		case want.Object == 0:
			o.number(want, o.result[i])
		case slots[i].Kind == ir.PointerKind:
			o.result[i] = o.address(want, o.Result[i])
		}
	}
	// A function that returns poison or undef need not even set the register.
	if o.Unextended && o.worst == same && o.source.Result[0].Plain() {
		o.onlyUnextended = true
		o.differ()
	}
}

// address compares a pointer of the source with an address of the running code, if it is known where the object is.
// It returns the address as a pointer of the interpreter.
func (o *observed) address(want interp.Cell, address uint64) interp.Cell {
	id := o.source.Root(want.Object)
	extent := o.source.Extent(id)
	var actual uint64
	switch {
	case id.Class() == interp.Given && id.Index() < len(o.Buffers):
		actual = o.Buffers[id.Index()].Address
	case id.Class() == interp.Global && !extent.Constant:
		actual = o.Variables[o.loader.Name(id)].Address
	}
	if actual == 0 || !want.Plain() {
		return interp.Cell{Bits: address}
	}
	mask := interp.Mask(uint32(o.loader.Layout.LaneBits(ir.Ptr())))
	got := interp.Cell{Bits: (address - actual + extent.Address) & mask, Object: id}
	if got.Bits != want.Bits {
		o.differ()
	}
	// Far from the object, an offset would say less than the address.
	if got.Bits != want.Bits && got.Bits-extent.Address+interp.PageSize > extent.Size+2*interp.PageSize {
		return interp.Cell{Bits: address}
	}
	return got
}

func (o *observed) content(id interp.Object, bytes []byte) {
	if len(bytes) == 0 || o.worst == impossible || o.source.Extent(id).Dead {
		return
	}
	want, pointer := o.source.Final(id), o.loader.Shape(ir.Ptr())
	want = want[:min(len(want), len(bytes))]
	o.at.object = id
	var moved map[int]interp.Cell
	for i := 0; i < len(want); i++ {
		o.at.offset = i
		w := want[i]
		if w.Object == 0 {
			if w.Bits != bytes[i] {
				o.number(byteCell(w, ^w.Poison), interp.Cell{Bits: uint64(bytes[i] &^ w.Poison)})
			}
			continue
		}
		// Only a pointer that is whole, in its place and into its object is sure to be one, and not parts of several.
		p, size := inputs.PointerAt(o.loader, want[i:])
		extent := o.source.Extent(p.Object)
		if size == 0 || p.Bits-extent.Address > extent.Size || !isWholePointer(want, i, size) {
			continue
		}
		var got [1]interp.Cell
		pointer.Decode(got[:], richBytes(bytes[i:i+size]))
		if moved == nil {
			moved = map[int]interp.Cell{}
		}
		moved[i] = o.address(p, got[0].Bits)
		i += size - 1
	}
	if o.worst != impossible {
		return
	}
	o.found = richBytes(bytes)
	for at, p := range moved {
		pointer.Encode(o.found[at:], []interp.Cell{p})
	}
}

// isWholePointer reports whether the run of bytes from pointers that includes bytes[at] is made of pointers of that size,
// one of which starts there.
func isWholePointer(bytes []interp.Byte, at, size int) bool {
	start, end := at, at
	for start > 0 && bytes[start-1].Object == bytes[at].Object {
		start--
	}
	for end < len(bytes) && bytes[end].Object == bytes[at].Object {
		end++
	}
	return (at-start)%size == 0 && (end-at)%size == 0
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
	if o.onlyUnextended {
		w.Output += ", but not extended as its attribute says"
	}
	return w
}
