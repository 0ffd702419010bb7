package search

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/fuzz/internal/mlirgen"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// One of the built-in compiler's shards in regionsEvery is MLIR.
const regionsEvery = 5

// cyclicShare of the mutants get a value that depends on itself. Few patterns expect one, so more would mostly hang alike.
const cyclicShare choose.Percent = 10

// drawsRegions reports whether a shard's programs are MLIR. A target that may take either follows its seeds.
func drawsRegions(p judge.Profile, shard Shard) bool {
	switch seeds := shard.Seeds.Texts(); {
	case p.Tool.Standard:
		return p.Tool.MLIR
	case len(seeds) > 0 && (!shard.Settings.Explore || shard.Index%regionsEvery == 0):
		return mlirgen.IsSeed(seeds[choose.Mix(shard.Seed, uint64(shard.Index))%uint64(len(seeds))])
	case p.Tool.IsFilter():
		return false
	}
	// Of the built-in passes, only refcount needs MLIR and only those in this list care about regions.
	usesRegions := func(pass toolcmd.Pass) bool {
		return slices.Contains([]string{"cse", "dce", "simplifycfg", "refcount"}, pass.Name())
	}
	passes := p.Pipeline()
	if len(passes) > 0 && !slices.ContainsFunc(passes, usesRegions) {
		return false
	}
	return shard.Index%regionsEvery == regionsEvery-2
}

// mlirSource draws the programs of a shard of MLIR.
type mlirSource struct {
	writer *mlirgen.Writer
	// replays are the seeds that are yet to be run as they stand.
	seeds, replays []string
	focused        bool
	fresh          choose.Percent
}

func newMLIRSource(c *choose.Chooser, p judge.Abilities, shard Shard) *mlirSource {
	r := &mlirSource{writer: mlirgen.NewWriter(c, p), fresh: shard.freshShare()}
	for _, text := range shard.Seeds.Texts() {
		if mlirgen.IsSeed(text) {
			r.seeds = append(r.seeds, text)
		}
	}
	r.focused = len(r.seeds) <= fewSeeds && !shard.Settings.Explore && !shard.varies
	r.replays = shard.replays(p.Profile, r.seeds)
	r.seeds = parents(r.seeds)
	return r
}

func (r *mlirSource) next(c *choose.Chooser, pool *Pool, aim *aim, name string) candidate {
	for tries := 0; ; tries++ {
		var m *ir.Module
		var origin string
		switch aimed := aim.pick(c, true); {
		case len(r.replays) > 0:
			origin, r.replays = r.replays[0], r.replays[1:]
			m = r.writer.FromSeed(origin, name, 0)
		case aimed != "" && tries < maxRedraws:
			m = r.writer.FromSeed(aimed, name, c.Between(1, 2))
		case len(r.seeds) > 0 && tries < maxRedraws && c.Chance(cyclicShare):
			seed := choose.From(c, r.seeds)
			m = r.writer.Cyclic(seed, name)
			origin = "cyclic " + seed // so that its hangs do not count against the seed's other mutants
		case len(r.seeds) > 0 && tries < maxRedraws && (r.focused || !c.Chance(r.fresh)):
			origin = choose.From(c, r.seeds)
			m = r.writer.FromSeed(origin, name, c.Between(1, 4))
		default:
			m, origin = r.writer.Program(name)
		}
		if m == nil {
			continue
		}
		var originHash hash
		if origin != "" {
			originHash = hashText(origin)
		}
		features := featuresOf(m, originHash)
		if tries >= maxRedraws || !pool.avoids(c, features) {
			return candidate{module: m, features: features}
		}
	}
}
