package mlirgen

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/mlir"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

func TestProgramsAndMutantsVerify(t *testing.T) {
	for tool, reads := range map[string]ir.Syntax{"mlir-opt-16": 0, "mlir-opt-22": ir.AllSyntax} {
		t.Run(tool, func(t *testing.T) {
			w := NewWriter(choose.Seeded(1, 1), judge.Abilities{Profile: judge.Profile{Command: toolcmd.New(toolcmd.Builtin)}, Reads: reads})
			var all []byte
			changed := 0
			for i := range 300 {
				m, _ := w.Program(fmt.Sprint("f", i))
				all = fmt.Appendf(all, "%s// -----\n", mlir.Print(m))
				seed := Seeds(m)[0]
				mutant := w.FromSeed(seed, "g", 2)
				if mutant != nil {
					text := mlir.Print(mutant)
					all = fmt.Appendf(all, "%s// -----\n", text)
					if !bytes.Equal(text, mlir.Print(w.FromSeed(seed, "g", 0))) {
						changed++
					}
				}
			}
			if changed < 240 {
				t.Errorf("only %d of 300 mutants are valid and new", changed)
			}
			for _, name := range strings.Fields(`scf.if scf.for scf.while cf.switch cf.cond_br memref.load affine.apply
				arith.index_cast arith.mulsi_extended async.runtime.await async.runtime.add_to_group`) {
				if !bytes.Contains(all, []byte(name)) {
					t.Errorf("no program has %s", name)
				}
			}

			testenv.Need(t, tool)
			verify := exec.CommandContext(t.Context(), tool, "--split-input-file", "--mlir-disable-threading", "-o", "/dev/null")
			verify.Stdin = bytes.NewReader(all)
			complaints, err := verify.CombinedOutput()
			if err != nil {
				t.Errorf("%v: %.2000s", err, complaints)
			}
		})
	}
}
