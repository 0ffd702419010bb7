package observe

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

// A Survey watches every process that has LLVM in it, called a host, in a tree of processes.
//
// It samples the stacks of running threads. If one stays in one pass on one function, the host is forked, and the copy is
// traced for a loop and asked for its IR. So nothing but the fork is run in the host itself.
type Survey struct {
	Mode Mode
	// Limits bound the CPU time of one pass on one function, and the memory that it adds.
	Limits judge.Limits
	// Patience returns the time that a pass gets for a number of instructions, which is at least that of Limits.
	Patience func(instructions int) time.Duration
	// Fails judges a sighting, which may still lack its IR.
	Fails func(Sighting) bool
	// Found is told of each sighting at once. It is called from one goroutine at a time.
	Found func(Sighting)
	// Refused, if it is set, is told why the first host that cannot be watched cannot.
	Refused func(error)
	// Attached and Ended are for a job. They are called once a process is traced, and once it is to be ended.
	Attached, Ended func()

	mu      sync.Mutex
	started time.Time
	summary Summary
	// copying is the time that copies taken at the start of a pipeline have cost.
	copying time.Duration
	// suspects counts the threads that have been in one place for long enough to be looked at.
	suspects int
}

// Mode says whose processes they are.
type Mode uint8

// The modes.
const (
	// Command is one that Fixpoint has started for the user. A host that is stuck is ended.
	Command Mode = iota
	// Job is one confined compiler, which the caller holds back until it is traced, and ends.
	// Only its passes are looked at, and Limits.Memory bounds all its memory.
	Job
	// Guest is someone else's process. It is traced for moments only, and is never ended.
	Guest
)

// ErrOutOfTime asks for a last sighting of a job's passes, if it is the cause with which the context ends.
var ErrOutOfTime = errors.New("the job's time has run out")

// Summary is what a survey met, besides its sightings.
type Summary struct {
	// Hosts counts the processes that had LLVM's symbols, and Compiling says that one was seen to run its passes.
	Hosts     int
	Compiling bool
	// Untraced is why a host could not be watched or copied, if any could not.
	Untraced error
}

// Cause says what drew attention to a compiler.
type Cause uint8

// The causes. Whether a compiler that has used up its time or memory is stuck is for the caller to judge.
const (
	Cycle Cause = iota
	Time
	Memory
	Crash
	// Long is a pass that has taken far more time than its function explains, though less than the limit.
	Long
)

// A Sighting is a compiler that has crashed, or has stayed in one place.
type Sighting struct {
	Cause   Cause
	Process int
	Launch  proc.Launch
	// Report has the loop and the calls that last. For a crash, its calls are the stack.
	Report
	// Spent is the CPU time for which the thread has stayed. InPasses says that it was in a pass, and not in a front end, say.
	Spent    time.Duration
	InPasses bool
	// Size counts the instructions that the pass was given. It is 0 if that is not known.
	Size int
	// Signal is that of a crash, and Message is the text of a fatal error or an assertion.
	Signal  syscall.Signal
	Message string
	Capture
}

// Run watches a process and all below it, until that process or ctx ends.
func (s *Survey) Run(ctx context.Context, runner *proc.Runner, root int) (Summary, error) {
	s.started = time.Now()
	err := runner.Follow(ctx, root, s.isWanted, func(ctx context.Context, m *proc.Member) {
		h := &host{Survey: s, member: m, stays: map[int]*stay{}, pipelines: map[int]*pipeline{}}
		err := unlessEnded(h.watch(ctx))
		if err != nil {
			s.refuse(err)
		}
	})
	summary, _ := s.Progress()
	return summary, err
}

// Progress returns what has been met so far, and reports whether a thread is under suspicion.
func (s *Survey) Progress() (_ Summary, suspicious bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.summary, s.suspects > 0
}

func (s *Survey) note(change func(*Summary)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.summary)
}

func (s *Survey) refuse(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.summary.Untraced == nil && s.Refused != nil {
		s.Refused(err)
	}
	s.summary.Untraced = cmp.Or(s.summary.Untraced, err)
}

func (s *Survey) report(seen Sighting) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Found(seen)
}

var llvmFile = regexp.MustCompile(`LLVM|MLIR|llvmlite|clang|rustc|^(ld\.)?lld|^(opt|llc|mlir-opt)$`)

// isWanted goes by the names of files where it can. Reading LLVM's symbols for the first time takes longer than a small
// compilation, so that is done once the process has been stopped.
func (s *Survey) isWanted(m *proc.Member) bool {
	if s.Mode == Job || slices.ContainsFunc(m.CodeFiles(), func(path string) bool { return llvmFile.MatchString(filepath.Base(path)) }) {
		return true
	}
	// No program with a pass of LLVM in it is smaller.
	const smallest = 4 << 20
	space, err := m.Space()
	return err == nil && slices.ContainsFunc(space.Modules, func(m ptrace.Module) bool { return m.Size >= smallest && holdsLLVM(m) })
}

func holdsLLVM(m ptrace.Module) bool {
	return len(m.Lookup(mangled.StreamWrite)) > 0 || len(m.Lookup(mangled.PrintModule)) > 0
}
