package rebuild

import (
	"context"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/build"
)

// allSteps is a limit that lets every pass run. The largest number of all would turn the log off.
const allSteps = math.MaxInt32 - 1

// A step is one run of a pass, as LLVM's -opt-bisect-limit counts them.
type step struct {
	pass string
	// function is empty if the log does not name one.
	function  string
	inBackEnd bool
}

var (
	stepLine = regexp.MustCompile(`(?m)^BISECT: running pass \((\d+)\) (.*?) on (.*)$`)
	// The back end has the older pass manager, which spells what a pass runs on in these ways.
	backEndUnit = regexp.MustCompile(`^(?:function \((.*)\)|basic block .* in function \((.*)\)|module \(.*\)|loop)$`)
	loopUnit    = regexp.MustCompile(`^loop .* in function (.*)$`)
)

// readSteps returns the steps of a log by their numbers, which start at 1.
func readSteps(log []byte) (steps map[int]step, last int) {
	steps = map[int]step{}
	for _, match := range stepLine.FindAllSubmatch(log, -1) {
		number, _ := strconv.Atoi(string(match[1])) // only digits were matched
		steps[number] = readStep(string(match[2]), string(match[3]))
		last = max(last, number)
	}
	// The back end takes one function through all its passes, so a pass on a loop is followed by one on its function.
	for number := last - 1; number > 0; number-- {
		s := steps[number]
		if s.inBackEnd && s.function == "" {
			s.function = steps[number+1].function
			steps[number] = s
		}
	}
	return steps, last
}

// readStep takes a pass and what it runs on, as the log spells them.
func readStep(pass, on string) step {
	s := step{pass: toolcmd.PassName(pass)}
	inBackEnd, inLoop := backEndUnit.FindStringSubmatch(on), loopUnit.FindStringSubmatch(on)
	switch {
	case inBackEnd != nil:
		s.function, s.inBackEnd = inBackEnd[1]+inBackEnd[2], true
	case inLoop != nil:
		s.function = inLoop[1]
	case on != "[module]":
		s.function = strings.Trim(on, "()") // for a group of functions or an older loop, this names none
	}
	return s
}

// A culprit is the first step after which the program misbehaves.
type culprit struct {
	step
	// number is 0 if the program misbehaves even with no optional pass.
	number int
	// before is the module that the step was given, and after what an optimizer's step made of it.
	before, after *ir.Module
	// functions lists those that the step may have broken.
	functions []string
}

func (u *unit) limited(steps int) []string {
	return u.passing("-opt-bisect-limit=" + strconv.Itoa(steps))
}

// findStep returns nil, with a note, if variants cannot tell.
func (s *session) findStep(ctx context.Context, u *unit) (*culprit, error) {
	behaves, log, err := u.try(ctx, u.limited(allSteps))
	if err != nil {
		return nil, err
	}
	if behaves {
		s.unsettled("No pass was found, because the program behaves once " + toolcmd.Quote(u.limited(allSteps)...) + " has them counted.")
		return nil, nil
	}
	steps, last := readSteps(log)
	steps[0] = step{pass: verdict.RequiredPasses, inBackEnd: true}
	number, err := firstBad(-1, last, func(limit int) (bool, error) { return u.behavesUnder(ctx, limit) })
	if err != nil {
		return nil, err
	}
	c := &culprit{step: steps[number], number: number}
	err = u.capture(ctx, c)
	s.Pass, s.Stage = c.pass, build.Opt
	if c.inBackEnd {
		s.Stage = build.Llc
	}
	if len(c.functions) == 1 {
		s.Function = c.functions[0]
	}
	s.unsettled()
	return c, err
}

// behavesUnder reports whether the program behaves under a limit. A pipeline that is cut short may leave code that does
// not compile or link, such as a call to an inline function that has no other definition. Passes that are
// still to come mend that, so such a limit counts as good.
func (u *unit) behavesUnder(ctx context.Context, limit int) (bool, error) {
	behaves, _, err := u.try(ctx, u.limited(limit))
	if errors.Is(err, errNotBuilt) {
		return true, nil
	}
	return behaves, err
}

// capture gives a culprit its modules and its functions.
func (u *unit) capture(ctx context.Context, c *culprit) error {
	after, err := u.modules(ctx, u.limited(c.number))
	if err != nil {
		return err
	}
	before := after
	if !c.inBackEnd {
		before, err = u.modules(ctx, u.limited(c.number-1))
		if err != nil {
			return err
		}
	}
	for i := range min(len(before), len(after)) {
		u.Before, u.After = before[i], after[i]
		c.before, err = llvm.ParseAny("the IR of "+u.name, before[i])
		if err != nil {
			return err
		}
		c.after, err = llvm.ParseAny("the IR of "+u.name, after[i])
		if err != nil {
			return err
		}
		c.functions = c.suspectedFunctions()
		if len(c.functions) > 0 {
			break
		}
	}
	if c.inBackEnd && u.index != inLinker {
		u.After, err = u.listing(ctx, u.name, variant{compiling: u.limited(c.number)}, assembly)
	} else if c.inBackEnd {
		u.After = nil
	}
	return err
}

// suspectedFunctions returns the function that the log names, or else all that the step has changed or compiled.
func (c *culprit) suspectedFunctions() (names []string) {
	for f := range c.before.Definitions() {
		named := c.function != "" && f.Name == llvm.SpellName(c.function)
		if c.inBackEnd && (named || c.function == "") || !c.inBackEnd && isChanged(f, c.after) {
			names = append(names, f.Name)
		}
	}
	name := llvm.SpellName(c.function)
	if c.function != "" && slices.Contains(names, name) {
		return []string{name}
	}
	return names
}

var metadataNumber = regexp.MustCompile(`![0-9]+`)

// isChanged leaves the numbers of metadata aside, since a change to one function shifts them in all that follow.
func isChanged(f *ir.Func, after *ir.Module) bool {
	now := after.Func(f.Name)
	return now != nil && metadataNumber.ReplaceAllString(llvm.PrintFunc(f), "!") != metadataNumber.ReplaceAllString(llvm.PrintFunc(now), "!")
}
