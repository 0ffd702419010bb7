package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/bugreport"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/printable"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

var randomOrder = regexp.MustCompile(`random:\d+`)

// commandOf returns the command on which the smallest program of a case fails.
func commandOf(c record.Case) runline.Command {
	_, target := c.Smallest()
	parsed, err := toolcmd.Split(target)
	if err != nil {
		parsed = toolcmd.New(target)
	}
	command := runline.Command{Command: parsed, Order: ordersOf(c.Result)}
	kind := c.Result.Verdict
	if kind == verdict.Order || kind == verdict.Slow {
		command.FailOn = string(kind)
	}
	// In the tool's own order, its maintainers can run it without Fixpoint.
	if command.Order == judge.Topological && parsed.Tool.MLIR && !strings.Contains(target, "top-down") ||
		command.Order == judge.Reverse && parsed.Tool.MachineCode {
		command.Order = ""
	}
	return command
}

// ordersOf returns the order that fails, the orders to compare, or "" for the target's own.
func ordersOf(r verdict.Result) string {
	if r.Verdict != verdict.Order {
		if len(r.Orders) == 0 {
			return ""
		}
		return r.Orders[0]
	}
	random := randomOrder.FindAllString(strings.Join(r.Orders, " ")+" "+r.Reason, -1)
	if random == nil {
		return ""
	}
	// An order verdict takes all the target's own orders, and the random ones that were best or worst.
	return strings.Join(append([]string{judge.Topological, judge.Reverse}, slices.Compact(random)...), ",")
}

// runLines runs the compiler, which shows a hang or a crash. Anything else takes Fixpoint's check too.
func runLines(c record.Case) []string {
	command := commandOf(c)
	lines := []string{command.Line()}
	kind := c.Result.Verdict
	if kind != verdict.Hang && kind != verdict.Crash && command.Check() != lines[0] {
		lines = append(lines, command.Check())
	}
	return lines
}

// facts lists what a reader should know before the program.
func facts(c record.Case) []string {
	r := c.Result
	lines := []string{r.Signature, r.Reason, "version: " + c.Version, bugreport.FuzzerNote}
	w := r.Witness
	if w != nil {
		lines = append(lines, "arguments: ("+strings.Join(w.Args, ", ")+")", w.Setting, "source gives: "+w.Source, "output gives: "+w.Output)
		if w.Undef {
			lines = append(lines, "This rests on undef.")
		}
	}
	var kept []string
	for _, line := range lines {
		if line != "" {
			kept = append(kept, strings.ReplaceAll(printable.Text(line), "\n", " "))
		}
	}
	return kept
}

// LitTest returns the smallest program as a test that fails while the bug is there.
func LitTest(c record.Case) []byte {
	text, _ := c.Smallest()
	program := runline.Strip([]byte(text))
	// lit looks for its keywords anywhere in a line, even in a string, until it reads END.
	heading := commandOf(c).Heading(program, runLines(c), "END.\n"+strings.Join(facts(c), "\n"))
	return slices.Concat(heading, []byte("\n"), program)
}

// Markdown returns a bug report.
func Markdown(f record.Finding, c record.Case) []byte { return bugReport(f, c).Markdown() }

func bugReport(f record.Finding, c record.Case) bugreport.Report {
	program, _ := c.Smallest()
	r := bugreport.Report{
		Result: c.Result, Program: []byte(program), Command: commandOf(c),
		Exhibits: c.Exhibits, Notes: c.Notes, Versions: slices.Clone(c.Versions), Fuzzed: true, Relevance: c.Relevance,
	}
	if r.Command.Tool.Standard && c.Versions == nil && c.Explanation != "" {
		r.Notes, r.Result.Steps = []string{c.Explanation}, nil // an older store has only this text
	}
	if f.IgnoreReason != "" {
		r.Notes = append(slices.Clip(r.Notes), "This finding is ignored: "+f.IgnoreReason)
	}
	// A replay is later than the explanation.
	for _, b := range f.Builds {
		tried := verdict.Attempt{Target: b.Target, Version: b.Version, Verdict: verdict.OK, Answer: verdict.Passes}
		if b.Fails {
			tried.Verdict, tried.Answer = c.Result.Verdict, verdict.Fails
		}
		i := slices.IndexFunc(r.Versions, func(a verdict.Attempt) bool { return a.Version == b.Version })
		if i < 0 {
			r.Versions = append(r.Versions, tried)
		} else if r.Versions[i].Verdict != tried.Verdict {
			r.Versions = slices.Insert(r.Versions, i+1, tried)
		}
	}
	return r
}
