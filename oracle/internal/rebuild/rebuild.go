// Package rebuild finds out why a whole program misbehaves when it is optimized. It builds variants of the program
// and runs them: first to see whether the program itself is at fault, and then to find the file, the pass and the
// function. Only the interpreter can blame the compiler, so the result is a miscompile only if a target shows one.
package rebuild

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/build"
)

// Options say how to run a program, and what to compare it with.
type Options struct {
	// Run is a line for the shell.
	Run string
	// Baseline is a compiler with any further flags. If it is empty, the reference is the build without optimization.
	Baseline string
	// Jobs is how many files may be compiled at once.
	Jobs int
	// Activity, if set, is told what is being done, in a few words.
	Activity func(string)
}

// Outcome is what was learned about a program.
type Outcome struct {
	// Result is ok if the program behaves as its reference does, a miscompile if Target shows one, and otherwise unknown.
	Result verdict.Result
	// Command is the build, and Version the first line of what its compiler says of itself.
	Command build.Command
	Version string
	// Expected and Actual say what the reference and the build did, where they differ.
	Expected, Actual string
	// Undefined is set if the program is at fault. The fields below are then empty.
	Undefined *Undefined
	// Source is the file that goes wrong, or the output of a link with LTO. Stage is [build.Opt] or [build.Llc].
	Source, Stage string
	// Pass is the first after which the program misbehaves, and Function the one that it worked on.
	Pass, Function string
	// Before is the module that the pass was given. After is what became of it: IR, or assembly for a back end.
	Before, After []byte
	// HiddenBy lists the flags under which the program behaves, of those that give a meaning to undefined code.
	HiddenBy []string
	// Workaround holds words with which the build was seen to give a program that behaves.
	Workaround []string
	// Suspects are the programs that may show the miscompile. If one does, it is the only one.
	Suspects []Suspect
	Notes    []string
}

// A session examines one program.
type session struct {
	Outcome
	options   Options
	limits    judge.Limits
	processes *proc.Runner
	compiler  compiler
	// folder is where the build and the program run.
	folder  string
	scratch string
	began   time.Time

	reference variant
	expected  behaviour
	// patience is the CPU time after which a variant is taken not to end.
	patience time.Duration

	mu sync.Mutex
	// objects maps each command that has compiled a file to its output.
	objects map[string]string
}

// Examine builds and runs a program, and narrows down how it differs from its reference.
func Examine(ctx context.Context, command build.Command, limits judge.Limits, options Options) (_ Outcome, err error) {
	s := &session{options: options, limits: limits, began: time.Now(), objects: map[string]string{}}
	s.Command = command
	s.processes, err = proc.NewRunner()
	if err != nil {
		return Outcome{}, err
	}
	defer s.processes.Close()
	err = s.prepare(ctx)
	if err != nil {
		return Outcome{}, err
	}
	err = s.examine(ctx)
	return s.Outcome, err
}

func (s *session) prepare(ctx context.Context) error {
	err := s.processes.CanConfine()
	if err != nil {
		return fmt.Errorf("--run builds and runs variants of the program, which must be confined, and %w", err)
	}
	s.folder, err = filepath.Abs(s.Command.Dir)
	if err != nil {
		return err
	}
	s.scratch, err = s.processes.Scratch()
	if err != nil {
		return err
	}
	s.compiler, err = s.identify(ctx)
	if err != nil {
		return err
	}
	s.reference, err = referenceOf(s.compiler, s.options.Baseline)
	return err
}

func (s *session) examine(ctx context.Context) error {
	differs, doubt, err := s.compare(ctx)
	if err != nil || !differs {
		return err
	}
	s.turnTo("looking for undefined behaviour")
	err = s.findUndefined(ctx)
	if err != nil || s.Undefined != nil {
		return err
	}
	if doubt != nil {
		return doubt
	}
	return s.narrow(ctx)
}

// compare runs the build and its reference. The doubt says why the reference is no good, although the two differ.
func (s *session) compare(ctx context.Context) (differs bool, doubt, err error) {
	s.turnTo("building the program and its reference")
	given, err := s.build(ctx, variant{})
	if err != nil {
		return false, nil, err
	}
	reference, err := s.build(ctx, s.reference)
	if err != nil {
		return false, nil, fmt.Errorf("the reference: %w", err)
	}
	s.turnTo("running both")
	s.expected, err = s.run(ctx, reference, asked, s.limits.CPU)
	if err != nil {
		return false, nil, err
	}
	actual, err := s.run(ctx, given, asked, s.limits.CPU)
	if err != nil {
		return false, nil, err
	}
	if !s.expected.ends() {
		doubt = fmt.Errorf("the reference %s, so there is nothing to compare with: raise --timeout or --memory", s.expected.ending)
	}
	if actual.equals(s.expected) && doubt != nil {
		return false, nil, doubt
	}
	if actual.equals(s.expected) {
		return false, nil, s.conclude(ctx)
	}
	s.Expected, s.Actual = contrast(s.expected, actual)
	s.patience = patienceFor(s.expected, actual, s.limits.CPU)
	if doubt != nil {
		return true, doubt, nil
	}
	again, err := s.run(ctx, reference, asked, s.limits.CPU)
	if err == nil && !again.equals(s.expected) {
		first, second := contrast(s.expected, again)
		doubt = fmt.Errorf("the program is not repeatable: its reference %s in one run, and %s in the next", first, second)
	}
	return true, doubt, err
}

// conclude gives the all-clear, unless the comparison could not have failed.
func (s *session) conclude(ctx context.Context) error {
	if s.expected.flooded {
		return fmt.Errorf("the program prints more than the %d MB that can be compared: end --run with | cksum", keptOutput>>20)
	}
	without, err := s.run(ctx, "", confined, s.limits.CPU)
	if err != nil {
		return err
	}
	if without.equals(s.expected) {
		return fmt.Errorf("%q %s whether or not %s is there, so nothing was tested%s", s.options.Run, s.expected, s.compiler.output(), s.expected.complaint())
	}
	s.Result = verdict.Result{Verdict: verdict.OK, Judged: true, Reason: "it " + s.expected.String() + ", as its reference does"}
	return nil
}

// narrow finds the file, the pass and the function, and then looks for a witness.
func (s *session) narrow(ctx context.Context) error {
	s.turnTo("finding the file that goes wrong")
	u, err := s.findUnit(ctx)
	if err != nil || u == nil {
		return err
	}
	s.Source = u.name
	s.turnTo("trying flags that define more behaviour")
	err = s.tryDialects(ctx, u)
	if err != nil || s.Undefined != nil {
		return err
	}
	s.turnTo("finding the pass that goes wrong in " + u.name)
	c, err := s.findStep(ctx, u)
	if err != nil || c == nil {
		return err
	}
	s.turnTo("looking for a witness")
	err = s.findWitness(ctx, u, c)
	if err != nil {
		return err
	}
	s.turnTo("looking for a workaround")
	return u.findWorkaround(ctx, c)
}

// unsettled records that the program differs and that nobody is proven to be at fault.
func (s *session) unsettled(notes ...string) {
	s.Result = verdict.Result{
		Verdict: verdict.Unknown, Pass: s.Pass, Function: s.Function,
		Reason: "the program differs from its reference, but undefined behaviour was not ruled out",
	}
	s.Notes = append(s.Notes, notes...)
}

func (s *session) turnTo(activity string) {
	if s.options.Activity != nil {
		s.options.Activity(activity)
	}
}
