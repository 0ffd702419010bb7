package fuzz_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/oracle"
)

// foundRow matches the file, verdict, tool, options and failing versions in a row of docs/found.md.
var foundRow = regexp.MustCompile("(?m)^\\| \\[[^]]+\\]\\(\\.\\./fuzz/(testdata/found/[^)]+)\\) \\| (\\w+) \\| `([\\w-]+) ([^`]+)` \\| ([\\d, ]+) \\|")

// Each bug is checked on the newest version that it is listed for.
func TestWhatWasFoundStillFails(t *testing.T) {
	page, err := os.ReadFile("../docs/found.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := foundRow.FindAllStringSubmatch(string(page), -1)
	if files, _ := filepath.Glob("testdata/found/*"); len(rows) == 0 || len(rows) != len(files) {
		t.Fatalf("the page has %d rows for %d files", len(rows), len(files))
	}
	for _, row := range rows {
		file, want, versions := row[1], row[2], strings.Split(row[5], ", ")
		tool := row[3] + "-" + versions[len(versions)-1]
		t.Run(filepath.Base(file), func(t *testing.T) {
			testenv.Need(t, tool)
			target, err := oracle.NewTarget(t.Context(), tool+" "+row[4], oracle.Limits{CPU: 400 * time.Millisecond})
			if err != nil {
				t.Fatal(err)
			}
			defer target.Close()
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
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
