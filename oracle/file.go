package oracle

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// An Attempt is what one target made of a program.
type Attempt struct {
	Target string `json:"target"`
	// Verdict is unknown if the target could not be run, or refused the program.
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason,omitempty"`
}

// Checked is the verdict on a file, with the target that gave it.
type Checked struct {
	Target string `json:"target"`
	Result
	// Finding says that the verdict is a failure, or the one that the file's RUN line fails on.
	Finding bool `json:"-"`
	// Attempts lists every target that was tried, if the file chose them.
	Attempts []Attempt `json:"attempts,omitempty"`
}

// CheckFile judges a program on the commands of its RUN lines, and returns the first finding or else the gravest
// verdict. A file with no RUN line is tried on the built-in compiler, then on each opt and llc, or each mlir-opt, on
// PATH; if none of them fails, the verdict is that of the first which takes it.
func CheckFile(ctx context.Context, name string, text []byte, limits Limits, options CheckOptions) (best Checked, err error) {
	if text, err = irfile.Decode(name, text); err != nil {
		return best, err
	}
	commands, fromFile, err := runline.Choose(name, text)
	if err != nil {
		return best, err
	}
	limits.Confined = limits.Confined || fromFile
	var attempts []Attempt
	var refusal error
	for _, c := range commands {
		result, err := checkCommand(ctx, c, name, text, limits, options)
		if ctx.Err() != nil {
			return Checked{}, ctx.Err()
		} else if err != nil {
			if fromFile {
				err = fmt.Errorf("the RUN line of %s: %w", name, err)
			}
			refusal, attempts = cmp.Or(refusal, err), append(attempts, Attempt{c.String(), Unknown, err.Error()})
			continue
		}
		attempts = append(attempts, Attempt{c.String(), result.Verdict, result.Reason})
		if result.Verdict.IsFailure() || string(result.Verdict) == c.FailOn {
			return Checked{c.String(), result, true, attempts}, nil
		}
		if best.Target == "" || verdict.Graver(result.Verdict, best.Verdict) && (fromFile || result.Verdict != Unknown) {
			best = Checked{Target: c.String(), Result: result}
		}
	}
	// A RUN line that was not followed may be the one that fails.
	if best.Attempts = attempts; best.Target == "" || fromFile {
		return best, refusal
	}
	return best, nil
}

func checkCommand(ctx context.Context, c runline.Command, name string, text []byte, limits Limits, o CheckOptions) (Result, error) {
	target, err := NewTarget(ctx, c.String(), limits)
	if err != nil {
		return Result{}, err
	}
	defer target.Close()
	if len(o.Orders) == 0 && c.Order != "" {
		o.Orders = strings.Split(c.Order, ",")
	}
	o.Costs = o.Costs || c.FailOn == string(Order)
	return target.Check(ctx, name, text, o)
}
