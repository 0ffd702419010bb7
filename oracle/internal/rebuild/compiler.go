package rebuild

import (
	"context"
	"errors"
	"fmt"

	"github.com/kballard/go-shellquote"

	"github.com/fixpoint/fixpoint/internal/workaround"
	"github.com/fixpoint/fixpoint/oracle/internal/build"
)

// A compiler spells the commands that build variants of one program.
type compiler interface {
	// sources lists the files that are compiled one by one, and output names the program, as the build does.
	sources() []string
	output() string
	optimizes() bool
	kind() workaround.Compiler
	// compile returns the command that makes one form of a source. IR and assembly may go elsewhere in the output's folder.
	compile(source string, v variant, f form, output string) []string
	// link returns nil if the one object is the program.
	link(objects []string, v variant, output string) []string
	// unoptimized returns the flags that turn optimization off and change nothing else.
	unoptimized() []string
	// passing returns the flags that pass options to LLVM and have it run its passes in one fixed order.
	passing(options ...string) []string
	// llvmOptions lists those that the build itself passes.
	llvmOptions() []string
	// sanitizers lists the ways to have the program check itself, the cheapest first.
	sanitizers() []sanitizer
	// dialects lists the flags that give a meaning to some undefined code, or take a freedom from the compiler.
	dialects() []string
	// verbose returns the command that prints the release of the compiler's LLVM.
	verbose() []string
}

// A form is what a file is compiled to. It is spelled as the extension of such a file.
type form string

const (
	object   form = ".o"
	irText   form = ".ll"
	assembly form = ".s"
)

// A variant is a change to the build. The zero value is the build as given.
type variant struct {
	// program replaces the compiler if it is set.
	program []string
	// compiling and linking are added to the commands of those steps.
	compiling, linking []string
}

func withFlags(flags ...string) variant { return variant{compiling: flags, linking: flags} }

// by returns the words that start the variant's compiler.
func (v variant) by(own []string) []string {
	if v.program != nil {
		return v.program
	}
	return own
}

func referenceOf(c compiler, baseline string) (variant, error) {
	if baseline == "" && !c.optimizes() {
		return variant{}, errors.New("the build does not optimize, so it would be its own reference: name another compiler with --baseline")
	}
	if baseline == "" {
		return withFlags(c.unoptimized()...), nil
	}
	words, err := shellquote.Split(baseline)
	if err != nil || len(words) == 0 {
		return variant{}, fmt.Errorf("--baseline %q is no command", baseline)
	}
	program, flags := build.CutProgram(words)
	v := withFlags(flags...)
	v.program = program
	return v, nil
}

// identify knows a compiler by what it answers to --version.
func (s *session) identify(ctx context.Context) (compiler, error) {
	program, arguments := build.CutProgram(s.Command.Words)
	r, err := s.execute(ctx, append(program, "--version"))
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", program[0], err)
	}
	banner := build.RustcBanner.Find(r.Stdout)
	if banner != nil {
		s.Version = string(banner)
		return newRustc(s.Command, program, arguments)
	}
	banner = build.ClangBanner.Find(r.Stdout)
	if banner != nil {
		s.Version = string(banner)
		return newClang(s.Command, program, arguments)
	}
	return nil, fmt.Errorf("--run needs one command of clang or rustc that builds the whole program, and %s is neither", program[0])
}
