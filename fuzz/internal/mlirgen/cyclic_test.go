package mlirgen

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/mlir"
	"github.com/fixpoint/fixpoint/internal/testenv"
)

func TestCyclicProgramsAreValidAndHaveBothForms(t *testing.T) {
	testenv.Need(t, "mlir-opt-22")
	m, err := mlir.ParseAny("", []byte(`func.func @f(%x: vector<4xi32>) -> i32 {
  %c = arith.constant dense<3> : vector<4xi32>
  %y = arith.addi %x, %c : vector<4xi32>
  %w = math.ctpop %y : vector<4xi32>
  %z = vector.reduction <add>, %w : vector<4xi32> into i32
  return %z : i32
}`))
	if err != nil {
		t.Fatal(err)
	}
	w := NewWriter(choose.Seeded(1, 1), judge.Abilities{})
	var texts []string
	graphs := 0
	for range 20 {
		cyclic := w.Cyclic(Seeds(m)[0], "g")
		if cyclic == nil {
			t.Fatal("the seed has no place for a cycle")
		}
		if len(cyclic.Funcs[0].Body.Blocks) == 1 {
			graphs++
		}
		texts = append(texts, string(mlir.Print(cyclic)))
	}
	if graphs == 0 || graphs == len(texts) {
		t.Errorf("%d of %d are graphs", graphs, len(texts))
	}
	tool := exec.CommandContext(t.Context(), "mlir-opt-22", "--split-input-file")
	tool.Stdin = strings.NewReader(strings.Join(texts, "// -----\n"))
	out, err := tool.CombinedOutput()
	if err != nil {
		t.Errorf("%v:\n%.2000s", err, out)
	}
}
