package workaround

import (
	"context"
	"regexp"
)

// Compiler is the kind of program that the user runs, which decides how a flag is spelled.
type Compiler uint8

// The kinds.
const (
	// Tool is opt or llc.
	Tool Compiler = iota
	Clang
	// ClangLink is clang where the failure is in the linker that it runs.
	ClangLink
	Lld
	Rustc
)

// spell returns the words that hand an option on to LLVM.
func (c Compiler) spell(option string) []string {
	switch c {
	case Clang, Lld:
		return []string{"-mllvm", option}
	case ClangLink:
		return []string{"-Wl,-mllvm," + option}
	case Rustc:
		return []string{"-C", "llvm-args=" + option}
	}
	return []string{option}
}

// lowerLevels lists the flags for less optimization, the least last.
func (c Compiler) lowerLevels() [][]string {
	switch c {
	case ClangLink:
		return [][]string{{"-Wl,--lto-O2"}, {"-Wl,--lto-O1"}, {"-Wl,--lto-O0"}}
	case Lld:
		return [][]string{{"--lto-O2"}, {"--lto-O1"}, {"--lto-O0"}}
	case Rustc:
		return [][]string{{"-C", "opt-level=2"}, {"-C", "opt-level=1"}, {"-C", "opt-level=0"}}
	}
	return [][]string{{"-O2"}, {"-O1"}, {"-O0"}}
}

var (
	clangSwitch = regexp.MustCompile(`(?m)^ +-f(?:no-)?([a-z][-a-z]+)\s`)
	rustcSwitch = regexp.MustCompile(`(?m)^ +-C +no-([-a-z]+)=`)
)

// ownSwitches returns the flags, by name, with which the compiler itself turns a part of LLVM off.
func (s Search) ownSwitches(ctx context.Context) map[string][]string {
	switches := map[string][]string{}
	switch s.Compiler {
	case Clang:
		for _, match := range clangSwitch.FindAllStringSubmatch(s.Ask(ctx, []string{"--help-hidden"}), -1) {
			switches[match[1]] = []string{"-fno-" + match[1]}
		}
	case Rustc:
		for _, match := range rustcSwitch.FindAllStringSubmatch(s.Ask(ctx, []string{"-C", "help"}), -1) {
			switches[match[1]] = []string{"-C", "no-" + match[1]}
		}
	}
	return switches
}
