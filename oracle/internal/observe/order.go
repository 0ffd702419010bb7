package observe

import (
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

// ImposeTopologicalOrder makes llc's DAG combiner visit operands before their users. The combiner starts from the end
// of the DAG's list of nodes, so before each of its runs the list is sorted by LLVM's own code and then reversed.
// It calls imposed each time that this has worked.
func ImposeTopologicalOrder(t *ptrace.Tracee, imposed func()) error {
	combine, sort := t.Address(mangled.DAGCombine), t.Address(mangled.DAGSort)
	if combine == 0 || sort == 0 {
		return fmt.Errorf("%w: the build has no symbols for its DAG combiner", ptrace.ErrCannotTrace)
	}
	return t.Hook(combine, func() error {
		dag := t.Arg(0)
		// The sort is the compiler's own work, so the run's time limit is the one that bounds it.
		_, err := t.Call(time.Minute, sort, dag)
		if err != nil {
			return err
		}
		err = reverseNodes(t, dag)
		if err != nil {
			return err
		}
		imposed()
		return nil
	})
}

// reverseNodes keeps the entry node first, where LLVM expects it. It changes nothing unless the whole list can be read.
func reverseNodes(m memory, dag uint64) error {
	sentinel, err := nodeList(m, dag)
	if err != nil {
		return err
	}
	ring, err := links(m, sentinel)
	if err != nil {
		return err
	}
	var words [linkSize]byte
	err = m.Read(words[:], sentinel)
	if err != nil {
		return err
	}
	sentinelMark := binary.LittleEndian.Uint64(words[:]) & linkFlags
	slices.Reverse(ring[2:])
	for i, link := range ring {
		previous := ring[(i+len(ring)-1)%len(ring)]
		if link == sentinel {
			previous |= sentinelMark
		}
		binary.LittleEndian.PutUint64(words[:], previous)
		binary.LittleEndian.PutUint64(words[nextField:], ring[(i+1)%len(ring)])
		err := m.Write(link, words[:])
		if err != nil {
			return err
		}
	}
	return nil
}
