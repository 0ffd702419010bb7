package shrink

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/mlir"
	"github.com/fixpoint/fixpoint/internal/testenv"
)

func custom(t *testing.T, name string) *ir.Module {
	t.Helper()
	text, err := os.ReadFile("../../../internal/mlir/testdata/" + name + ".mlir")
	if err != nil {
		t.Fatal(err)
	}
	m, err := mlir.ParseAny(name, text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestCustomSyntaxShrinksToWhatMLIRAccepts(t *testing.T) {
	testenv.Need(t, "mlir-opt-22")
	for _, test := range []struct {
		sample, needed string
		mostLines      int
	}{
		{"custom", "llvm.getelementptr", 6},
		{"custom", "gpu.all_reduce", 5},
		{"custom", "linalg.generic {", 9},
		{"custom", "affine.store", 4},
		{"custom", "tile_using_for", 6},
		{"dialects", "sparse_tensor.foreach", 9},
	} {
		small := shrunk(t, custom(t, test.sample), while(func(m *ir.Module) bool {
			text := mlir.Print(m)
			tool := exec.CommandContext(t.Context(), "mlir-opt-22", "--mlir-disable-threading")
			tool.Stdin = bytes.NewReader(text)
			return bytes.Contains(text, []byte(test.needed)) && tool.Run() == nil
		}), Options{Prune: irtext.Prune})
		got := string(mlir.Print(small))
		if strings.Count(got, "\n") > test.mostLines {
			t.Errorf("with %s, got\n%s", test.needed, got)
		}
	}
}

func TestEveryCandidateInCustomSyntaxPrints(t *testing.T) {
	for _, name := range []string{"custom", "dialects"} {
		m := custom(t, name)
		before := mlir.Print(m)
		for seed := range uint64(4) {
			wander(t, m, seed, Options{Prune: irtext.Prune}, func(candidate *ir.Module) {
				text := mlir.Print(candidate)
				if bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\n' }) {
					t.Fatalf("seed %d: a hole is left in\n%s", seed, text)
				}
			})
		}
		if !bytes.Equal(mlir.Print(m), before) {
			t.Error("the input was changed")
		}
	}
}
