package search

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Check returns an error if the settings do not fit a target.
func (s Settings) Check(p judge.Profile) error {
	for _, what := range s.Vary {
		switch what {
		case judge.VaryAll:
		case judge.VaryPasses, judge.VaryPipelines:
			if !p.Tool.Standard || p.Tool.MachineCode {
				return fmt.Errorf("only an opt or mlir-opt target can vary its %s, and %s is none", what, p.Program)
			}
		case judge.VaryTriples, judge.VaryCPUs:
			if !p.Tool.MachineCode {
				return fmt.Errorf("only an llc target can vary its %s, and %s is none", what, p.Program)
			}
		default:
			return fmt.Errorf("cannot vary %q: choose from all, passes, pipelines, triples and cpus", what)
		}
	}
	return nil
}

func (s Settings) variesMachine() bool {
	return slices.ContainsFunc(s.Vary, func(what string) bool { return what != judge.VaryPasses && what != judge.VaryPipelines })
}

// varied returns the target with the options that this shard draws, and the name of their setting. That is empty
// if the target stays as it is.
func varied(target judge.Target, shard Shard) (_ judge.Target, setting string) {
	tool, ok := target.(judge.Tool)
	if !ok || len(shard.Settings.Vary) == 0 {
		return target, ""
	}
	random := rand.New(rand.NewPCG(shard.Seed, uint64(shard.Index)))
	settings := slices.Clone(tool.Settings(shard.Settings.Vary))
	for shares := shard.Pool.shares(settings); len(settings) > 0; {
		i := weighted(random, shares)
		command, ok := settings[i].Draw(random)
		if ok {
			return tool.With(command), settings[i].Name
		}
		settings, shares = slices.Delete(settings, i, i+1), slices.Delete(shares, i, i+1)
	}
	return target, ""
}

// variedOrders leaves most shards with only the tool's own order. A new program reaches more code than an old one in
// another order.
func (s Shard) variedOrders(p judge.Profile) []string {
	const allOrdersEvery = 8
	orders := s.Settings.Orders
	if len(orders) == 0 {
		orders = p.Orders
	}
	own := slices.IndexFunc(orders, func(order string) bool { return order == judge.Written || order == judge.Reverse })
	if own < 0 || s.Index%allOrdersEvery == allOrdersEvery-1 || s.Settings.Wants(verdict.Order) {
		return s.Settings.Orders
	}
	return orders[own : own+1]
}

func weighted(random *rand.Rand, shares []float64) int {
	var sum float64
	for _, share := range shares {
		sum += share
	}
	left := random.Float64() * sum
	for i, share := range shares {
		left -= share
		if left < 0 {
			return i
		}
	}
	return len(shares) - 1
}
