package feedback

import (
	"slices"
	"sort"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// Parents draws the kept programs that one shard mutates.
type Parents struct {
	programs []record.Kept
	// sums holds the weight of each program and all before it.
	sums []int
}

// ParentsFor weighs the programs for a shard that runs a command.
func (c *Corpus) ParentsFor(command toolcmd.Command) (p Parents) {
	if c == nil {
		return p
	}
	p.programs = c.Parents
	likeness, sum, usual := map[string]int{}, 0, usualRate(c.Parents)
	for i, kept := range c.Parents {
		if likeness[kept.Target] == 0 {
			likeness[kept.Target] = likenessOf(kept.Target, command)
		}
		// Older programs have had their turns.
		const newest = 4
		sum += likeness[kept.Target] * (1 + newest*i/len(c.Parents)) * nearnessToLoop(kept, usual)
		p.sums = append(p.sums, sum)
	}
	return p
}

// likenessOf is higher the more a command has in common with the one that a program was kept under, whose rare
// blocks the program may not reach otherwise.
func likenessOf(target string, command toolcmd.Command) int {
	const sameMachine = 4
	kept, err := toolcmd.Split(target)
	if err != nil {
		return 1
	}
	likeness := 1
	for _, o := range kept.Options {
		if slices.ContainsFunc(command.Options, func(own toolcmd.Option) bool { return slices.Equal(o, own) }) {
			likeness++
		}
	}
	if toolcmd.MachineOf(kept.Triple()).Name == toolcmd.MachineOf(command.Triple()).Name {
		likeness *= sameMachine
	}
	return likeness
}

// usualRate returns the rewrites for each instruction, over the programs for which they were counted.
func usualRate(programs []record.Kept) float64 {
	var rewrites, size int
	for _, p := range programs {
		if p.Rewrites > 0 {
			rewrites, size = rewrites+p.Rewrites, size+p.Size
		}
	}
	return float64(rewrites) / float64(max(1, size))
}

// nearnessToLoop grows with the rewrites for each instruction. A loop is rewrites that go on for ever.
func nearnessToLoop(p record.Kept, usual float64) int {
	const ordinary, most = 2, 12
	if p.Rewrites == 0 {
		return ordinary
	}
	return min(most, 1+int(ordinary*float64(p.Rewrites)/float64(max(1, p.Size))/usual))
}

// Len counts the programs.
func (p Parents) Len() int { return len(p.programs) }

// Pick returns the text of one, if there are any.
func (p Parents) Pick(c *choose.Chooser) string {
	return p.programs[sort.SearchInts(p.sums, 1+c.Intn(p.sums[len(p.sums)-1]))].Text
}
