package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

// loop is a cycle of states drawn on a ring around the origin.
type loop struct {
	Steps []step
	// Ring says that the states are a cycle, and few enough to draw. Cut says that only the first steps are shown.
	Ring, Cut bool
	// Grows says that the last step leads to a larger form of the first state.
	Grows bool
}

type step struct {
	// From and To number the states, from 1.
	From, To int
	Rule     string
	Diff     []diffLine
	// Node is where the state From is drawn, and Arc the arrow that leaves it.
	Node point
	Arc  string
	// Tip moves an arrowhead to the end of Arc.
	Tip string
}

type point struct{ X, Y float64 }

type diffLine struct{ Kind, Text string }

const (
	ringRadius = 78
	// nodeAngle is the part of the ring, in radians, that an arrow leaves free on each side of a state.
	nodeAngle = 0.24
	// maxRingSteps is how many states fit the ring. A longer loop shows its first steps.
	maxRingSteps = 12
)

// drawLoop returns nil unless the result holds the steps of a hang. Only those of a cycle are drawn on a ring.
func drawLoop(r verdict.Result) *loop {
	n := len(r.Steps) - 1
	if r.Verdict != verdict.Hang || n < 1 {
		return nil
	}
	isCycle := r.Evidence == verdict.Cycle
	l := loop{Ring: isCycle && n <= maxRingSteps, Cut: n > maxRingSteps, Grows: r.Steps[0].IR != r.Steps[n].IR}
	for i := range min(n, maxRingSteps) {
		start, end := 2*math.Pi*float64(i)/float64(n), 2*math.Pi*float64(i+1)/float64(n)
		from, to := onRing(start+nodeAngle), onRing(end-nodeAngle)
		longWay := 0
		if n == 1 {
			longWay = 1
		}
		next := i + 2
		if isCycle && i == n-1 {
			next = 1
		}
		l.Steps = append(l.Steps, step{
			From: i + 1, To: next,
			Rule: r.Steps[i+1].Rule,
			Diff: diff(r.Steps[i].IR, r.Steps[i+1].IR),
			Node: onRing(start),
			Arc:  fmt.Sprintf("M%g %gA%d %[3]d 0 %d 1 %g %g", from.X, from.Y, ringRadius, longWay, to.X, to.Y),
			Tip:  fmt.Sprintf("rotate(%.0f)translate(0 -%d)", (end-nodeAngle)*180/math.Pi, ringRadius),
		})
	}
	return &l
}

// onRing goes clockwise from the top.
func onRing(angle float64) point {
	return point{math.Round(ringRadius * math.Sin(angle)), math.Round(-ringRadius * math.Cos(angle))}
}

// diff shows a state that is rewritten to itself whole.
func diff(before, after string) (lines []diffLine) {
	if before == after {
		for line := range strings.Lines(before) {
			lines = append(lines, diffLine{"same", " " + strings.TrimSuffix(line, "\n")})
		}
		return append(lines, diffLine{"same", "(rewritten to itself)"})
	}
	unified := udiff.Unified("", "", strings.TrimRight(before, "\n")+"\n", strings.TrimRight(after, "\n")+"\n")
	_, hunks, _ := strings.Cut(unified, "@@\n")
	for line := range strings.Lines(hunks) {
		kind := map[byte]string{'+': "added", '-': "removed", ' ': "same", '@': "same"}[line[0]]
		if kind != "" {
			lines = append(lines, diffLine{kind, strings.TrimSuffix(line, "\n")})
		}
	}
	return lines
}
