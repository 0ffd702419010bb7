package rebuild

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc"
)

// keptOutput is how much of each stream is kept. Of a longer one, the two ends are compared.
const keptOutput = 64 << 20

// trust says whether a program is one that the user asked to have run.
type trust bool

const (
	asked    trust = true
	confined trust = false
)

// behaviour is what a program did.
type behaviour struct {
	// ending completes a sentence about the program, as in "exits with 1".
	ending string
	// stopped says that a watchdog ended it, so its output is whatever it had got to.
	stopped        bool
	stdout, stderr []byte
	// flooded says that stdout lacks its middle.
	flooded bool
	cpu     time.Duration
}

func behaviourOf(r proc.Result) behaviour {
	// A shell that waits for a command reports its signal in this way, and one that becomes the command cannot.
	const shellOffset, lastSignal = 128, 31
	signal := r.Signal
	if r.Status > shellOffset && r.Status <= shellOffset+lastSignal {
		signal = syscall.Signal(r.Status - shellOffset)
	}
	b := behaviour{stopped: r.Watchdog != proc.None, stdout: r.Stdout, stderr: r.Stderr, flooded: r.Flooded, cpu: r.CPU}
	switch {
	case r.Watchdog == proc.Memory:
		b.ending = "runs out of memory"
	case b.stopped:
		b.ending = "does not end"
	case signal != 0:
		b.ending = fmt.Sprintf("is killed by signal %d (%v)", int(signal), signal)
	default:
		b.ending = "exits with " + strconv.Itoa(r.Status)
	}
	return b
}

func (b behaviour) ends() bool { return !b.stopped }

func (b behaviour) equals(other behaviour) bool {
	return b.ending == other.ending && (b.stopped || bytes.Equal(b.stdout, other.stdout))
}

func (b behaviour) String() string { return b.ending }

// complaint returns the last line of standard error as the end of a sentence, or "".
func (b behaviour) complaint() string {
	text := bytes.TrimSpace(b.stderr)
	if len(text) == 0 {
		return ""
	}
	return ": " + excerpt(text[bytes.LastIndexByte(text, '\n')+1:], 0)
}

// contrast says of each of two behaviours what sets it apart from the other.
func contrast(a, b behaviour) (first, second string) {
	if a.ending != b.ending {
		return a.ending, b.ending
	}
	at := 0
	for at < min(len(a.stdout), len(b.stdout)) && a.stdout[at] == b.stdout[at] {
		at++
	}
	return printsAt(a.stdout, at), printsAt(b.stdout, at)
}

func printsAt(output []byte, at int) string {
	start := bytes.LastIndexByte(output[:at], '\n') + 1
	number := bytes.Count(output[:at], []byte("\n")) + 1
	if start == len(output) {
		return fmt.Sprintf("prints no line %d", number)
	}
	line, _, _ := bytes.Cut(output[start:], []byte("\n"))
	return fmt.Sprintf("prints %q on line %d", excerpt(line, at-start), number)
}

// excerpt returns the part of a line around one of its bytes.
func excerpt(line []byte, at int) string {
	const reach = 60
	start := max(0, at-reach)
	return string(line[start:min(len(line), start+2*reach)])
}

// patienceFor returns how long a variant may run. If the build does not end, half of the variants do not either, and
// each would take the whole limit.
func patienceFor(expected, actual behaviour, limit time.Duration) time.Duration {
	const slowdown = 20 // of code with no optimization, against a baseline that has it
	if actual.ends() {
		return max(limit, slowdown*expected.cpu)
	}
	return max(min(time.Second, limit), slowdown*expected.cpu)
}

// run runs the user's line with a program in the place of the build's output, or with nothing there if it is empty.
func (s *session) run(ctx context.Context, program string, t trust, cpu time.Duration, environment ...string) (behaviour, error) {
	output := s.Command.Path(s.compiler.output())
	output, err := filepath.Abs(output)
	if err != nil {
		return behaviour{}, err
	}
	// The path is the same for each run, since a program may print it.
	m := mirror{root: filepath.Join(s.scratch, "run"), since: s.began}
	defer os.RemoveAll(m.root)
	err = m.fill(s.folder, output, program)
	if err != nil {
		return behaviour{}, err
	}
	c := proc.Command{
		Path: "/bin/sh", Args: []string{"-c", strings.ReplaceAll(s.options.Run, output, m.path(output))}, Dir: m.path(s.folder),
		Env: append(environment, "PWD="+m.path(s.folder)), CPU: cpu, Memory: s.limits.Memory, Stdout: keptOutput, Stderr: keptOutput,
	}
	if t == confined {
		c.Confine = &proc.Confinement{Writable: []string{m.root}, Children: true}
	}
	result, err := s.processes.Run(ctx, c)
	return behaviourOf(result), err
}

// behaves reports whether a variant does what the reference does.
func (s *session) behaves(ctx context.Context, program string) (bool, error) {
	b, err := s.run(ctx, program, confined, s.patience)
	return err == nil && b.equals(s.expected), err
}
