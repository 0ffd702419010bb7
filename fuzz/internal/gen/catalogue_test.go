package gen

import (
	"bytes"
	"fmt"
	"os/exec"
	"regexp"
	"testing"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/testenv"
)

// everyCallee has each name and each type of a family's rows at least once.
func everyCallee(f family) (callees []callee) {
	for _, r := range f.rows {
		types := r.types
		if types == nil {
			types = []ir.Type{ir.Void()}
		}
		for i := range max(len(r.names), len(types)) {
			callees = append(callees, r.callee(r.names[i%len(r.names)], types[i%len(types)]))
		}
	}
	return callees
}

func run(t *testing.T, m *ir.Module, tool string, options ...string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), tool, options...)
	var messages bytes.Buffer
	command.Stdin, command.Stderr = bytes.NewReader(llvm.Print(m)), &messages
	output, err := command.Output()
	if err != nil {
		t.Errorf("%s %v: %v\n%.900s", tool, options, err, &messages)
	}
	return output
}

func TestLLVMReadsEveryIdiom(t *testing.T) {
	testenv.Need(t, "opt-22")
	w, all := NewWriter(choose.Seeded(1, 0), profiles["llc"]), &ir.Module{}
	for number, i := range idioms() {
		f := ir.NewFunc(fmt.Sprint("f", number), ir.Void())
		all.Funcs = append(all.Funcs, f)
		w.Enter(all, ir.At(f.Body.NewBlock("")).Op(ir.Ret, ir.Void()))
		w.inside(func() *ir.Value { return w.instantiate(i, ir.Int(32), 0) })
	}
	run(t, all, "opt-22", "-passes=verify", "-disable-output")
}

func TestCatalogueHoldsRealIntrinsics(t *testing.T) {
	testenv.Need(t, "opt-22", "llc-22")
	unknown := regexp.MustCompile(`(?m)^declare .*@llvm\..*\)$`)
	for list, families := range catalogue() {
		var all []callee
		for _, f := range families {
			all = append(all, everyCallee(f)...)
			if len(f.options) > 0 {
				t.Run(list+" "+f.name, func(t *testing.T) { run(t, sample(everyCallee(f), ir.AllSyntax), "llc-22", f.options...) })
			}
		}
		if list == "library" {
			continue
		}
		names := unknown.FindAll(run(t, sample(all, ir.AllSyntax), "opt-22", "-S"), -1)
		if names != nil {
			t.Errorf("LLVM does not know %s", names)
		}
	}
}
