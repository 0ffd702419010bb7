package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"github.com/fixpoint/fixpoint/internal/proc/elfimage"
)

// supervisor outlives Fixpoint, even a kill -9 of it: when its input closes, it kills the sessions that are still
// registered and removes the scratch folder. It is given only process ids and that folder's name.
const supervisor = `
trap '' HUP INT TERM
scratch=$1 live=' ' killed=' '
while read -r verb id; do
	case $verb in
	register) live="$live$id " ;;
	unregister) live="${live%% $id *} ${live#* $id }" ;;
	esac
done
for id in $live; do kill -s KILL -- "-$id"; done
while [ "$live" != ' ' ] && [ "$killed" != "$before" ]; do
	before=$killed
	for stat in /proc/[0-9]*/stat; do
		read -r line <"$stat" || continue
		pid=${line%% *}
		case $killed in *" $pid "*) continue ;; esac
		set -- ${line##*) }
		case $live in *" $4 "*) kill -s KILL "$pid"; killed="$killed$pid " ;; esac
	done
done
rm -rf -- "$scratch"
`

// Runner runs commands. It may be used from several goroutines.
type Runner struct {
	scratch    string
	requests   io.WriteCloser
	gone       chan struct{}
	canConfine func() error
	images     elfimage.Cache
}

// NewRunner starts the supervisor of a new runner.
func NewRunner() (_ *Runner, err error) {
	scratch, err := os.MkdirTemp("", "fixpoint-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = os.Remove(scratch) // no supervisor is there to do it
		}
	}()
	// A pipe that only the runner holds closes when the runner is collected, so Close is optional.
	input, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer input.Close()
	cmd := exec.Command("/bin/sh", "-c", supervisor, "fixpoint-supervisor", scratch)
	cmd.Stdin, cmd.Dir, cmd.Env = input, "/", []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	err = cmd.Start()
	if err != nil {
		requests.Close()
		return nil, fmt.Errorf("starting the watchdog: %w", err)
	}
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		_ = cmd.Wait() // nothing is left to do about a supervisor that failed
	}()
	r := &Runner{scratch: scratch, requests: requests, gone: gone}
	r.canConfine = sync.OnceValue(r.probeConfinement)
	return r, nil
}

// Close kills whatever still runs and removes the scratch folder.
func (r *Runner) Close() {
	r.requests.Close()
	<-r.gone
}

// Scratch returns a new, empty folder. The caller removes it; the supervisor does if the caller cannot.
func (r *Runner) Scratch() (string, error) { return os.MkdirTemp(r.scratch, "") }

// A write fails only if someone killed the supervisor. Commands are then still ended by their watchdogs.
func (r *Runner) register(session int)   { fmt.Fprintln(r.requests, "register", session) }
func (r *Runner) unregister(session int) { fmt.Fprintln(r.requests, "unregister", session) }
