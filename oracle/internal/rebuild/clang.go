package rebuild

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/fixpoint/fixpoint/internal/workaround"
	"github.com/fixpoint/fixpoint/oracle/internal/build"
)

// clang is a command that compiles some sources and links them.
type clang struct {
	program []string
	// arguments lacks those that name outputs.
	arguments []argument
	files     []string
	linked    string
}

func newClang(c build.Command, program, words []string) (*clang, error) {
	words, err := c.Expand(words, shellquote.Split)
	if err != nil {
		return nil, err
	}
	driver := &clang{program: program, linked: "a.out"}
	for _, a := range group(words, "-o", "-x", "-I", "-D", "-U", "-include", "-imacros", "-mllvm", "-Xclang", "-Xlinker", "-MF", "-MT", "-MQ", "-MJ") {
		output, isOutput := a.value("-o")
		switch {
		case slices.Contains([]string{"-c", "-S", "-E", "-fsyntax-only"}, a[0]):
			return nil, fmt.Errorf("with %s the build makes no program to run: give the command that compiles and links it", a[0])
		case isOutput:
			driver.linked = output
		case !a.startsWith("-M", "-save-temps", "--save-temps"):
			driver.arguments = append(driver.arguments, a)
		}
		if isSource(a) {
			driver.files = append(driver.files, a[0])
		}
	}
	if len(driver.files) == 0 {
		return nil, errors.New("the build names no source file: give one command that compiles the sources and links them")
	}
	return driver, nil
}

func isSource(a argument) bool {
	return !a.startsWith("-") && slices.Contains([]string{".c", ".i", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".ii", ".m", ".mm", ".ll", ".bc"}, filepath.Ext(a[0]))
}

func (*clang) kind() workaround.Compiler { return workaround.Clang }

func (c *clang) sources() []string { return c.files }

func (c *clang) output() string { return c.linked }

// values lists those of an option, in order.
func (c *clang) values(name string) (values []string) {
	for _, a := range c.arguments {
		value, found := a.value(name)
		if found {
			values = append(values, value)
		}
	}
	return values
}

func (c *clang) optimizes() bool {
	levels := c.values("-O")
	return len(levels) > 0 && levels[len(levels)-1] != "0"
}

// usesLTO reports whether the linker optimizes too. The last flag for it counts.
func (c *clang) usesLTO() (uses bool) {
	for _, a := range c.arguments {
		if a[0] == "-flto" || a.startsWith("-flto=") || a[0] == "-fno-lto" {
			uses = a[0] != "-fno-lto"
		}
	}
	return uses
}

// compile silences warnings, since -Werror would make errors of those about the flags that only the link needs.
func (c *clang) compile(source string, v variant, f form, output string) []string {
	action := map[form][]string{object: {"-c"}, irText: {"-S", "-emit-llvm"}, assembly: {"-S"}}[f]
	if filepath.Ext(source) == string(irText) {
		action = append(action, "-x", "ir")
	}
	flags := slices.Concat(slices.DeleteFunc(slices.Clone(c.arguments), func(a argument) bool { return isSource(a) || isOnlyLinked(a) })...)
	return slices.Concat(v.by(c.program), flags, v.compiling, action, []string{"-w", source, "-o", output})
}

// link puts each object in the place of its source, since the order matters to a linker. Further objects go last.
func (c *clang) link(objects []string, v variant, output string) []string {
	words := slices.Clone(v.by(c.program))
	for _, a := range c.arguments {
		switch {
		case isSource(a):
			words, objects = append(words, objects[0]), objects[1:]
		case !a.startsWith("-x"):
			words = append(words, a...)
		}
	}
	return slices.Concat(words, objects, v.linking, []string{"-w", "-o", output})
}

func (*clang) unoptimized() []string { return []string{"-O0"} }

func (*clang) passing(options ...string) (flags []string) {
	for _, o := range options {
		flags = append(flags, "-mllvm", o)
	}
	return flags
}

func (c *clang) llvmOptions() []string { return c.values("-mllvm") }

func (c *clang) verbose() []string { return append(slices.Clone(c.program), "--version") }

func (*clang) dialects() []string {
	return []string{
		noStrictAliasing, "-fwrapv", "-ffp-contract=off", "-fno-fast-math", "-fno-delete-null-pointer-checks", "-fno-finite-loops",
		"-ftrivial-auto-var-init=zero",
	}
}

func (c *clang) sanitizers() []sanitizer {
	if c.isIR() {
		return nil
	}
	// vptr needs the real runtime, and a call through the wrong function type is common and does no harm.
	undefined := variant{compiling: []string{"-O0", "-fsanitize=undefined", "-fno-sanitize=vptr,function", "-fno-sanitize-recover=all"}}
	all := []sanitizer{{name: "UndefinedBehaviorSanitizer", variant: undefined, runtime: undefinedRuntime}, clangSanitizer("Address")}
	if c.isWholeC() {
		all = append(all, clangSanitizer("Memory"))
	}
	threads := clangSanitizer("Thread")
	threads.needs = "pthread_create"
	return append(all, threads)
}

func clangSanitizer(kind string) sanitizer {
	return sanitizer{name: kind + "Sanitizer", variant: withFlags("-O0", "-g", "-fsanitize="+strings.ToLower(kind))}
}

func (c *clang) isIR() bool {
	return !slices.ContainsFunc(c.files, func(file string) bool { return filepath.Ext(file) != ".ll" && filepath.Ext(file) != ".bc" })
}

// isWholeC reports whether the program has no code but its C sources and the C library. MemorySanitizer takes what any
// other code writes for uninitialized.
func (c *clang) isWholeC() bool {
	return !strings.Contains(c.program[0], "++") && !slices.ContainsFunc(c.arguments, func(a argument) bool {
		if a.startsWith("-l") {
			return a[0] != "-lm" && a[0] != "-lpthread"
		}
		return isOnlyLinked(a) || isSource(a) && filepath.Ext(a[0]) != ".c"
	})
}

// isOnlyLinked reports whether an argument is an input that LLVM does not compile: an object, a library or assembly.
func isOnlyLinked(a argument) bool {
	return !a.startsWith("-") && (slices.Contains([]string{".o", ".a", ".so", ".s", ".S"}, filepath.Ext(a[0])) || strings.Contains(a[0], ".so."))
}
