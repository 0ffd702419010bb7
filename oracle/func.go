package oracle

import (
	"cmp"
	"context"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle/internal/inprocess"
)

// NewFuncTarget makes a target of an optimizer written in Go, which takes LLVM text and returns LLVM text. It may
// be called from several goroutines. An error means that it does not support the program, and a panic is a crash.
//
// To still be running after Limits.CPU, which here is 1 s if zero, is a hang. Its context then ends. Go cannot
// stop a goroutine, so an optimizer that does not look at its context goes on using a core. Memory is not limited.
func NewFuncTarget(name string, optimize func(ctx context.Context, program []byte) ([]byte, error), limits Limits) *Target {
	target := inprocess.New(name, optimize, cmp.Or(limits.CPU, time.Second))
	return &Target{engine: sealed.New[judge.Target](target), spec: name}
}
