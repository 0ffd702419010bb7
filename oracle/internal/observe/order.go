package observe

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

// ImposeTopologicalOrder makes llc's DAG combiner visit operands before their users. The combiner starts from the end
// of the DAG's list of nodes, so before each of its runs the list is sorted by LLVM's own code and then turned round.
// It calls imposed after each.
func ImposeTopologicalOrder(t *ptrace.Tracee, imposed func()) error {
	combine := t.Address("_ZN4llvm12SelectionDAG7CombineE")
	sort := t.Address("_ZN4llvm12SelectionDAG22AssignTopologicalOrderEv")
	if combine == 0 || sort == 0 {
		return fmt.Errorf("%w: the build has no symbols for its DAG combiner", ptrace.ErrCannotTrace)
	}
	var offset uint64
	return t.Hook(combine, func() (err error) {
		dag := t.Arg(0)
		if _, err = t.Call(time.Minute, sort, dag); err == nil && offset == 0 {
			offset, err = nodeListOffset(t, dag)
		}
		if err == nil {
			err = reverseNodes(t, dag+offset)
		}
		imposed()
		return err
	})
}

// A link of an LLVM list is two words, the previous link and the next. A build with assertions marks the list's
// sentinel in the lowest bit of the first.
const (
	nextField    = 8
	sentinelMark = 1
)

// nodeListOffset finds the sentinel of the node list, whose place in a SelectionDAG varies with the version. It is the
// one member that is linked both ways with an earlier member, the entry node.
func nodeListOffset(t *ptrace.Tracee, dag uint64) (uint64, error) {
	members := make([]byte, 1024)
	if err := t.Read(members, dag); err != nil {
		return 0, err
	}
	for offset := uint64(0); offset+2*nextField <= uint64(len(members)); offset += nextField {
		first := binary.LittleEndian.Uint64(members[offset+nextField:]) - dag
		if first > 0 && first < offset && binary.LittleEndian.Uint64(members[first:]) == dag+offset {
			return offset, nil
		}
	}
	return 0, errors.New("the DAG's list of nodes was not found")
}

// reverseNodes keeps the entry node first, where LLVM expects it.
func reverseNodes(t *ptrace.Tracee, sentinel uint64) error {
	last, err := t.Word(sentinel)
	ring := []uint64{sentinel}
	for link := sentinel; err == nil && link != last&^sentinelMark; ring = append(ring, link) {
		link, err = t.Word(link + nextField)
	}
	if err != nil {
		return err
	}
	slices.Reverse(ring[2:])
	var words [2 * nextField]byte
	for i, link := range ring {
		previous := ring[(i+len(ring)-1)%len(ring)]
		if link == sentinel {
			previous |= last & sentinelMark
		}
		binary.LittleEndian.PutUint64(words[:], previous)
		binary.LittleEndian.PutUint64(words[nextField:], ring[(i+1)%len(ring)])
		if err := t.Write(link, words[:]); err != nil {
			return err
		}
	}
	return nil
}
