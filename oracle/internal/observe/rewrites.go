package observe

import (
	"errors"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

// rewrites is what a loop does to the program.
type rewrites struct {
	steps []verdict.Step
	// repeats names what is rewritten, with nothing that is particular to the input. It is empty if nothing recurs.
	repeats []string
	// closed says that the very same values are rewritten each time, and unchanged that they stay as they are.
	closed, unchanged bool
	// grows says that each period does the same to what the previous one added.
	grows bool
	// identity is the same wherever in the loop the recording starts.
	identity uint64
	// size is that of the whole DAG, where it grows.
	size int
	// events counts the calls of probes in one period.
	events int
	// recursive says that the stack gets deeper, so that it will overflow.
	recursive bool
}

// isCycle reports whether rewrites can go on for ever.
func (r rewrites) isCycle(period []event, c *calls) bool {
	if r.recursive || c.dispatching() {
		return false
	}
	if r.closed && !r.unchanged {
		return true
	}
	// A loop that changes nothing, or only adds, may be counting something that the program does not show. A worklist
	// has no such counter.
	return (r.closed || r.grows) && c.drives(period)
}

// continuesAs reports whether a later recording is of the same loop. A DAG that grows must have grown by half.
func (r rewrites) continuesAs(later rewrites) bool {
	return later.identity == r.identity && (r.closed && later.closed || later.grows && later.size > r.size+r.size/2)
}

// A recorder keeps the state of the program at each event.
type recorder interface {
	record(event) error
	// recurrence returns the rewrites since the last state that was as the present one is, if there is one.
	// It is asked each time that the same calls have come round again, the last time with final set.
	recurrence(calls int, final bool) (r rewrites, found bool)
}

// distinct keeps the last of each run of equal states. If they are closed it also drops the last, and starts with
// the one that ranks lowest, so that a loop reads the same wherever it was met.
func distinct[S graph | listing](states []S, closed bool, key func(S) uint64, rank func(S) string) (kept []S) {
	keys := make([]uint64, len(states))
	for i, s := range states {
		keys[i] = key(s)
	}
	for i, s := range states {
		last := i == len(states)-1
		if last && (!closed || len(kept) == 0) || !last && keys[i] != keys[i+1] {
			kept = append(kept, s)
		}
	}
	if !closed {
		return kept
	}
	first, lowest := 0, rank(kept[0])
	for i, s := range kept {
		r := rank(s)
		if r < lowest {
			first, lowest = i, r
		}
	}
	return slices.Concat(kept[first:], kept[:first])
}

var (
	errLeftLoop   = errors.New("the compiler left the loop")
	errTooLong    = errors.New("the function has grown too long to compare")
	errNoFunction = errors.New("the instruction is in no function")
)

// dagDepth is how far below a rewrite the nodes are compared. A constant that counts down may lie deep.
func (w *watcher) dagDepth() int {
	if w.Quick {
		return 4
	}
	return 8
}

// longestListing keeps a quick look from reading megabytes at each event. A loop that adds instructions can pass the
// bound while it runs in a batch. It is then run alone, where it is seen while it is still short.
func (w *watcher) longestListing() int {
	if w.Quick {
		// That is several times the text of an instruction, with its debug information.
		const bytesPerInstruction = 256
		return max(256<<10, w.largest*bytesPerInstruction)
	}
	return 0
}

// refunds returns how much time for printing a large function is not held against the compiler, whose limit has no room for
// that. It covers a hundred printings, at about 1 µs for each instruction.
func (w *watcher) refunds() time.Duration { return time.Duration(w.largest) * 100 * time.Microsecond }

// record follows a loop whose calls have a period, until the program is as it was some periods before.
func (w *watcher) record(period []event, deadline time.Duration) (rewrites, error) {
	var count [levels]int
	for _, e := range period {
		count[e.level]++
	}
	main := level(slices.Index(count[:], slices.Max(count[:])))
	all := func(e event) bool { return e.level == main }
	// Between two visits a rewrite is whole, so those states read best. But not every pass changes anything there.
	between := func(e event) bool { return all(e) && e.action <= move }
	if main != selectionDAG && slices.ContainsFunc(period, func(e event) bool { return all(e) && e.action == visit }) {
		r, err := w.recordAt(period, between, deadline)
		if err != nil || len(r.steps) > 1 && !r.unchanged || !slices.ContainsFunc(period, func(e event) bool { return all(e) && !between(e) }) {
			return r, err
		}
		finer, err := w.recordAt(period, all, deadline)
		if err != nil || !finer.unchanged {
			return finer, err
		}
		return r, nil
	}
	return w.recordAt(period, all, deadline)
}

func (w *watcher) recordAt(period []event, wanted func(event) bool, deadline time.Duration) (r rewrites, err error) {
	calls := slices.DeleteFunc(slices.Clone(period), func(e event) bool { return !wanted(e) })
	var states recorder = &listingRecorder{printer: w.printer, longest: w.longestListing(), refunds: w.refunds()}
	if calls[0].level == selectionDAG {
		states = &dagRecorder{printer: w.printer, depth: w.dagDepth(), labels: map[string]string{}}
	}
	// The same calls can take a program through several states, as when two operands swap, so six periods are recorded,
	// and more of a very short one.
	most := max(6*len(calls), 48)
	var first event
	for n := 0; ; {
		e, err := w.nextEvent(deadline)
		switch {
		case err != nil:
			return r, err
		case e.function == 0 || !hasSite(period, e):
			return r, errLeftLoop
		case !wanted(e):
			continue
		}
		err = states.record(e)
		if errors.Is(err, errNoFunction) {
			continue
		}
		if err != nil {
			return r, err
		}
		n++
		if n == 1 {
			first = e
			continue
		}
		if (n-1)%len(calls) != 0 {
			continue
		}
		r, found := states.recurrence(len(calls), n > most)
		if found || n > most {
			slices.Sort(r.repeats)
			r.repeats = slices.Compact(r.repeats)
			r.events = max(1, r.events/len(calls)) * len(period) // the recorder has counted only the wanted ones
			r.recursive = e.stack != first.stack
			return r, nil
		}
	}
}
