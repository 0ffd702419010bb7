package machine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const identity = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n"

func newRunner(t *testing.T, arch string) *Runner {
	testenv.Need(t, "llc-22", "ld.lld-22")
	processes, err := proc.NewRunner()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(processes.Close)
	triple := arch + "-linux-gnu"
	compile := func(ctx context.Context, m *ir.Module) ([]byte, error) {
		cmd := exec.CommandContext(ctx, "llc-22", "-mtriple="+triple, "-filetype=obj", "-o", "-")
		if arch == "riscv64" {
			cmd.Args = append(cmd.Args, "-mattr=+m,+d")
		}
		cmd.Stdin = bytes.NewReader(llvm.Print(m))
		return cmd.Output()
	}
	r, err := New(t.Context(), Config{Processes: processes, Triple: triple, DataLayout: "e-i64:64", Thunks: compile, Runtime: compile})
	if err == nil {
		err = r.unconfined
	}
	if err != nil && testenv.Required() {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return r
}

// judgeText holds the machine code of one text against another.
func judgeText(t *testing.T, r *Runner, program, compiled string, o judge.Options) (verdict.Result, error) {
	parse := func(text string) *ir.Module {
		m, err := llvm.Parse("", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	object, err := r.config.Thunks(t.Context(), parse(compiled))
	if err != nil {
		t.Fatal(err)
	}
	o.Effort = judge.Quick
	results, err := r.Judge(t.Context(), []*ir.Module{parse(program)}, object, o)
	return results[0], err
}

// Each file has program.ll, a pattern for its verdict in want, and compiled.ll if that is to be compiled instead.
func TestFiles(t *testing.T) {
	files := map[string]map[string]string{}
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		parts := map[string]string{}
		for _, file := range archive.Files {
			parts[file.Name] = string(file.Data)
			if file.Name == "program.ll" {
				parts["compiled.ll"] = string(file.Data)
			}
		}
		files[filepath.Base(path)] = parts
	}
	t.Chdir(t.TempDir())
	for name, machine := range map[string]struct{ arch, linker string }{
		"x86": {"x86_64", "ld.lld-22"}, "x86 GNU ld": {"x86_64", "x86_64-linux-gnu-ld"},
		"AArch64": {"aarch64", "ld.lld-22"}, "RISC-V": {"riscv64", "ld.lld-22"},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.Need(t, machine.linker)
			r := newRunner(t, machine.arch)
			r.platform.linker = firstOnPath(machine.linker)
			for name, parts := range files {
				result, err := judgeText(t, r, parts["program.ll"], parts["compiled.ll"], judge.Options{})
				got, want := fmt.Sprint(result.Verdict, " ", result.Reason), strings.TrimSpace(parts["want"])
				if err != nil || !regexp.MustCompile(want).MatchString(got) {
					t.Errorf("%s: got %q, %v; want %s", name, got, err, want)
				}
			}
		})
	}
}

func TestOnlyGeneratedCodeRunsUnconfined(t *testing.T) {
	r := newRunner(t, "x86_64")
	r.unconfined = proc.ErrCannotConfine
	for generated, want := range map[bool]verdict.Kind{false: verdict.Unknown, true: verdict.OK} {
		result, err := judgeText(t, r, identity, identity, judge.Options{Generated: generated})
		if err != nil || result.Verdict != want || !generated && !strings.Contains(result.Reason, "cannot confine") {
			t.Errorf("generated %v: %+v, %v", generated, result, err)
		}
	}
}

func TestBrokenSetupIsAnError(t *testing.T) {
	script := func(body string) string {
		path := filepath.Join(t.TempDir(), "lld")
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+" >&2; exit 1\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for want, spoil := range map[string]func(*Runner){
		"no such file":  func(r *Runner) { r.platform.linker = filepath.Join(t.TempDir(), "absent") },
		"bad library":   func(r *Runner) { r.platform.linker = script("echo bad library") },
		"No space left": func(r *Runner) { r.works.Store(true); r.platform.linker = script("echo No space left on device") },
		"bad emulator":  func(r *Runner) { r.platform.emulator = script("echo bad emulator") },
		"fixpoint-":     func(r *Runner) { r.config.Processes.Close() },
	} {
		r := newRunner(t, "x86_64")
		spoil(r)
		if _, err := judgeText(t, r, identity, identity, judge.Options{}); !errors.Is(err, ErrSetup) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a set-up error with %q", err, want)
		}
	}
}

func TestUnlinkableProgramIsNotAnError(t *testing.T) {
	program := identity + "declare void @\"c d\"()\n@p = constant ptr @\"c d\"\n"
	result, err := judgeText(t, newRunner(t, "x86_64"), program, program, judge.Options{})
	if err != nil || !strings.Contains(result.Reason, "linking failed") {
		t.Errorf("%+v, %v", result, err)
	}
}
