package command

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/reduce"
)

// How long there may be no line before the activity is named: at first, and after any line.
const firstSilence, laterSilence = 3 * time.Second, 10 * time.Second

// reduceProgress prints a line for each smaller program, and says what is going on when there has been none for a while.
type reduceProgress struct {
	out   io.Writer
	start time.Time

	mu       sync.Mutex
	last     reduce.Case
	activity string
	silence  *time.Timer
	stopped  bool
}

func startReduceProgress(c *cli.Context) *reduceProgress {
	p := &reduceProgress{out: c.App.ErrWriter, start: time.Now(), activity: "reading the file"}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.silence = time.AfterFunc(firstSilence, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		switch {
		case p.stopped:
		case p.activity == "": // a build's own output shows what is going on
			p.silence.Reset(firstSilence)
		default:
			p.print(p.activity)
		}
	})
	return p
}

func (p *reduceProgress) print(line string) {
	fmt.Fprintln(p.out, plain(fmt.Sprintf("%6.1fs  %s", time.Since(p.start).Seconds(), line)))
	p.silence.Reset(laterSilence)
}

// notice prints a line at once.
func (p *reduceProgress) notice(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.print(line)
}

func (p *reduceProgress) turnTo(activity string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.activity = activity
}

func (p *reduceProgress) show(best reduce.Case) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if best.Target != p.last.Target {
		p.print(fmt.Sprintf("%s, %s on %s", instructions(best.Instructions), best.Result.Verdict, best.Target))
	} else if best.Instructions != p.last.Instructions {
		p.print(instructions(best.Instructions))
	}
	p.last = best
}

func (p *reduceProgress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	p.silence.Stop()
}
