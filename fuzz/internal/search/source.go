package search

import (
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/fuzz/internal/feedback"
	"github.com/fixpoint/fixpoint/fuzz/internal/gen"
	"github.com/fixpoint/fixpoint/fuzz/internal/mutate"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

// How a shard spends its programs.
const (
	// styleRun programs in a row share a style, or backEndStyleRun for a back end, which gets through far fewer.
	// mutantsPerParent mutants in a row share a parent, which is parsed once.
	styleRun         = 50
	backEndStyleRun  = 16
	mutantsPerParent = 8
	// With up to fewSeeds seeds, the user wants programs like them. So none is generated, and no mutant is tried twice.
	fewSeeds = 100
	// With many seeds, this share is still generated, since seeds cover only what someone thought of.
	freshShare choose.Percent = 40
	// With a few stored findings for seeds, this share is generated, since they say little of where the next bug is.
	exploreShare choose.Percent = 75
	// keptShare are mutants of programs that fired a new pair of rules, and coveredShare of those that ran a new block.
	keptShare    choose.Percent = 20
	coveredShare choose.Percent = 50
	// A back end gets through so few programs that fresh ones go on reaching more than mutants do.
	backEndCoveredShare choose.Percent = 25
	// One program in replayEvery is a seed as it stands, until each has been run.
	replayEvery = 4
	// After maxRedraws draws that were all turned down, the next is taken as it is.
	maxRedraws = 200
	// nativeShare of the shards with no data layout get one, since many rewrites ask which widths are native.
	nativeShare  choose.Percent = 35
	nativeLayout                = "e-i64:64-n8:16:32:64"
)

// candidate is a program and what is known of it before it is compiled.
type candidate struct {
	module *ir.Module
	// features are the hashes by which a failure is blamed on part of it.
	features []hash
	// constructs are noted as soon as the program is drawn, while it is still in the processor's cache.
	constructs gen.Constructs
}

func modulesOf(batch []candidate) []*ir.Module {
	modules := make([]*ir.Module, len(batch))
	for i, c := range batch {
		modules[i] = c.module
	}
	return modules
}

// source draws the programs of one shard, such that they can share a process.
type source struct {
	c       *choose.Chooser
	writer  *gen.Writer
	mutator *mutate.Mutator
	pool    *Pool
	covered feedback.Parents
	aim     *aim
	machine machine
	// regions draws all the programs if it is set.
	regions *mlirSource
	// seeds are those that were written for the machine, and replays those to be run as they stand.
	seeds, replays []string
	focused        bool
	// fresh and coveredShare are the shares of programs from the generator and from coverage.
	fresh, coveredShare choose.Percent
	styleRun            int
	// drawn counts the programs so far, and names the next.
	drawn int
	names names

	// The next few programs are mutants of parent, or are generated if it is nil. left says how many.
	parent     *ir.Module
	parentHash hash
	left       int
	donor      *ir.Module
	// aimed says that parent has reached the patch.
	aimed bool

	tried          map[hash]bool
	triedNearSeeds []hash
	key            []byte
}

func newSource(p judge.Abilities, shard Shard, firstName int) *source {
	c := choose.Seeded(shard.Seed, uint64(shard.Index))
	s := &source{c: c, writer: gen.NewWriter(c, p), pool: shard.Pool, drawn: firstName, names: names{}, tried: map[hash]bool{}}
	s.fresh, s.coveredShare, s.styleRun = shard.freshShare(), coveredShare, styleRun
	if p.Tool.MachineCode && !p.Tool.InProcess {
		s.coveredShare, s.styleRun = backEndCoveredShare, backEndStyleRun
	}
	s.mutator = mutate.New(c, s.writer.Sibling())
	if s.pool == nil {
		s.pool = &Pool{}
	}
	s.covered = s.pool.Corpus.ParentsFor(p.Command)
	if drawsRegions(p.Profile, shard) {
		s.regions = newMLIRSource(c, p, shard)
		return s
	}
	all := shard.Seeds.Texts()
	if len(all) > 0 {
		s.focused = shard.isFocused()
		s.seeds = all
		if p.Triple() == "" {
			s.machine, s.seeds = shard.Seeds.group(c.Intn(len(all)))
		}
		s.seeds = parents(s.seeds)
		s.focused = s.focused && len(s.seeds) > 0
		if s.focused {
			s.coveredShare = keptShare // kept programs lead away from the seeds
		}
		s.replays = shard.replays(p.Profile, all)
	}
	s.machine = s.machine.under(p.Command, shard.Settings)
	if s.machine == (machine{}) && p.Tool.OptimizesLLVM() && c.Chance(nativeShare) {
		s.machine.layout = nativeLayout
	}
	return s
}

func replaysPerShard(p judge.Profile) int { return max(1, p.ShardSize/replayEvery) }

// replays returns the seeds that the shard runs as they stand.
func (s Shard) replays(p judge.Profile, seeds []string) []string {
	rest := seeds[min(len(seeds), s.turn*replaysPerShard(p)):]
	return rest[:min(len(rest), replaysPerShard(p))]
}

// freshShare is the share of programs that come from the generator, unless the shard is focused.
func (s Shard) freshShare() choose.Percent {
	if s.Seeds.AreFew() && !s.varies {
		return exploreShare
	}
	return freshShare
}

// draw returns up to count programs, and the number of their instructions.
func (s *source) draw(count int) (batch []candidate, ops int) {
	if len(s.pool.Attempts) > 0 && !s.focused {
		s.writer.LeaveOut(refused(s.c, s.pool.Attempts))
	}
	if s.aim != nil && len(s.replays) > 0 {
		count = min(count, len(s.replays)) // to learn first which seeds reach the patch
	}
	for largeOps := 0; len(batch) < count && ops < maxBatchOps && largeOps < maxLargeOps; {
		c := s.one()
		size := c.module.Size()
		batch, ops = append(batch, c), ops+size
		if size >= largeProgram {
			largeOps += size
		}
	}
	return batch, ops
}

func (s *source) one() candidate {
	name := "f" + strconv.Itoa(s.drawn)
	s.drawn++
	if s.regions != nil {
		return s.regions.next(s.c, s.pool, s.aim, name)
	}
	c := s.replay(name)
	if c.module != nil {
		return c
	}
	return s.next(name)
}

func (s *source) hasReplays() bool {
	return len(s.replays) > 0 || s.regions != nil && len(s.regions.replays) > 0
}

// replay returns the next seed that is to be run as it stands, if there is one.
func (s *source) replay(name string) candidate {
	for len(s.replays) > 0 {
		m, origin := s.parse(s.replays[0])
		s.replays = s.replays[1:]
		if m == nil {
			continue
		}
		if s.machine.fixed {
			s.machine.stamp(m)
		}
		s.names.claim(m, name)
		return candidate{m, featuresOf(m, origin), gen.ConstructsOf(m)}
	}
	return candidate{}
}

// parse returns a stored program as the target can read it, or nil if it cannot, and the hash of its parent.
func (s *source) parse(text string) (*ir.Module, hash) {
	m, err := llvm.Parse("seed", []byte(text))
	if err != nil || !s.mutator.Fit(m) {
		return nil, 0
	}
	return m, hashText(text)
}

func (s *source) next(name string) candidate {
	for tries := 0; ; tries++ {
		if s.left == 0 {
			s.chooseParent(tries > maxRedraws)
		}
		s.left--
		var m *ir.Module
		if s.parent == nil {
			m = s.writer.Program(name)
		} else {
			m = s.mutant()
			if m == nil || isTooWide(m, s.parent) || !s.writer.Allows(m) || !s.untried(m) {
				continue
			}
		}
		features := featuresOf(m, s.parentHash)
		if tries < maxRedraws && s.pool.avoids(s.c, features) {
			continue
		}
		if s.parent != nil {
			s.names.claim(m, name)
			s.remember()
		}
		s.machine.stamp(m)
		return candidate{m, features, gen.ConstructsOf(m)}
	}
}

func (s *source) mutant() *ir.Module {
	if s.aimed && s.c.Chance(variantShare) {
		return s.mutator.Variant(s.parent)
	}
	return s.mutator.Mutant(s.parent, s.donor)
}

// chooseParent decides where the next few programs come from.
func (s *source) chooseParent(fresh bool) {
	var texts []string
	aimed := s.aim.pick(s.c, false)
	switch s.aimed = aimed != ""; {
	case fresh:
	case s.aimed:
		texts = []string{aimed}
	case s.covered.Len() > 0 && s.c.Chance(s.coveredShare):
		texts = []string{s.covered.Pick(s.c)}
	case s.pool.Len() > 0 && s.c.Chance(keptShare):
		texts = s.pool.Kept
	case s.focused || !s.c.Chance(s.fresh):
		texts = s.seeds
	}
	if s.parent != nil {
		s.donor = s.parent
	}
	s.parent, s.parentHash, s.left = nil, 0, mutantsPerParent
	if len(texts) > 0 {
		s.parent, s.parentHash = s.parse(choose.From(s.c, texts))
		if s.parent != nil && !s.writer.Allows(s.parent) {
			s.parent, s.parentHash = nil, 0
		}
	} else if s.c.Intn(s.styleRun/mutantsPerParent) == 0 {
		s.writer.Restyle()
	}
	if s.focused {
		s.parentHash = 0 // there is no other seed to turn to
	}
}

// untried reports whether a mutant is new to this shard and, near a few seeds, to the campaign.
func (s *source) untried(m *ir.Module) bool {
	s.key = s.key[:0]
	for f := range m.Definitions() {
		s.key = f.AppendKey(s.key)
	}
	key := hash(xxhash.Sum64(s.key))
	return !s.tried[key] && !s.pool.Tried.has(key)
}

// remember records the mutant that untried saw last.
func (s *source) remember() {
	key := hash(xxhash.Sum64(s.key))
	s.tried[key] = true
	if s.focused {
		s.triedNearSeeds = append(s.triedNearSeeds, key)
	}
}
