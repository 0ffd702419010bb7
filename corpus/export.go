package corpus

import "github.com/fixpoint/fixpoint/corpus/internal/report"

// LitTest returns the smallest program of a case as a test for LLVM's lit, which fails while the bug is there.
// Its first line is a RUN line, so the reducer needs no target for it.
func LitTest(c Case) []byte { return report.LitTest(c) }

// BugReport returns a report in Markdown, ready to paste into an issue.
func BugReport(f Finding, c Case) []byte { return report.Markdown(f, c) }
