package search

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// ownCommand returns the command under which the seeds of a RUN line are compiled.
func ownCommand(c toolcmd.Command, program []byte) string {
	c.Program = c.Tool.Name
	// A mutant has none of the comments that name the diagnostics to expect.
	c = c.Without("verify-diagnostics")
	// A CPU or a feature means something only beside its triple.
	triple := toolcmd.TripleOf(program)
	if c.Tool.MachineCode && c.Triple() == "" && triple != "" {
		c = c.Plus("-mtriple=" + triple)
	}
	return c.String()
}

// groupsFor returns the seeds that a tool compiles. There is always a group, though it may be empty.
func (s *Seeds) groupsFor(tool toolcmd.Tool) (groups []seedGroup) {
	if s != nil {
		groups = slices.DeleteFunc(slices.Clone(s.groups), func(g seedGroup) bool {
			program, _, _ := strings.Cut(g.Command, " ")
			return program != "" && program != tool.Name
		})
	}
	if len(groups) == 0 {
		return []seedGroup{{}}
	}
	return groups
}

// Commands counts the commands under which a tool compiles the seeds.
func (s *Seeds) Commands(tool toolcmd.Tool) int { return len(s.groupsFor(tool)) }

// groupOf returns the seeds of a shard, and how many earlier shards had them. In each round a command gets the shards that it
// takes to run all its seeds. The campaign's seed shuffles them, since LLVM's tests have more commands than an hour has shards.
func (s Shard) groupOf(p judge.Profile) (_ seedGroup, turn int) {
	groups := s.Seeds.groupsFor(p.Tool)
	var round []int
	for i, g := range groups {
		for range 1 + max(0, len(g.Texts)-1)/replaysPerShard(p) {
			round = append(round, i)
		}
	}
	if !s.Seeds.AreFew() {
		rand.New(rand.NewPCG(s.Seed, 0)).Shuffle(len(round), func(i, j int) { round[i], round[j] = round[j], round[i] })
	}
	place := s.Index % len(round)
	for i, group := range round {
		if group == round[place] {
			turn += (s.Index + len(round) - 1 - i) / len(round)
		}
	}
	return groups[round[place]], turn
}

// underOwnOptions returns the target under this shard's command, and the shard with only the seeds that have it.
func underOwnOptions(target judge.Target, shard Shard) (_ judge.Target, _ Shard, err error) {
	group, turn := shard.groupOf(target.Profile())
	shard.varies = shard.Seeds.VaryCommand()
	shard.Seeds, shard.turn = seedsIn(group), turn
	if group.Command == "" {
		return target, shard, nil
	}
	if shard.Baseline != nil {
		shard.Baseline, err = withOptionsOf(group.Command, shard.Baseline)
		if err != nil {
			return nil, shard, err
		}
	}
	p := shard.Pool
	if p != nil {
		// What was kept or tried under another command may not even be for this machine.
		shard.Pool = &Pool{Corpus: p.Corpus, Programs: p.Programs, Hangs: p.Hangs, Written: p.Written, Yields: p.Yields}
	}
	target, err = withOptionsOf(group.Command, target)
	return target, shard, err
}

// VaryCommand reports whether the seeds are many, and have commands of their own.
func (s *Seeds) VaryCommand() bool { return s.Len() > fewSeeds && len(s.groups) > 1 }

// settingOf names what the commands of seeds have in common that decides which programs fail.
func settingOf(p judge.Profile) string {
	return strings.TrimSpace(p.Tool.Name + " " + toolcmd.MachineOf(p.Triple()).Name)
}

func withOptionsOf(command string, target judge.Target) (judge.Target, error) {
	c, err := toolcmd.Split(command)
	tool, ok := target.(judge.Tool)
	if err != nil || !ok {
		return target, err
	}
	return tool.Untrusted(tool.Profile().With(c.Options...))
}
