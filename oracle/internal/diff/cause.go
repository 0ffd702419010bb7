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
	s := f.from.sides[target]
	if s.command.Tool.MachineCode {
		machine = toolcmd.MachineOf(s.target.(judge.Tool).BackEnd(f.from.Text))
	}
	all = balanceOf(f.Before.opcodes, f.After.opcodes, machine.Unsized)
	isMove := func(effect string) bool {
		return strings.Contains(effect[:min(len(effect), 5)], "mov") && effect[1] != 'c' || effect[1:] == "mv" || effect[1:] == "COPY"
	}
	others := slices.DeleteFunc(slices.Clone(all), isMove)
	if len(others) > 0 {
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
		// lead starts the name of the cause.
		lead, effect string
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
			f.Cause = cmp.Or(f.Reason, "other data")
		default:
			lead := ""
			effects[f] = f.effects()
			if len(effects[f]) == 0 {
				lead, effects[f] = "only flags and attributes: ", f.redecorated()
			}
			for _, effect := range effects[f] {
				key := feature{f.Status, lead, effect}
				having[key] = append(having[key], f)
			}
			if len(effects[f]) == 0 {
				f.Cause = f.rearrangement()
			}
		}
	}
	for len(having) > 0 {
		commonest := slices.MinFunc(slices.Collect(maps.Keys(having)), func(a, b feature) int {
			return cmp.Or(len(having[b])-len(having[a]), cmp.Compare(a.status, b.status), strings.Compare(a.lead+a.effect, b.lead+b.effect))
		})
		members := having[commonest]
		shared := slices.Clone(effects[members[0]])
		for _, f := range members {
			shared = slices.DeleteFunc(shared, func(effect string) bool { return !slices.Contains(effects[f], effect) })
		}
		for _, f := range members {
			f.Cause = commonest.lead + spellEffects(shared)
		}
		for key, list := range having {
			having[key] = slices.DeleteFunc(list, func(f *Function) bool { return f.Cause != "" })
			if len(having[key]) == 0 {
				delete(having, key)
			}
		}
	}
}

// balanceOf lists the words of which there are more, as "+and", and fewer, as "-or". Those with the same name count as one.
func balanceOf(before, after []string, name func(string) string) (all []string) {
	balance := map[string]int{}
	for _, word := range before {
		balance[name(word)]--
	}
	for _, word := range after {
		balance[name(word)]++
	}
	delete(balance, "")
	for _, word := range slices.Sorted(maps.Keys(balance)) {
		if balance[word] > 0 {
			all = append(all, "+"+word)
		} else if balance[word] < 0 {
			all = append(all, "-"+word)
		}
	}
	return all
}

// redecorated returns the flags and attributes of which a function has more and fewer, if nothing else has changed.
func (f Function) redecorated() []string {
	if f.After.isAssembly || !slices.Equal(f.Before.bare(), f.After.bare()) {
		return nil
	}
	return balanceOf(f.Before.decorations(), f.After.decorations(), strings.TrimSpace)
}

func spellEffects(effects []string) string {
	var phrases []string
	for _, word := range [][2]string{{"+", "more "}, {"-", "fewer "}} {
		var opcodes []string
		for _, effect := range effects {
			opcode, ok := strings.CutPrefix(effect, word[0])
			if ok {
				opcodes = append(opcodes, opcode)
			}
		}
		if len(opcodes) > 0 {
			phrases = append(phrases, word[1]+strings.Join(opcodes, ", "))
		}
	}
	return strings.Join(phrases, "; ")
}
