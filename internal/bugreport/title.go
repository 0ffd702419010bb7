package bugreport

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/fixpoint/fixpoint/internal/printable"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Title returns one line of plain text that names a bug as a maintainer would: the part of the compiler in brackets,
// what goes wrong, and on what. The target is the command that fails.
func Title(r verdict.Result, target string) string {
	tool := "the compiler"
	c, err := toolcmd.Split(target)
	if err == nil && !c.Tool.InProcess {
		tool = cmp.Or(c.Unversioned(), tool)
	}
	area, place := r.Machine, r.Pass
	if area == "" {
		area, place = place, ""
	}
	if place == verdict.RequiredPasses {
		place = ""
	}
	title := tool + " " + symptom(r, place)
	if area != "" {
		title = "[" + area + "] " + title
	} else if tool == "the compiler" {
		title = "T" + title[1:]
	}
	const longest = 150
	title = strings.Join(strings.Fields(printable.Text(title)), " ")
	runes := []rune(title)
	if len(runes) > longest {
		return string(runes[:longest]) + "..."
	}
	return title
}

func symptom(r verdict.Result, pass string) string {
	function := ""
	if len(r.Frames) > 0 {
		function = r.Frames[0]
	}
	on := phrase(" on ", operations(r.Opcodes))
	switch {
	case r.Verdict == verdict.Hang && len(r.Rules) > 1:
		return "loops forever between " + english.WordSeries(slices.Compact(slices.Sorted(slices.Values(r.Rules))), "and")
	case r.Verdict == verdict.Hang && r.Evidence == verdict.Cycle:
		return "loops forever" + phrase(" in ", pass) + on
	case r.Verdict == verdict.Hang && r.Evidence == verdict.Growth:
		return "runs out of memory" + phrase(" in ", cmp.Or(function, pass)) + on
	case r.Verdict == verdict.Hang:
		return "hangs" + phrase(" in ", cmp.Or(function, pass)) + on
	case verdict.IsInvalidOutput(r):
		return "produces invalid IR: " + strings.TrimPrefix(r.Reason, verdict.InvalidOutput)
	case r.Verdict == verdict.Crash && verdict.Unselected(r.Reason) != "":
		return "crashes" + phrase(" in ", pass) + ": " + verdict.Unselected(r.Reason)
	case r.Verdict == verdict.Crash && strings.HasPrefix(r.Reason, verdict.Unlegalized):
		return "crashes" + on + ": " + r.Reason
	case r.Verdict == verdict.Crash:
		return "crashes" + phrase(" in ", cmp.Or(function, pass)) + phrase(": ", r.Reason)
	case r.Verdict == verdict.Miscompile:
		return map[verdict.Evidence]string{
			verdict.ExtraPoison: "introduces poison", verdict.ExtraUB: "introduces undefined behavior",
			verdict.WrongMemory: "changes what is stored or called", verdict.WrongValue: "computes a wrong value", "": "miscompiles",
		}[r.Evidence] + phrase(" in ", cmp.Or(pass, strings.Join(r.Rules, ", "))) + phrase(" for ", operations(r.Opcodes))
	case r.Verdict == verdict.Slow && r.Generator() != "":
		return "takes " + r.Growth.Time + " time" + phrase(" in ", cmp.Or(pass, verdict.Top(r.Repeats))) + on
	case r.Verdict == verdict.Slow:
		return "takes very long" + phrase(" in ", pass) + on
	case r.Evidence == verdict.NoFixpoint:
		return "does not reach a fixpoint" + on
	}
	return "gives worse code in one worklist order" + on
}

func phrase(lead, words string) string {
	if words == "" {
		return ""
	}
	return lead + words
}

// operations names the opcodes that say most of a reduced program, or none if it has too many.
func operations(opcodes []string) string {
	const most = 4
	for _, common := range []string{"ret br condbr unreachable", "load store alloca getelementptr call phi", "zext sext trunc bitcast add icmp"} {
		opcodes = slices.DeleteFunc(slices.Clone(opcodes), func(name string) bool { return slices.Contains(strings.Fields(common), name) })
		if len(opcodes) <= most {
			for i, name := range opcodes {
				if name == "and" || name == "or" {
					opcodes[i] = "'" + name + "'"
				}
			}
			return english.WordSeries(opcodes, "and")
		}
	}
	return ""
}
