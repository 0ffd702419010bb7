package testenv

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Host compiles a C file against the LLVM of a release such as "19", and returns the program.
func Host(t testing.TB, source, release string) string {
	t.Helper()
	Need(t, "gcc", "llvm-config-"+release)
	libraries, err := exec.Command("llvm-config-"+release, "--libdir").Output()
	if err != nil {
		t.Fatal(err)
	}
	folder := strings.TrimSpace(string(libraries))
	program := filepath.Join(t.TempDir(), strings.TrimSuffix(filepath.Base(source), ".c"))
	compile := exec.Command("gcc", "-w", "-pthread", "-o", program, source, "-L"+folder, "-Wl,-rpath,"+folder, "-l:libLLVM.so."+release+".1")
	output, err := compile.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return program
}
