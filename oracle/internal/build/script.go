package build

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// hangAfter is the CPU time from which the script for C-Vise takes a run for a hang, unless the limit is less.
const hangAfter = 5 * time.Second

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
