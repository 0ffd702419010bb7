package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// effects lists the operations of which a function has more, as "+and", and fewer, as "-or". Sizes are left out, and
// so are moves if anything else changed, since almost any change brings those along.
func (f Function) effects() (all []string) {
	if f.After == nil {
		return nil
	}
	var machine toolcmd.Machine
	if s := f.from.sides[target]; s.command.Tool.MachineCode {
		machine = toolcmd.MachineOf(s.target.(judge.Tool).BackEnd(f.from.Text))
	}
	balance := map[string]int{}
	for _, opcode := range f.Before.opcodes {
		balance[machine.Unsized(opcode)]--
	}
	for _, opcode := range f.After.opcodes {
		balance[machine.Unsized(opcode)]++
	}
	for _, opcode := range slices.Sorted(maps.Keys(balance)) {
		if balance[opcode] > 0 {
			all = append(all, "+"+opcode)
		} else if balance[opcode] < 0 {
			all = append(all, "-"+opcode)
		}
	}
	isMove := func(effect string) bool {
		return strings.Contains(effect[:min(len(effect), 5)], "mov") && effect[1] != 'c' || effect[1:] == "mv" || effect[1:] == "COPY"
	}
	if others := slices.DeleteFunc(slices.Clone(all), isMove); len(others) > 0 {
		return others
	}
	return all
}

// nameCauses groups the functions that change in the same way. It takes the effect that most of them share, names
// those after all that they have in common, and goes on with the rest. Regressions are grouped among themselves, so
// that an improvement never lends them its name.
func nameCauses(functions []Function) {
	type feature struct {
		status Status
		effect string
	}
	effects, having := map[*Function][]string{}, map[feature][]*Function{}
	for i := range functions {
		switch f := &functions[i]; {
		case f.Failure != nil && !f.Status.IsFailure():
			f.Cause = "no longer a " + f.Failure.Signature
		case f.Failure != nil:
			f.Cause = f.Failure.Signature
		case f.After == nil:
		case f.Before.Text == "" || f.After.Text == "":
			f.Cause = f.Reason
		default:
			effects[f] = f.effects()
			for _, effect := range effects[f] {
				having[feature{f.Status, effect}] = append(having[feature{f.Status, effect}], f)
			}
			if len(effects[f]) == 0 {
				f.Cause = f.rearrangement()
			}
		}
	}
	for len(having) > 0 {
		commonest := slices.MinFunc(slices.Collect(maps.Keys(having)), func(a, b feature) int {
			return cmp.Or(len(having[b])-len(having[a]), cmp.Compare(a.status, b.status), strings.Compare(a.effect, b.effect))
		})
		members := having[commonest]
		shared := slices.Clone(effects[members[0]])
		for _, f := range members {
			shared = slices.DeleteFunc(shared, func(effect string) bool { return !slices.Contains(effects[f], effect) })
		}
		for _, f := range members {
			f.Cause = spellEffects(shared)
		}
		for key, list := range having {
			having[key] = slices.DeleteFunc(list, func(f *Function) bool { return f.Cause != "" })
			if len(having[key]) == 0 {
				delete(having, key)
			}
		}
	}
}

func (f Function) rearrangement() string {
	lines := func(c *Code) []string { return slices.Sorted(strings.Lines(c.Text)) }
	switch {
	case f.Function == "" && f.After.Instructions == 0:
		return "other data"
	case slices.Equal(lines(f.Before), lines(f.After)):
		return "the same instructions in another order"
	}
	return "the same operations with other operands, sizes or flags"
}

func spellEffects(effects []string) string {
	var phrases []string
	for _, word := range [][2]string{{"+", "more "}, {"-", "fewer "}} {
		var opcodes []string
		for _, effect := range effects {
			if opcode, ok := strings.CutPrefix(effect, word[0]); ok {
				opcodes = append(opcodes, opcode)
			}
		}
		if len(opcodes) > 0 {
			phrases = append(phrases, word[1]+strings.Join(opcodes, ", "))
		}
	}
	return strings.Join(phrases, "; ")
}
