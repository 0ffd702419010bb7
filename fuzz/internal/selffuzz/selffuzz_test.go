package selffuzz

import (
	"testing"

	"github.com/fixpoint/fixpoint/fuzz/fuzztest"
)

func FuzzCompiler(f *testing.F) { fuzztest.Fuzz(f, target()) }
