package feedback

import (
	"slices"
	"sort"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// Parents draws the kept programs that one shard mutates.
type Parents struct {
	texts []string
	// sums holds the weight of each program and all before it.
	sums []float64
}

// ParentsFor weighs the programs for a shard that runs a command.
func (c *Corpus) ParentsFor(command toolcmd.Command) (p Parents) {
	if c == nil {
		return p
	}
	machine := toolcmd.MachineOf(command.Triple())
	origins, sum := map[string]origin{}, 0.0
	for i, kept := range c.Parents {
		from, known := origins[kept.Target]
		if !known {
			from = originOf(kept.Target, command, machine)
			origins[kept.Target] = from
		}
		if slices.ContainsFunc(from.foreign, func(own string) bool { return strings.Contains(kept.Text, own) }) {
			continue
		}
		// Newer programs weigh more because they have been mutated less, and small ones because their mutants compile faster.
		const newest = 4
		age, size := 1+newest*float64(i)/float64(len(c.Parents)), float64(max(smallEnough, kept.Size))
		sum += from.likeness * age / size / size
		p.texts = append(p.texts, kept.Text)
		p.sums = append(p.sums, sum)
	}
	return p
}

// Below smallEnough instructions, a program is no better for being smaller.
const smallEnough = 6

// origin is what follows from the command under which a program was kept.
type origin struct {
	// likeness is higher the more that command has in common with the shard's, under which the program may not reach
	// its rare blocks otherwise.
	likeness float64
	// foreign lists the prefixes of that command's machine's own intrinsics and types, if the shard has another machine
	// or processor, which may lack them.
	foreign []string
}

func originOf(target string, command toolcmd.Command, machine toolcmd.Machine) origin {
	const sameMachine = 4
	from := origin{likeness: 1}
	kept, err := toolcmd.Split(target)
	if err != nil {
		return from
	}
	for _, o := range kept.Options {
		if slices.ContainsFunc(command.Options, func(own toolcmd.Option) bool { return slices.Equal(o, own) }) {
			from.likeness++
		}
	}
	other := toolcmd.MachineOf(kept.Triple())
	if other.Name == machine.Name {
		from.likeness *= sameMachine
	}
	if other.Name != machine.Name || !slices.Equal(processor(kept), processor(command)) {
		from.foreign = other.Own
	}
	return from
}

func processor(c toolcmd.Command) []string { return c.Only("mcpu", "mattr").Arguments() }

// Len counts the programs.
func (p Parents) Len() int { return len(p.texts) }

// Pick returns the text of one, if there are any.
func (p Parents) Pick(c *choose.Chooser) string {
	const steps = 1 << 30
	return p.texts[sort.SearchFloat64s(p.sums, p.sums[len(p.sums)-1]*float64(c.Intn(steps))/steps)]
}
