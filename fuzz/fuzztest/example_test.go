package fuzztest_test

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/fuzz/fuzztest"
	"github.com/fixpoint/fixpoint/oracle"
)

// dropNoWrap is a correct optimizer, if a poor one.
func dropNoWrap(_ context.Context, program []byte) ([]byte, error) {
	return bytes.ReplaceAll(program, []byte("add nsw"), []byte("add")), nil
}

// FuzzDropNoWrap is all that `go test -fuzz FuzzDropNoWrap` needs.
func FuzzDropNoWrap(f *testing.F) {
	fuzztest.Fuzz(f, oracle.NewFuncTarget("dropNoWrap", dropNoWrap, oracle.Limits{}))
}

func Example() {
	// This optimizer takes every logical shift for an arithmetic one.
	target := oracle.NewFuncTarget("shifty", func(_ context.Context, program []byte) ([]byte, error) {
		return bytes.ReplaceAll(program, []byte("lshr"), []byte("ashr")), nil
	}, oracle.Limits{})

	// In a fuzz test this loop is one line: fuzztest.Fuzz(f, target).
	for i := range 1000 {
		input := bytes.Repeat(fmt.Append(nil, i*7919), 40)
		_, err := fuzztest.Check(context.Background(), target, input)
		if err != nil {
			fmt.Println(strings.HasPrefix(err.Error(), "miscompile: shifty"), strings.Contains(err.Error(), " = lshr "))
			break
		}
	}
	// Output: true true
}
