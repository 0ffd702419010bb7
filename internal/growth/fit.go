package growth

import (
	"math"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

// steep is an exponent that n log n and the caches of a processor do not explain.
const steep = 1.6

// Of names the growth of some points, which are sorted by size. The first stands for what any program costs.
func Of(points []verdict.Point, counts string) verdict.Scaling {
	g := verdict.Scaling{Counts: counts, Points: points, Exponent: math.Round(10*exponentOf(points)) / 10}
	g.Time, g.Memory = name(g.Exponent), memoryOf(points)
	if len(points) > 1 && g.Exponent > 0 {
		first, last := points[0], points[len(points)-1]
		each := float64(last.Instructions-first.Instructions) / float64(last.Size-first.Size)
		g.TenSeconds = last.Instructions + int(each*float64(SizeFor(g, 10*time.Second)-last.Size))
	}
	// The sizes at which the compiler has only just started say nothing.
	for len(g.Points) > 2 && g.Points[2].CPU()-points[0].CPU() < noise {
		g.Points = slices.Concat(g.Points[:1], g.Points[2:])
	}
	return g
}

// IsSteep reports whether the time grows far faster than the size. One step up is no growth, and may be into a loop.
func IsSteep(g verdict.Scaling) bool { return g.Exponent >= steep && len(significant(g.Points)) > 1 }

// significant returns the points that took clearly longer than the first.
func significant(points []verdict.Point) []verdict.Point {
	return slices.DeleteFunc(slices.Clone(points), func(p verdict.Point) bool { return p.CPU()-points[0].CPU() < noise })
}

// exponentOf compares the last point with the latest that took far less. It is 0 if the time has hardly grown.
func exponentOf(points []verdict.Point) float64 {
	if len(points) < 2 {
		return 0
	}
	net := func(p verdict.Point) float64 { return float64(max(noise, p.CPU()-points[0].CPU())) }
	last, from := points[len(points)-1], len(points)-2
	if net(last) < float64(3*noise) {
		return 0
	}
	// Two times that are close would turn their noise into an exponent.
	const apart = 2.5
	for from > 1 && net(points[from])*apart > net(last) && net(points[from-1]) > float64(noise) {
		from--
	}
	exponent := math.Log(net(last)/net(points[from])) / math.Log(float64(last.Size)/float64(points[from].Size))
	if last.Stopped {
		return max(exponent, exponentOf(points[:len(points)-1])) // it would have taken longer
	}
	return exponent
}

// exponential is an exponent that no nest of loops in a compiler has. An exponential passes it at a dozen steps or fewer.
const exponential = 5

func name(exponent float64) string {
	switch {
	case exponent < steep:
		return "linear"
	case exponent < 2.6:
		return "quadratic"
	case exponent < 3.6:
		return "cubic"
	case exponent < exponential:
		return "steeper than cubic"
	}
	return "exponential"
}

// memoryOf names the growth of memory, or returns "" if too few runs were long enough to read it.
func memoryOf(points []verdict.Point) string {
	// Less than this is lost in what the compiler's own code takes.
	const least = 16 << 20
	read := slices.DeleteFunc(slices.Clone(points), func(p verdict.Point) bool { return p.Bytes == 0 || p.CPU() < 4*noise })
	if len(read) < 3 {
		return ""
	}
	before, last := read[len(read)/2], read[len(read)-1]
	if last.Bytes < read[0].Bytes+least {
		return "nearly constant"
	}
	net := func(p verdict.Point) float64 { return max(least/2, float64(p.Bytes)-float64(read[0].Bytes)) }
	return name(math.Log(net(last)/net(before)) / math.Log(float64(last.Size)/float64(before.Size)))
}

// SizeFor returns the least size that should take that long: one that was measured, or else one beyond the last.
func SizeFor(g verdict.Scaling, cpu time.Duration) int {
	i := slices.IndexFunc(g.Points, func(p verdict.Point) bool { return p.CPU() >= cpu })
	if i >= 0 {
		return g.Points[i].Size
	}
	last := g.Points[len(g.Points)-1]
	ratio := cpu.Seconds() / max(last.Seconds, noise.Seconds())
	if g.Exponent >= exponential {
		// The exponent of a^n at n is n*log(a).
		return last.Size + int(math.Ceil(math.Log(ratio)*float64(last.Size)/g.Exponent))
	}
	return int(math.Ceil(float64(last.Size) * math.Pow(ratio, 1/max(1, g.Exponent))))
}
