package command

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc"
)

// cleanStop is how long a command gets to end by itself after Ctrl-C. Saving a result takes a fraction of that, and the
// store and the output files are whole at every moment.
const cleanStop = 5 * time.Second

// withSignals returns a context that Ctrl-C and SIGTERM end. If the command has not called finished within grace after
// that, giveUp is called. A second signal ends the process at once. Ctrl-Z also suspends the compilers.
func withSignals(grace time.Duration, giveUp func()) (ctx context.Context, finished func()) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	suspend := make(chan os.Signal, 1)
	signal.Notify(suspend, syscall.SIGTSTP)
	done := make(chan struct{})
	go func() {
		defer stop()
		defer signal.Stop(suspend)
		interrupted := ctx.Done()
		var overdue <-chan time.Time
		for {
			select {
			case <-done:
				return
			case <-suspend:
				proc.Suspend()
			case <-interrupted:
				stop()
				interrupted, overdue = nil, time.After(grace)
			case <-overdue:
				giveUp()
			}
		}
	}()
	return ctx, func() { close(done) }
}
