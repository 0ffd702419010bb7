package command

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/internal/record"
)

func listCommand() *cli.Command {
	return &cli.Command{
		Name:        "list",
		Usage:       "list the findings, those that matter most first",
		Description: "Example:\n  fixpoint findings list --verdict hang,crash --status open --target riscv64",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "verdict", Usage: "list only the `VERDICTS`, of hang, crash, miscompile, order and slow"},
			&cli.StringFlag{Name: "status", Usage: "list only the `STATUSES`, of failing, back, fixed, ignored, and open for neither fixed nor ignored"},
			&cli.StringFlag{Name: "target", Usage: "list only findings seen or replayed on a target that has `TEXT` in its command"},
			&cli.BoolFlag{Name: "matters", Usage: "list only findings that real code can meet under default options, on a widely used machine"},
			noUndefFlag(), dbFlag(), jsonFlag(),
		},
		Action: withStore(listFindings),
	}
}

// unwanted returns the test for findings that the flags leave out.
func unwanted(c *cli.Context) (func(corpus.Finding) bool, error) {
	verdicts, err := verdictsFrom(c, "verdict")
	if err != nil {
		return nil, err
	}
	statuses := listFrom(c, "status")
	known := []string{string(corpus.Failing), string(corpus.Back), string(corpus.Fixed), "ignored", "open"}
	for _, status := range statuses {
		if !slices.Contains(known, status) {
			return nil, fmt.Errorf("--status: unknown status %q: choose from %s", status, english.WordSeries(known, "and"))
		}
	}
	target, noUndef, mustMatter := c.String("target"), c.Bool("no-undef"), c.Bool("matters")
	return func(f corpus.Finding) bool {
		hasStatus := func(s string) bool {
			return s == string(f.Status) || s == "ignored" && f.Ignored || s == "open" && f.IsOpen()
		}
		hasTarget := func(b corpus.Build) bool { return strings.Contains(b.Target, target) }
		return len(verdicts) > 0 && !slices.Contains(verdicts, f.Verdict) ||
			len(statuses) > 0 && !slices.ContainsFunc(statuses, hasStatus) ||
			target != "" && !slices.ContainsFunc(f.Builds, hasTarget) ||
			noUndef && f.Undef || mustMatter && !f.Matters()
	}, nil
}

func listFindings(c *cli.Context, store *corpus.Store) error {
	isUnwanted, err := unwanted(c)
	if err != nil {
		return err
	}
	findings, err := store.Findings()
	if err != nil {
		return err
	}
	stored := len(findings)
	findings = slices.DeleteFunc(findings, isUnwanted)
	record.SortByRelevance(findings)
	if c.Bool("json") {
		return printJSONLines(c, findings)
	}
	out := bufio.NewWriter(c.App.Writer)
	const row = "%-8s  %-7s  %7v  %-10s  %s\n"
	switch {
	case stored == 0:
		fmt.Fprintln(out, "no findings")
	case len(findings) == 0:
		fmt.Fprintf(out, "no match among %s\n", english.Plural(stored, "finding", ""))
	default:
		fmt.Fprintf(out, row, "ID", "STATUS", "SEEN", "LAST SEEN", "SIGNATURE")
	}
	for _, f := range findings {
		fmt.Fprint(out, plain(fmt.Sprintf(row, f.ID, f.Status, f.Count, f.LastSeen.Local().Format(time.DateOnly), f.Signature+labels(f))))
	}
	return out.Flush()
}
