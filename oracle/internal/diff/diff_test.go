package diff_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/oracle"
)

// TestDiffs runs each archive in testdata. It has the options as JSON, the files of two compilers and their input, and
// in "want" a line for each function. A compiler is a script, or the built-in one.
func TestDiffs(t *testing.T) {
	testenv.Need(t, "sh", "sed")
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no archives")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			differ := unpack(t, path)
			report, err := differ.Files(t.Context(), []string{"tests"})
			var got strings.Builder
			for _, g := range report.Groups() {
				for _, f := range g.Functions {
					fmt.Fprintln(&got, strings.TrimSpace(fmt.Sprintf("@%s %s new=%t [%s] %s", f.Function, f.Status, f.New, g.Cause, f.Costs())))
				}
			}
			for _, s := range report.Skipped {
				fmt.Fprintln(&got, "skipped:", s.Reason)
			}
			if err != nil {
				fmt.Fprintln(&got, "error:", err)
			}
			want, _ := os.ReadFile("want")
			if got.String() != string(want) {
				t.Errorf("got\n%swant\n%s", &got, want)
			}
		})
	}
}

func unpack(t *testing.T, path string) *oracle.Differ {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	for _, file := range archive.Files {
		err := errors.Join(os.MkdirAll(filepath.Dir(file.Name), 0o700), os.WriteFile(file.Name, file.Data, 0o700))
		if err != nil {
			t.Fatal(err)
		}
	}
	var options oracle.DiffOptions
	text, _ := os.ReadFile("options")
	err = json.Unmarshal(text, &options)
	if err != nil {
		t.Fatal(err)
	}
	differ, err := oracle.NewDiffer(t.Context(), options, oracle.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(differ.Close)
	return differ
}

func TestStillWorseKeepsToTheSameChange(t *testing.T) {
	differ := unpack(t, "testdata/costs.txtar")
	text, _ := os.ReadFile("tests/a.ll")
	functions, err := differ.Text(t.Context(), "a.ll", text)
	if err != nil {
		t.Fatal(err)
	}
	worst := functions[slices.IndexFunc(functions, func(f oracle.FunctionDiff) bool { return f.Status == oracle.Worse })]
	if !worst.IsRegression() || !strings.Contains(worst.Diff(), "+  %g = freeze") {
		t.Fatalf("the worst is @%s, %s:\n%s", worst.Function, worst.Status, worst.Diff())
	}
	alone := worst.Programs(t.Context())[0]
	if bytes.Count(alone, []byte("define")) != 1 {
		t.Errorf("the first program to reduce is\n%s", alone)
	}
	for program, want := range map[string]bool{string(alone): true, strings.ReplaceAll(string(alone), "mul", "sub"): false} {
		_, got, err := worst.StillWorse(t.Context(), []byte(program))
		if got != want || err != nil {
			t.Errorf("got %t and %v for\n%s", got, err, program)
		}
	}
}

func TestOptionsThatCompareNothingAreRefused(t *testing.T) {
	for want, options := range map[string]oracle.DiffOptions{
		"nothing to compare with": {Target: "builtin"},
		"name the compiler":       {Baseline: "builtin"},
		"is not a folder":         {Lit: true, Bin: "no-such-folder"},
		"has no order":            {Target: "builtin", Orders: []string{"reverse", "sideways"}},
	} {
		_, err := oracle.NewDiffer(t.Context(), options, oracle.Limits{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
