package external

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// TestBatches runs each archive in testdata: a script that stands for a compiler, and the verdict that a batch must
// give each of its programs. A program is named by the instruction that it runs on %x.
func TestBatches(t *testing.T) {
	testenv.Need(t, "sh", "sed")
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no archives")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			script := filepath.Join(t.TempDir(), "compiler")
			err = os.WriteFile(script, archive.Files[0].Data, 0o600)
			if err != nil {
				t.Fatal(err)
			}
			tool, err := New(t.Context(), toolcmd.New("sh", script), judge.Limits{CPU: 300 * time.Millisecond, Memory: 1 << 30})
			if err != nil {
				t.Fatal(err)
			}
			defer tool.Close()
			want := string(archive.Files[1].Data)
			instructions, programs := programsOf(t, want)
			outcomes, err := tool.CheckBatch(t.Context(), programs, judge.Options{Orders: []string{judge.Written}, Effort: judge.Quick})
			var got strings.Builder
			for i, o := range outcomes {
				fmt.Fprintf(&got, "%s: %s%s\n", instructions[i], o.Verdict, map[bool]string{true: ", refused"}[o.Refused])
			}
			if err != nil || got.String() != want {
				t.Errorf("got %v:\n%s", err, &got)
			}
		})
	}
}

func programsOf(t *testing.T, rows string) (instructions []string, programs []*ir.Module) {
	for row := range strings.Lines(rows) {
		instruction, _, _ := strings.Cut(row, ":")
		m, err := irtext.Parse("", fmt.Appendf(nil, "define i8 @f%d(i8 %%x) {\n  %%r = %s\n  ret i8 %%r\n}\n", len(programs), instruction))
		if err != nil {
			t.Fatal(err)
		}
		instructions, programs = append(instructions, instruction), append(programs, m)
	}
	return instructions, programs
}
