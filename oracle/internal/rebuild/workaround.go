package rebuild

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/internal/workaround"
)

// mostOptionTries bounds the search among LLVM's options, since each try builds and runs the program.
const mostOptionTries = 8

// findWorkaround looks for words with which the user's own build behaves. It tries them on the unit first.
func (u *unit) findWorkaround(ctx context.Context, c *culprit) (err error) {
	// Such a flag may steer round a compiler's bug by luck, so it comes first only where the program may be at fault.
	if u.Result.Verdict != verdict.Miscompile {
		for _, flag := range u.HiddenBy {
			works, err := u.worksWith(ctx, []string{flag})
			if works {
				u.Workaround = []string{flag}
			}
			if works || err != nil {
				return err
			}
		}
	}
	tries := 0
	search := workaround.Search{Compiler: u.compiler.kind(), Passes: slices.Compact([]string{u.Pass, c.pass}), Machine: u.Result.Machine, Limit: u.limits.CPU, Jobs: 1}
	if u.index == inLinker {
		search.Compiler = workaround.ClangLink
	}
	search.Ask = u.help
	search.Try = func(ctx context.Context, words []string, _ time.Duration) (time.Duration, bool, error) {
		if slices.ContainsFunc(words, isForLLVM) {
			tries++
			if tries > mostOptionTries {
				return 0, false, nil
			}
		}
		works, err := u.worksWith(ctx, words)
		return 0, works, err
	}
	u.Workaround, err = search.Find(ctx)
	return err
}

func isForLLVM(word string) bool { return strings.Contains(word, "llvm") }

// help returns what the unit's compiler prints when some words ask it for help.
func (u *unit) help(ctx context.Context, words []string) string {
	output, err := u.newPath("help")
	if err != nil {
		return ""
	}
	command := u.compiler.compile(u.name, variant{compiling: words}, object, output)
	if u.index == inLinker {
		command = u.compiler.link(u.objects, variant{linking: words}, output)
	}
	r, _ := u.execute(ctx, command) // a compiler that has only printed its help may call that a failure
	return string(r.Stdout) + string(r.Stderr)
}

// worksWith tries some words on the unit, and then on the whole build. Words that the compiler refuses do not work.
func (u *unit) worksWith(ctx context.Context, words []string) (bool, error) {
	behaves, _, err := u.try(ctx, words)
	if err != nil || !behaves {
		return false, unlessNotBuilt(err)
	}
	program, err := u.build(ctx, withFlags(words...))
	if err != nil {
		return false, unlessNotBuilt(err)
	}
	return u.behaves(ctx, program)
}
