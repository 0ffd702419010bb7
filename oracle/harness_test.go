package oracle_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
)

const harnessed = `@count = global i16 5
define { i3, <2 x i100> } @f(<2 x i100> %v, i3 %low, ptr %p) {
  store i8 7, ptr %p
  %old = load i16, ptr @count
  %new = add i16 %old, 3
  store i16 %new, ptr @count
  %flipped = xor <2 x i100> %v, <i100 4, i100 -4>
  %half = insertvalue { i3, <2 x i100> } poison, i3 %low, 0
  %both = insertvalue { i3, <2 x i100> } %half, <2 x i100> %flipped, 1
  ret { i3, <2 x i100> } %both
}
`

// editingLlc miscompiles as $EDIT says.
const editingLlc = `#!/bin/sh
for word; do
	shift
	case $word in
	*.ll) exec <"$word" ;;
	*) set -- "$@" "$word" ;;
	esac
done
sed "$EDIT" | llc-22 "$@"
`

func TestHarnessFailsOnlyWithTheWrongCompiler(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("it runs natively")
	}
	testenv.Need(t, "llc-22", "cc")
	dir := t.TempDir()
	write := func(name, text string) {
		err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700)
		if err != nil {
			t.Fatal(err)
		}
	}
	write("llc-edits", editingLlc)
	write(verdict.ProgramFile, harnessed)
	target, err := oracle.NewTarget(t.Context(), filepath.Join(dir, "llc-edits"), oracle.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	defer target.Close()
	tool, program := sealed.Open(target).(judge.Tool), judge.Program{Text: []byte(harnessed)}
	for _, edit := range []string{"s/store i8 7, ptr %p/store i8 8, ptr %p/", "s/%old, 3/%old, 4/", "s/i100 4, i100 -4/i100 4, i100 18446744073709551612/"} {
		t.Setenv("EDIT", edit)
		outcome, err := tool.Check(t.Context(), program, judge.Options{Effort: judge.Quick, Orders: []string{judge.Written}})
		if err != nil || outcome.Verdict != verdict.Miscompile {
			t.Fatalf("%s: %v, %v", edit, outcome.Result, err)
		}
		harness, commands := tool.Harness(t.Context(), program, outcome.Result)
		write(verdict.HarnessFile, harness)
		for _, edit := range []string{edit, ""} {
			run := exec.CommandContext(t.Context(), "sh", "-ec", strings.Join(commands, "\n"))
			run.Dir, run.Env = dir, append(os.Environ(), "EDIT="+edit)
			output, err := run.CombinedOutput()
			if (err == nil) != (edit == "") || !strings.HasPrefix(string(output), "got 0x") {
				t.Errorf("with the edit %q: %v\n%s\n%s", edit, err, output, harness)
			}
		}
	}
}
