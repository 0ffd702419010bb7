package driver

import (
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

func settingsOf(t *testing.T, line, vary string) (Driver, map[string]judge.Setting) {
	t.Helper()
	command, err := toolcmd.Split(line)
	if err != nil {
		t.Fatal(err)
	}
	testenv.Need(t, command.Program)
	d, err := Open(t.Context(), command, judge.Limits{CPU: 10 * time.Second, Memory: 2 << 30})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Close)
	byName := map[string]judge.Setting{}
	for _, s := range d.Settings(strings.Split(vary, ",")) {
		byName[s.Name] = s
	}
	return d, byName
}

func TestSettingsVaryOnlyWhatIsOpenOrNamed(t *testing.T) {
	for _, test := range []struct {
		target, vary, setting string
		// drawn matches the options of every command, and is empty if there must be none.
		drawn, absent string
	}{
		{"llc-22", "all", "aarch64 GlobalISel", `^-mtriple=aarch64\S* -global-isel -global-isel-abort=0`, ""},
		{"llc-22", "all", "ve", `^-mtriple=ve( -mcpu=generic| -mattr=\+vpu)?( -O.)?$`, ""},
		{"llc-22", "all", "msp430 GlobalISel", "", ""},
		{"llc-22 -mtriple=riscv64 -O1 -global-isel=0", "all", "riscv", `^-mtriple=riscv64 -O1 -global-isel=0( -mcpu=\S+)?( -mattr=\S+)?$`, "riscv GlobalISel"},
		{"llc-22 -mtriple=x86_64 -mattr=+avx", "all", "x86", `^-mtriple=x86_64 -mattr=\+avx( -O.)?$`, "arm"},
		{"llc-22 -mtriple=x86_64 -mattr=+avx -O1", "triples", "mips", `^-mtriple=mips\S+ -O1$`, "mips GlobalISel"},
		{"llc-22 -mtriple=s390x -mattr=+backchain", "cpus", "systemz", `^-mtriple=s390x( -mcpu=\S+)?$`, "x86"},
		{"opt-22 -O2", "passes", "licm", `^-passes=function\(loop-mssa\(licm\S*\)\)$`, "default"},
		{"opt-22 -O2", "pipelines", "default", `^-passes=default<O.>$`, "gvn"},
		{"opt-22", "all", "atomic-expand", `^-passes=function\(atomic-expand\) -mtriple=`, "dot-cfg"},
		{"opt-22", "all", "gvn", `^-passes=function\(gvn`, "internalize"},
		{"opt-22 -passes=gvn", "all", "machines", `^-passes=gvn( -m\S+)*$`, "gvn"},
		{"mlir-opt-22", "all", "sccp", `^--sccp$`, "snapshot-op-locations"},
		{"mlir-opt-22 --cse", "pipelines", "pipelines", `^--\S+( --\S+)*$`, "cse"},
	} {
		t.Run(test.target+" "+test.setting, func(t *testing.T) {
			t.Parallel()
			_, settings := settingsOf(t, test.target, test.vary)
			_, has := settings[test.absent]
			if has || settings[test.setting].Draw == nil {
				t.Fatalf("want %q and not %q among %d settings", test.setting, test.absent, len(settings))
			}
			random := rand.New(rand.NewPCG(1, 2))
			for range 2 {
				c, ok := settings[test.setting].Draw(random)
				options := strings.Join(c.Arguments(), " ")
				if ok != (test.drawn != "") || !regexp.MustCompile(test.drawn).MatchString(options) {
					t.Errorf("drew %q, %t", options, ok)
				}
			}
		})
	}
}

func TestUnknownPassOfAVariedToolWritesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	d, _ := settingsOf(t, "opt-22", "all")
	err := d.(opt).processes.CanConfine()
	if err != nil {
		t.Skip(err)
	}
	r, err := d.WithPasses([]toolcmd.Pass{{Text: "dot-cfg"}}).Run(t.Context(), judge.Invocation{Input: []byte(plainProgram)})
	files, _ := os.ReadDir(".")
	if err != nil || len(files) > 0 || !strings.Contains(string(r.Stderr), ".dot") {
		t.Errorf("wrote %v: %s, %v", files, r.Stderr, err)
	}
}

func TestPatternsOfMachinesAreWellFormed(t *testing.T) {
	for _, m := range toolcmd.Machines() {
		for _, triple := range m.Triples {
			for _, pattern := range slices.Concat(strings.Fields(triple.CPUs), strings.Fields(triple.Extensions)) {
				_, err := path.Match(pattern, "")
				if err != nil || toolcmd.MachineOf(triple.Name).Name != m.Name {
					t.Errorf("%s, %s: %v", triple.Name, pattern, err)
				}
			}
		}
	}
}
