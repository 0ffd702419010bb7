// Package report shows findings: as one HTML page, as a bug report in Markdown and as a test for lit.
package report

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/fixpoint/fixpoint/corpus/internal/store"
	"github.com/fixpoint/fixpoint/internal/printable"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

var (
	//go:embed page.html finding.html
	templates embed.FS
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
	//go:embed live.js
	liveScript string
)

// A browser must be able to open the page of any store.
const (
	maxFindings = 500
	// programBudget is shared evenly by the programs of a page.
	programBudget = 32 << 20
)

type page struct {
	Style  template.CSS
	Script template.JS
	// Policy lets the page run its own script and no other, whatever a finding holds.
	Policy string
	// Live is running, finished, failed or stopped for a page that is served, and empty for a file.
	Live    string
	Health  *record.Health
	Written time.Time
	// DB is the option that names the store in a command.
	DB               string
	Total, Open, New int
	Findings         []entry
	// Verdicts and Compilers are what the findings can be filtered by.
	Verdicts, Compilers []string
	// Latest is the campaign that ran last, if one has.
	Latest    *record.Campaign
	Campaigns []record.Campaign
	Plots     []plot
}

// WriteHTML writes the page as a file that works offline.
func WriteHTML(w io.Writer, s store.Store) error {
	p, err := gather(s)
	if err != nil {
		return err
	}
	return p.write(w, pageScript, "'none'")
}

// WriteLiveHTML writes the page so that it asks its server for updates.
func WriteLiveHTML(w io.Writer, s store.Store, h record.Health) error {
	p, err := gather(s)
	p.Health = &h
	switch {
	case err != nil:
		return err
	case h.Error != "":
		p.Live = "failed"
	case h.Running:
		p.Live = "running"
	case p.Latest != nil && p.Latest.Finished:
		p.Live = "finished"
	default:
		p.Live = "stopped"
	}
	return p.write(w, pageScript+liveScript, "'self'")
}

func (p page) write(w io.Writer, script, connect string) error {
	digest := sha256.Sum256([]byte(script))
	p.Style, p.Script = template.CSS(pageStyle), template.JS(script)
	p.Policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src " + connect +
		"; script-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"
	return template.Must(template.New("page.html").Funcs(template.FuncMap{
		"text":     printable.Text,
		"join":     strings.Join,
		"comma":    humanize.Comma,
		"percent":  func(part, whole int) string { return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(max(1, whole))) },
		"plural":   func(n int, noun string) string { return english.Plural(n, noun, "") },
		"date":     func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") },
		"duration": func(d time.Duration) time.Duration { return d.Round(time.Second) },
	}).ParseFS(templates, "*.html")).Execute(w, p)
}

func gather(s store.Store) (page, error) {
	p := page{Written: time.Now()}
	dir := filepath.Clean(s.DB.Name())
	if dir != ".fixpoint" {
		p.DB = " --db " + toolcmd.Quote(dir)
	}
	findings, err := s.Findings()
	if err != nil {
		return p, err
	}
	p.Campaigns, err = s.Campaigns()
	if err != nil {
		return p, err
	}
	isNew := map[string]bool{}
	if len(p.Campaigns) > 0 {
		p.Latest, p.Plots = &p.Campaigns[0], plots(p.Campaigns[0])
		for _, met := range p.Latest.Met {
			isNew[met.ID] = met.Novelty == record.New
		}
	}
	for _, f := range findings {
		p.Findings = append(p.Findings, entry{Finding: f, New: isNew[f.ID]})
		p.Total++
		if f.IsOpen() {
			p.Open++
			if isNew[f.ID] {
				p.New++
			}
		}
	}
	record.SortByRelevance(p.Findings)
	slices.SortStableFunc(p.Findings, func(a, b entry) int { return cmp.Compare(a.urgency(), b.urgency()) })
	for i := range p.Findings {
		p.Findings[i].Place = i
	}
	p.Findings = p.Findings[:min(maxFindings, p.Total)]
	return p, p.describeFindings(s)
}

func (p *page) describeFindings(s store.Store) error {
	former, err := s.FormerIDs()
	if err != nil {
		return err
	}
	verdicts, compilers := map[string]bool{}, map[string]bool{}
	var kept []entry
	for _, e := range p.Findings {
		c, err := s.Case(e.ID)
		if err != nil {
			return err
		}
		// A running campaign may have merged it since it was listed.
		now, err := s.Finding(e.ID)
		if err != nil {
			return err
		}
		if now.ID != e.ID {
			continue
		}
		e.FormerIDs, e.DB = former[e.ID], p.DB
		e.describe(c, programBudget/len(p.Findings))
		verdicts[string(e.Verdict)], compilers[e.Compiler] = true, true
		kept = append(kept, e)
	}
	p.Findings, p.Verdicts, p.Compilers = kept, slices.Sorted(maps.Keys(verdicts)), slices.Sorted(maps.Keys(compilers))
	return nil
}
