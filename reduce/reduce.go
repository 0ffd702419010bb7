package reduce

import (
	"cmp"
	"context"

	"github.com/fixpoint/fixpoint/internal/bugreport"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
)

// NoFailureError is the error for a program that shows no failure to begin with.
type NoFailureError struct {
	// Result is the verdict that the program got instead.
	Result  oracle.Result
	message string
}

func (e *NoFailureError) Error() string { return "no failure: " + e.message }

// Options adjust a reduction or an explanation. The zero value is ready to use.
type Options struct {
	// Name stands for the program in messages.
	Name string
	// Known is the program's verdict, if the caller has one. It saves the first check.
	Known *oracle.Result
	// Order is the worklist order to keep to, or a list with commas of which the first that fails is kept to.
	Order string
	// Jobs is how many compilers may run at once. The result does not depend on it.
	Jobs int
	// Bins names folders that each hold a build of the tools. The explanation compares those, in place of the versions on PATH.
	Bins []string
	// Workaround has the explanation look for a flag with which the target gets through the program.
	Workaround bool
	// NoExplain leaves the explanation out of a reduction.
	NoExplain bool
	// Progress is called with the best program so far.
	Progress func(Case)
	// Activity is told what the reduction turns to, in a few words.
	Activity func(string)
	// TestArgs are given to a script before the name of the file.
	TestArgs []string
}

func (o Options) report(c Case) {
	if o.Progress != nil {
		o.Progress(c)
	}
}

func (o Options) turnTo(activity string) {
	if o.Activity != nil {
		o.Activity(activity)
	}
}

func (o Options) name() string {
	return cmp.Or(o.Name, "the program")
}

// A Case is a program with the command on which it fails.
type Case struct {
	// Text is the program. Unless Target is empty, it starts with a RUN line.
	Text []byte
	// Instructions counts those of the program.
	Instructions int
	// Target is the command, spelled as [oracle.NewTarget] takes it.
	Target string
	// Order is the worklist order that fails, or empty if the target's own does.
	Order  string
	Result oracle.Result
}

// A Reduction is the smallest case that was found. Its result is signed with the opcodes that are left.
type Reduction struct {
	Case
	// Original counts the instructions of the input.
	Original int
	// Candidates counts the programs that were tried.
	Candidates int
	// Interrupted says that the context ended first. The case is then the best so far.
	Interrupted bool
	// Flaky says that one program both failed and passed.
	Flaky bool
	// Others holds the different bugs that were met on the way, confirmed but not reduced.
	Others []Case
	// Explanation is nil if it was not wanted, or if the reduction was interrupted.
	Explanation *Explanation

	// These are for the report. The script, if there is one, stands in for the command.
	command    runline.Command
	script     string
	versions   []Attempt
	fuzzed     bool
	regression *bugreport.Regression
}

// Reduce shrinks a program, given as LLVM text, bitcode or MLIR, on which the target fails.
// If the context ends once the failure is known, it returns the best so far and no error.
func Reduce(ctx context.Context, target *oracle.Target, program []byte, o Options) (Reduction, error) {
	input, err := read(ctx, sealed.Open(target), program, o)
	if err != nil {
		return Reduction{}, err
	}
	r := Reduction{Original: input.Module.Size()}
	input, err = establish(ctx, input, o)
	if err != nil {
		return Reduction{}, err
	}
	s := &session{options: o, history: []judge.Case{input}}
	err = s.run(ctx)
	if err == nil {
		err = s.describeBlowup(ctx)
	}
	if err == nil {
		r.Others, err = s.confirmOthers(ctx)
	}
	if err == nil && !o.NoExplain {
		o.turnTo("explaining")
		r.Explanation, err = explainFailure(ctx, s.best(), func() ([]Attempt, error) { return s.tryVersions(ctx) })
	}
	if err == nil && r.Explanation != nil {
		input = s.history[0]
		input.Result.Inflater = r.Explanation.Inflater
		r.Explanation.Workaround, err = findWorkaround(ctx, input, o)
	}
	if err != nil && ctx.Err() == nil {
		return Reduction{}, err
	}
	r.Case, r.Candidates, r.Flaky, r.Interrupted = signed(s.trusted()), s.tried, s.flaky, err != nil
	r.command, r.fuzzed = commandOf(s.trusted()), isFuzzed(program)
	r.versions = []Attempt{{Target: r.command.Program, Version: input.Target.Profile().Version, Verdict: r.Result.Verdict, Answer: verdict.Fails}}
	if r.Explanation != nil {
		r.Explanation.Opcodes, r.Explanation.Signature = r.Result.Opcodes, r.Result.Signature
		r.Result = r.Explanation.Result
	}
	return r, nil
}
