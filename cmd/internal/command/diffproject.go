package command

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/oracle"
)

// projectFolder gets the IR of a project, as tests that `reduce --lit` can take up.
const projectFolder = "fixpoint-ir"

// isProject reports whether diff is given a compilation database or a compiler's command in place of files of IR.
func isProject(c *cli.Context) bool {
	return isBuild(c) || filepath.Ext(c.Args().First()) == ".json"
}

// projectTests writes a test for each source of a project, and returns their names and the sources that have none.
func projectTests(c *cli.Context, o oracle.DiffOptions, limits oracle.Limits) (tests []string, skipped []oracle.SkippedTest, _ error) {
	// The baseline's clang makes the IR, since a newer LLVM reads that of an older one.
	how := oracle.ProjectOptions{Jobs: o.Jobs, Limits: limits}
	clang, err := exec.LookPath(filepath.Join(o.BaselineBin, "clang"))
	if err == nil && o.BaselineBin != "" {
		how.Clang = clang
	}
	modules, err := oracle.ProjectIR(c.Context, c.Args().Slice(), how)
	if err != nil {
		return nil, nil, err
	}
	seen := map[string]int{}
	for _, m := range modules {
		if m.Err != nil {
			skipped = append(skipped, oracle.SkippedTest{File: m.Source, Reason: m.Err.Error()})
			continue
		}
		name := filepath.Base(m.Source)
		seen[name]++
		if seen[name] > 1 {
			name += fmt.Sprint(".", seen[name])
		}
		test := filepath.Join(projectFolder, name+".ll")
		err := cmp.Or(os.MkdirAll(projectFolder, 0o777), os.WriteFile(test, projectTest(m), 0o666))
		if err != nil {
			return nil, nil, err
		}
		tests = append(tests, test)
	}
	switch {
	case len(tests) > 0:
		return tests, skipped, nil
	case len(skipped) > 0:
		return nil, nil, fmt.Errorf("no source gave IR: %s: %s", skipped[0].File, skipped[0].Reason)
	}
	return nil, nil, errors.New("no source gave IR")
}

// projectTest compares the optimizer, and then the back end on the baseline's optimized IR.
func projectTest(m oracle.ProjectModule) []byte {
	opt := "opt -" + m.Level + " -S < %s"
	llc := "llc -" + strings.NewReplacer("s", "2", "z", "2").Replace(m.Level)
	if strings.Contains(string(m.Text), `"PIC Level"`) {
		llc += " -relocation-model=pic"
	}
	return fmt.Appendf(nil, "; RUN: %s | %s\n%s", opt, llc, m.Text)
}
