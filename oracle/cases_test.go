package oracle_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/oracle"
)

func newTarget(t *testing.T, spec string) *oracle.Target {
	t.Helper()
	testenv.Need(t, strings.Fields(spec)[0])
	target, err := oracle.NewTarget(t.Context(), spec, oracle.Limits{CPU: 400 * time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(target.Close)
	return target
}

func readCase(t *testing.T, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func checkCase(t *testing.T, spec, name string) oracle.Result {
	t.Helper()
	result, err := newTarget(t, spec).Check(t.Context(), name, readCase(t, name), oracle.CheckOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// TestReleasedCompilers checks each row of testdata/verdicts.tsv: a file, a target, and the verdict.
// The rows are model-labelled, and each was seen on Debian's build of its compiler.
func TestReleasedCompilers(t *testing.T) {
	for _, line := range strings.Split(strings.TrimSpace(string(readCase(t, "verdicts.tsv"))), "\n")[1:] {
		row := strings.Split(line, "\t")
		name, spec, want := row[0], row[1], row[2]
		t.Run(name+" "+spec, func(t *testing.T) {
			t.Parallel()
			if strings.HasPrefix(spec, "llc") && want != "hang" && want != "crash" {
				testenv.Need(t, "ld.lld-22", "qemu-aarch64", "qemu-riscv64")
			}
			got := checkCase(t, spec, name)
			if string(got.Verdict) != want {
				t.Errorf("want %s, got %s", want, got.Describe())
			}
		})
	}
}

func TestFailuresAreLocated(t *testing.T) {
	for _, test := range []struct{ spec, name, pass, function, frame string }{
		{"opt-22 -O2", "hangs/instcombine-freeze-invoke-sink.ll", "instcombine", "poll", "InstCombinePass::run"},
		{"opt-14 -passes=nary-reassociate", "hangs/nary-reassociate-minmax.ll", "nary-reassociate", "bound", "NaryReassociatePass::run"},
		{"opt-16 -passes=sroa,instcombine", "hangs/instcombine-nested-select-ashr.ll", "instcombine", "pick_then_halve", "InstCombinePass::run"},
		{"llc-22 -mtriple=riscv64", "hangs/riscv-setcc-sext-inreg.ll", "isel", "low_half_set", "SelectionDAG::Combine"},
		{"llc-16 -mtriple=aarch64", "crashes/crash-a64-one-lane-half.ll", "isel", "f", "SelectionDAG::getNode"},
		{"opt-22 -passes=sroa,instcombine<no-verify-fixpoint>,adce", "crashes/crash-select-bits-vector.ll", "instcombine", "", ""},
		{"opt-22 -O2", "miscompiles/clamp-zero-fpext.ll", "instcombine", "f", ""},
	} {
		t.Run(test.name+" "+test.spec, func(t *testing.T) {
			t.Parallel()
			got := checkCase(t, test.spec, test.name)
			if got.Pass != test.pass || got.Function != test.function || test.frame != "" && !slices.Contains(got.Frames, test.frame) {
				t.Errorf("got %s%q", got.Describe(), got.Frames)
			}
		})
	}
}
