package machine

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/oracle/internal/interp"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// The orders of runtime.ll.
const (
	fillOrder = iota
	callOrder
	showOrder
	systemOrder
)

const (
	// arenaSize is the size of each of the runtime's arrays: the arena, a script and a reply.
	arenaSize = 4 << 20
	// headerWords come before the bytes of a reply.
	headerWords = 3

	pageSize = interp.PageSize
	// fenceSize bytes on each side of a buffer show a write past its ends.
	fenceSize = 32
	fenceByte = 0xa5
	// A variable of at most smallVariable bytes is compared even if the source leaves it alone.
	smallVariable = 64
	// A call that outlasts leastCallTime, and stepTime for each step of its source, is an endless loop. Under qemu a
	// step takes 2 µs the first time, and as long if it needs a helper; the rest is for a machine that is overloaded.
	leastCallTime, stepTime = 500 * time.Millisecond, 20 * time.Microsecond
)

// script holds orders for the runtime.
type script struct {
	machine *architecture
	// arena is the address of the runtime's arena.
	arena  uint64
	orders []byte
	// shown is the size of the whole reply.
	shown int
}

func (s *script) order(words ...uint64) { s.orders = s.machine.appendWords(s.orders, words...) }

func (s *script) fill(address uint64, content []byte) {
	s.order(fillOrder, address, uint64(len(content)))
	s.orders = append(s.orders, content...)
	s.orders = append(s.orders, make([]byte, -len(content)&(s.machine.wordBytes-1))...)
}

func (s *script) show(address uint64, size int) {
	s.order(showOrder, address, uint64(size))
	s.shown += size
}

// limitTime has the kernel send a signal once the program has run for that long.
func (s *script) limitTime(limit time.Duration) {
	const virtualTimer = 1
	s.fill(s.arena, s.machine.appendWords(nil, 0, 0, uint64(limit/time.Second), uint64(limit%time.Second/time.Microsecond)))
	s.order(systemOrder, uint64(s.machine.kernel.calls.setitimer), virtualTimer, s.arena, 0, 0)
}

// call is the part of a script for one sample.
type call struct {
	// buffers holds their addresses, variables the names of those that are shown, and shown the size of its reply.
	buffers   []uint64
	variables []string
	shown     int
}

// variable is a global variable of the linked program.
type variable struct {
	address uint64
	// initial is what it holds when the program starts, or nil if it cannot be reset.
	initial []byte
}

// writeScript gives a job its orders, for as many samples as fit.
func (j *job) writeScript(a *architecture, e *executable) error {
	function, thunk := e.symbols[testedPrefix+symbolOf(j.fn.Name)].Value, e.symbols[harnessPrefix+j.thunk].Value
	if function == 0 {
		return errors.New("the function has no symbol")
	}
	if slices.ContainsFunc(j.trials.Funcs, hasProtector) && slices.Contains(e.missing, "__stack_chk_fail") {
		return errors.New("its stack protector needs a runtime")
	}
	j.script, j.variables = script{machine: a, arena: e.arena()}, map[string]variable{}
	for _, g := range j.trials.Globals {
		if g.Keyword == "global" {
			j.variables[g.Name] = e.variable(g)
		}
	}
	for i := range j.trials.Samples {
		sample, before := &j.trials.Samples[i], j.script
		j.limitTime(leastCallTime + time.Duration(sample.Steps)*stepTime)
		variables, err := j.resetVariables(sample)
		if err != nil {
			return err
		}
		buffers, fits := j.placeArguments(sample)
		j.order(callOrder, thunk, function)
		// One byte more, so that even a function with nothing to show is seen to return.
		j.show(j.arena+j.frame.resultAt, int(j.frame.size-j.frame.resultAt)+1)
		for i, buffer := range sample.Buffers {
			j.show(buffers[i]-fenceSize, len(buffer.Bytes)+2*fenceSize)
		}
		for _, name := range variables {
			j.show(j.variables[name].address, len(j.variables[name].initial))
		}
		// A page is kept for the orders that catch signals.
		if !fits || max(len(j.orders)+pageSize, j.shown) > arenaSize {
			j.script = before
			break
		}
		j.calls = append(j.calls, call{buffers, variables, j.shown - before.shown})
	}
	if len(j.calls) == 0 {
		return errors.New("the arguments are too large")
	}
	return nil
}

// resetVariables orders the variables that a sample needs to be filled, and returns their names.
func (j *job) resetVariables(sample *refine.Sample) (names []string, err error) {
	for _, v := range sample.Variables {
		if v.Written && j.variables[v.Name].initial == nil {
			return nil, fmt.Errorf("the variable @%s cannot be reset", v.Name)
		}
	}
	for _, g := range j.trials.Globals {
		v := j.variables[g.Name]
		needed := slices.ContainsFunc(sample.Variables, func(used refine.Variable) bool { return used.Name == g.Name })
		if v.initial != nil && (needed || len(v.initial) <= smallVariable) {
			j.fill(v.address, v.initial)
			names = append(names, g.Name)
		}
	}
	return names, nil
}

// placeArguments orders the frame and the buffers to be filled, and returns where the buffers are.
func (j *job) placeArguments(sample *refine.Sample) (buffers []uint64, fits bool) {
	fence, end := bytes.Repeat([]byte{fenceByte}, fenceSize), j.frame.size
	for _, buffer := range sample.Buffers {
		start := (end+fenceSize+pageSize)/pageSize*pageSize + uint64(buffer.Skew)
		end = start + uint64(len(buffer.Bytes)) + fenceSize
		buffers = append(buffers, j.arena+start)
	}
	for i, buffer := range sample.Buffers {
		content := slices.Concat(fence, buffer.Bytes, fence)
		for _, p := range buffer.Pointers {
			copy(content[fenceSize+p.At:], j.machine.appendWords(nil, buffers[p.Target]+p.Offset))
		}
		j.fill(buffers[i]-fenceSize, content)
	}
	j.fill(j.arena, j.frame.arguments(sample.Arguments(buffers)))
	return buffers, end < arenaSize
}

// readReply turns a reply into observations for as long as it lasts.
func (j *job) readReply(reply []byte) {
	j.observations = nil
	take := func(n int) []byte {
		taken := reply[:n]
		reply = reply[n:]
		return taken
	}
	for i, c := range j.calls {
		if len(reply) < c.shown {
			return
		}
		var o refine.Observation
		o.Result, o.Unextended = j.frame.takeResult(take(int(j.frame.size-j.frame.resultAt) + 1))
		for n, buffer := range j.trials.Samples[i].Buffers {
			before, content, after := take(fenceSize), take(len(buffer.Bytes)), take(fenceSize)
			o.Buffers = append(o.Buffers, refine.Memory{Address: c.buffers[n], Bytes: content})
			if bytes.Count(before, []byte{fenceByte})+bytes.Count(after, []byte{fenceByte}) != 2*fenceSize {
				o.Trap = "a write outside a buffer"
			}
		}
		if len(j.variables) > 0 {
			o.Variables = make(map[string]refine.Memory, len(j.variables))
		}
		for name, v := range j.variables {
			o.Variables[name] = refine.Memory{Address: v.address}
		}
		for _, name := range c.variables {
			o.Variables[name] = refine.Memory{Address: j.variables[name].address, Bytes: take(len(j.variables[name].initial))}
		}
		j.observations = append(j.observations, o)
	}
}
