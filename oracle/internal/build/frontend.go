package build

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// A standalone is one way to get a source that needs no other file.
type standalone struct {
	// print writes it to the file that follows. If print has no words, the source is taken as it is.
	print job
	// compile runs the front end on the file that follows, and writes nothing.
	compile Command
}

// hangAfter is the CPU time from which the script for C-Vise takes a run for a hang, unless the limit is less.
const hangAfter = 5 * time.Second

// frontend returns the outcome of a front end that failed, with the first form of its source on which it still does.
func (s *session) frontend(ctx context.Context, seen run, source, extension string, forms ...standalone) (*Outcome, error) {
	result, err := s.judge(ctx, seen)
	if err != nil || !result.Verdict.IsFailure() {
		return &Outcome{Result: result}, err
	}
	o := &Outcome{Result: result, Stage: Frontend, Source: source, Extension: extension, Stderr: string(seen.Stderr)}
	for _, form := range forms {
		file := s.Path(source)
		if form.print.Words != nil {
			file = s.inScratch("source" + extension)
			form.print.Words = append(slices.Clip(form.print.Words), file)
			r, err := s.run(ctx, form.print, 0)
			if err != nil {
				return nil, err
			}
			if !r.finished() {
				continue
			}
		}
		program, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		// As under C-Vise, it is compiled far from its tree.
		check := job{Command: form.compile}
		check.Dir, check.Words = s.scratch, append(slices.Clip(check.Words), s.inScratch("source"+extension))
		err = os.WriteFile(check.Words[len(check.Words)-1], program, 0o600)
		if err != nil {
			return nil, err
		}
		cpu := s.Limits.CPU
		if result.Evidence == verdict.Timeout {
			cpu = min(cpu, hangAfter)
		}
		r, err := s.run(ctx, check, cpu)
		if err != nil {
			return nil, err
		}
		fails := r.kind() == result.Verdict
		if fails || o.Program == nil {
			o.Program, o.Rerun = program, form.compile
		}
		if fails {
			return o, nil
		}
	}
	o.note("The source that is kept does not fail outside its tree, so the script needs the build's own files and options.")
	return o, nil
}

// Script returns an interestingness test for C-Vise, for a failure of the front end whose program is in the named file.
func (o Outcome) Script(name, file string) []byte {
	cpu, memory := o.Limits.CPU, o.Limits.Memory
	command := toolcmd.Quote(slices.Concat([]string{"env", "LLVM_DISABLE_SYMBOLIZATION=1"}, o.Rerun.Env, o.Rerun.Words, []string{"./" + file})...)
	seconds := func(d time.Duration) int { return int((d + time.Second - 1) / time.Second) }
	var test string
	switch {
	case o.Result.Evidence == verdict.Growth:
		const libraries = 1 << 30
		test = fmt.Sprintf("ulimit -t %d\nulimit -v %d\n%s 2>&1 | grep -qE 'out of memory|bad_alloc|memory allocation of'", seconds(cpu), (memory+libraries)>>10, command)
	case o.Result.Verdict == verdict.Hang:
		// The kernel ends it with SIGKILL or SIGXCPU.
		test = fmt.Sprintf("ulimit -t %d\n%s >/dev/null 2>&1\ncase $? in 137 | 152) ;; *) exit 1 ;; esac", seconds(min(cpu, hangAfter)), command)
	default:
		test = fmt.Sprintf("ulimit -t %d\n%s 2>&1 | grep -qF -- %s", seconds(cpu), command, toolcmd.Quote(o.distinctiveText()))
	}
	usage := strings.ReplaceAll(toolcmd.Quote("cvise", "./"+name, file), "\n", " ")
	return fmt.Appendf(nil, "#!/bin/sh\n# Exits with 0 while the front end fails. To reduce the source in place:\n#   %s\nulimit -c 0\n%s\n", usage, test)
}

// distinctiveText returns the words that best tell this crash from others in what the compiler prints.
func (o Outcome) distinctiveText() string {
	for _, words := range slices.Concat([]string{o.Result.Reason}, o.Result.Frames, []string{"unexpectedly panicked", "SIGSEGV", "overflowed its stack"}) {
		if words != "" && strings.Contains(o.Stderr, words) {
			return words
		}
	}
	return "Stack dump"
}

// NeededOptions returns the words of Rerun without the macros that the program never names, which may be secrets.
func (o Outcome) NeededOptions() []string {
	return arguments(o.Rerun.Words).rewrite([]string{"-D ", "-D*"}, func(words []string, macro string) []string {
		name := strings.FieldsFunc(macro, func(r rune) bool { return r == '=' || r == '(' })
		if len(name) == 0 || !bytes.Contains(o.Program, []byte(name[0])) {
			return nil
		}
		return words
	}).without("-dwarf-debug-flags ", "-record-command-line ")
}
