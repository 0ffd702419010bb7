// Package choose is the one source of the generator's and the mutator's decisions.
//
// A chooser is fed by a seed or by a fuzzer's bytes. Zero, which is also what the end of the bytes gives,
// always means the simplest choice: the first alternative, no chance taken. So any input ends in a
// program, and a shorter input in a simpler one.
package choose

import (
	"math/bits"
	"math/rand/v2"

	headers "github.com/AdaLogics/go-fuzz-headers"
)

// Percent is a chance.
type Percent int

// Chooser makes decisions. It is not safe for concurrent use.
type Chooser struct {
	random rand.PCG
	// bytes replaces random if it is set.
	bytes *headers.ConsumeFuzzer
}

// Seeded returns a chooser for one of the independent streams of a seed.
func Seeded(seed, stream uint64) *Chooser {
	c := &Chooser{}
	c.random.Seed(Mix(seed, 0), Mix(seed, stream+1))
	return c
}

// FromBytes returns a chooser that spends a byte on each small decision.
func FromBytes(data []byte) *Chooser { return &Chooser{bytes: headers.NewConsumer(data)} }

// Mix hashes two numbers into one, alike on every machine and in every run.
func Mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd1342543de82ef95)
	return high ^ low
}

// Intn returns a number from 0 up to, but not including, n.
func (c *Chooser) Intn(n int) int {
	if c.bytes != nil {
		return int(c.read((bits.Len(uint(n-1))+7)/8) % uint64(n))
	}
	high, _ := bits.Mul64(c.random.Uint64(), uint64(n))
	return int(high)
}

// Between returns a number from low to high, both included.
func (c *Chooser) Between(low, high int) int { return low + c.Intn(high-low+1) }

// Chance reports true that often.
func (c *Chooser) Chance(p Percent) bool { return c.Intn(100) >= 100-int(p) }

// Coin reports true half of the time.
func (c *Chooser) Coin() bool { return c.Intn(2) == 1 }

// Bits returns 64 bits.
func (c *Chooser) Bits() uint64 {
	if c.bytes != nil {
		return c.read(8)
	}
	return c.random.Uint64()
}

func (c *Chooser) read(count int) (n uint64) {
	for i := range count {
		b, _ := c.bytes.GetByte() // zero at the end of the data
		n |= uint64(b) << (8 * i)
	}
	return n
}

// From returns one element of a list that is not empty.
func From[T any](c *Chooser, list []T) T { return list[c.Intn(len(list))] }

// Of returns one of its arguments.
func Of[T any](c *Chooser, options ...T) T { return From(c, options) }

// Where returns one of the elements for which fits holds, if there is any.
func Where[T any](c *Chooser, list []T, fits func(T) bool) (chosen T, ok bool) {
	var room [32]int32
	places := room[:0]
	for i, element := range list {
		if fits(element) {
			places = append(places, int32(i))
		}
	}
	if len(places) == 0 {
		return chosen, false
	}
	return list[From(c, places)], true
}

// Menu is a list of weighted alternatives, the simplest first.
type Menu[T any] struct {
	items []T
	// ends[i] is the sum of the weights up to and including item i.
	ends []int
}

// Add appends an alternative, unless its weight is zero.
func (m *Menu[T]) Add(weight int, item T) {
	if weight == 0 {
		return
	}
	if len(m.ends) > 0 {
		weight += m.ends[len(m.ends)-1]
	}
	m.items, m.ends = append(m.items, item), append(m.ends, weight)
}

// Pick returns an alternative of a menu that is not empty.
func (m *Menu[T]) Pick(c *Chooser) T {
	n, i := c.Intn(m.ends[len(m.ends)-1]), 0
	for m.ends[i] <= n {
		i++
	}
	return m.items[i]
}
