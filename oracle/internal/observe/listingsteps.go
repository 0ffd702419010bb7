package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

// listingRecorder has the compiler print the whole function at each event.
type listingRecorder struct {
	*printer
	printings []printing
	// longest, if it is set, bounds the text of a function.
	longest int
	// refunds bounds the time for printing long functions that is taken off the compiler's clock.
	refunds time.Duration
}

// printing is the function before an event.
type printing struct {
	Text string
	// Erased is the instruction that the event erases, and Visited is that of any other first event.
	Erased, Visited string
}

func (r *listingRecorder) record(e event) (err error) {
	var p printing
	start := r.t.CPU()
	p.Text, err = r.function(e.level, e.instruction)
	// A shorter text takes under a millisecond.
	const long = 32 << 10
	if len(p.Text) > long && r.t.Refunded() < r.refunds {
		r.t.Refund(r.t.CPU() - start)
	}
	switch {
	case err != nil:
	case r.longest > 0 && len(p.Text) > r.longest:
		return errTooLong
	case p.Text == "" && len(r.printings) == 0:
		return errNoFunction
	case p.Text == "":
		p.Text = r.printings[len(r.printings)-1].Text
	case e.action == erase:
		p.Erased, err = r.instruction(e.level, e.instruction)
	case len(r.printings) == 0:
		p.Visited, err = r.instruction(e.level, e.instruction)
	case hasRegion(r.printings[0].Visited):
		// MLIR visits again all that is around a change, which says less than the changed operation does.
		r.printings[0].Visited, err = r.instruction(e.level, e.instruction)
	}
	r.printings = append(r.printings, p)
	return err
}

func (r *listingRecorder) recurrence(calls int, final bool) (rewrites, bool) {
	return listingRecurrence(r.printings, calls, final)
}

// listingRecurrence looks for an earlier printing that differs from the last only in names, or else for the same
// growth twice over.
func listingRecurrence(printings []printing, calls int, final bool) (found rewrites, ok bool) {
	var states []listing
	for i := len(printings) - 1; i >= 0 && len(states) <= mostRounds; i -= calls {
		states = append(states, readListing(printings[i].Text))
	}
	for rounds := 1; rounds < len(states); rounds++ {
		closed := len(states[rounds]) == len(states[0]) && states[rounds].key() == states[0].key()
		grows := !closed && 2*rounds < len(states) && len(states[0]) > len(states[rounds]) &&
			slices.Equal(difference(states[rounds], states[0]), difference(states[2*rounds], states[rounds]))
		if closed || grows {
			found = listingRewrites(printings[len(printings)-1-rounds*calls:], printings[0].Visited, closed)
			found.closed, found.grows, found.events = closed, grows, rounds*calls
			return found, true
		}
	}
	if final {
		found.steps = listingRewrites(printings[len(printings)-1-2*calls:], "", false).steps
	}
	return found, false
}

// mostRounds is how many times the same calls may come round before a state recurs. Growth takes two recurrences to
// show, so it is twice the six periods that are usually recorded.
const mostRounds = 12

// difference lists the skeletons that one listing has more or less often than another.
func difference(before, after listing) (changes []string) {
	count := map[string]int{}
	for _, l := range before {
		count[l.skeleton]--
	}
	for _, l := range after {
		count[l.skeleton]++
	}
	for skeleton, n := range count {
		if n != 0 {
			changes = append(changes, fmt.Sprint(skeleton, n))
		}
	}
	slices.Sort(changes)
	return changes
}

