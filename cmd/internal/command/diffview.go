package command

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle"
)

// How much of a report the terminal gets. The page and the JSON have all of it.
const (
	shownCauses    = 12
	shownDiffs     = 5
	shownDiffLines = 40
	shownFailures  = 5
)

// describeDiff gives the summary, the failures, the causes and then the worst regressions.
func describeDiff(r oracle.DiffReport, reduceFlags []string) string {
	var b strings.Builder
	b.WriteString(summarizeDiff(r) + "\n")
	groups := r.Groups()
	for _, g := range groups {
		if g.Status.IsFailure() || g.New {
			describeFailures(&b, g)
		}
	}
	for _, status := range []oracle.Status{oracle.Worse, oracle.Slower, oracle.Changed, oracle.Better, oracle.NotCompared} {
		describeCauses(&b, slices.DeleteFunc(slices.Clone(groups), func(g oracle.DiffGroup) bool { return g.Status != status }))
	}
	if len(r.Skipped) > 0 {
		b.WriteString("\n" + describeSkipped(r.Skipped))
	}
	var worst []oracle.FunctionDiff
	for _, g := range groups {
		if g.Status == oracle.Worse {
			worst = append(worst, g.Functions[0])
		}
	}
	slices.SortStableFunc(worst, oracle.GraverDiff)
	for _, f := range worst[:min(shownDiffs, len(worst))] {
		lines := slices.Collect(strings.Lines(f.Diff()))
		more := len(lines) - shownDiffLines
		if more > 1 {
			lines = append(lines[:shownDiffLines], fmt.Sprintf("... and %d more lines\n", more))
		}
		fmt.Fprintf(&b, "\nworse: %s: %s\n  under %s\n  %s", whereIs(f), f.Costs(), commandOf(f), strings.Join(lines, "  "))
	}
	reducible := slices.DeleteFunc(slices.Clone(r.Functions), func(f oracle.FunctionDiff) bool { return !f.IsRegression() })
	if len(reducible) > 0 {
		f := slices.MinFunc(reducible, oracle.GraverDiff)
		fmt.Fprintf(&b, "\nFor a small test: %s\n", reduceLine(f, reduceFlags))
	}
	return b.String()
}

func reduceLine(f oracle.FunctionDiff, flags []string) string {
	words := append([]string{"fixpoint", "reduce", f.File}, flags...)
	if f.Function != "" {
		words = append(words, "--function", f.Function)
	}
	return toolcmd.Quote(words...)
}

func summarizeDiff(r oracle.DiffReport) string {
	counts, changed := map[string]int{}, 0
	for _, f := range r.Functions {
		counts[statusName(f.Status, f.New)]++
		if f.After != nil {
			changed++
		}
	}
	var parts []string
	for _, name := range strings.Split("same,better,worse,slower,changed,new hang,new crash,new miscompile,refused,old hang,old crash,old miscompile,unknown", ",") {
		if counts[name] > 0 {
			parts = append(parts, fmt.Sprint(counts[name], " ", name))
		}
	}
	summary := fmt.Sprintf("%s in %s, under %s: %s.", english.Plural(len(r.Functions)-counts[string(oracle.Slower)], "function", ""), english.Plural(r.Files, "file", ""),
		english.Plural(r.Runs, "command", ""), cmp.Or(strings.Join(parts, ", "), "none compared"))
	if changed > 0 {
		summary += fmt.Sprintf("\nBehaviour was compared for %d of the %d whose code differs.", r.Compared, changed)
	}
	return summary
}

func statusName(status oracle.Status, isNew bool) string {
	switch {
	case isNew && status != oracle.Refused:
		return "new " + string(status)
	case status.IsFailure():
		return "old " + string(status)
	}
	return string(status)
}

func describeFailures(b *strings.Builder, g oracle.DiffGroup) {
	heading := statusName(g.Status, g.New) + strings.TrimPrefix(g.Cause, string(g.Status))
	if g.Status == oracle.Refused {
		heading = "refused, although the baseline compiles it"
	}
	fmt.Fprintf(b, "\n%s\n", heading)
	for i, f := range g.Functions {
		if i == shownFailures && !g.New {
			fmt.Fprintf(b, "  and %d more\n", len(g.Functions)-i)
			break
		}
		fmt.Fprintf(b, "  %s\n    under %s\n    %s\n", whereIs(f), commandOf(f), f.Reason)
		if f.Failure != nil && f.Failure.Witness != nil {
			w := f.Failure.Witness
			fmt.Fprintf(b, "    on (%s), the source %s and the output %s\n", strings.Join(w.Args, ", "), w.Source, w.Output)
		}
	}
}

func describeCauses(b *strings.Builder, groups []oracle.DiffGroup) {
	if len(groups) == 0 {
		return
	}
	fmt.Fprintf(b, "\n%s, by cause:\n", groups[0].Status)
	rest := 0
	for i, g := range groups {
		if i >= shownCauses {
			rest += len(g.Functions)
			continue
		}
		example := whereIs(g.Functions[0])
		if g.Status == oracle.Slower {
			example += ": " + g.Functions[0].Reason
		}
		fmt.Fprintf(b, "%6d  %s  (%s)\n", len(g.Functions), g.Cause, example)
	}
	if rest > 0 {
		fmt.Fprintf(b, "%6d  with %s\n", rest, english.Plural(len(groups)-shownCauses, "other cause", ""))
	}
}

// describeSkipped says how much was left out, and why.
func describeSkipped(skipped []oracle.SkippedTest) string {
	if len(skipped) == 0 {
		return ""
	}
	var firsts []oracle.SkippedTest
	counts, files := map[string]int{}, 0
	for _, s := range skipped {
		counts[s.Reason]++
		if counts[s.Reason] == 1 {
			firsts = append(firsts, s)
		}
		if s.Line == 0 {
			files++
		}
	}
	slices.SortStableFunc(firsts, func(a, b oracle.SkippedTest) int { return counts[b.Reason] - counts[a.Reason] })
	text := "skipped " + english.Plural(len(skipped)-files, "RUN line", "")
	if files > 0 {
		text += " and " + english.Plural(files, "file", "")
	}
	text += ":\n"
	for _, s := range firsts {
		text += fmt.Sprintf("%6d  %s  (%s)\n", counts[s.Reason], s.Reason, whereIs(oracle.FunctionDiff{File: s.File, Line: s.Line}))
	}
	return text
}

func whereIs(f oracle.FunctionDiff) string {
	place := f.File
	if f.Line > 0 {
		place += fmt.Sprint(":", f.Line)
	}
	if f.Part != "" {
		place += ", " + f.Part
	}
	if f.Function != "" {
		place += " @" + f.Function
	}
	return place
}

func commandOf(f oracle.FunctionDiff) string { return inOrder(f.Command, f.Order) }

func inOrder(command, order string) string {
	if order == "" {
		return command
	}
	return command + ", in " + order + " order"
}
