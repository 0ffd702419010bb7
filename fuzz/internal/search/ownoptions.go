package search

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// commandMark starts the first line of a seed that has a command of its own.
const commandMark = "RUN: "

func withCommand(seed string, c toolcmd.Command) string {
	c.Program = c.Tool.Name
	return commandMark + c.String() + "\n" + seed
}

// cutCommand returns no command for a seed that takes the target's.
func cutCommand(seed string) (command, program string) {
	if line, ok := strings.CutPrefix(seed, commandMark); ok {
		command, program, _ = strings.Cut(line, "\n")
		return command, program
	}
	return "", seed
}

// Commands lists the commands under which a tool compiles the seeds. An empty one is the target's own.
func (s *Seeds) Commands(tool toolcmd.Tool) []string {
	if s == nil {
		return []string{""}
	}
	commands := slices.DeleteFunc(slices.Clone(s.commands), func(command string) bool {
		return command != "" && command != tool.Name && !strings.HasPrefix(command, tool.Name+" ")
	})
	if len(commands) == 0 {
		return []string{""}
	}
	return commands
}

// underOwnOptions gives the commands of the seeds a shard each, in turn. It returns the target under this shard's
// command, and the shard with only the seeds that have it.
func underOwnOptions(target judge.Target, shard Shard) (_ judge.Target, _ Shard, err error) {
	commands := shard.Seeds.Commands(target.Profile().Tool)
	command := commands[shard.Index%len(commands)]
	shard.turn = shard.Index / len(commands)
	if shard.Seeds == nil || slices.Equal(shard.Seeds.commands, []string{""}) {
		return target, shard, nil
	}
	var programs []string
	for _, seed := range shard.Seeds.texts {
		if own, program := cutCommand(seed); own == command {
			programs = append(programs, program)
		}
	}
	shard.Seeds = NewSeeds(programs)
	if command == "" {
		return target, shard, nil
	}
	if shard.Baseline != nil {
		shard.Baseline, err = withOptionsOf(command, shard.Baseline)
		if err != nil {
			return nil, shard, err
		}
	}
	if shard.Pool != nil {
		// What was kept or tried under another command may not even be for this machine.
		shard.Pool = &Pool{Corpus: shard.Pool.Corpus, Programs: shard.Pool.Programs, Hangs: shard.Pool.Hangs}
	}
	target, err = withOptionsOf(command, target)
	return target, shard, err
}

func withOptionsOf(command string, target judge.Target) (judge.Target, error) {
	c, err := toolcmd.Split(command)
	tool, ok := target.(judge.Tool)
	if err != nil || !ok {
		return target, err
	}
	return tool.Untrusted(tool.Profile().With(c.Options...))
}
