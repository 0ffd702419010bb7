package rebuild

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Undefined is undefined behaviour that a run of the program was seen to have.
type Undefined struct {
	What string `json:"what"`
	// File and Line are empty if the tool that found it names no place.
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	FoundBy string `json:"found_by"`
}

func (u Undefined) String() string {
	if u.File == "" {
		return u.What
	}
	return fmt.Sprintf("%s:%d: %s", u.File, u.Line, u.What)
}

// A sanitizer is a variant in which the program checks itself.
type sanitizer struct {
	name    string
	variant variant
	// runtime is the text of one more source to link, if there is one.
	runtime string
	// needs is a symbol without which a program has nothing for it to find, or empty.
	needs string
}

const noStrictAliasing = "-fno-strict-aliasing"

// findUndefined tries each way of seeing undefined behaviour, until one does.
func (s *session) findUndefined(ctx context.Context) error {
	for i, sanitizer := range s.compiler.sanitizers() {
		err := s.sanitize(ctx, sanitizer)
		if err == nil && s.Undefined == nil && i == 0 {
			err = s.interpret(ctx) // it costs less than the other sanitizers, and needs no library
		}
		if err != nil || s.Undefined != nil {
			return err
		}
	}
	return nil
}

func (s *session) sanitize(ctx context.Context, z sanitizer) error {
	needed, err := s.mentions(ctx, z.needs)
	if err != nil || !needed {
		return err
	}
	program, err := s.buildSanitized(ctx, z)
	if errors.Is(err, errNotBuilt) {
		s.Notes = append(s.Notes, z.name+" was not tried, since the program does not build with it. Its library may not be installed.")
		return nil
	}
	if err != nil {
		return err
	}
	// Leaks are well defined, and a sanitizer's own need for stack or memory is not the program's fault.
	const options = "detect_leaks=0:handle_segv=0:allocator_may_return_null=1:detect_odr_violation=0:color=never:halt_on_error=1"
	b, err := s.run(ctx, program, confined, max(s.limits.CPU, s.patience), "ASAN_OPTIONS="+options, "MSAN_OPTIONS="+options,
		"TSAN_OPTIONS="+options+":report_thread_leaks=0:detect_deadlocks=0:report_signal_unsafe=0", "RUST_BACKTRACE=0")
	found := readReport(string(b.stderr), s.isOwnFile)
	if err == nil && found != nil {
		found.FoundBy = z.name
		s.blameProgram(found)
	}
	return err
}

// mentions reports whether the reference has a symbol. Any program has the empty one.
func (s *session) mentions(ctx context.Context, symbol string) (bool, error) {
	if symbol == "" {
		return true, nil
	}
	objects, err := s.compileAll(ctx, s.reference)
	for _, path := range objects {
		content, _ := os.ReadFile(path) // one that was not made is in err
		if bytes.Contains(content, []byte(symbol)) {
			return true, err
		}
	}
	return false, err
}

func (s *session) buildSanitized(ctx context.Context, z sanitizer) (string, error) {
	objects, err := s.compileAll(ctx, z.variant)
	if err != nil {
		return "", err
	}
	if z.runtime != "" {
		source := filepath.Join(s.scratch, "runtime"+extensionLike(s.compiler.sources()[0]))
		err := os.WriteFile(source, []byte(z.runtime), 0o600)
		if err != nil {
			return "", err
		}
		runtime, _, err := s.compile(ctx, source, variant{})
		if err != nil {
			return "", err
		}
		objects = append(objects, runtime)
	}
	program, _, err := s.link(ctx, objects, z.variant)
	return program, err
}

// extensionLike returns that of a C or a C++ source, whichever the flags for the given one fit.
func extensionLike(source string) string {
	if slices.Contains([]string{".c", ".i", ".m", ".ll", ".bc"}, filepath.Ext(source)) {
		return ".c"
	}
	return ".cc"
}

func (s *session) blameProgram(found *Undefined) {
	relative, err := filepath.Rel(s.folder, found.File)
	if err == nil && filepath.IsLocal(relative) {
		found.File = relative
	}
	s.Outcome = Outcome{Command: s.Command, Version: s.Version, Expected: s.Expected, Actual: s.Actual, Undefined: found}
	s.Result = verdict.Result{Verdict: verdict.Unknown, Reason: "the program has undefined behaviour: " + found.String()}
}

// isOwnFile tells the user's sources from those of the runtime and of the system's headers.
func (s *session) isOwnFile(file string) bool {
	_, err := os.Stat(s.Command.Path(file))
	return err == nil && (!strings.HasPrefix(file, "/usr/") || strings.HasPrefix(file, s.folder+"/"))
}

// tryDialects notes the flags that hide the difference. That proves nothing, since any flag may steer round a
// compiler's bug.
func (s *session) tryDialects(ctx context.Context, u *unit) error {
	if u.index == inLinker {
		return nil // these flags are the front end's
	}
	for _, flag := range s.compiler.dialects() {
		behaves, _, err := u.try(ctx, []string{flag})
		if unlessNotBuilt(err) != nil {
			return err
		}
		if behaves {
			s.HiddenBy = append(s.HiddenBy, flag)
		}
	}
	// TypeSanitizer also objects to some valid programs, so it counts only as a second sign.
	if len(s.HiddenBy) > 0 && s.HiddenBy[0] == noStrictAliasing {
		return s.sanitize(ctx, clangSanitizer("Type"))
	}
	return nil
}
