// Package bugreport writes a failure as a report in Markdown, which a maintainer can use with nothing but the compiler.
// It has what LLVM's "How to submit an LLVM bug report" asks for: the reduced input, the command, the version and
// what went wrong.
package bugreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// FuzzerNote is a comment in an exported test, by which the report on its reduction knows where it came from.
const FuzzerNote = "found by fuzzing with Fixpoint"

// Report is all that is known of one bug.
type Report struct {
	// Result has no verdict for a regression, or if only a script says that the program fails.
	Result  verdict.Result
	Program []byte
	// Attachment, if set, names the file that holds the program, which is then not shown.
	Attachment string
	Command    runline.Command
	// Script, if set, is the command line that takes the place of Command.
	Script   string
	Exhibits verdict.Exhibits
	Versions []verdict.Attempt
	Notes    []string
	// Workaround holds words with which the user's own command gets through.
	Workaround []string
	Fuzzed     bool
	// Relevance is set for a finding that has been assessed.
	Relevance *record.Relevance
	// Build is where the program was taken from, if it was.
	Build *Build
	// Regression is set if nothing fails, but Command gives worse code than a baseline.
	Regression *Regression
}

// Regression is how the code of a function got worse.
type Regression struct {
	Baseline    runline.Command
	Costs, Diff string
}

// Build is the command of a compiler that fails.
type Build struct {
	Command, Version string
	// Stage is a phrase such as "the optimizer".
	Stage string
	// Unrepeated says that no command was seen to fail on the program, so the report gives none.
	Unrepeated bool
}

// GitHub takes no longer text for an issue than 65,536 characters.
const longestProgram = 48 << 10

// Markdown returns the report.
func (r Report) Markdown() []byte {
	r = r.public()
	var d document
	d.title(r.title())
	file, language := r.file()
	if r.Attachment != "" {
		d.paragraph("The input is the attached " + code(file) + ".")
	} else {
		d.block("With this "+code(file)+":", language, string(runline.Strip(r.Program)))
	}
	if r.Build == nil || !r.Build.Unrepeated {
		d.block("Run:", "sh", withoutFolders(r.ShellCommand(file)))
	}
	link := r.ExplorerLink()
	if link != "" {
		d.paragraph("[Try it on trunk in Compiler Explorer](" + link + ").")
	}
	if r.Result.Imposed {
		d.paragraph("This needs the DAG combiner to visit nodes in topological order. The " + code(withoutFolders(r.Command.Program)) +
			" that was tested has no option for that, so Fixpoint imposed the order on it from outside. Builds newer than LLVM 22 take " +
			code("-"+verdict.OrderFlag) + "; the command is written for them, and was not run on one.")
	}
	switch r.Result.Verdict {
	case "":
		if r.Regression != nil {
			d.block("The baseline is:", "sh", withoutFolders(Report{Command: r.Regression.Baseline}.ShellCommand(file)))
			d.block("The change from the baseline's code is:", "diff", r.Regression.Diff)
		}
	case verdict.Hang:
		r.hang(&d)
	case verdict.Crash:
		r.crash(&d)
	case verdict.Miscompile:
		r.miscompile(&d, language)
	default:
		d.block("What happens:", "text", r.Result.Reason)
	}
	r.costs(&d)
	d.block("The original command gets through with:", "text", toolcmd.Quote(r.Workaround...))
	d.block("Also seen:", "text", strings.Join(r.Notes, "\n"))
	r.versions(&d)
	r.origin(&d)
	return []byte(strings.TrimRight(d.String(), "\n") + "\n")
}

func (r Report) title() string {
	if r.Regression != nil {
		return "Worse code than from the baseline: " + r.Regression.Costs
	}
	if r.Result.Verdict == "" {
		return "A reduced program that passes an interestingness test"
	}
	if r.Build != nil && r.Result.Pass == "" && len(r.Result.Frames) == 0 {
		r.Result.Frames = []string{r.Build.Stage}
	}
	return Title(r.Result, r.Command.String())
}

// Fits reports whether a program can be shown in a report, rather than attached.
func Fits(program []byte) bool {
	return len(program) <= longestProgram && !irfile.FormatOf("", program).IsBinary()
}

// file follows the program and not the target, since the built-in compiler reads both spellings.
func (r Report) file() (name, language string) {
	format := irfile.FormatOf("", r.Program)
	language = "llvm"
	if format.IsMLIR() {
		language = "mlir"
	}
	return cmp.Or(r.Attachment, "test"+format.Extension()), language
}

