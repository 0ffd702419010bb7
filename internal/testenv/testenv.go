// Package testenv finds the real tools that tests run.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Need skips the test unless every tool is on PATH. Under .ci/run, which installs them, it fails instead.
func Need(t testing.TB, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		_, err := exec.LookPath(tool)
		if err == nil {
			continue
		}
		if Required() {
			t.Fatalf("%s is not installed, and CI must run this test", tool)
		}
		t.Skipf("%s is not installed", tool)
	}
}

// Required reports whether a missing tool is an error.
func Required() bool { return os.Getenv("FIXPOINT_REQUIRE_TOOLS") != "" }
