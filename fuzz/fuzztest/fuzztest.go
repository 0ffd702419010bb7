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
	"math/rand/v2"
	"testing"

	"github.com/fixpoint/fixpoint/fuzz/internal/rawinput"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle"
)

// Random inputs of this size are whole programs, where a fuzzer that starts from nothing grows them slowly.
const seedInputs, seedSize = 16, 256

// Fuzz is the body of a fuzz test. Plain `go test` tries a few programs, and the inputs that failed before.
func Fuzz(f *testing.F, target *oracle.Target) {
	f.Helper()
	random := rand.NewChaCha8([32]byte{})
	for range seedInputs {
		input := make([]byte, seedSize)
		_, _ = random.Read(input)
		f.Add(input)
	}
	worker := flag.Lookup("test.fuzzworker")
	fuzzing, failed := worker != nil && worker.Value.String() == "true", false
	f.Fuzz(func(t *testing.T, input []byte) {
		// Go would now spend a minute on shrinking the bytes, but the program is reduced already.
		if fuzzing && failed {
			t.Skip()
		}
		if _, err := Check(t.Context(), target, input); err != nil {
			failed = true
			t.Fatal(err)
		}
	})
}

// GoFuzz is the body of a Fuzz function for github.com/dvyukov/go-fuzz. It panics on a failure.
func GoFuzz(target *oracle.Target, input []byte) int {
	judged, err := Check(context.Background(), target, input)
	if err != nil {
		panic(err.Error())
	}
	if judged {
		return 1
	}
	return 0
}

// Check judges the program that an input stands for, and reports whether its behaviour could be compared. The
// error for a failure has the signature as its first line, then the reduced program and the explanation.
func Check(ctx context.Context, target *oracle.Target, input []byte) (judged bool, err error) {
	result, program, err := rawinput.Check(ctx, sealed.Open(target), input)
	if program == nil {
		return result.Judged, err
	}
	return result.Judged, errors.New(describe(ctx, target, program, result))
}
