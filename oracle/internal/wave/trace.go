package wave

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// round names one iteration of a loop within one iteration of each loop around it. Zero is outside all loops.
type round int

// roundKey says how a round is reached: from the round before it, or from the round around its loop.
type roundKey struct {
	from   round
	header *ir.Block
}

// instance is one execution of an operation, by however many lanes.
type instance struct {
	op    *ir.Op
	round round
}

// sight is what the first lane to execute an instance got: cells, or for a branch the block that it went to.
type sight struct {
	lane  int
	cells []interp.Cell
	block *ir.Block
}

// trace follows the lanes of one wave.
type trace struct {
	loops   *ir.Loops
	uniform func(*ir.Op) bool
	rounds  map[roundKey]round
	sights  map[instance]sight
	cells   []interp.Cell
	split   *split

	lane int
	id   uint64
	// nest holds the lane's round at each depth of loops; branch is the terminator that it has just run.
	nest   []round
	branch instance
}

func newTrace() trace { return trace{rounds: map[roundKey]round{}, sights: map[instance]sight{}} }

func (t *trace) startWave() {
	clear(t.rounds)
	clear(t.sights)
	t.cells, t.split = t.cells[:0], nil
}

func (t *trace) startLane(lane int, id uint64) {
	t.lane, t.id, t.nest, t.branch = lane, id, append(t.nest[:0], 0), instance{}
}

// supply gives readfirstlane the lane's own value, which watch replaces if an earlier lane was there too.
func (t *trace) supply(callee string, args, result []interp.Cell) bool {
	if callee == threadID && len(result) == 1 {
		result[0] = interp.Cell{Bits: t.id}
		return true
	}
	return strings.HasPrefix(callee, readFirstLane) && copy(result, args) > 0
}

func (t *trace) watch(depth int, op *ir.Op, result []interp.Cell) {
	if depth > 0 {
		return
	}
	if t.branch.op != nil {
		t.enter(op.Block())
	}
	now := instance{op, t.nest[len(t.nest)-1]}
	switch {
	case op.Code.Is(ir.Terminator):
		t.branch = now
	case strings.HasPrefix(op.Callee(), readFirstLane):
		copy(result, t.first(now, sight{cells: result}).cells)
	case t.uniform(op):
		first := t.first(now, sight{cells: result})
		if differ(first.cells, result) {
			t.disagree(op, first.lane, spellCells(first.cells), spellCells(result))
		}
	}
}

// enter judges the branch that led to a block, and counts a round if the block heads a loop.
func (t *trace) enter(b *ir.Block) {
	op := t.branch.op
	if len(op.Succs) > 1 && t.uniform(op) {
		first := t.first(t.branch, sight{block: b})
		if first.block != b {
			way := func(to *ir.Block) string { return fmt.Sprintf("successor %d", slices.Index(op.Succs, to)+1) }
			t.disagree(op, first.lane, way(first.block), way(b))
		}
	}
	from, loop := t.branch.op.Block(), t.loops.Of(b)
	t.branch = instance{}
	switch {
	case loop == nil:
		t.nest = t.nest[:1]
	case loop.Header != b:
		t.nest = t.nest[:loop.Depth+1]
	default:
		key := roundKey{t.nest[loop.Depth-1], b}
		if t.loops.Holds(loop, from) {
			key.from = t.nest[loop.Depth]
		}
		if t.rounds[key] == 0 {
			t.rounds[key] = round(len(t.rounds) + 1)
		}
		t.nest = append(t.nest[:loop.Depth], t.rounds[key])
	}
}

// first returns what the first lane saw at an instance, which is own if this lane is the first.
func (t *trace) first(at instance, own sight) sight {
	earlier, ok := t.sights[at]
	if ok {
		return earlier
	}
	t.cells = append(t.cells, own.cells...)
	own.lane, own.cells = t.lane, t.cells[len(t.cells)-len(own.cells):]
	t.sights[at] = own
	return own
}

func (t *trace) disagree(op *ir.Op, lane int, theirs, ours string) {
	if t.split == nil {
		t.split = &split{op, [2]int{lane, t.lane}, [2]string{theirs, ours}}
	}
}

// differ ignores cells that are poison or that a choice went into, since those may equal anything.
func differ(a, b []interp.Cell) bool {
	return !slices.EqualFunc(a, b, func(x, y interp.Cell) bool { return !x.Plain() || !y.Plain() || x.Bits == y.Bits })
}

func spellCells(cells []interp.Cell) string {
	words := make([]string, len(cells))
	for i, c := range cells {
		words[i] = fmt.Sprint(c.Bits)
	}
	return strings.Join(words, " ")
}