// listingRewrites spells some printings that follow each other. If they are closed, the last equals the first.
func listingRewrites(printings []printing, subject string, closed bool) (r rewrites) {
	var states []listing
	for i, p := range printings {
		if i > 0 && p == printings[i-1] && p.Erased == "" && i < len(printings)-1 {
			continue
		}
		state := readListing(p.Text)
		after := state.without(readListing(p.Erased))
		// An instruction may lose its operands before it goes, and then reads better as it was just before.
		if strings.Contains(p.Erased, "<null operand!>") && after != nil && printings[cmp.Or(i, len(printings)-1)-1].Erased == "" {
			states = append(states, after...)
		} else {
			states = append(states, state)
			if i < len(printings)-1 {
				states = append(states, after...)
			}
		}
	}
	states = distinct(states, closed, listing.key, func(l listing) string { return fmt.Sprintf("%09d %x", len(l), l.key()) })
	for _, text := range excerpts(spellAlike(states)) {
		r.steps = append(r.steps, verdict.Step{IR: text})
	}
	whole := !slices.ContainsFunc(printings, func(p printing) bool { return p.Erased != "" })
	r.identity = states[0].key()
	if closed {
		states, r.steps = append(states, states[0]), append(r.steps, r.steps[0])
	}
	for i := 1; i < len(states); i++ {
		var opcodes []string
		r.steps[i].Rule, opcodes = describeChange(states[i-1], states[i])
		switch {
		case !whole:
			// These states lie inside rewrites, so how the changes are split into steps varies. Only the opcodes count.
			r.repeats = append(r.repeats, opcodes...)
		case strings.HasPrefix(r.steps[i].Rule, "insert "):
			// How many instructions one step inserts depends on the number of lanes, and so does the need for padding.
			for _, opcode := range slices.DeleteFunc(opcodes, func(opcode string) bool { return opcode == "G_IMPLICIT_DEF" }) {
				r.repeats = append(r.repeats, "insert "+opcode)
			}
		case !strings.HasPrefix(r.steps[i].Rule, "erase "): // whether an operand dies depends on its other users
			kind, _, _ := strings.Cut(r.steps[i].Rule, " to %")
			r.repeats = append(r.repeats, kind)
		}
	}
	r.unchanged = closed && len(states) == 2
	if r.unchanged {
		visited := append(readListing(subject+printings[0].Erased), line{skeleton: "it"})[0].opcode()
		r.steps[1].Rule = visited + " is visited again"
		r.repeats = []string{r.steps[1].Rule}
	}
	return r
}

func (l listing) skeletons() []string {
	skeletons := make([]string, len(l))
	for i, next := range l {
		skeletons[i] = next.skeleton
	}
	return skeletons
}

// describeChange names a rewrite by the instructions that go and come, or else move, or else get other operands.
func describeChange(before, after listing) (rule string, opcodes []string) {
	var removed, added, moved []string
	var destination string
	gone, come := changedLines(before, after)
	for _, old := range gone {
		i := slices.IndexFunc(come, func(l line) bool { return l.skeleton == old.skeleton })
		if i >= 0 {
			destination = after.blockOf(come[i])
			moved, come = append(moved, old.opcode()), slices.Delete(come, i, i+1)
		} else {
			removed = append(removed, old.opcode())
		}
	}
	for _, l := range come {
		added = append(added, l.opcode())
	}
	switch {
	case len(removed) > 0 && len(added) > 0:
		return listed(removed) + " => " + listed(added), append(removed, added...)
	case len(removed) > 0:
		return "erase " + listed(removed), removed
	case len(added) > 0:
		return "insert " + listed(added), added
	case len(moved) == 1 && strings.Trim(destination, "0123456789") != "": // a numbered block may be renumbered in the steps
		return "move " + moved[0] + " to %" + destination, moved
	case len(moved) > 0:
		return "move " + listed(moved), moved
	}
	edited := otherOperands(before, after)
	return listed(edited) + " changes in place", edited
}

func changedLines(before, after listing) (gone, come listing) {
	for _, d := range lcs.DiffLines(before.skeletons(), after.skeletons()) {
		gone, come = append(gone, before[d.Start:d.End]...), append(come, after[d.ReplStart:d.ReplEnd]...)
	}
	return gone, come
}

// otherOperands returns the opcodes of the lines that use other values, in two listings with the same skeletons.
func otherOperands(before, after listing) (opcodes []string) {
	renamed := map[string]string{}
	for i, l := range before {
		renamed[l.defines()] = after[i].defines()
	}
	for i, l := range before {
		if !slices.EqualFunc(l.names, after[i].names, func(old, name string) bool {
			now, defined := renamed[old]
			return defined && now == name || !defined && old == name
		}) {
			opcodes = append(opcodes, l.opcode())
		}
	}
	return opcodes
}

func listed(opcodes []string) string {
	const most = 4
	opcodes = slices.Compact(slices.Clone(opcodes))
	if len(opcodes) > most {
		opcodes = append(opcodes[:most], "...")
	}
	return strings.Join(opcodes, ", ")
}
