package command

import (
	"fmt"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce"
)

func instructions(n int) string { return english.Plural(n, "instruction", "") }

type otherBug struct {
	File      string         `json:"file"`
	Verdict   oracle.Verdict `json:"verdict"`
	Signature string         `json:"signature"`
}

func printReduction(c *cli.Context, r reduce.Reduction, record reductionRecord) error {
	if c.Bool("json") {
		return printJSON(c, record)
	}
	const longestShown = 4 << 10
	report := c.App.Writer
	switch {
	case record.File == "-":
		report = c.App.ErrWriter
		_, err := c.App.Writer.Write(r.Text)
		if err != nil {
			return err
		}
	case len(r.Text) <= longestShown:
		fmt.Fprintln(report, plain(string(r.Text)))
	}
	if r.Explanation != nil {
		fmt.Fprintln(report, r.Explanation)
	}
	fmt.Fprint(report, plain(record.advice))
	for _, other := range record.Others {
		fmt.Fprintln(report, plain(fmt.Sprintf("Met another bug on the way, saved as %s: %s", other.File, other.Signature)))
	}
	if record.Generator != "" {
		fmt.Fprintln(report, plain("The program at any size: python3 "+toolcmd.Quote(record.Generator)+" N"))
	}
	if r.Flaky {
		fmt.Fprintln(report, "The failure is flaky: the same program both failed and passed, so the result may not fail every time.")
	}
	if r.Interrupted {
		fmt.Fprintln(report, "Interrupted: this is the best so far, not yet confirmed. Reduce it again to go on.")
	}
	_, err := fmt.Fprintf(report, "Reduced %s to %d in %s: %s\n%s", instructions(r.Original), r.Instructions,
		english.Plural(r.Candidates, "try", "tries"), plain(record.File), plain(reportLine(record.Report)))
	return err
}

func reportLine(path string) string {
	if path == "" {
		return ""
	}
	return "The bug report: " + path + "\n"
}

type reductionRecord struct {
	*oracle.Result
	buildRecord
	Run          *programRecord   `json:"run,omitempty"`
	Report       string           `json:"report,omitempty"`
	Generator    string           `json:"generator,omitempty"`
	Script       string           `json:"script,omitempty"`
	File         string           `json:"file"`
	IR           string           `json:"ir"`
	Target       string           `json:"target,omitempty"`
	Original     int              `json:"original_instructions"`
	Instructions int              `json:"instructions"`
	Candidates   int              `json:"candidates"`
	Flaky        bool             `json:"flaky"`
	Interrupted  bool             `json:"interrupted"`
	Notes        []string         `json:"notes,omitempty"`
	Versions     []reduce.Attempt `json:"versions,omitempty"`
	Others       []otherBug       `json:"others,omitempty"`
}

func reductionJSON(r reduce.Reduction, path string, others []otherBug) reductionRecord {
	record := reductionRecord{
		File: path, IR: string(r.Text), Target: r.Target, Original: r.Original, Instructions: r.Instructions,
		Candidates: r.Candidates, Flaky: r.Flaky, Interrupted: r.Interrupted, Others: others,
	}
	if r.Target != "" {
		record.Result = &r.Result
	}
	if r.Explanation != nil {
		record.Notes, record.Versions, record.Workaround = r.Explanation.Notes, r.Explanation.Versions, r.Explanation.Workaround
	}
	return record
}
