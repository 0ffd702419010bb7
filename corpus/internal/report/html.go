// Package report shows findings: as one HTML page, as a bug report in Markdown and as a test for lit.
package report

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fixpoint/fixpoint/corpus/internal/store"
	"github.com/fixpoint/fixpoint/internal/printable"
	"github.com/fixpoint/fixpoint/internal/record"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// A browser must be able to open the page of any store.
const (
	maxFindings     = 500
	maxProgramLines = 200
)

type page struct {
	Style     template.CSS
	Written   time.Time
	Total     int
	Open      int
	Findings  []entry
	Campaigns []record.Campaign
	Plots     []plot
}

type entry struct {
	record.Finding
	Case    record.Case
	Program string
	Command string
	Loop    *loop
}

// WriteHTML writes the page.
func WriteHTML(w io.Writer, s store.Store) error {
	p, err := gather(s)
	if err != nil {
		return err
	}
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"text":     printable.Text,
		"join":     strings.Join,
		"comma":    humanize.Comma,
		"date":     func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") },
		"duration": func(d time.Duration) time.Duration { return d.Round(time.Second) },
	}).Parse(pageTemplate)).Execute(w, p)
}

func gather(s store.Store) (page, error) {
	p := page{Style: template.CSS(pageStyle), Written: time.Now()}
	findings, err := s.Findings()
	if err != nil {
		return p, err
	}
	if p.Campaigns, err = s.Campaigns(); err != nil {
		return p, err
	}
	if len(p.Campaigns) > 0 {
		p.Plots = plots(p.Campaigns[0])
	}
	p.Total = len(findings)
	for _, f := range findings {
		if f.Status != record.Fixed && !f.Ignored {
			p.Open++
		}
	}
	slices.SortFunc(findings, func(a, b record.Finding) int {
		return cmp.Or(cmp.Compare(urgency(a), urgency(b)), strings.Compare(a.Signature, b.Signature))
	})
	for _, f := range findings[:min(maxFindings, len(findings))] {
		c, err := s.Case(f.ID)
		if err != nil {
			return p, err
		}
		program, _ := c.Smallest()
		file := fileName(f.ID, c)
		commands := append([]string{"fixpoint findings export " + f.ID + " -o " + file}, shellCommands(c, file)...)
		p.Findings = append(p.Findings, entry{f, c, firstLines(program), strings.Join(commands, "\n"), drawLoop(c.Result)})
	}
	return p, nil
}

// urgency is low for what the reader should see first.
func urgency(f record.Finding) int {
	switch {
	case f.Status == record.Fixed:
		return 4
	case f.Ignored:
		return 3
	case f.Undef:
		return 2
	case f.Status == record.Back:
		return 0
	}
	return 1
}

func firstLines(program string) string {
	lines := strings.SplitAfterN(program, "\n", maxProgramLines+1)
	if len(lines) > maxProgramLines {
		lines[maxProgramLines] = "; ... `fixpoint findings export` writes the whole program\n"
	}
	return strings.Join(lines, "")
}
