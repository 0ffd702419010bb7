package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// guardian outlives Fixpoint, even a kill -9 of it: when its input closes, it kills the process groups that
// are still enlisted and removes the scratch folder. It is given only process ids and that folder's name.
const guardian = `
trap '' HUP INT TERM
live=' '
while read -r verb pid; do
	case $verb in
	enlist) live="$live$pid " ;;
	discharge) live="${live%% $pid *} ${live#* $pid }" ;;
	esac
done
for pid in $live; do kill -s KILL -- "-$pid"; done 2>/dev/null
rm -rf -- "$1"
`

// Runner runs commands. It may be used from several goroutines.
type Runner struct {
	scratch string
	orders  io.WriteCloser
	gone    chan struct{}
}

// NewRunner starts the guardian of a new runner.
func NewRunner() (*Runner, error) {
	scratch, err := os.MkdirTemp("", "fixpoint-")
	if err != nil {
		return nil, err
	}
	// A pipe that only the runner holds closes when the runner is collected, so Close is optional.
	input, orders, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer input.Close()
	cmd := exec.Command("/bin/sh", "-c", guardian, "fixpoint-guardian", scratch)
	cmd.Stdin, cmd.Dir, cmd.Env = input, "/", []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting the watchdog: %w", err)
	}
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		_ = cmd.Wait() // nothing is left to do about a guardian that failed
	}()
	return &Runner{scratch, orders, gone}, nil
}

// Close kills whatever still runs and removes the scratch folder.
func (r *Runner) Close() {
	r.orders.Close()
	<-r.gone
}

// Scratch returns a new, empty folder. The caller removes it; the guardian does if the caller cannot.
func (r *Runner) Scratch() (string, error) { return os.MkdirTemp(r.scratch, "") }

// A write fails only if someone killed the guardian. Commands are then still ended by their watchdogs.
func (r *Runner) enlist(pid int)    { fmt.Fprintln(r.orders, "enlist", pid) }
func (r *Runner) discharge(pid int) { fmt.Fprintln(r.orders, "discharge", pid) }
