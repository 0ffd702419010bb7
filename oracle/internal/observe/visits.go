package observe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

// mostVisits bounds the printing, which takes time for the whole module at each visit.
const mostVisits = 3000

// Visit is InstCombine's look at one instruction.
type Visit struct {
	// Module is the whole program before the visit.
	Module, Instruction string
	caller              uint64
}

// Visits records what InstCombine visits in one run.
type Visits struct{ calls []Visit }

// Setup prints the module whenever the compiler asks if an instruction is dead, which is how each visit starts.
func (v *Visits) Setup(t *ptrace.Tracee) error {
	p := &printer{t: t, report: &Report{}}
	return t.Hook(t.Address(mangled.InstructionIsDead), func() (err error) {
		if len(v.calls) == mostVisits {
			return nil
		}
		var next Visit
		instruction := t.Arg(0)
		next.caller, err = t.Word(t.Registers.RSP)
		if err != nil {
			return err
		}
		module, err := p.call(mangled.InstructionModule, instruction)
		if err != nil {
			return nil // an instruction that has not been inserted yet is not being visited
		}
		next.Module, err = p.object(mangled.ModulePrint, module, 0, 0, 0)
		if err != nil {
			return err
		}
		next.Instruction, err = p.instruction(llvmIR, instruction)
		v.calls = append(v.calls, next)
		return err
	})
}

// All returns the visits in order, or none if there were too many. Rewrites also ask whether an instruction is
// dead, so only the calls from the commonest caller, which is the worklist, count as visits.
func (v *Visits) All() []Visit {
	if len(v.calls) == mostVisits {
		return nil
	}
	count, commonest := map[uint64]int{}, uint64(0)
	for _, call := range v.calls {
		count[call.caller]++
		if count[call.caller] >= count[commonest] {
			commonest = call.caller
		}
	}
	return slices.DeleteFunc(slices.Clone(v.calls), func(call Visit) bool { return call.caller != commonest })
}

// Rewrite shows the function that a visit changed, given the module after it. The name of the rewrite is empty if it
// made no new instruction, since too many rewrites do that.
func (v Visit) Rewrite(after string) (name string, steps []verdict.Step) {
	before, now := definitions(v.Module), definitions(after)
	visited := readListing(v.Instruction)
	for i := range min(len(before), len(now)) {
		if before[i].key() == now[i].key() || len(visited) == 0 {
			continue
		}
		states := spellAlike([]listing{before[i], now[i]})
		place := slices.IndexFunc(before[i], visited[0].equal)
		if place >= 0 {
			name = rewriteName(readListing(strings.Join(states[0], "")), readListing(strings.Join(states[1], "")), place)
		}
		rule, _ := describeChange(before[i], now[i])
		texts := excerpts(states)
		return name, []verdict.Step{{IR: texts[0]}, {Rule: cmp.Or(name, rule), IR: texts[1]}}
	}
	return "", nil
}

// definitions returns the functions that a module defines.
func definitions(module string) (functions []listing) {
	for _, text := range strings.Split(module, "\ndefine ")[1:] {
		body, _, _ := strings.Cut(text, "\n}")
		functions = append(functions, readListing("define "+body+"\n}\n"))
	}
	return functions
}

// rewriteName spells the visited instruction with the operands that the rewrite looked into, and what it made of
// them. An operand that it only passed on could have been anything.
func rewriteName(before, after listing, place int) string {
	visited := before[place]
	var made, madeNames, passedOn []string
	for _, l := range after {
		// A user of the visited instruction may only have got another operand.
		isOld := func(old line) bool {
			return old.equal(l) || old.opcode() == l.opcode() && old.defines() == l.defines() && !old.equal(visited) && slices.Contains(old.names, visited.defines())
		}
		if !slices.ContainsFunc(before, isOld) {
			made = append(made, l.opcode())
			madeNames = append(madeNames, l.defines())
			passedOn = append(passedOn, l.uses()...)
		}
	}
	if len(made) == 0 {
		return ""
	}
	// A new instruction may have been given the name of the one that stood in its place.
	passedOn = slices.DeleteFunc(passedOn, func(name string) bool { return slices.Contains(madeNames, name) })
	var matched []string
	for _, operand := range before {
		name := operand.defines()
		if slices.Contains(visited.uses(), name) && !slices.Contains(passedOn, name) {
			matched = append(matched, operand.opcode())
		}
	}
	pattern := visited.opcode()
	slices.Sort(matched)
	if len(matched) > 0 {
		pattern += "(" + listed(matched) + ")"
	}
	slices.Sort(made)
	return pattern + " => " + listed(made)
}
