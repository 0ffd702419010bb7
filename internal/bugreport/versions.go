package bugreport

import (
	"cmp"
	"fmt"

	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Table returns the versions, the oldest first. An older store has only their verdicts, from which the answers follow.
func (r Report) Table() []verdict.Attempt {
	table := retest.OldestFirst(r.Versions)
	for i, v := range table {
		if v.Answer == "" {
			known := verdict.Result{Verdict: r.Result.Verdict}
			table[i].Answer = retest.Compare(known, verdict.Result{Verdict: v.Verdict}, retest.OtherBuild)
		}
	}
	return table
}

func (r Report) versions(d *document) {
	table := r.Table()
	if len(table) == 0 {
		return
	}
	d.heading("Versions")
	for i := range table {
		table[i].Target = withoutFolders(table[i].Target)
	}
	summary := retest.Summary(table, code)
	if summary != "" {
		d.paragraph(summary)
	}
	for _, v := range table {
		name, answer := code(v.Target), string(v.Answer)
		if v.Version != "" {
			name = code(v.Version) + " (" + name + ")"
		}
		if v.Answer == verdict.CannotTell || v.Answer == verdict.FailsOtherwise {
			answer += ": " + code(withoutFolders(cmp.Or(v.Reason, string(v.Verdict))))
		}
		if v.Growth != "" {
			answer += ", with " + v.Growth
		}
		fmt.Fprintf(d, "- %s %s\n", name, answer)
	}
	d.WriteString("\n")
}
