package build

import (
	"cmp"
	"context"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/installed"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// cc1 is a job of the compiler proper.
type cc1 struct {
	*session
	program string
	args    arguments
}

func cc1Outputs() []string {
	return []string{
		"-o ", "-dependency-file ", "-dependency-dot ", "-header-include-file ", "-module-dependency-dir ", "-split-dwarf-output ",
		"-serialize-diagnostic-file ", "-diagnostic-log-file ", "-opt-record-file ", "-stack-usage-file ", "-coverage-notes-file ",
		"-coverage-notes-file=*", "-ftime-trace=*", "-stats-file=*", "-fmodule-output=*", "-fmodules-cache-path=*", "-fthin-link-bitcode=*",
	}
}

// The input follows its language, as clang spells it.
func (c cc1) source() string { return c.args[len(c.args)-1] }

func (c cc1) level() string {
	switch level := "O" + cmp.Or(c.args.value("-O*"), "0"); {
	case slices.Contains([]string{"O0", "O1", "O2", "Os", "Oz"}, level):
		return level
	case level == "Og":
		return "O1"
	}
	return "O3"
}

// shortName returns the program as the user knows it, if that is the same file.
func (c cc1) shortName() string {
	if !strings.Contains(c.Words[0], "/") && installed.Same(c.Words[0], c.program) {
		return c.Words[0]
	}
	return c.locate(c.program)
}

// withAction returns the options that do something else with the source, which is left out.
func (c cc1) withAction(action ...string) arguments {
	return c.args[:len(c.args)-1].without("-emit-obj", "-emit-llvm", "-emit-llvm-bc", "-emit-llvm-uselists", "-S", "-o ").plus(action...)
}

// emit runs the job so that it writes IR.
func (c cc1) emit(ctx context.Context, options ...string) (suspect, run, error) {
	file := c.inScratch("module.ll")
	r, err := c.run(ctx, c.job(c.program, c.withAction(options...).plus("-emit-llvm", "-o", file, c.source())), 0)
	return suspect{file: file}, r, cmp.Or(err, r.refusal())
}

var (
	// These are entries of a stack dump.
	inOptimizer = regexp.MustCompile(`(?m)^\d+\.\t(Optimizer|Per-(module|function) optimization|Running pass )`)
	inCodegen   = regexp.MustCompile(`(?m)^\d+\.\tCode generation`)
)

func (c cc1) examine(ctx context.Context) (*Outcome, error) {
	seen, err := c.run(ctx, c.job(c.program, c.args), 0)
	if err = cmp.Or(err, seen.refusal()); err != nil || seen.finished() {
		return nil, err
	}
	codegen := inCodegen.Match(seen.Stderr)
	if !codegen && !inOptimizer.Match(seen.Stderr) && dumpEntry.Match(seen.Stderr) {
		return c.blameFrontend(ctx, seen)
	}
	if !codegen {
		input, front, err := c.emit(ctx, "-disable-llvm-passes")
		if err != nil {
			return nil, err
		} else if !front.finished() {
			return c.blameFrontend(ctx, front)
		}
		// Without a dump, only the optimizer's finishing tells the stage.
		if inOptimizer.Match(seen.Stderr) {
			return c.blameOptimizer(ctx, input, seen)
		}
	}
	optimized, r, err := c.emit(ctx)
	if err != nil {
		return nil, err
	}
	if r.finished() {
		return c.blameCodegen(ctx, optimized, seen)
	}
	input, _, err := c.emit(ctx, "-disable-llvm-passes")
	if err != nil {
		return nil, err
	}
	return c.blameOptimizer(ctx, input, r)
}

func (c cc1) llvmOptions() []string {
	return slices.DeleteFunc(c.args.values("-mllvm "), func(o string) bool { return strings.HasPrefix(o, "-crash-diagnostics-dir") })
}

func (c cc1) blameOptimizer(ctx context.Context, input suspect, seen run) (*Outcome, error) {
	name := "default"
	switch c.args.value("-flto=*") {
	case "full":
		name = "lto-pre-link"
	case "thin":
		name = "thinlto-pre-link"
	}
	input.stage, input.options = Opt, pipelines(c.level(), c.llvmOptions(), name)
	// From 18 on, clang can print its own pipeline, with its tuning and its sanitizers.
	action := []string{"-emit-llvm"}
	printed, err := c.ask(ctx, slices.Concat([]string{c.program}, c.onIR(action), []string{"-mllvm", "-print-pipeline-passes", os.DevNull})...)
	if line, _, _ := strings.Cut(printed, "\n"); err == nil && strings.Contains(line, "(") && !strings.HasPrefix(line, ";") {
		passes := slices.DeleteFunc(toolcmd.ParsePipeline(line), func(p toolcmd.Pass) bool { return p.Text == "print" || p.Text == "verify" })
		input.options = append(input.options, append(option("passes", toolcmd.SpellPipeline(passes)), c.llvmOptions()...))
	}
	return c.blame(ctx, input, seen, action)
}

func (c cc1) blameCodegen(ctx context.Context, input suspect, seen run) (*Outcome, error) {
	a := c.args
	input.stage, input.options = Llc, codegen(c.level(),
		option("mtriple", a.value("-triple ")), option("mcpu", a.value("-target-cpu ")), option("mattr", a.values("-target-feature ")...),
		option("target-abi", a.value("-target-abi ")), option("float-abi", strings.TrimSuffix(a.value("-mfloat-abi "), "fp")),
		option("relocation-model", a.value("-mrelocation-model ")), option("code-model", a.value("-mcmodel=*")), c.llvmOptions())
	return c.blame(ctx, input, seen, []string{"-disable-llvm-passes", "-emit-obj"})
}

// onIR returns the options that have clang treat the IR that follows as it did its own, and write nothing.
func (c cc1) onIR(action []string) arguments {
	kept := c.args.only("-cc1", "-triple ", "-O*", "-target-cpu ", "-target-feature ", "-target-abi ", "-mfloat-abi ", "-mrelocation-model ",
		"-mcmodel=*", "-vectorize-*", "-funroll-loops", "-fno-unroll-loops", "-flto=*", "-fsanitize=*", "-fmerge-functions", "-fveclib=*",
		"-fno-builtin*", "-ffreestanding", "-ffp-contract=*", "-ffunction-sections", "-fdata-sections", "-exception-model=*", "-fpass-plugin=*")
	for _, o := range c.llvmOptions() {
		kept = kept.plus("-mllvm", o)
	}
	return kept.plus(action...).plus("-o", "-", "-x", "ir")
}

// blame repeats a stage with opt or llc, or else with clang itself.
func (c cc1) blame(ctx context.Context, input suspect, seen run, action []string) (*Outcome, error) {
	o, found, err := c.firstRepeated(ctx, []suspect{input}, c.source(), seen, installationOf(c.locate(c.program), c.version))
	if found || err != nil {
		return o, err
	}
	if found, err = c.try(ctx, o, seen, toolcmd.New(c.shortName(), c.onIR(action).plus("-")...)); found || err != nil {
		o.note("The IR is reduced through clang itself, which is slower.")
		return o, err
	}
	return c.unrepeated(ctx, o, seen)
}

func (c cc1) blameFrontend(ctx context.Context, seen run) (*Outcome, error) {
	language, extension := c.args.value("-x "), ".i"
	if strings.Contains(language, "++") {
		extension = ".ii"
	}
	quiet := c.args[:len(c.args)-1].without(cc1Outputs()...).without("-MT ", "-MP", "-sys-header-deps", "-module-file-deps", "-save-temps=*")
	preprocess := quiet.without("-emit-*", "-S", "-fsyntax-only").plus("-E", c.source())
	compile := quiet.without("-I ", "-I*", "-F*", "-include ", "-include-pch ", "-imacros ", "-iquote ", "-idirafter ", "-isystem ", "-isysroot ",
		"-internal-isystem ", "-internal-externc-isystem ", "-resource-dir ", "-main-file-name ", "-dumpdir ",
		"-fdebug-compilation-dir=*", "-fcoverage-compilation-dir=*").plus("-o", os.DevNull)
	withMacros := Command{Words: append([]string{c.shortName()}, compile...)}
	return c.frontend(ctx, seen, c.source(), extension,
		standalone{c.job(c.program, preprocess.plus("-o")), Command{Words: append([]string{c.shortName()}, compile.without("-D ", "-D*", "-U ", "-U*")...)}},
		// The preprocessor may be what fails.
		standalone{c.job(c.program, preprocess.plus("-frewrite-includes", "-o")), withMacros},
		standalone{compile: withMacros})
}
