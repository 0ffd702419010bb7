package flatten_test

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// TestRuns runs @f of each program in testdata/runs.txtar. Each line `// ARGUMENTS => OUTCOME` is one run.
func TestRuns(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/runs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range archive.Files {
		t.Run(c.Name, func(t *testing.T) {
			m, err := irtext.Parse("case.mlir", c.Data)
			if err != nil {
				t.Fatal(err)
			}
			for line := range strings.Lines(string(c.Data)) {
				args, want, isRun := strings.Cut(strings.TrimPrefix(line, "//"), "=>")
				if !isRun {
					continue
				}
				b, err := refine.Run(m, m.Func("f"), strings.Fields(args), "", 1<<16)
				got := b.Value + b.Reason
				if err != nil || got != strings.TrimSpace(want) {
					t.Errorf("%s: got %q, %v", strings.TrimSpace(line), got, err)
				}
			}
		})
	}
}
