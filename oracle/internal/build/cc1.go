package build

import (
	"cmp"
	"context"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/installed"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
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

// shortName returns the program as the user knows it, if that is the same file.
func (c cc1) shortName() string {
	if !strings.Contains(c.Words[0], "/") && installed.Same(c.Words[0], c.program) {
		return c.Words[0]
	}
	return c.Locate(c.program)
}

// withAction returns the options that do something else with the source, which is left out.
func (c cc1) withAction(action ...string) arguments {
	return c.args[:len(c.args)-1].without("-emit-obj", "-emit-llvm", "-emit-llvm-bc", "-emit-llvm-uselists", "-S", "-o ").plus(action...)
}

// emit runs the job so that it writes IR, and returns that if it finishes.
func (c cc1) emit(ctx context.Context, options ...string) ([]byte, run, error) {
	file := c.inScratch("module.ll")
	r, err := c.run(ctx, c.job(c.program, c.withAction(options...).plus("-emit-llvm", "-o", file, c.source())), 0)
	err = cmp.Or(err, r.refusal())
	if err != nil || !r.finished() {
		return nil, r, err
	}
	program, err := os.ReadFile(file)
	return program, r, err
}

var (
	// These are entries of a stack dump.
	inOptimizer = regexp.MustCompile(`(?m)^\d+\.\t(Optimizer|Per-(module|function) optimization|Running pass )`)
	inCodegen   = regexp.MustCompile(`(?m)^\d+\.\tCode generation`)
)

// withoutIR blames the front end. Where clang cannot be traced, its passes may be at fault instead, and it is asked for their IR.
func (c cc1) withoutIR(ctx context.Context, seen run) (*Outcome, error) {
	codegen := inCodegen.Match(seen.Stderr)
	if !codegen && !inOptimizer.Match(seen.Stderr) {
		return c.blameFrontend(ctx, seen)
	}
	stage, options := Opt, []string{"-disable-llvm-passes"}
	if codegen {
		stage, options = Llc, nil
	}
	program, r, err := c.emit(ctx, options...)
	if err != nil {
		return nil, err
	}
	if program == nil {
		return c.blameFrontend(ctx, r)
	}
	known, err := c.judge(ctx, seen)
	if err != nil {
		return nil, err
	}
	a := c.args
	sighting := observe.Sighting{Cause: observe.Time, Launch: proc.Launch{Program: c.Locate(c.program), Dir: c.Dir, Args: seen.job.Words}}
	sighting.Capture = observe.Capture{Tools: []string{stage}, Given: program, Version: majorOf(c.version), Machine: observe.Machine{
		Triple: a.value("-triple "), CPU: a.value("-target-cpu "), Features: strings.Join(a.values("-target-feature "), ","),
		ABI: a.value("-target-abi "), Relocation: a.value("-mrelocation-model "),
	}}
	sus := seen.job.suspect(sighting, known)
	sus.stderr = string(seen.Stderr)
	return c.repeat(ctx, sus)
}

func (c cc1) llvmOptions() []string { return suspect{args: c.args}.llvmOptions() }

// lastResorts returns clang's own pipeline for opt, and then clang itself.
func (c cc1) lastResorts(ctx context.Context, stage string) (resorts []lastResort) {
	action := []string{"-disable-llvm-passes", "-emit-obj"}
	if stage == Opt {
		action = []string{"-emit-llvm"}
		// From 18 on, clang can print that, with its tuning and its sanitizers.
		printed, err := c.ask(ctx, slices.Concat([]string{c.program}, c.onIR(action), []string{"-mllvm", "-print-pipeline-passes", os.DevNull})...)
		line, _, _ := strings.Cut(printed, "\n")
		if err == nil && strings.Contains(line, "(") && !strings.HasPrefix(line, ";") {
			passes := slices.DeleteFunc(toolcmd.ParsePipeline(line), func(p toolcmd.Pass) bool { return p.Text == "print" || p.Text == "verify" })
			resorts = append(resorts, lastResort{options: append(option("passes", toolcmd.SpellPipeline(passes)), c.llvmOptions()...)})
		}
	}
	return append(resorts, lastResort{c.shortName(), c.onIR(action).plus("-"), "The IR is reduced through clang itself, which is slower."})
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
