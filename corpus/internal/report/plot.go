package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fixpoint/fixpoint/internal/record"
)

// The size of a plot's area, as page.html has it.
const plotWidth, plotHeight = 300, 100

// plot is one line over a campaign's time.
type plot struct {
	Title  string
	Points string
	// Top and End label the ends of the axes.
	Top string
	End time.Duration
}

func plots(c record.Campaign) []plot {
	var speed, findings, blocks []point
	var last, counted record.Sample
	for _, s := range append(slices.Clip(c.Timeline), c.Sample) {
		from, to := last.Elapsed.Seconds(), s.Elapsed.Seconds()
		if to <= from {
			continue
		}
		// Programs are counted a shard at a time, so a stretch without any belongs to the next one.
		since := counted.Elapsed.Seconds()
		if s.Programs > counted.Programs {
			rate := float64(s.Programs-counted.Programs) / (to - since)
			speed = append(speed, point{since, rate}, point{to, rate})
			counted = s
		}
		findings = append(findings, point{from, float64(last.Findings)}, point{to, float64(last.Findings)}, point{to, float64(s.Findings)})
		blocks = append(blocks, point{to, float64(s.Blocks)})
		last = s
	}
	if len(speed) == 0 {
		return nil
	}
	all := []plot{draw("Programs per second", speed, c.Elapsed), draw("Findings met", findings, c.Elapsed)}
	if c.Blocks > 0 {
		all = append(all, draw("Coverage, in basic blocks of the compiler", blocks, c.Elapsed))
	}
	return all
}

func draw(title string, points []point, end time.Duration) plot {
	top := 1.0
	for _, p := range points {
		top = max(top, math.Ceil(p.Y))
	}
	var line strings.Builder
	for _, p := range points {
		fmt.Fprintf(&line, "%.1f,%.1f ", p.X/end.Seconds()*plotWidth, (1-p.Y/top)*plotHeight)
	}
	return plot{title, line.String(), humanize.Comma(int64(top)), end}
}