// ShellCommand returns what to type. It takes Fixpoint only for the built-in compiler and for comparing orders.
func (r Report) ShellCommand(file string) string {
	c, quoted := r.Command, toolcmd.Quote(file)
	plain, err := toolcmd.Split(r.Exhibits.Command)
	if err == nil {
		c.Command = plain
	}
	if r.Result.Imposed {
		c.Command, c.Order = c.Plus("-"+verdict.OrderFlag), ""
	}
	switch arguments := strings.Join(c.Arguments(), " "); {
	case r.Script != "":
		return r.Script + " " + quoted
	case c.Tool.InProcess || c.Ordered() || r.Result.Evidence == verdict.Costlier:
		return c.CheckFile(file)
	case c.Tool.IsFilter() && strings.Contains(arguments, toolcmd.InputFile):
		words := append([]string{c.Program}, c.Arguments()...)
		for i, word := range words {
			words[i] = strings.ReplaceAll(word, toolcmd.InputFile, file)
		}
		return toolcmd.Quote(words...)
	case c.Tool.IsFilter():
		return c.String() + " < " + quoted
	case c.Tool.MachineCode && c.Value("filetype") == "obj":
		return c.WithoutFiles().String() + " " + quoted + " -o /dev/null"
	case c.Tool.MachineCode:
		return c.WithoutFiles().String() + " " + quoted + " -o -"
	}
	return c.WithoutFiles().Plus(strings.Fields(c.Tool.Text)...).String() + " " + quoted
}

// place returns words such as " in `gvn`, on `@f`".
func (r Report) place() (text string) {
	if r.Result.Pass != "" && r.Result.Pass != verdict.RequiredPasses {
		text = " in " + code(r.Result.Pass)
	}
	if r.Result.Function != "" {
		text += " on " + code("@"+r.Result.Function)
	}
	return text
}

// mostLines is how much of a stack is shown.
const mostLines = 60

func (r Report) hang(d *document) {
	d.heading("What happens")
	d.paragraph("It gets stuck" + r.place() + ".")
	d.block("", "text", r.Result.Reason)
	lead := "It was seen to go through these states:"
	if r.Result.Evidence == verdict.Cycle {
		lead = "It repeats these steps:"
	}
	d.block(lead, "text", verdict.DescribeSteps(r.Result))
	if len(r.Result.Steps) == 0 {
		d.block("It keeps coming back to:", "text", strings.Join(r.Result.Repeats, "\n"))
	}
	d.block("It does not return from these calls, innermost first:", "text", Excerpt(strings.Join(r.Result.Frames, "\n"), mostLines))
	d.block("When it is stopped, it prints:", "text", Excerpt(r.Exhibits.Stderr, mostLines))
}

// costs shows where the time of a blow-up goes, and how it grows.
func (r Report) costs(d *document) {
	if r.Result.Inflater != "" {
		d.paragraph("An earlier pass, " + code(r.Result.Inflater) + ", makes the IR that large.")
	}
	d.block("", "text", verdict.DescribeCosts(r.Result))
	generator := r.Result.Generator()
	if Fits([]byte(generator)) {
		d.block("This script prints the program at size N:", "python", withoutSourceFolders(generator))
	}
}

func (r Report) crash(d *document) {
	d.heading("What happens")
	known := strings.Join(slices.Concat([]string{r.Result.Reason}, r.Result.Frames), "\n")
	d.paragraph("It crashes" + r.place() + ".")
	d.block("", "text", Excerpt(cmp.Or(r.Exhibits.Stderr, known), mostLines))
}

func (r Report) miscompile(d *document, language string) {
	d.heading("What happens")
	d.paragraph("The code is changed wrongly" + r.place() + ".")
	w := r.Result.Witness
	if w != nil {
		lines := []string{"input:  (" + strings.Join(w.Args, ", ") + ")", "source: " + w.Source, "output: " + w.Output}
		if w.Setting != "" {
			lines = slices.Insert(lines, 1, "with:   "+w.Setting)
		}
		d.block("", "text", strings.Join(lines, "\n"))
		if w.Undef {
			d.paragraph("This rests on `undef`.")
		}
	}
	d.block("", "text", verdict.DescribeSteps(r.Result))
	const mostOutput = 300
	switch e := r.Exhibits; {
	case e.Pair != "":
		d.block("For [Alive2](https://alive2.llvm.org/ce/), `@src` is the input and `@tgt` the output:", "llvm", e.Pair)
	case r.Command.Tool.MachineCode:
		d.block("The assembly is:", "asm", Excerpt(e.Output, mostOutput))
		d.block("This "+code(e.HarnessName())+" calls the function on that input. It prints what it gets beside what the source gives, and fails if they differ:",
			"llvm", e.Driver)
		d.block("Run:", "sh", withoutFolders(strings.Join(e.DriverCommands, "\n")))
	default:
		d.block("The output is:", language, Excerpt(e.Output, mostOutput))
	}
}

func (r Report) origin(d *document) {
	if r.Build != nil || r.Fuzzed {
		d.heading("Origin")
	}
	b := r.Build
	if b != nil {
		lead := fmt.Sprintf("This build fails in %s, with %s. Only the options that steer the compiler are shown:", b.Stage, code(b.Version))
		d.block(lead, "sh", publicCommand(b.Command))
	}
	if r.Fuzzed {
		d.paragraph("This was " + FuzzerNote + ", not in real code.")
	}
	if r.Relevance != nil {
		d.paragraph("How it is reached: " + r.Relevance.String() + ".")
	}
}
