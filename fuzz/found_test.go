package fuzz_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/oracle"
)

// foundHeader matches the tool, the options and the verdict in the first lines of a file of testdata/found.
var foundHeader = regexp.MustCompile(`\A\S+ RUN: (\S+)(.*) < %s\n\S+ A (\w+) in [\d, ]+: .+\n\S+ Tracker: `)

// Each bug is checked on the newest version that has it.
func TestWhatWasFoundStillFails(t *testing.T) {
	files, err := filepath.Glob("testdata/found/*")
	if err != nil || len(files) == 0 {
		t.Fatalf("no files: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			header := foundHeader.FindStringSubmatch(string(text))
			if header == nil {
				t.Fatal("it lacks its header")
			}
			tool, options, want := header[1], header[2], header[3]
			testenv.Need(t, tool)
			target, err := oracle.NewTarget(t.Context(), tool+options, oracle.Limits{CPU: 400 * time.Millisecond})
			if err != nil {
				t.Fatal(err)
			}
			defer target.Close()
			result, err := target.Check(t.Context(), file, text, oracle.CheckOptions{})
			if err != nil {
				t.Fatal(err)
			}
			if string(result.Verdict) != want {
				t.Errorf("%s gives %s (%s), not %s", tool, result.Verdict, result.Reason, want)
			}
		})
	}
}
