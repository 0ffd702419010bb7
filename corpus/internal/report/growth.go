package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

// growthPlot is the time of a blow-up over its size.
type growthPlot struct {
	Line  string
	Marks []mark
	// Last is the largest size, which ends both axes.
	Last verdict.Point
}

type mark struct {
	point
	verdict.Point
}

// drawGrowth returns nil unless there are two points.
func drawGrowth(g *verdict.Scaling) *growthPlot {
	if g == nil || len(g.Points) < 2 {
		return nil
	}
	plot := growthPlot{Last: g.Points[len(g.Points)-1]}
	var line strings.Builder
	for _, p := range g.Points {
		at := point{
			math.Round(plotWidth * float64(p.Size) / float64(plot.Last.Size)),
			math.Round(plotHeight * (1 - p.Seconds/max(p.Seconds, plot.Last.Seconds, math.SmallestNonzeroFloat64))),
		}
		plot.Marks = append(plot.Marks, mark{at, p})
		fmt.Fprintf(&line, "%g,%g ", at.X, at.Y)
	}
	plot.Line = line.String()
	return &plot
}
