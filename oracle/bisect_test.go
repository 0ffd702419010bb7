package oracle

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

func TestBisectionOnOrderTriesEachOrder(t *testing.T) {
	// It adds an instruction if it meets the multiplication first.
	const compiler = `#!/bin/sh
exec awk '/ = add / { added = 1 } / = mul / && !added { print "  %extra = sub i32 %x, 1" } { print }'
`
	const program = `define i32 @f(i32 %x) {
  %a = add i32 %x, 1
  %b = mul i32 %x, 3
  %c = xor i32 %a, %b
  ret i32 %c
}
`
	target := filepath.Join(t.TempDir(), "compiler")
	err := os.WriteFile(target, []byte(compiler), 0o700)
	if err != nil {
		t.Fatal(err)
	}
	got, err := Bisection{Target: target, FailOn: Order}.Step(t.Context(), "f.ll", []byte(program))
	if err != nil || got.Answer != verdict.Fails || got.Verdict != Order {
		t.Errorf("got %+v, %v", got, err)
	}
}
