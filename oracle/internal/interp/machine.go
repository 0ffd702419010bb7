package interp

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Ending is how a run ended.
type Ending uint8

// The endings.
const (
	running Ending = iota
	Returned
	// Exited is a run that ended in a call that does not return.
	Exited
	// Undefined is undefined behaviour.
	Undefined
	OutOfSteps
	// Endless is a run that came back to an earlier state.
	Endless
	// Unsupported is a run that met something which is not modelled.
	Unsupported
)

// PageSize is the most alignment that a run counts on.
const PageSize = 4096

// Plan bounds a run and says how it chooses.
type Plan struct {
	Steps int
	// RepeatsAfter, if not zero, is the number of steps after which the run looks out for a state that repeats.
	RepeatsAfter int
	// Picks decide the first choices, and Variant the others. Variant 0 always picks zero.
	Picks   []Pick
	Variant uint64
	// Floating says that the addresses of the input's buffers are a choice as well, but for their place in a page.
	Floating bool
	// Race, if set, names bytes that another thread writes.
	Race *Race
}

// Machine runs functions. Its results are valid until its next run. The zero Machine is ready.
type Machine struct {
	// Watch, if set, sees each operation that has run, with its result: terminators and phis too.
	// Depth is 0 in the function that Run was given.
	Watch func(depth int, op *ir.Op, result []Cell)
	// Compared, if set, sees the operands of each lane that a comparison or a switch tests.
	Compared func(op *ir.Op, a, b uint64)
	// Supply, if set, may answer a call to a function without a body: it fills in the result and returns true.
	Supply func(callee string, args, result []Cell) bool
	// Trace, if set, records each run.
	Trace *Trace
	// KeepsPath asks for Path.
	KeepsPath bool

	Ending Ending
	// Reason says what was undefined or unsupported, and At where. OnUndef says that undef caused it.
	Reason  string
	At      *ir.Op
	OnUndef bool
	Result  []Cell
	Events  []Event
	// Doubt, if not empty, says why this run may not stand for all that the program can do on its input.
	Doubt string
	// Opaque names an intrinsic that is not modelled, and whose result was made up. That is a doubt too.
	Opaque string
	// PoisonDoubt is a doubt that can explain only poison in an output, and what follows from that.
	PoisonDoubt string
	// Forbidden says that the input made the run do what a program should not, so a doubtful difference tells nothing.
	Forbidden bool
	// Shared lists the accesses that other threads may see, if the source has atomic ones. Unordered says that it
	// is incomplete, or that attributes let a compiler ignore their ordering.
	Shared    []SharedAccess
	Unordered bool
	// Path lists the blocks that ran, by their numbers, each once.
	Path []int
	// ReadWriteOnly says that the run read memory that it may only write, and got poison.
	ReadWriteOnly bool
	// OutOfMemory says that the input made an allocation fail.
	OutOfMemory bool
	// ArgumentBytes is how far va_arg has read into the variable arguments of the function that Run was given.
	ArgumentBytes uint64
	// Stalled says that the run Exited in a function without effects.
	Stalled bool
	// Printed says that the run called an output function, even if that had nothing to write.
	Printed bool
	// Called lists the definitions that the run called.
	Called []*ir.Func
	// Choices lists the first choices that the run met. Nondeterminism names the last thing that left bits loose.
	Choices        []Choice
	Nondeterminism string

	loader  *Loader
	program *Program
	input   *Input
	plan    Plan
	// source says that the program is a Source.
	source bool
	steps  int
	chosen int
	// With fewer steps left than checkBelow, each jump is checked.
	checkBelow int
	checkpoint checkpoint
	// activation tells the running call of a definition from all others, of which there have been activations.
	activation, activations int

	// entry is the function that Run was given, and fn the one that is running.
	entry, fn *Function
	depth     int
	frames    [][]Cell
	// frameStart is the first local object of the running function.
	frameStart int
	cells      pool[Cell]
	scratch    []Cell

	memory
	guards
	// answers lists what unknown functions without effects returned.
	answers []Event
	// narrowed is the contract of the system function that is being called.
	narrowed    contract
	allocations uint64
	// counted is how many of the events are calls that are not optional.
	counted int
	// history counts the calls that have changed the state which no pointer reaches.
	history uint64
	// deviceReads counts the volatile reads that gave something other than the bytes in memory.
	deviceReads uint64
	// entered marks the blocks on the Path.
	entered []bool
	// variadic holds the variable arguments of the running function.
	variadic variadic
}

// Steps returns how many steps the last run took.
func (m *Machine) Steps() int { return m.plan.Steps - m.steps }

// Function returns the function of the last run.
func (m *Machine) Function() *Function { return m.entry }

// Run executes f on an input, which it leaves unchanged.
func (m *Machine) Run(f *Function, input *Input, plan Plan) {
	m.entry, m.input, m.plan = f, input, plan
	m.program, m.loader = f.program, f.program.loader
	m.source = f.program.side == Source
	m.resetResults()
	m.resetProgress()
	m.cells.reset()
	m.resetMemory()
	m.resetGuards()
	m.resetPath()

	frame := m.frame(0, len(f.registers))
	copy(frame, input.Args)
	for i, arg := range input.Args {
		if arg.Object.Class() == Global {
			frame[i].Bits += m.object(arg.Object).address
		}
	}
	if m.Trace != nil {
		m.traceArguments(f, frame)
	}
	m.Result = m.cells.take(len(f.Result.Slots))
	m.invoke(f, frame, m.Result)
	if m.Ending == running {
		m.Ending = Returned
	}
}

