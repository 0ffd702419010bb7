package oracle

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/lit"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// An Attempt is what one target made of a program. Its fields are:
//
//   - Target string
//   - Place string: the RUN line and the part of the file, as "line 3, b.ll", if the file chose the target
//   - Version string: the build, where versions of a tool are compared
//   - Verdict Verdict: unknown if the target could not be run, or refused the program
//   - Reason string
//   - Answer: where versions are compared, "fails", "fails otherwise", "passes" or "cannot tell"
//   - Growth string: how the time of a blow-up grows on that version
type Attempt = verdict.Attempt

// A Skip is a RUN line that compiles something and is not followed. Its fields are:
//   - Line int
//   - Reason string
type Skip = lit.Skip

// Checked is the verdict on a file, with the target that gave it.
type Checked struct {
	Target string `json:"target"`
	// Place is as in an [Attempt].
	Place string `json:"place,omitempty"`
	Result
	// Finding says that the verdict is a failure, or the one that the file's RUN line fails on.
	Finding bool `json:"-"`
	// Attempts lists every target that was tried, if the file chose them.
	Attempts []Attempt `json:"attempts,omitempty"`
	Skipped  []Skip    `json:"skipped,omitempty"`
}

// CheckFile judges a program on the commands of its RUN lines, and returns the first finding or else the gravest
// verdict. A file with no RUN line is tried on the built-in compiler, then on each opt and llc, or each mlir-opt, on
// PATH; if none of them fails, the verdict is that of the first which takes it. It is an error if real compilers were
// tried and none of them took it.
func CheckFile(ctx context.Context, name string, text []byte, limits Limits, options CheckOptions) (best Checked, err error) {
	text, err = irfile.Decode(name, text)
	if err != nil {
		return best, err
	}
	test, fromFile, err := lit.Choose(name, text, lit.Choice{Bin: options.Bin})
	if err != nil {
		return best, err
	}
	limits.Confined = limits.Confined || fromFile
	parts := partChecker{name: name, limits: limits, options: options}
	defer parts.close()
	var attempts []Attempt
	var refusal error
	// The built-in compiler reads more than real ones do, so its verdict alone is no all-clear where they were tried.
	var declined error
	taken := false
	for p, err := range test.Programs(compiling(ctx, limits)) {
		var outcome judge.Outcome
		if err == nil {
			outcome, err = parts.check(ctx, p)
		}
		if ctx.Err() != nil {
			return Checked{}, ctx.Err()
		}
		result := outcome.Result
		if !fromFile && errors.Is(err, judge.ErrSetup) {
			return Checked{}, err
		}
		if !p.Tool.InProcess && (err != nil || outcome.Refused) {
			declined = cmp.Or(declined, err, errors.New(name+": "+result.Reason))
		} else if !p.Tool.InProcess {
			taken = true
		}
		switch {
		case p.Crashes && result.Verdict == Crash:
			result = Result{Verdict: Unknown, Reason: "the test expects the crash: " + result.Reason}
		case p.Fails && errors.Is(err, judge.ErrRejected):
			result = Result{Verdict: Unknown, Reason: "the test expects the error: " + err.Error()}
		case err != nil:
			if fromFile {
				err = fmt.Errorf("the RUN line of %s: %w", name, err)
			}
			refusal = cmp.Or(refusal, err)
			attempts = append(attempts, Attempt{Target: p.String(), Place: p.Place(), Verdict: Unknown, Reason: err.Error()})
			continue
		}
		attempts = append(attempts, Attempt{Target: p.String(), Place: p.Place(), Verdict: result.Verdict, Reason: result.Reason})
		if result.Verdict.IsFailure() || string(result.Verdict) == p.FailOn {
			return Checked{Target: p.String(), Place: p.Place(), Result: result, Finding: true, Attempts: attempts, Skipped: test.Skipped}, nil
		}
		if best.Target == "" || verdict.Graver(result.Verdict, best.Verdict) && (fromFile || result.Verdict != Unknown) {
			best = Checked{Target: p.String(), Place: p.Place(), Result: result}
		}
	}
	if len(attempts) == 0 {
		return best, fmt.Errorf("%s: %w", name, irfile.ErrEmpty)
	}
	// A RUN line that was not followed may be the one that fails.
	best.Attempts, best.Skipped = attempts, test.Skipped
	if best.Target == "" || fromFile {
		return best, refusal
	}
	if declined != nil && !taken {
		return best, fmt.Errorf("no installed compiler takes it: %w", declined)
	}
	return best, nil
}

// Compile returns what an external compiler prints for a program, and judges nothing.
func Compile(ctx context.Context, command string, program []byte, limits Limits) ([]byte, error) {
	target, err := NewTarget(ctx, command, limits)
	if err != nil {
		return nil, err
	}
	defer target.Close()
	return judge.Output(ctx, sealed.Open(target), program)
}

func compiling(ctx context.Context, limits Limits) lit.Compile {
	return func(c toolcmd.Command, input []byte) ([]byte, error) { return Compile(ctx, c.String(), input, limits) }
}
