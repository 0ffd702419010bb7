package engine

import (
	"fmt"
	"strconv"
	"strings"
)

// Direction is a kind of worklist order.
type Direction uint8

// The directions.
const (
	// Topological visits an operation before its users.
	Topological Direction = iota
	// Reverse visits the users first.
	Reverse
	// Random shuffles the first visits, and lets each rule requeue in one of the other two directions.
	Random
)

// Order is the order in which a worklist is filled and refilled.
type Order struct {
	Direction Direction
	Seed      uint64
}

// ParseOrder reads "topological", "reverse" or "random:SEED".
func ParseOrder(name string) (Order, error) {
	switch name {
	case "topological":
		return Order{Direction: Topological}, nil
	case "reverse":
		return Order{Direction: Reverse}, nil
	}
	digits, ok := strings.CutPrefix(name, "random:")
	seed, err := strconv.ParseUint(digits, 10, 64)
	if ok && err == nil {
		return Order{Random, seed}, nil
	}
	return Order{}, fmt.Errorf("unknown order %q: the built-in compiler has topological, reverse and random:SEED", name)
}
