package mlirgen

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/mlir"
	"github.com/fixpoint/fixpoint/internal/testenv"
)

func seedsIn(t *testing.T, path string) []string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	m, err := mlir.ParseAny(path, text)
	if err != nil {
		t.Fatal(err)
	}
	return Seeds(m)
}

// mutantsOf returns the different mutants among so many draws.
func mutantsOf(seeds []string, draws int) []string {
	w, found := NewWriter(choose.Seeded(1, 1), judge.Abilities{}), map[string]bool{}
	for i := range draws {
		m := w.FromSeed(seeds[i%len(seeds)], "g", w.c.Between(1, 4))
		if m != nil {
			found[string(mlir.Print(m))] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func TestMLIRAcceptsMutantsOfForeignDialects(t *testing.T) {
	testenv.Need(t, "mlir-opt-22")
	const draws = 200
	for path, leastShare := range map[string]int{
		"testdata/matmul.mlir": 95, "testdata/loops.mlir": 95, "testdata/kernels.mlir": 90,
		"../../../internal/mlir/testdata/custom.mlir": 85, "../../../internal/mlir/testdata/dialects.mlir": 75,
	} {
		mutants := mutantsOf(seedsIn(t, path), draws)
		// The exit status says only that some were refused.
		tool := exec.CommandContext(t.Context(), "mlir-opt-22", "--split-input-file", "--mlir-disable-threading")
		var complaints bytes.Buffer
		tool.Stdin, tool.Stderr = strings.NewReader(strings.Join(mutants, "// -----\n")), &complaints
		out, _ := tool.Output()
		accepted := bytes.Count(fmt.Appendf(nil, "\n%s", out), []byte("\nmodule "))
		t.Logf("%s: %d different mutants, %d accepted", path, len(mutants), accepted)
		if len(mutants) < draws/2 || accepted*100 < len(mutants)*leastShare {
			t.Errorf("too few:\n%.4000s", &complaints)
		}
	}
}

func TestMutatesADialectThatNobodyKnows(t *testing.T) {
	all := mutantsOf(seedsIn(t, "testdata/downstream.mlir"), 200)
	for change, shows := range map[string]func(string) bool{
		"an operand":      func(m string) bool { return strings.Contains(m, "acme.blend %in, %in ") },
		"a number":        func(m string) bool { return !strings.Contains(m, "upto 12") },
		"a size":          func(m string) bool { return !strings.Contains(m, "16x") },
		"an element type": func(m string) bool { return !strings.Contains(m, "f32") },
		"a second loop":   func(m string) bool { return strings.Count(m, "acme.repeat") == 2 },
	} {
		if !slices.ContainsFunc(all, shows) {
			t.Errorf("no mutant has changed %s", change)
		}
	}
	for _, m := range all {
		for _, once := range []string{"acme.buffer", "acme.kernel", "acme.return", "!queue = !acme.queue<depth = 4>", `#line = loc("model.py":4:1)`} {
			if strings.Count(m, once) != 1 || strings.Contains(m, "arith.") || strings.Contains(m, "tensor.") {
				t.Fatalf("want %s once, and no other dialect:\n%s", once, m)
			}
		}
	}
}

func TestLeavesImpliedBodiesAlone(t *testing.T) {
	const body = "^bb0(%x: f32, %y: f32):\n    \"linalg.yield\"(%x) : (f32) -> ()\n"
	all := mutantsOf([]string{`func.func @f(%z: f32, %w: f32, %t: tensor<4xf32>) {
  %r = "linalg.fill"(%z, %t) ({` + body + `}) : (f32, tensor<4xf32>) -> tensor<4xf32>
  return
}`}, 50)
	if len(all) < 10 {
		t.Errorf("only %d mutants", len(all))
	}
	for _, m := range all {
		if !strings.Contains(m, `"linalg.yield"(%x)`) {
			t.Fatalf("the body has changed:\n%s", m)
		}
	}
}
