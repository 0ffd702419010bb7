package reduce

import (
	"bytes"
	"path/filepath"
	"slices"

	"github.com/fixpoint/fixpoint/internal/bugreport"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// Report returns a bug report in Markdown. A result that is too large to show is named as an attached file.
func (r Reduction) Report(file string) []byte { return r.report(file).Markdown() }

func (r Reduction) report(file string) bugreport.Report {
	report := bugreport.Report{
		Result: r.Result, Program: r.Text, Command: r.command, Script: r.script, Versions: r.versions, Fuzzed: r.fuzzed,
		Regression: r.regression,
	}
	if !bugreport.Fits(r.Text) {
		report.Attachment = filepath.Base(file)
	}
	e := r.Explanation
	if e != nil {
		report.Exhibits, report.Notes, report.Workaround = e.Exhibits, slices.Clone(e.Notes), e.Workaround
		if len(e.Versions) > 0 {
			report.Versions = e.Versions
		}
	}
	if r.Flaky {
		report.Notes = append(report.Notes, "It does not fail every time.")
	}
	if r.Interrupted {
		report.Notes = append(report.Notes, "The reduction was interrupted, and this result was not confirmed.")
	}
	return report
}

func isFuzzed(program []byte) bool { return bytes.Contains(program, []byte(bugreport.FuzzerNote)) }

// Report returns a bug report in Markdown on the reduction of the build's program, which is saved as file. If the
// build has no target, the reduction is nil and the program is as the stage was given it.
func (b Build) Report(r *Reduction, file string) []byte {
	var report bugreport.Report
	if r != nil {
		report = r.report(file)
	} else {
		report = bugreport.Report{
			Result: b.Result, Attachment: filepath.Base(file), Script: toolcmd.Quote(b.outcome.NeededOptions()...),
			Command: runline.Command{Command: toolcmd.New(b.outcome.Command.Words[0])},
		}
		report.Exhibits.Stderr = b.outcome.Stderr
	}
	report.Notes, report.Workaround = append(report.Notes, b.Notes...), b.Workaround
	report.Build = &bugreport.Build{Command: b.Command, Version: b.Version, Stage: b.stage(), Unrepeated: r == nil && report.Script == ""}
	return report.Markdown()
}
