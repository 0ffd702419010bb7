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
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

const identity = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n"

// newRunner takes a triple, and then any options of llc.
func newRunner(t *testing.T, target string) *Runner {
	testenv.Need(t, "llc-22", "ld.lld-22")
	processes, err := proc.NewRunner()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(processes.Close)
	llc := func(text []byte, options ...string) ([]byte, error) {
		cmd := exec.CommandContext(t.Context(), "llc-22", slices.Concat(strings.Fields("-mtriple="+target), options)...)
		cmd.Stdin = bytes.NewReader(text)
		return cmd.Output()
	}
	compile := func(_ context.Context, m *ir.Module) ([]byte, error) { return llc(llvm.Print(m), "-filetype=obj") }
	listings := map[string][]byte{}
	list := func(program, _, features string) (_ string, err error) {
		if listings[program+features] == nil {
			listings[program+features], err = llc([]byte(program), "-mattr="+features)
		}
		return string(listings[program+features]), err
	}
	printed, err := llc(nil, "-stop-after=verify")
	if err != nil {
		t.Fatal(err)
	}
	r, err := New(Config{
		Processes: processes, Triple: strings.Fields(target)[0], Compile: compile, Plain: compile, List: list,
		DataLayout: string(regexp.MustCompile(`datalayout = "(.*)"`).FindSubmatch(printed)[1]),
	})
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
	object, err := r.config.Compile(t.Context(), parse(compiled))
	if err != nil {
		t.Fatal(err)
	}
	o.Effort = judge.Quick
	results, err := r.Judge(t.Context(), []*ir.Module{parse(program)}, Code{Object: object, Assembly: func() []byte { return nil }}, o)
	return results[0], err
}

// readCase returns the parts of a file. It has program.ll and a pattern for its verdict in want. It has compiled.ll if
// that is to be compiled instead, and targets if it is not for x86-64 alone.
func readCase(t *testing.T, path string) map[string]string {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	parts := map[string]string{"targets": "x86_64"}
	for _, file := range archive.Files {
		parts[file.Name] = string(file.Data)
		if file.Name == "program.ll" {
			parts["compiled.ll"] = string(file.Data)
		}
	}
	return parts
}

func TestFiles(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	cases := map[string]map[string]string{}
	for _, path := range paths {
		cases[filepath.Base(path)] = readCase(t, path)
	}
	t.Chdir(t.TempDir())
	runners := map[string]*Runner{}
	for name, parts := range cases {
		for line := range strings.Lines(parts["targets"]) {
			target, linker, _ := strings.Cut(strings.TrimSpace(line), " linked by ")
			if runners[line] == nil {
				runners[line] = newRunner(t, target)
			}
			r := runners[line]
			if linker != "" {
				testenv.Need(t, linker)
				r.platform.linker = firstOnPath(linker)
			}
			result, err := judgeText(t, r, parts["program.ll"], parts["compiled.ll"], judge.Options{})
			got := fmt.Sprintf("%s %d/%d %s", result.Verdict, result.Compared, result.Functions, result.Reason)
			if result.Witness != nil {
				got += ": " + result.Witness.Output
			}
			want := strings.TrimSpace(parts["want"])
			if err != nil || !regexp.MustCompile(want).MatchString(got) {
				t.Errorf("%s on %s: got %q, %v; want %s", name, target, got, err, want)
			}
		}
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
		err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+" >&2; exit 1\n"), 0o700)
		if err != nil {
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
		_, err := judgeText(t, r, identity, identity, judge.Options{})
		if !errors.Is(err, ErrSetup) || !strings.Contains(err.Error(), want) {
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

func TestOldEmulatorIsDoubted(t *testing.T) {
	r := newRunner(t, "powerpc64le")
	m, err := llvm.Parse("", []byte(identity))
	if err != nil {
		t.Fatal(err)
	}
	j := &job{trials: refine.Trials{Funcs: m.Funcs}}
	code := Code{Assembly: func() []byte {
		return []byte("\t.globl\tf # -- Begin function f\nf:\n\txvcvspuxws 0, 34\n\tblr\n # -- End function\n")
	}}
	for version, want := range map[int]string{7: "qemu before version 10 gets xvcvspuxws wrong", soundEmulator: ""} {
		r.version = func() int { return version }
		got := r.misemulated(j, code)
		if got != want {
			t.Errorf("qemu %d: got %q, want %q", version, got, want)
		}
	}
}
