package reduce

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/fixpoint/fixpoint/internal/bugreport"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/printable"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce/internal/shrink"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

// A Program is what became of a whole program that was built and run.
type Program struct {
	oracle.ProgramOutcome
	// Target miscompiles Text, and is for the caller to close. It is nil unless the verdict is a miscompile.
	Target *oracle.Target
	Text   []byte
}

// ExamineProgram is [oracle.CheckProgram], with one more way to a witness: it tries parts of the function by themselves.
func ExamineProgram(ctx context.Context, args []string, limits oracle.Limits, options oracle.ProgramOptions) (Program, error) {
	o, err := oracle.CheckProgram(ctx, args, limits, options)
	if err != nil {
		return Program{}, err
	}
	p := Program{ProgramOutcome: o}
	limits.Confined = true // the target has options from the build
	if p.Result.Verdict == oracle.Miscompile {
		p.Text = o.Suspects[0].Program
		p.Target, err = oracle.NewTarget(ctx, o.Suspects[0].Target, limits)
		return p, err
	}
	tried := map[string]bool{}
	for _, suspect := range o.Suspects {
		if p.Target == nil && err == nil && !tried[suspect.Target] {
			tried[suspect.Target] = true
			err = p.tryExcerpts(ctx, suspect, limits)
		}
	}
	return p, err
}

// tryExcerpts helps where a function is too large for any input to reach the faulty code, since an excerpt takes the
// values that flow into it as parameters.
func (p *Program) tryExcerpts(ctx context.Context, suspect oracle.Suspect, limits oracle.Limits) error {
	target, err := oracle.NewTarget(ctx, suspect.Target, limits)
	if err != nil {
		return err
	}
	defer func() {
		if p.Target == nil {
			target.Close()
		}
	}()
	c, err := read(ctx, sealed.Open(target), suspect.Program, Options{Name: p.Source})
	if err != nil {
		return err
	}
	excerpt, err := trial.AnyMiscompile(ctx, c.Target, shrink.Excerpts(c.Module, shrinkOptions(c.Module, false)))
	if excerpt == nil {
		return err
	}
	text := irtext.Print(excerpt)
	outcome, err := judge.CheckOrRefuse(ctx, c.Target, judge.Program{Name: p.Source, Text: text}, judge.Options{Orders: []string{judge.Written}})
	if outcome.Verdict != oracle.Miscompile {
		return err
	}
	p.Result, p.Target, p.Text, p.Pass = outcome.Result, target, text, cmp.Or(outcome.Pass, p.Pass)
	p.Notes = []string{"The witness is for a part of the function, whose values may be other than those of the run."}
	if c.Target.Profile().Tool.MachineCode {
		p.Stage = toolcmd.Llc
	}
	return nil
}

// String says how the program misbehaves, and where that was traced to.
func (p Program) String() string {
	var b strings.Builder
	if p.Target != nil {
		fmt.Fprintf(&b, "%s: miscompile in %s of %s\n", p.Source, p.stage(), p.Version)
	} else {
		fmt.Fprintf(&b, "%s: %s\n", p.Result.Verdict, p.Result.Reason)
	}
	detail := func(label, text string) {
		if text != "" {
			fmt.Fprintf(&b, "  %-10s %s\n", label+":", text)
		}
	}
	detail("reference", p.Expected)
	detail("build", p.Actual)
	if p.Undefined != nil {
		detail("found by", p.Undefined.FoundBy)
	}
	if p.Target == nil && p.Source != "" {
		detail("file", strings.TrimSuffix(p.Source+", in "+p.stage(), ", in "))
	}
	detail("pass", p.Pass)
	if p.Function != "" {
		detail("function", "@"+p.Function)
	}
	if len(p.HiddenBy) > 0 && p.Target == nil {
		fmt.Fprintf(&b, "It behaves with %s. That suggests a fault in the program, but is no proof.\n", strings.Join(p.HiddenBy, ", or with "))
	}
	for _, note := range p.Notes {
		b.WriteString(note + "\n")
	}
	if p.Workaround != nil {
		b.WriteString("Workaround: add " + toolcmd.Quote(p.Workaround...) + "\n")
	}
	return printable.Text(b.String())
}

func (p Program) stage() string {
	return map[string]string{toolcmd.Opt: "the optimizer", toolcmd.Llc: "the back end"}[p.Stage]
}

// Report returns a bug report in Markdown on the reduction of the program's miscompile, which is saved as file. It has
// nothing of the program's source or output.
func (p Program) Report(r Reduction, file string) []byte {
	report := r.report(file)
	report.Workaround = p.Workaround
	report.Notes = append(report.Notes, fmt.Sprintf("This was reduced from a program that misbehaves when it is built with %s.", p.Version))
	return report.Markdown()
}

// Listings returns the function as the pass was given it and, for a pass of the optimizer, as it left it.
func (p Program) Listings() (before, after string) {
	listing := func(text []byte) string {
		m, err := irtext.ParseAny("", text)
		if err != nil || m.Func(p.Function) == nil {
			return ""
		}
		return irtext.PrintFunc(m, m.Func(p.Function))
	}
	if p.Stage != toolcmd.Opt {
		return listing(p.Before), ""
	}
	return listing(p.Before), listing(p.After)
}

// Change shows what the pass did to the function, or is empty.
func (p Program) Change() string {
	before, after := p.Listings()
	if after == "" {
		return ""
	}
	return printable.Text("\n" + bugreport.Excerpt(udiff.Unified("before "+p.Pass, "after "+p.Pass, before, after), shownLines) + "\n")
}
