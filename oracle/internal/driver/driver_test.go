package driver

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

func open(t *testing.T, program string, options ...string) Driver {
	t.Helper()
	testenv.Need(t, program)
	d, err := Open(t.Context(), toolcmd.New(program, options...), judge.Limits{CPU: time.Minute, Memory: 2 << 30})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Close)
	return d
}

func TestDownstreamMLIRToolIsKnownByBehaviour(t *testing.T) {
	testenv.Need(t, "mlir-opt-22")
	path, _ := exec.LookPath("mlir-opt-22")
	link := filepath.Join(t.TempDir(), "acme-opt")
	err := os.Symlink(path, link)
	if err != nil {
		t.Fatal(err)
	}
	tool := open(t, link, "--canonicalize").Command().Tool
	if !tool.MLIR {
		t.Errorf("it is taken for %s", tool.Name)
	}
	tool = open(t, "cat").Command().Tool
	if !tool.IsFilter() {
		t.Errorf("cat is taken for %s", tool.Name)
	}
}

func TestStepsHaveTheNamesOfPasses(t *testing.T) {
	for _, opt := range []string{"opt-16", "opt-22"} {
		d := open(t, opt, "-O2")
		steps, err := d.Steps(t.Context(), []byte("define i8 @f(i8 %x) {\n  ret i8 %x\n}\n"), time.Minute)
		passes, _ := d.Passes(t.Context())
		effect, name := d.WithPasses(passes).Command().Effect()
		if effect != toolcmd.Preserves {
			t.Errorf("%s -O2 runs %s, which is not known to preserve meaning", opt, name)
		}
		for _, name := range []string{"instcombine", "simplifycfg", "sroa", "early-cse", "gvn", "jump-threading", "slp-vectorizer", "ipsccp"} {
			if err != nil || !slices.Contains(steps, name) || !slices.ContainsFunc(passes, func(p toolcmd.Pass) bool { return p.Name() == name }) {
				t.Errorf("%s lacks %s among its steps or its passes: %v", opt, name, err)
			}
		}
	}
}