// resetResults clears what the last run has left for its caller.
func (m *Machine) resetResults() {
	m.Ending, m.Reason, m.At, m.OnUndef = running, "", nil, false
	m.Doubt = m.program.unlisted
	m.PoisonDoubt, m.Opaque, m.Nondeterminism = "", "", ""
	m.Forbidden, m.Unordered, m.ReadWriteOnly = false, false, false
	m.OutOfMemory, m.Stalled, m.Printed = false, false, false
	m.ArgumentBytes = 0
	m.Events, m.answers, m.Shared = m.Events[:0], m.answers[:0], m.Shared[:0]
	m.Choices, m.Called = m.Choices[:0], m.Called[:0]
}

// resetProgress puts the machine at the start of its entry function, with all the steps of its plan.
func (m *Machine) resetProgress() {
	m.fn, m.variadic = m.entry, variadic{}
	m.depth, m.frameStart = 0, 0
	m.chosen, m.counted, m.history, m.deviceReads, m.allocations = 0, 0, 0, 0, 0
	m.steps = m.plan.Steps
	m.checkBelow, m.checkpoint.span = 0, 0
	if m.plan.RepeatsAfter > 0 {
		m.checkBelow = max(0, m.plan.Steps-m.plan.RepeatsAfter)
	}
}

func (m *Machine) resetPath() {
	for _, number := range m.Path {
		m.entered[number] = false
	}
	m.Path = m.Path[:0]
	missing := len(m.loader.Blocks) - len(m.entered)
	if m.KeepsPath && missing > 0 {
		m.entered = append(m.entered, make([]bool, missing)...)
	}
}

func (m *Machine) enterBlock(b *ir.Block) {
	number := m.fn.BlockNumber(b)
	if !m.entered[number] {
		m.entered[number], m.Path = true, append(m.Path, number)
	}
}

// frame returns the registers for a depth of calls.
func (m *Machine) frame(depth, size int) []Cell {
	if depth == len(m.frames) {
		m.frames = append(m.frames, nil)
	}
	if cap(m.frames[depth]) < size {
		m.frames[depth] = make([]Cell, 2*size)
	}
	return m.frames[depth][:size]
}

// invoke runs a definition whose arguments are at the start of its frame.
func (m *Machine) invoke(f *Function, frame, result []Cell) {
	caller, callerStart, stack, activation := m.fn, m.frameStart, m.nextLocal, m.activation
	m.activations++
	m.fn, m.frameStart, m.activation = f, len(m.locals), m.activations
	if m.depth > 0 && !slices.Contains(m.Called, f.IR) {
		m.Called = append(m.Called, f.IR)
	}
	copy(frame[f.argCells:], f.registers[f.argCells:])
	if m.Trace != nil {
		clear(m.Trace.shadow(m.depth, len(frame))[f.argCells:])
	}
	if m.KeepsPath {
		m.enterBlock(f.IR.Entry())
	}
	var g int
	if f.signature != nil {
		g = m.enter(f.signature, f.Params, frame, true)
		if f.signature.managing && m.source {
			m.doubt("the attributes of an allocator")
		}
	}
	m.execute(f.code, frame, result)
	if m.Ending == running {
		m.releaseStack(m.frameStart, stack)
	}
	if f.signature != nil {
		m.leave(g, f.Result, result)
	}
	m.fn, m.frameStart, m.activation = caller, callerStart, activation
}

func (m *Machine) stop(ending Ending, reason string) {
	if m.Ending == running {
		m.Ending, m.Reason = ending, reason
	}
}

func (m *Machine) undefined(reason string) { m.stop(Undefined, reason) }

// undefinedBy blames undefined behaviour on a value.
func (m *Machine) undefinedBy(c Cell, reason string) {
	if m.Ending == running {
		m.OnUndef = c.Is(Undef)
	}
	m.undefined(reason)
}

func (m *Machine) doubt(reason string) {
	if m.Doubt == "" && m.Ending == running {
		m.Doubt = reason
	}
}

// doubtPoison marks a run of a source whose output may have poison where the LangRef gives it none.
func (m *Machine) doubtPoison(reason string) {
	if m.PoisonDoubt == "" {
		m.PoisonDoubt = reason
	}
}

// forbid marks a run of a source that a compiler may take not to happen.
func (m *Machine) forbid(reason string) {
	m.Forbidden = true
	m.doubt(reason)
}

// doubtOutput marks a run of an output in which the machine had to make a value up.
func (m *Machine) doubtOutput(reason string) {
	if !m.source {
		m.doubt(reason)
	}
}

// require makes it undefined behaviour for c to be poison or undef.
func (m *Machine) require(c Cell, reason string) {
	switch {
	case c.Is(Poison | Raw):
		m.undefinedBy(c, reason)
	case c.Is(MayPoison), c.Is(Undef) && c.Loose != 0:
		m.doubt(m.Nondeterminism)
	}
}

// fixed returns the bits of a value that decides what the machine does next.
func (m *Machine) fixed(c Cell, reason string) uint64 {
	if !c.Plain() {
		m.require(c, reason)
		if c.Loose != 0 {
			m.doubt(m.Nondeterminism)
		}
	}
	return c.Bits
}
