package observe

import (
	"errors"
	"regexp"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

const (
	// glance is long enough for a pass to finish with a small function.
	glance = time.Millisecond
	// shortestLook has room for the hundred stops that show a short period.
	shortestLook = 2 * time.Millisecond
	// Ordinary work rarely repeats itself for fewestEvents calls. mostEvents stops cost about 0.1 s, and have room for
	// three periods of 2,000 calls.
	fewestEvents, mostEvents = 32, 6000
	// freeRecording is the CPU time that printing may always take. Beyond it, printing gets a fifth of the run.
	freeRecording = 100 * time.Millisecond
)

// watcher looks for a loop in one process. All its times are that process's CPU time.
type watcher struct {
	judge.Watch
	t       *ptrace.Tracee
	limit   time.Duration
	report  *Report
	printer *printer
	probes  map[uint64]probe
	calls   *calls
	// shown is the period whose rewrites the report has.
	shown []event
	// failure is why the process could not go on, which includes the error of a hook that a setup has left.
	failure error
	// largest is the number of instructions that a function may have from the start, or 0 if all are small.
	largest int
	// recording is the time spent on printing.
	recording time.Duration
}

func newWatcher(t *ptrace.Tracee, w judge.Watch, limit time.Duration, report *Report) *watcher {
	return &watcher{Watch: w, t: t, limit: limit, report: report, printer: &printer{t: t, report: report}}
}

// run watches ever longer stretches, until it has found a cycle or the watchdog is about to end the run. Each is a third
// of the time so far, which keeps the share of the stops small, and the last is the second half of the time limit.
func (w *watcher) run() error {
	_, err := w.t.Next(w.From)
	if err != nil {
		return err
	}
	w.probes = findProbes(w.t.Space)
	// The last look must end before the watchdog acts, which takes a reading about every millisecond by then.
	end := w.limit - max(3*time.Millisecond, w.limit/50)
	for now := w.t.CPU(); now < end && !w.report.Cycle; now = w.t.CPU() {
		until := min(w.limit/2, now+max(shortestLook, (now-w.From)/3))
		last := now >= w.limit/2
		if last {
			until = end
		}
		err := w.look(until, end)
		if err != nil {
			return err
		}
		// Printing may have put off the start of the last look so far that it proves too little.
		w.report.ToTheEnd = last && now < w.limit*2/3
	}
	return nil
}

// look watches one stretch of the run.
func (w *watcher) look(until, end time.Duration) (err error) {
	w.calls, err = watchCalls(w.t)
	if err != nil {
		return err
	}
	_, err = w.nextEvent(w.t.CPU() + glance)
	if err != nil {
		return err
	}
	if until == end && w.calls.scheduling() {
		w.report.schedules, err = w.meetsOthers(end - (end-w.t.CPU())/4)
		if err != nil {
			return err
		}
	}
	err = w.lookForCycle(until, end)
	if err != nil {
		return err
	}
	if !w.report.Cycle {
		_, err := w.nextEvent(until)
		if err != nil {
			return err
		}
	}
	w.report.Calls = w.calls.lasting()
	if w.report.Cycle {
		w.report.Running, _ = w.printer.running() // the stack and the steps name the pass and the function too
		return nil
	}
	return w.calls.stop()
}

func (w *watcher) lookForCycle(until, end time.Duration) error {
	events, found, err := w.listenAndRecord(until, end)
	if err != nil {
		return err
	}
	w.report.Rewriting = len(events.events) > 2
	// What an earlier look showed holds while the calls stay the same, even if it has grown too long to print.
	if !sameSites(events.period(), w.shown) {
		w.report.Steps, w.report.Repeats, w.report.Function = nil, nil, ""
	}
	if len(events.events) == 0 && !w.calls.dispatching() {
		w.report.Cycle, err = w.standsStill(until)
	}
	if len(found.steps) == 0 {
		return err
	}
	w.shown = events.period()
	w.report.Steps, w.report.Repeats, w.report.Function = found.steps, found.repeats, functionOf(found.steps[0].IR)
	if !found.isCycle(events.period(), w.calls) {
		return nil
	}
	if w.Quick {
		w.report.Cycle = true
		return nil
	}
	return w.confirm(events, found, end)
}

// listenAndRecord returns the next calls of probes, and their rewrites if they have a period.
func (w *watcher) listenAndRecord(until, end time.Duration) (events sequence, found rewrites, err error) {
	if w.calls.dispatching() {
		return events, found, nil
	}
	events, err = w.listen(until)
	if err != nil {
		return events, found, err
	}
	// Work that keeps meeting other instructions is no cycle, and is worth showing only if time runs out.
	worthwhile := events.revisits() || until == end && !w.Quick
	start := w.t.CPU()
	if events.period() != nil && worthwhile && w.recording <= freeRecording+start/5 {
		found, err = w.record(events.period(), min(end, start+max(freeRecording, start)))
		w.recording += w.t.CPU() - start
		if err != nil {
			found, err = rewrites{}, w.failure // a later look may print better
		}
		found.grows = found.grows && events.revisits()
	}
	return events, found, errors.Join(err, w.arm(false))
}

// listen arms the probes, and collects their calls until those have a period or are unlikely to get one.
func (w *watcher) listen(until time.Duration) (s sequence, err error) {
	err = w.arm(true)
	if err != nil {
		return s, err
	}
	affordable := w.affordable()
	s.from = w.t.CPU()
	// If no probe is called in the first half of the look, the rest is left for standsStill.
	silence := s.from + max(glance, (until-s.from)/2)
	for n := 1; n <= mostEvents; n++ {
		e, err := w.nextEvent(min(max(until, s.from+4*shortestLook), silence))
		if err != nil || e.function == 0 {
			return s, err
		}
		silence = ptrace.Forever
		s.add(e)
		if n < fewestEvents {
			continue
		}
		periodic := s.period() != nil && n >= min(affordable, mostEvents)/4
		// Calls that keep coming back to the same instructions may have a long period, and get more stops to show it.
		advances := 2*len(s.subjects) > n
		if periodic || n >= affordable && advances || n >= 8*affordable {
			break
		}
	}
	s.to = w.t.CPU()
	return s, nil
}

// affordable is how many stops one look may make. Each costs the compiler about 20 µs, so they add 4% to its time so far.
func (w *watcher) affordable() int { return int(w.t.CPU() / (500 * time.Microsecond)) }

// confirm lets a loop run free for far more periods than the size of the program allows, and then sees whether the
// same call still makes the same rewrites.
func (w *watcher) confirm(events sequence, found rewrites, end time.Duration) error {
	// A pass that goes over the whole function again may give up, as InstCombine once did after 1000 rounds. A worklist
	// has no such count, so fewer periods do.
	periods := 1200
	period := events.period()
	if w.calls.drives(period) {
		periods = 200
	}
	// Finite work is bounded by the size of the program: a few calls for each instruction, or more where one expands into many.
	perInstruction := 4
	if found.grows {
		perInstruction = 32
	}
	periods = max(periods, perInstruction*w.Size/found.events)
	// Events are slower while they are watched, so this is at least as many periods.
	perPeriod := (events.to - events.from) * time.Duration(found.events) / time.Duration(len(events.events))
	// The estimate is coarse for a short period, so no loop gets less than this.
	const shortest = 30 * time.Millisecond
	until := w.t.CPU() + max(shortest, time.Duration(periods)*perPeriod)
	if until >= end || perPeriod <= 0 {
		return nil
	}
	loop := len(w.calls.frames)
	_, err := w.nextEvent(until)
	if err != nil || len(w.calls.frames) < loop {
		return err
	}
	later, err := w.listen(min(end, until+until/2))
	same := err == nil && later.period() != nil && later.revisits() && sameSites(later.period(), period)
	// A listing that grows has become too long to print.
	if same && (found.closed || period[0].level == selectionDAG) {
		again, failed := w.record(later.period(), end)
		same, err = failed == nil && found.continuesAs(again), w.failure
	}
	w.report.Cycle = same && len(w.calls.frames) == loop
	return errors.Join(err, w.arm(false))
}

func (w *watcher) arm(on bool) error {
	change := w.t.Clear
	if on {
		change = w.t.Break
	}
	for address := range w.probes {
		err := change(address)
		if err != nil {
			return err
		}
	}
	return nil
}

// nextEvent returns the next call of an armed probe on the watched thread, or an empty event at the deadline.
func (w *watcher) nextEvent(deadline time.Duration) (event, error) {
	for {
		address, err := w.t.Next(deadline)
		if err == nil && address != 0 {
			err = w.calls.reached(address)
		}
		w.failure = err
		if err != nil || address == 0 {
			return event{}, err
		}
		p, ok := w.probes[address]
		if ok && w.t.Thread() == w.calls.thread {
			sp := w.t.Registers.RSP
			caller, err := w.t.Word(sp)
			return event{p, site{address, caller}, w.t.Arg(p.subject), sp}, err
		}
	}
}

var functionName = regexp.MustCompile(`^(?:define [^@]*|\s*[\w.]*func [^@(]*)@("[^"]*"|[-\w$.]+)`)

func functionOf(listing string) string {
	match := functionName.FindStringSubmatch(listing)
	if match != nil {
		return match[1]
	}
	return ""
}
