package inputs

import (
	"math/bits"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// Explorer builds inputs as the function asks for them, and leads them towards the blocks that have changed.
//
// It traces a run, and gives each place that is read a value of the type that is read. Then it picks a goal, such as
// the other side of a branch, and works back from it to a change of the input; see [solver].
type Explorer struct {
	solver
	targets []Target
	// Steps bounds a run. It grows if the function needs more whatever its input.
	Steps int
	// spent counts the steps since the caller last asked.
	spent int

	// focus is the target that is being worked on for the next left inputs.
	focus *Target
	left  int
	// distances gives, for each block, how many jumps and calls it is from the focus.
	distances []int32
	// distance is the least among the blocks of the last run.
	distance int32

	// kept holds the inputs that did something new, and nearest the places of those that came closest to the focus.
	kept    []explored
	nearest []int
	seen    [1 << 12]uint64
	// repairs counts the changes since a run was last well defined. Novel says that the last input was kept.
	repairs int
	novel   bool
	// wasDefined says that some run was.
	wasDefined bool
	// filled counts the numbers that the last run has added to the input.
	filled int
	// trips counts how often the last run came to each block's branch.
	trips []int32
}

// Target is a block that the other side of a comparison lacks.
type Target struct {
	// Entry is the function under test, in the program that has the block.
	Entry *interp.Function
	// Block is the number of the block, and Ops are its operations that differ.
	Block int
	Ops   []*ir.Op
	// Ran says that the block has run on an input on which the source is well defined. The caller keeps it up to date.
	Ran bool
}

type explored struct {
	input   *interp.Input
	entry   *interp.Function
	path    []int
	defined bool
}

const (
	mostExplored = 1024
	// inputsPerFocus pays for working out the distances, and lets a few changes build on each other.
	inputsPerFocus = 48
	// mostRepairs is how often an input on which the function is undefined is changed before it is given up.
	mostRepairs = 5
	// A traced step costs about as much as tracedCost plain ones.
	tracedCost = 3
	// A run gets leastSteps at first, which is enough for some dozens of trips round a loop.
	leastSteps, mostSteps = 1 << 13, 1 << 19
	unreached             = 1 << 30
)

// Reset prepares to explore the function of a generator, which must have at least one target.
func (e *Explorer) Reset(g *Generator, targets []Target) {
	e.Generator, e.trace.Fill = g, e.fill
	e.machine.Trace, e.machine.KeepsPath = &e.trace, true
	e.targets, e.Steps, e.left, e.kept = targets, leastSteps, 0, e.kept[:0]
	e.wasDefined, e.focus = false, nil
	clear(e.seen[:])
}

// Next returns an input, which is valid until the next call, and the steps that it took to find. The input is nil if
// it is already known to tell nothing.
func (e *Explorer) Next() (in *interp.Input, steps int) {
	e.spent = 0
	e.style = style{smallShare: [...]uint64{1, 3, 5, 7}[e.below(4)]}
	e.left--
	switch {
	case e.left < 0:
		e.refocus()
		e.restart()
	case !e.defined() && e.repairs < mostRepairs:
		e.repairs++
		e.repair()
	case e.defined() && (e.novel || e.oneIn(2)):
		e.advance()
	default:
		e.restart()
	}
	e.run()
	// That an output is undefined is just what is looked for.
	if e.defined() || e.focus.Entry != e.fn && e.machine.Ending == interp.Undefined {
		return &e.current, e.spent
	}
	return nil, e.spent
}

func (e *Explorer) defined() bool {
	return e.machine.Ending == interp.Returned || e.machine.Ending == interp.Exited
}

// ranLong reports whether the last run ran out of steps, unless that was for a large length that the input gave.
func (e *Explorer) ranLong() bool {
	return e.machine.Ending == interp.OutOfSteps && !slices.ContainsFunc(e.trace.Culprits, e.looksWrong)
}

// restart takes up an input that was kept and changes it, or begins a new one.
func (e *Explorer) restart() {
	e.repairs = 0
	if len(e.kept) == 0 || e.oneIn(16) {
		e.begin()
		return
	}
	from := e.below(len(e.kept))
	if len(e.nearest) > 0 && !e.oneIn(4) {
		from = e.nearest[e.below(len(e.nearest))]
	}
	e.current = *Clone(e.kept[from].input)
	e.run()
	if e.defined() || e.distance > 0 && e.oneIn(2) {
		e.advance()
	} else {
		e.repair()
	}
}

// begin draws arguments, of which the pointers lead to open buffers.
func (e *Explorer) begin() {
	e.current = interp.Input{Args: make([]interp.Cell, len(e.lanes))}
	for i := 0; i < len(e.lanes); {
		if e.lanes[i].Kind == ir.PointerKind {
			e.current.Args[i] = e.freshPointer()
			i++
			continue
		}
		n := e.drawLane(i)
		copy(e.current.Args[i:], e.input.Args[i:i+n])
		i += n
	}
	e.drawSurroundings()
	e.current.Surroundings = e.input.Surroundings
	e.current.Seed = e.current.Seed&^interp.Exits | interp.Randomizes
}

// run traces the current input, and keeps it if it does something new.
func (e *Explorer) run() {
	m := &e.machine
	e.filled = 0
	m.Run(e.focus.Entry, &e.current, interp.Plan{Steps: e.Steps})
	const overhead = 100
	e.spent += tracedCost*m.Steps() + overhead + len(e.current.Patches) + 4*len(e.current.Buffers)
	const fewDecisions = 32
	if e.ranLong() && (!e.wasDefined || len(e.trace.Decisions) < fewDecisions && len(e.kept) < fewDecisions) {
		e.Steps = min(2*e.Steps, mostSteps)
	}
	e.distance = e.distanceOf(m.Path)
	if e.defined() {
		e.repairs, e.wasDefined = 0, true
	}
	e.novel = e.noteFeatures()
	if !e.novel {
		return
	}
	found := explored{Clone(&e.current), e.focus.Entry, slices.Clone(m.Path), e.defined()}
	at := len(e.kept)
	if at == mostExplored {
		at = e.below(at)
		e.kept[at] = found
	} else {
		e.kept = append(e.kept, found)
	}
	e.consider(at)
}

// fill gives a place its value when it is first read.
func (e *Explorer) fill(place interp.Place, slot *interp.Slot) (interp.Cell, bool) {
	// A loop over an array needs no patch for each element, since the surroundings make values up as well.
	const mostPerRun, mostNumbers, mostPatches = 64, 384, 512
	pointer, patches := slot.Kind == ir.PointerKind, e.current.Patches
	found := patches.At(place)
	if len(found) == 1 && found[0].Place == place {
		value := &found[0].Value
		isNull := *value == interp.Cell{}
		if pointer == (value.Object != 0) || isNull {
			value.Bits &= interp.Mask(slot.Width)
			return *value, true
		}
	}
	if len(patches) >= mostPatches || !pointer && (len(found) > 0 || e.filled == mostPerRun || len(patches) >= mostNumbers) {
		return interp.Cell{}, false
	}
	value := e.draw(slot)
	if !pointer {
		e.filled++
	}
	e.current.Patches.Set(interp.Patch{Place: place, Value: value})
	return value, true
}

// feature returns the bit that stands for something that a run did.
func (e *Explorer) feature(block int, what uint64, defined bool) (word *uint64, mask uint64) {
	n := (uint64(block)<<32 ^ what) << 1
	if defined {
		n++
	}
	n = n * 0x9e3779b97f4a7c15 >> 40
	return &e.seen[n/64%uint64(len(e.seen))], 1 << (n % 64)
}

// edgeFeature describes a branch that is taken for the nth time in a run. Only the order of magnitude of n counts.
func edgeFeature(successor int, n int32) uint64 {
	return uint64(successor+1)<<8 | uint64(bits.Len32(uint32(n)))
}

// noteFeatures reports whether the last run reached a block or took a branch that none before it did. That is also new
// after the changed operations met another kind of operands, since the way on from there decides whether that shows.
func (e *Explorer) noteFeatures() (novel bool) {
	note := func(block int, what uint64) {
		word, mask := e.feature(block, what, e.defined())
		novel = novel || *word&mask == 0
		*word |= mask
	}
	var kinds uint64
	for _, id := range e.changedNodes() {
		n := &e.trace.Nodes[id]
		if n.Code == ir.ICmp && n.ArgValues[0] == n.ArgValues[1] {
			kinds |= 1
		} else if n.Code != ir.ICmp && interp.Signed(n.ArgValues[0], n.ArgWidth) < 0 {
			kinds |= 2
		}
	}
	for _, block := range e.machine.Path {
		note(block, kinds)
	}
	for d, trip := range e.decisions {
		note(d.From, edgeFeature(d.Taken, trip))
	}
	return novel
}

// decisions yields the branches of the last run, each with how often the run had come to it before.
func (e *Explorer) decisions(yield func(*interp.Decision, int32) bool) {
	e.trips = slices.Grow(e.trips[:0], len(e.loader.Blocks))[:len(e.loader.Blocks)]
	for _, block := range e.machine.Path {
		e.trips[block] = 0
	}
	for i := range e.trace.Decisions {
		d := &e.trace.Decisions[i]
		e.trips[d.From]++
		if !yield(d, e.trips[d.From]-1) {
			return
		}
	}
}

// changedNodes returns the first values that the operations of the focus computed in the last run.
func (e *Explorer) changedNodes() (nodes []interp.NodeID) {
	const most = 32
	block := e.loader.Blocks[e.focus.Block]
	for i := 1; i < len(e.trace.Nodes) && len(nodes) < most && e.distance == 0; i++ {
		op := e.trace.Nodes[i].Op
		if op != nil && op.Block() == block && slices.Contains(e.focus.Ops, op) {
			nodes = append(nodes, interp.NodeID(i))
		}
	}
	return nodes
}

// advance changes an input on which the run went well, or at least some way.
func (e *Explorer) advance() {
	changed := e.changedNodes()
	switch way := e.below(16); {
	case way < 6 && len(changed) > 0 && e.provoke(changed[e.below(len(changed))]):
	case way < 13 && e.turn(false):
	case way == 15:
		e.current.Seed ^= [...]uint64{interp.Clobbers, interp.Clobbers, interp.Randomizes, 1 << (8 + e.below(8))}[e.below(4)]
	case len(e.trace.Nodes) > 1:
		e.provoke(interp.NodeID(1 + e.below(len(e.trace.Nodes)-1)))
	default:
		e.begin()
	}
}

// turn sends one branch of the last run another way. It favours ways that are new or lead closer to the focus.
// If late is set it favours the last branches, one of which has led the run into trouble.
func (e *Explorer) turn(late bool) bool {
	var chosen *interp.Decision
	var successor int
	var total float64
	left := len(e.trace.Decisions)
	for d, trip := range e.decisions {
		left--
		for i, to := range d.Op.Succs {
			if to == d.Op.Succs[d.Taken] {
				continue
			}
			weight := 1 / float64((trip+1)*(trip+1))
			if late {
				weight = 1 / float64((left+1)*(left+1))
			}
			word, mask := e.feature(d.From, edgeFeature(i, 0), true)
			if *word&mask == 0 {
				weight *= 4
			}
			switch distance := e.distances[d.From-int(d.Op.Block().ID)+int(to.ID)]; {
			case distance < e.distance:
				weight *= 64
			case distance == unreached && e.distance > 0:
				weight /= 8
			}
			total += weight
			if float64(e.random.Uint64()>>11)/(1<<53)*total < weight {
				chosen, successor = d, i
			}
		}
	}
	return chosen != nil && e.take(chosen, successor)
}

// repair changes an input on which the run was undefined, too long or not modelled.
func (e *Explorer) repair() {
	m := &e.machine
	const lastExit = 3
	switch calls := min(len(m.Events), lastExit); {
	case calls > 0 && e.distance == 0 && e.oneIn(8):
		// A call that does not return spares the run what comes after.
		e.current.Seed = e.current.Seed&^interp.Exits | interp.Exits/lastExit*uint64(calls)
	case e.ranLong() && !e.oneIn(4) && e.leaveLoop():
	case !e.ranLong() && !e.oneIn(4) && e.tameCulprit():
	case !e.turn(!e.ranLong() && !e.oneIn(3)):
		e.begin()
	}
}

// leaveLoop takes one of the last branches of a run that was too long, and turns it on one of its first trips.
func (e *Explorer) leaveLoop() bool {
	all := e.trace.Decisions
	if len(all) == 0 {
		return false
	}
	last, wanted := all[len(all)-1-e.below(min(len(all), 4))], int32(e.below(4))
	for d, trip := range e.decisions {
		if d.Op == last.Op && trip >= wanted {
			return e.take(d, (d.Taken+1+e.below(len(d.Op.Succs)-1))%len(d.Op.Succs))
		}
	}
	return false
}
