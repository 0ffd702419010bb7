package proc

import (
	"context"
	"time"
)

const (
	// Readings are at most longestPause apart, in which a process can fill about 50 MB. They get closer near the time limit.
	longestPause  = 25 * time.Millisecond
	shortestPause = time.Millisecond
	// scanPause is how often new descendants are looked for, which takes a walk over every process.
	scanPause = 200 * time.Millisecond
	// leastIdle keeps a short CPU limit from ending a tool that waits briefly for something.
	leastIdle = 2 * time.Second
	// dumpCPU is how much more CPU time a tool gets to print its stack. Some go on spinning instead.
	dumpCPU = 250 * time.Millisecond
	// quietCPU is more than looking up the symbol of one frame takes.
	quietCPU = 12 * time.Millisecond
	// trapCPU is more than the kernel charges a process for stopping at a breakpoint.
	trapCPU = 25 * time.Microsecond
)

// usage is a reading of one process or of several.
type usage struct {
	cpu      time.Duration
	resident uint64
	// busy says that one of them is running or is kept from running.
	busy bool
}

// meter follows the usage of a process tree.
type meter struct {
	tree    *tree
	scanned time.Time
	last    usage
	idle    time.Duration
	peak    uint64
}

// trapped returns the CPU time that is not held against the tool, because the tracer's printing or the breakpoints of
// coverage took it. Each of those is hit only once, so a hang gains nothing.
func (m *meter) trapped() time.Duration {
	t := m.tree.tracee.Load()
	if t != nil {
		return time.Duration(t.FirstHits())*trapCPU + t.Refunded()
	}
	return 0
}

// read takes a reading after a pause. It counts the pause, not the clock, so a suspended machine adds nothing.
func (m *meter) read(pause time.Duration) usage {
	if time.Since(m.scanned) >= scanPause {
		m.tree.scan()
		m.scanned = time.Now()
	}
	var now usage
	for _, p := range m.tree.read(m.last.cpu + pause) {
		now = usage{now.cpu + p.cpu, now.resident + p.resident, now.busy || p.busy}
	}
	now.cpu = max(now.cpu, m.last.cpu) // an orphan takes its time with it when it ends
	if !now.busy {
		m.idle += max(0, pause-(now.cpu-m.last.cpu))
	}
	m.last, m.peak = now, max(m.peak, now.resident)
	return now
}

// until takes readings until one trips a watchdog, and returns None if the process or ctx ends first.
func (m *meter) until(ctx context.Context, exited <-chan struct{}, cpu time.Duration, memory uint64, idle time.Duration) Watchdog {
	timer := time.NewTimer(longestPause)
	defer timer.Stop()
	for m.idle = 0; ; {
		pause := max(shortestPause, min(longestPause, cpu+m.trapped()-m.last.cpu))
		timer.Reset(pause)
		select {
		case <-exited:
			return None
		case <-ctx.Done():
			return None
		case <-timer.C:
		}
		switch now := m.read(pause); {
		case now.resident > memory:
			return Memory
		case now.cpu >= cpu+m.trapped() || m.tree.expired.Swap(false):
			return CPUTime
		case m.idle >= idle:
			return Idle
		}
	}
}

// watch returns once the process has exited or is to be killed.
func watch(ctx context.Context, t *tree, c Command, exited <-chan struct{}, written func() int64) Result {
	// This limit holds even while Fixpoint is stopped by a signal that it cannot catch. It leaves ample room for the
	// stack dump, and for the time that breakpoints take.
	limitCPU(t.root, 2*c.CPU+time.Minute)
	m := &meter{tree: t}
	if !t.forks.Load() {
		m.scanned = time.Now()
	}
	tripped := m.until(ctx, exited, c.CPU, c.Memory, max(leastIdle, c.CPU))
	result := Result{Watchdog: tripped, CPU: m.last.cpu, PeakMemory: m.peak}
	if tripped != None && c.Abort {
		t.abort()
		m.awaitDump(ctx, exited, 2*max(c.Memory, m.peak), written)
	}
	return result
}

// awaitDump gives an aborted tool time to print its stack.
func (m *meter) awaitDump(ctx context.Context, exited <-chan struct{}, memory uint64, written func() int64) {
	deadline, before := m.last.cpu+dumpCPU, written()
	for m.last.cpu < deadline {
		seen := written()
		tripped := m.until(ctx, exited, m.last.cpu-m.trapped()+quietCPU, memory, dumpCPU)
		// A dump is written without a pause, so one that has begun and stopped growing is complete.
		complete := seen > before && written() == seen
		if tripped != CPUTime || complete {
			return
		}
	}
}
