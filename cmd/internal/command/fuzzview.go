package command

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/fixpoint/fixpoint/fuzz"
	"github.com/fixpoint/fixpoint/internal/record"
)

// logInterval is how often progress is printed when standard error is no terminal.
const logInterval = 30 * time.Second

// campaignView prints a campaign: findings on standard output, and progress on standard error.
type campaignView struct {
	c        *cli.Context
	settings fuzz.Settings
	started  bool
	logged   time.Duration
	// last is the finding whose heading was printed last.
	last string
	err  error
}

func (v *campaignView) clear() { fmt.Fprint(os.Stderr, clearLine()) }

func (v *campaignView) print(w io.Writer, text string) {
	v.clear()
	_, err := fmt.Fprint(w, plain(text))
	v.err = cmp.Or(v.err, err)
}

func (v *campaignView) warn(err error) { v.print(os.Stderr, "fixpoint: "+err.Error()+"\n") }

func (v *campaignView) progress(p fuzz.Progress) {
	if !v.started {
		v.started, v.logged = true, p.Elapsed
		if p.Resumed {
			v.print(os.Stderr, "resuming at "+v.status(p)+"\n")
		}
		if p.URL != "" {
			v.print(os.Stderr, "the live report is at "+p.URL+"\n")
		}
	}
	if clearLine() != "" {
		line := v.status(p)
		width, _, err := term.GetSize(int(os.Stderr.Fd()))
		if err == nil && width > 0 {
			line = line[:min(len(line), width-1)]
		}
		v.print(os.Stderr, line)
	} else if p.Elapsed-v.logged >= logInterval {
		v.logged = p.Elapsed
		v.print(os.Stderr, v.status(p)+"\n")
	}
}

func (v *campaignView) status(p fuzz.Progress) string {
	elapsed, programs := p.Elapsed.Round(time.Second).String(), humanize.Comma(p.Programs)
	if v.settings.For > 0 {
		elapsed += " of " + v.settings.For.String()
	}
	if v.settings.Count > 0 {
		programs += " of " + humanize.Comma(int64(v.settings.Count))
	}
	speed := humanize.Comma(int64(p.Speed)) + "/s"
	if p.Stalled > 0 {
		speed = "stalled for " + p.Stalled.Round(time.Second).String()
	}
	line := fmt.Sprintf("%s: %s programs, %s, %s", elapsed, programs, speed, english.Plural(p.Met, "finding", ""))
	if p.Programs > 0 {
		line += fmt.Sprintf(", %d%% compiled, %d%% judged", 100*p.Compiled/p.Programs, 100*p.Judged/p.Programs)
	}
	if p.Blocks > 0 {
		line += ", " + humanize.Comma(p.Blocks) + " blocks"
	}
	if p.Queued > 0 {
		line += fmt.Sprintf(", %d to reduce", p.Queued)
	}
	return line
}

func encounterHeading(e fuzz.Encounter) string {
	novelty := string(e.Novelty)
	if e.Novelty == fuzz.BackAgain {
		novelty = "back again"
	}
	return fmt.Sprintf("%s %s  %s%s\n", novelty, e.ID, e.Signature, labels(e.Finding))
}

func (v *campaignView) found(e fuzz.Encounter) {
	if v.c.Bool("json") {
		v.clear()
		v.err = cmp.Or(v.err, printJSON(v.c, e))
		return
	}
	v.last = encounterHeading(e)
	v.print(v.c.App.Writer, v.last)
}

func (v *campaignView) reduced(e fuzz.Encounter) {
	if v.c.Bool("json") || e.Ignored {
		return
	}
	heading := encounterHeading(e)
	if heading != v.last {
		v.print(v.c.App.Writer, heading)
	}
	v.last = ""
	if v.showsWhole() {
		v.print(v.c.App.Writer, "\n"+describeCase(e.Case)+"\n")
	} else {
		v.print(v.c.App.Writer, outlineCase(e.Case))
	}
}

// showsWhole reports whether the user asked for one finding, which then has the terminal to itself.
func (v *campaignView) showsWhole() bool { return v.settings.StopAfter == 1 }

func (v *campaignView) summary(s fuzz.Summary) error {
	record.SortByRelevance(s.Findings)
	if !s.Finished {
		v.print(os.Stderr, "stopped; the same command resumes the campaign\n")
	}
	if v.c.Bool("json") {
		return cmp.Or(v.err, printJSON(v.c, s))
	}
	text := fmt.Sprintf("%s from seed %d in %v, %s judged on behaviour: %s\n", english.Plural(int(s.Programs), "program", ""), s.Seed,
		s.Elapsed.Round(100*time.Millisecond), humanize.Comma(s.Judged), english.Plural(len(s.Findings), "finding", ""))
	switch {
	case s.Reached > 0:
		text += fmt.Sprintf("%s of them reached the patch, %.3g%% of those that the baseline compiled too\n",
			humanize.Comma(int64(s.Reached)), 100*float64(s.Reached)/float64(s.Paired))
	case s.Paired > 0:
		text += "the patch was never exercised: every program came out as from the baseline; give one of its tests with --seeds\n"
	case v.settings.Baseline != nil:
		text += "no output was held against the baseline's, so it is not known whether the patch was exercised\n"
	}
	if len(s.Findings) > 1 {
		for _, e := range s.Findings {
			text += "  " + encounterHeading(e)
		}
	}
	if len(s.Findings) > 0 {
		text += "\n" + nextSteps(v.c, s.Findings[0].Finding, s.Findings[0].Case, v.showsWhole())
	}
	v.print(v.c.App.Writer, text)
	return v.err
}
