package runline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
)

// LLVM has thousands of options and gains more, so no list of the dangerous ones stays whole. An option may have
// a word for its value only if it is known here. Any other may only be a switch or take a number, and then only
// if no part of its name hints at files or code.
var (
	wordOptions = []string{
		"passes", "p", "aa-pipeline", "mtriple", "march", "mcpu", "mattr", "target-abi", "float-abi", "fp-contract",
		"code-model", "relocation-model", "frame-pointer", "exception-model", "filetype", "regalloc", "data-layout",
		"x86-asm-syntax", "aarch64-neon-syntax", "denormal-fp-math", "vector-library",
		"run-pass", "start-before", "start-after", "stop-before", "stop-after", "pass-pipeline", "canonicalize",
	}
	riskyWords = []string{
		"o", "load", "plugin", "plugins", "exec", "file", "filename", "files", "path", "dir", "directory", "prefix",
		"output", "out", "write", "save", "export", "dump", "dot", "view", "trace", "log", "channel", "gcov", "remarks",
		"reproducer", "snapshot", "changed", "crash", "summary", "cache", "paths", "toolkit", "binary",
	}
	// These name passes and options that only compile, although a part of the name is among the risky words.
	harmlessPattern = regexp.MustCompile(`profile-summary|load-store|load-elim|load-cmp|cmp-load|loop-load`)
	numberPattern   = regexp.MustCompile(`^(?:(?:[-a-z]+=)?(?:-?[0-9]+|true|false)[ ,]?)*$`)
	valuePattern    = regexp.MustCompile(`^[-\w+=,.:;<>(){} ]*$`)
	wordPattern     = regexp.MustCompile(`[A-Za-z0-9]+`)
)

// vet says why a target from an untrusted file must not be run, or returns nil.
func vet(words []string) error {
	switch tool := words[0]; {
	case familyOf(tool) == judge.Builtin:
		return nil // its options only choose among rules and passes, which are data
	case !toolPattern.MatchString(tool):
		return fmt.Errorf("%q is not opt, llc or mlir-opt from PATH", tool)
	}
	for i := 1; i < len(words); i++ {
		option := words[i]
		name, value, joined := strings.Cut(strings.TrimLeft(option, "-"), "=")
		known := slices.Contains(wordOptions, name)
		if known && !joined && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") {
			i++
			value = words[i]
		}
		switch {
		case !strings.HasPrefix(option, "-") || !valuePattern.MatchString(name):
			return fmt.Errorf("%q is not an option", option)
		case isRisky(name) || isRisky(value) || !valuePattern.MatchString(value) || !known && !numberPattern.MatchString(value):
			return fmt.Errorf("%q may load code or write files", option)
		}
	}
	return nil
}

func isRisky(text string) bool {
	return slices.ContainsFunc(wordPattern.FindAllString(harmlessPattern.ReplaceAllString(text, ""), -1), func(word string) bool {
		return slices.Contains(riskyWords, word)
	})
}
