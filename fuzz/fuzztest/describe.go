package fuzztest

import (
	"context"
	"time"

	"github.com/fixpoint/fixpoint/fuzz/internal/minimize"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/printable"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce"
)

// Both fuzzers kill a process that spends ten seconds on one input.
const (
	reduceTime  = 4 * time.Second
	explainTime = time.Second
	// shortLimit is how long a candidate runs before it is taken for a hang.
	shortLimit = 20 * time.Millisecond
)

// describe reduces and explains a failure as far as time allows.
func describe(ctx context.Context, target *oracle.Target, program []byte, result oracle.Result) string {
	bug := &record.Case{Result: result, Original: string(program), Version: sealed.Open(target).Profile().Version}
	reducing, cancel := context.WithTimeout(ctx, reduceTime)
	defer cancel()
	f, ok := sealed.Open(target).(judge.Function)
	if ok && result.Verdict == oracle.Hang {
		smaller := reduceHang(reducing, f.Within(shortLimit), program)
		again, err := minimize.Retest(ctx, target, smaller, *bug)
		if err == nil && again.Answer == verdict.Fails {
			bug.Reduced, bug.Result = smaller, again.Result
		}
	} else {
		reduced, _, _ := minimize.Reduce(reducing, target, *bug, 1)
		if reduced != nil {
			bug = reduced
		}
	}

	explaining, cancel := context.WithTimeout(ctx, explainTime)
	defer cancel()
	explanation := (&reduce.Explanation{Result: bug.Result, Target: target.String()}).String()
	explained, err := minimize.Explain(explaining, target, *bug, 1)
	if err == nil {
		explanation = explained.Explanation
	}
	smallest, _ := bug.Smallest()
	return printable.Text(bug.Result.Signature + "\n\n" + smallest + "\n" + explanation)
}

// reduceHang returns a program that seems to hang.
func reduceHang(ctx context.Context, limited judge.Target, program []byte) string {
	r, err := reduce.While(ctx, func(ctx context.Context, candidate []byte) (bool, error) {
		outcome, err := limited.Check(ctx, judge.Program{Text: candidate}, judge.Options{Effort: judge.Skip})
		return outcome.Verdict == oracle.Hang, err
	}, program, reduce.Options{})
	if err != nil {
		return string(program)
	}
	return string(r.Text)
}
