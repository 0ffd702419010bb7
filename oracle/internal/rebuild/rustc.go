package rebuild

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/workaround"
	"github.com/fixpoint/fixpoint/oracle/internal/build"
)

// rustc is a command that builds a program from one crate.
type rustc struct {
	program []string
	// arguments lacks the source and what names outputs. Each codegen option is one word, as in -Copt-level=3.
	arguments      []argument
	source, linked string
}

func newRustc(c build.Command, program, words []string) (*rustc, error) {
	words, err := c.Expand(words, func(text string) ([]string, error) { return strings.Split(strings.TrimSpace(text), "\n"), nil })
	if err != nil {
		return nil, err
	}
	r := &rustc{program: program}
	var folder, name string
	for _, a := range rustcArguments(words) {
		switch {
		case a.startsWith("--out-dir"):
			folder, _ = a.value("--out-dir")
		case a.startsWith("-o"):
			r.linked, _ = a.value("-o")
		case !a.startsWith("-") && filepath.Ext(a[0]) == ".rs":
			r.source = a[0]
		case !a.startsWith("--emit", "-Cincremental", "--error-format", "--json"):
			r.arguments = append(r.arguments, a)
		}
		crate, found := a.value("--crate-name")
		if found {
			name = crate
		}
	}
	if r.source == "" {
		return nil, errors.New("the command of rustc names no .rs file")
	}
	name = cmp.Or(name, strings.TrimSuffix(filepath.Base(r.source), ".rs")) + r.option("extra-filename")
	r.linked = cmp.Or(r.linked, filepath.Join(folder, name))
	// To search PATH for a linker, rustc needs a socket pair, which a confined process cannot have.
	linker, err := exec.LookPath(cmp.Or(r.option("linker"), "cc"))
	if err == nil {
		r.arguments = append(r.arguments, argument{"-Clinker=" + linker})
	}
	return r, nil
}

// rustcArguments spells each codegen option in one way. rustc refuses -O beside -Copt-level, but takes the last of several levels.
func rustcArguments(words []string) []argument {
	all := group(words, "-C", "--codegen", "-o", "--out-dir", "--emit", "--crate-name", "--error-format", "--json")
	for i, a := range all {
		option, found := a.value("-C")
		if !found {
			option, found = a.value("--codegen")
		}
		if a[0] == "-O" {
			option, found = "opt-level=3", true
		}
		if found {
			all[i] = argument{build.CodegenOption(option)}
		}
	}
	return all
}

// option returns the last value of a codegen option, which is "yes" for one that is given without any.
func (r *rustc) option(name string) (last string) {
	for _, a := range r.arguments {
		value, found := strings.CutPrefix(a[0], "-C"+name+"=")
		if found {
			last = value
		} else if a[0] == "-C"+name {
			last = "yes"
		}
	}
	return last
}

func (*rustc) kind() workaround.Compiler { return workaround.Rustc }

func (r *rustc) sources() []string { return []string{r.source} }

func (r *rustc) output() string { return r.linked }

func (r *rustc) optimizes() bool { return cmp.Or(r.option("opt-level"), "0") != "0" }

// compile takes IR and assembly from among the temporary files. rustc would copy them with their modes, which a
// confined process cannot set.
func (r *rustc) compile(source string, v variant, f form, output string) []string {
	action := map[form][]string{
		irText:   {"-Csave-temps", "--emit=llvm-ir=" + os.DevNull},
		assembly: {"-Csave-temps", "--emit=asm=" + os.DevNull},
	}[f]
	flags := slices.Concat(slices.Concat(r.arguments, rustcArguments(v.compiling))...)
	return slices.Concat(v.by(r.program), flags, action, []string{source, "-o", output})
}

func (*rustc) link([]string, variant, string) []string { return nil }

// unoptimized keeps off the checks that the lowest level would turn on.
func (r *rustc) unoptimized() []string {
	return []string{"-Copt-level=0", "-Cdebug-assertions=" + cmp.Or(r.option("debug-assertions"), "off")}
}

// passing asks for one codegen unit, since threads would number the passes of several by chance.
func (*rustc) passing(options ...string) []string {
	return []string{"-Ccodegen-units=1", "-Cllvm-args=" + strings.Join(options, " ")}
}

func (r *rustc) llvmOptions() (options []string) {
	for _, a := range r.arguments {
		value, found := a.value("-Cllvm-args")
		if found {
			options = append(options, strings.Fields(value)...)
		}
	}
	return options
}

func (r *rustc) verbose() []string { return append(slices.Clone(r.program), "-vV") }

func (*rustc) dialects() []string { return nil }

func (r *rustc) sanitizers() []sanitizer {
	wraps := "-Coverflow-checks=" + cmp.Or(r.option("overflow-checks"), "off")
	return []sanitizer{
		{name: "rustc's debug assertions", variant: withFlags("-Copt-level=0", "-Cdebug-assertions=on", wraps)},
		{name: "AddressSanitizer", variant: withFlags(append(r.unoptimized(), "-Cdebuginfo=1", "-Zsanitizer=address")...)},
	}
}
