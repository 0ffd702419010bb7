// Package fuzztest puts an optimizer under `go test -fuzz` or go-fuzz. The fuzzer's bytes choose a valid program,
// and a hang, crash or miscompile is reported as reduced IR with its explanation.
//
//	func FuzzOptimize(f *testing.F) {
//		fuzztest.Fuzz(f, oracle.NewFuncTarget("mine", Optimize, oracle.Limits{}))
//	}
//
// `fixpoint findings import` turns the inputs that either fuzzer saves into stored findings.
package fuzztest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"iter"
	"math/rand/v2"
	"testing"

	"github.com/fixpoint/fixpoint/fuzz/internal/rawinput"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/printable"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle"
)

// Random inputs of this size are whole programs, where a fuzzer that starts from nothing grows them slowly.
const seedInputs, seedSize = 16, 256

func randomInputs(count int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		random := rand.NewChaCha8([32]byte{})
		for range count {
			input := make([]byte, seedSize)
			_, _ = random.Read(input)
			if !yield(input) {
				return
			}
		}
	}
}

// takesAny returns an error if the target refuses every program of a sample, since it would pass any test.
func takesAny(ctx context.Context, target *oracle.Target) error {
	const sample = 256
	var reason string
	for input := range randomInputs(sample) {
		outcome, _, err := rawinput.Check(ctx, sealed.Open(target), input)
		if err != nil || !outcome.Refused {
			return err
		}
		reason = outcome.Reason
	}
	return fmt.Errorf("nothing was tested: %q compiled none of %d programs: %s", target, sample, printable.Text(reason))
}

// Fuzz is the body of a fuzz test. Plain `go test` tries a few programs, and the inputs that failed before.
// It fails if the target refuses every program.
func Fuzz(f *testing.F, target *oracle.Target) {
	f.Helper()
	for input := range randomInputs(seedInputs) {
		f.Add(input)
	}
	worker := flag.Lookup("test.fuzzworker")
	fuzzing, failed := worker != nil && worker.Value.String() == "true", false
	if !fuzzing {
		err := takesAny(f.Context(), target)
		if err != nil {
			f.Fatal(err)
		}
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		// Go would now spend a minute on shrinking the bytes, but the program is reduced already.
		if fuzzing && failed {
			t.Skip()
		}
		_, err := check(t.Context(), target, input)
		if err != nil {
			failed = true
			t.Fatal(err)
		}
	})
}

// GoFuzz is the body of a Fuzz function for github.com/dvyukov/go-fuzz. It panics on a failure, and
// soon if the target refuses every program.
func GoFuzz(target *oracle.Target, input []byte) int {
	outcome, err := check(context.Background(), target, input)
	// No state outlives a call, so the sample is tried on some of the refusals. go-fuzz starts with the empty input.
	if err == nil && outcome.Refused && len(input)%32 == 0 {
		err = takesAny(context.Background(), target)
	}
	if err != nil {
		panic(err.Error())
	}
	if outcome.Judged {
		return 1
	}
	return 0
}

// Check judges the program that an input stands for, and reports whether its behaviour could be compared. The
// error for a failure has the signature as its first line, then the reduced program and the explanation.
func Check(ctx context.Context, target *oracle.Target, input []byte) (judged bool, err error) {
	outcome, err := check(ctx, target, input)
	return outcome.Judged, err
}

func check(ctx context.Context, target *oracle.Target, input []byte) (judge.Outcome, error) {
	outcome, program, err := rawinput.Check(ctx, sealed.Open(target), input)
	if program == nil {
		return outcome, err
	}
	return outcome, errors.New(describe(ctx, target, program, outcome.Result))
}
