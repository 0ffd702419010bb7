package toolcmd

import (
	"os/exec"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/testenv"
)

func TestEffectPatternsAreWellFormed(t *testing.T) {
	for line := range strings.Lines(effects) {
		for pattern := range strings.FieldsSeq(line) {
			_, err := path.Match(pattern, "")
			if err != nil && !strings.HasPrefix(line, "#") {
				t.Errorf("%s: %v", pattern, err)
			}
		}
	}
}

func TestEffect(t *testing.T) {
	for line, want := range map[string]Effect{
		"opt -O2 -S -o out.ll": Preserves,
		"opt -passes=function(loop-mssa(licm<allowspeculation>))": Preserves,
		"llc -mtriple riscv64 -mattr=+v,+zbb -global-isel":        Preserves,
		"mlir-opt --pass-pipeline=builtin.module(cse)":            Preserves,
		"./mine --whatever": Preserves,
		"opt -passes=loop-vectorize -force-vector-width=4": RelaxesFloats,
		"opt -passes=instcombine,never-heard-of":           Unlisted,
		"opt -O2 -print-changed=dot-cfg":                   Unlisted,
		"opt -mtriple=sparcv9 -passes=atomic-expand":       Unlisted,
		"opt -passes=internalize,globalopt":                Changes,
		"llc -mattr=+avx,+soft-float":                      Changes,
	} {
		c, _ := Split(line)
		got, name := c.Effect()
		if got != want {
			t.Errorf("%s: got %d because of %q, want %d", line, got, name, want)
		}
	}
}

func TestWhatWritesFilesIsUnvetted(t *testing.T) {
	for _, line := range []string{
		"opt -stats-file=1", "opt -time-trace", "opt -passes=dot-cfg", "opt -passes dot-cfg", "opt -pass-remarks-output=x",
		"llc -some-new-option=name", "opt other.ll", "mlir-opt --transform-interpreter", "mlir-opt --snapshot-op-locations",
		"opt -debugify-export=x", "opt -verify-di-preserve-export=x", "opt -lowertypetests-write-summary=a-limit",
		"opt -print-something-new=/tmp/x", "llc -run-pass=dot-machine-cfg", "opt -abort-on-max-devirt-iterations-reached",
		"mlir-opt --inline=default-pipeline=snapshot-op-locations",
	} {
		c, _ := Split(line)
		if c.Unvetted() == "" {
			t.Errorf("%s passes for harmless", line)
		}
	}
}

func TestNoOptionThatTakesAPathIsVetted(t *testing.T) {
	takesPath := regexp.MustCompile(`(?mi)^\s+--?([\w-]+)=<[\w -]*(?:file|path|dir)[\w -]*>`)
	for _, tool := range []string{"opt-14", "opt-22", "llc-22", "mlir-opt-22"} {
		testenv.Need(t, tool)
		help, err := exec.CommandContext(t.Context(), tool, "--help-hidden").Output()
		options := takesPath.FindAllSubmatch(help, -1)
		if err != nil || len(options) == 0 {
			t.Fatalf("%s lists no option that takes a path: %v", tool, err)
		}
		for _, option := range options {
			c := New(tool, "-"+string(option[1])+"=name")
			if c.Unvetted() == "" && !c.Has("o") {
				t.Errorf("%s passes for harmless", c)
			}
		}
	}
}

func TestPassName(t *testing.T) {
	for printed, want := range map[string]string{
		"InstCombinePass": "instcombine", "instcombine": "instcombine", "NaryReassociatePass": "nary-reassociate",
		"SLPVectorizerPass": "slp-vectorizer", "AArch64 Instruction Selection": "isel", "x86-isel": "isel",
		"RISC-V DAG->DAG Pattern Instruction Selection": "isel", "Legalizer": "legalizer", "Some New Pass": "Some New Pass",
	} {
		got := PassName(printed)
		if got != want {
			t.Errorf("%s is named %s, not %s", printed, got, want)
		}
	}
}
