package machine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/fixpoint/fixpoint/oracle/internal/interp"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// The orders of runtime.ll, and the size of its arena.
const (
	fillOrder = iota
	callOrder
	showOrder
	flushOrder

	arenaSize = 4 << 20
)

const (
	pageSize = interp.PageSize
	// fenceSize bytes on each side of a buffer show a write past its ends.
	fenceSize = 32
	fenceByte = 0xa5
	// mostScript bounds the orders for one function, by giving it fewer samples.
	mostScript = 4 << 20
)

// script holds the orders that run one function on its samples.
type script struct {
	orders []byte
	// replies holds how many bytes come back for each sample.
	replies []int
	sizes   map[string]int
}

func (s *script) order(verb, a, b uint64) {
	for _, word := range [...]uint64{verb, a, b} {
		s.orders = binary.LittleEndian.AppendUint64(s.orders, word)
	}
}

func (s *script) fill(address uint64, content []byte) {
	s.order(fillOrder, address, uint64(len(content)))
	s.orders = append(s.orders, content...)
}

func (s *script) show(address uint64, size int) {
	s.order(showOrder, address, uint64(size))
	s.replies[len(s.replies)-1] += size
}

func (j *job) writeScript(e *executable) error {
	function, thunk, arena := e.symbols[testedPrefix+j.fn.Name].Value, e.symbols[testedPrefix+j.thunk].Value, e.symbols["fixpoint.arena"].Value
	if function == 0 {
		return errors.New("the function has no symbol")
	}
	var reset script
	addresses := map[string]uint64{}
	j.sizes = map[string]int{}
	for _, g := range j.module.Globals {
		if g.Keyword != "global" || strings.HasPrefix(g.Name, "llvm.") {
			continue
		}
		address, content, ok := e.initial(g.Name)
		if !ok {
			return fmt.Errorf("the variable @%s cannot be reset", g.Name)
		}
		reset.fill(address, content)
		addresses[g.Name], j.sizes[g.Name] = address, len(content)
	}
	for _, sample := range j.samples {
		if len(j.orders) > mostScript {
			break
		}
		j.orders, j.replies = append(j.orders, reset.orders...), append(j.replies, 0)
		buffers, err := j.placeArguments(arena, sample)
		if err != nil {
			return err
		}
		j.order(callOrder, thunk, function)
		// One byte more, so that even a function with nothing to show is seen to return.
		j.show(arena+j.frame.resultAt, int(j.frame.size-j.frame.resultAt)+1)
		for i, buffer := range sample.Buffers {
			j.show(buffers[i]-fenceSize, len(buffer.Bytes)+2*fenceSize)
		}
		for _, name := range sample.Written {
			j.show(addresses[name], j.sizes[name])
		}
		j.order(flushOrder, 0, 0)
	}
	return nil
}

// placeArguments orders the frame and the buffers to be filled, and returns where the buffers are.
func (j *job) placeArguments(arena uint64, sample refine.Sample) (buffers []uint64, err error) {
	fence, end := bytes.Repeat([]byte{fenceByte}, fenceSize), j.frame.size
	for _, buffer := range sample.Buffers {
		start := (end+fenceSize+pageSize)/pageSize*pageSize + uint64(buffer.Skew)
		end = start + uint64(len(buffer.Bytes)) + fenceSize
		buffers = append(buffers, arena+start)
		j.fill(arena+start-fenceSize, bytes.Join([][]byte{fence, buffer.Bytes, fence}, nil))
	}
	if end >= arenaSize {
		return nil, errors.New("the arguments are too large")
	}
	image := make([]byte, j.frame.resultAt)
	for i, arg := range sample.Args {
		if arg.Buffer >= 0 {
			arg.Bytes = binary.LittleEndian.AppendUint64(nil, buffers[arg.Buffer]+uint64(arg.Offset))
		}
		j.frame.putArgument(image, i, arg.Bytes)
	}
	j.fill(arena, image)
	return buffers, nil
}

// readReplies turns output into observations for as long as it lasts, and returns what is left of it.
func (j *job) readReplies(output []byte) []byte {
	j.observations = nil
	take := func(n int) []byte {
		taken := output[:n]
		output = output[n:]
		return taken
	}
	for i, size := range j.replies {
		if len(output) < size {
			break
		}
		o := refine.Observation{Result: j.frame.takeResult(j.fn.Ret, take(int(j.frame.size-j.frame.resultAt)+1))}
		for _, buffer := range j.samples[i].Buffers {
			before, content, after := take(fenceSize), take(len(buffer.Bytes)), take(fenceSize)
			o.Buffers = append(o.Buffers, content)
			if bytes.Count(before, []byte{fenceByte})+bytes.Count(after, []byte{fenceByte}) != 2*fenceSize {
				o.Trap = "a write outside a buffer"
			}
		}
		for _, name := range j.samples[i].Written {
			if o.Variables == nil {
				o.Variables = map[string][]byte{}
			}
			o.Variables[name] = take(j.sizes[name])
		}
		j.observations = append(j.observations, o)
	}
	return output
}

// writeScripts returns the jobs that can be run.
func writeScripts(jobs []*job, e *executable, object []byte) []*job {
	var ready []*job
	// Each of these would cost a start of the emulator.
	unserved := callersOf(object, e.missing)
	for _, j := range jobs {
		if unserved[j.fn.Name] {
			j.skipped = lacksHelper
		} else if err := j.writeScript(e); err != nil {
			j.skipped = err.Error()
		} else {
			ready = append(ready, j)
		}
	}
	return ready
}
