package interp

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Ordering is a set of the guarantees that an atomic operation gives. An ordinary access gives none.
type Ordering uint8

// The guarantees.
const (
	Indivisible Ordering = 1 << iota
	Coherent
	Acquires
	Releases
	Sequential
)

var orderings = [...]struct {
	name string
	Ordering
}{
	{"unordered", Indivisible},
	{"monotonic", Indivisible | Coherent},
	{"acquire", Indivisible | Coherent | Acquires},
	{"release", Indivisible | Coherent | Releases},
	{"acq_rel", Indivisible | Coherent | Acquires | Releases},
	{"seq_cst", Indivisible | Coherent | Acquires | Releases | Sequential},
}

// String returns the keyword for an ordering.
func (o Ordering) String() string {
	for _, row := range orderings {
		if row.Ordering == o {
			return row.name
		}
	}
	return "non-atomic"
}

// Synchronization is what an operation promises to other threads.
type Synchronization struct {
	Ordering Ordering
	// Scope is the argument of syncscope, with its quotes. It is empty for all threads.
	Scope string
	// failure is the ordering of a cmpxchg that finds another value.
	failure Ordering
}

// SharedAccess is a fence, or an access to memory that another thread may see. An atomicrmw is a read and a write.
type SharedAccess struct {
	Op *ir.Op
	Synchronization
	// Object is zero for a fence.
	Object Object
	Range
	// Exchange marks both halves of an atomicrmw or a cmpxchg, and Idle a second half that changes nothing.
	Write, Exchange, Idle bool
}

// Race is a write by another thread, to which a read is exposed unless it reads all the bytes atomically.
type Race struct {
	Object Object
	Range
	// Until, if not zero, is the number of shared accesses after which the write is over.
	Until int
}

// raced returns what a read gives that has just been listed: undef for each byte that another thread is writing.
func (m *Machine) raced(bytes []Byte, read Range, id Object) []Byte {
	r := m.plan.Race
	if id != r.Object || !read.Overlaps(r.Range) || m.Unordered || len(m.Shared) == 0 {
		return bytes
	}
	if r.Until == 0 && m.Shared[len(m.Shared)-1].Ordering != 0 && read.Covers(r.Range) || r.Until != 0 && len(m.Shared) > r.Until {
		return bytes
	}
	bytes = m.bytes.clone(bytes)
	fill(bytes[max(r.Start, read.Start)-read.Start:min(r.End, read.End)-read.Start], undefByte())
	return bytes
}

// mostShared bounds the list of accesses, which is compared in quadratic time.
const mostShared = 256

func (t *translator) synchronization(op *ir.Op) (s Synchronization) {
	if op.Text == "" {
		return s
	}
	text := op.Text
	before, rest, scoped := strings.Cut(text, "syncscope(")
	if scoped {
		s.Scope, rest, _ = strings.Cut(rest, ")")
		text = before + rest
	}
	if s.Scope == `""` {
		s.Scope = ""
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ' ' || r == ',' }) {
		for _, row := range orderings {
			if row.name == word && s.Ordering == 0 {
				s.Ordering = row.Ordering
			} else if row.name == word {
				s.failure = row.Ordering
			}
		}
	}
	t.loader.Facts.Atomics = t.loader.Facts.Atomics || t.program.side == Source && s.Ordering != 0
	return s
}

func (m *Machine) fence(in *instr) {
	m.addShared(SharedAccess{Op: in.op, Synchronization: in.sync})
}

// noteShared lists an access, unless no other thread can make one to the same bytes.
func (m *Machine) noteShared(id Object, offset uint64, a access) {
	const privateSpace = 5 // on AMDGPU and on NVPTX
	o := m.object(id)
	if o.constant || o.withheld || a.space == privateSpace || id.Class() == Local && !o.escaped ||
		id.Class() == Global && m.program.globals[id.Index()].variable.Lead.Has("thread_local") {
		return
	}
	shared := SharedAccess{Object: id, Range: Range{offset, offset + a.size}, Write: a.write}
	in := a.by
	if in != nil && in.op != nil {
		shared.Op, shared.Synchronization, shared.Exchange = in.op, in.sync, in.op.Code == ir.AtomicRMW || in.op.Code == ir.CmpXchg
	}
	m.addShared(shared)
}

func (m *Machine) addShared(a SharedAccess) {
	// A compiler goes by the attributes of a call, which cannot say that it orders other accesses.
	hides := func(g guard) bool { return g.noSync || g.owner != m.entry.IR && (g.barred != 0 || g.exclusive) }
	if len(m.Shared) == mostShared || m.source && a.Ordering != 0 && slices.ContainsFunc(m.active, hides) {
		m.Unordered = true
	}
	if !m.Unordered {
		m.Shared = append(m.Shared, a)
	}
}

// finishExchange corrects the last entry, which is the write of an atomicrmw or a cmpxchg. Register c has the result.
func (m *Machine) finishExchange(in *instr, r []Cell) {
	last, cells := len(m.Shared)-1, in.shape.cells()
	switch {
	case in.op.Code == ir.CmpXchg && m.source && (r[in.c+cells].Is(Poison) || r[in.c+cells].Loose != 0):
		m.doubt("whether a cmpxchg on poison or undef succeeds")
	case last < 1 || m.Shared[last].Op != in.op || m.Unordered:
	case in.op.Code == ir.CmpXchg && r[in.c+cells].Bits == 0:
		m.Shared = m.Shared[:last]
		m.Shared[last-1].Ordering = in.sync.failure
	default:
		m.Shared[last].Idle = slices.Equal(r[in.c:in.c+cells], r[in.dst:in.dst+cells])
	}
}
