package report

import (
	"cmp"
	"encoding/base64"
	"html/template"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/bugreport"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const (
	shownLines = 200
	// hangLimit goes before a command that does not end. Some compilers go on after a milder signal.
	hangLimit = "timeout -s KILL 10 "
)

// entry is a finding as the page shows it, in a row and in a card.
type entry struct {
	record.Finding
	// New says that the latest campaign was the first to meet it.
	New bool
	// Place is its row in the order that the page starts with.
	Place     int
	FormerIDs []string
	DB        string

	Case  record.Case
	Title string
	// Compiler is the tool, and the machine of a back end.
	Compiler string
	Versions []verdict.Attempt
	// FirstFailing is a sentence on which of those is the first that fails.
	FirstFailing string
	// Failing lists the major versions that fail, the newest first.
	Failing []string
	Loop    *loop
	// Rewrite is the first wrong one of a miscompile, if that is known.
	Rewrite *step
	Growth  *growthPlot

	// Program, Output and Stderr are cut to shownLines.
	Program, Output, Stderr string
	File                    string
	// ProgramURL is empty if the program is too large for the page.
	ProgramURL, ReportURL, GeneratorURL template.URL
	Command, Explorer                   string
	// Check is Fixpoint's command, for a failure that Command does not show by itself.
	Check string
}

func (e *entry) describe(c record.Case, largestProgram int) {
	_, target := c.Smallest()
	r := bugReport(e.Finding, c)
	program := runline.Strip(r.Program)
	e.Case, e.Title = c, bugreport.Title(c.Result, target)
	e.Loop, e.Growth = drawLoop(c.Result), drawGrowth(c.Result.Growth)
	e.File = e.ID + irfile.FormatOf("", program).Extension()
	e.Compiler = strings.TrimSpace(cmp.Or(r.Command.Unversioned(), r.Command.Program) + " " + c.Result.Machine)
	e.Program = bugreport.Excerpt(string(program), shownLines)
	e.Output, e.Stderr = bugreport.Excerpt(c.Exhibits.Output, shownLines), bugreport.Excerpt(c.Exhibits.Stderr, shownLines)
	if len(program) <= largestProgram {
		e.ProgramURL = dataURL(program)
	}
	if !bugreport.Fits(program) {
		r.Attachment = e.File
	}
	e.ReportURL, e.Explorer = dataURL(r.Markdown()), r.ExplorerLink()
	generator := c.Result.Generator()
	if generator != "" && len(generator) <= largestProgram {
		e.Program, e.GeneratorURL = bugreport.Excerpt(generator, shownLines), dataURL([]byte(generator))
	}
	steps := c.Result.Steps
	if e.Verdict == verdict.Miscompile && len(steps) == 2 {
		e.Rewrite = &step{Rule: steps[1].Rule, Diff: diff(steps[0].IR, steps[1].IR)}
	}
	e.setCommands(r)
	e.setVersions(r)
}

func (e *entry) setCommands(r bugreport.Report) {
	e.Command = r.ShellCommand(e.File)
	check := r.Command.CheckFile(e.File)
	if e.Command == check {
		return
	}
	if e.Verdict == verdict.Hang {
		e.Command = hangLimit + e.Command
	}
	if r.Result.Imposed || e.Verdict != verdict.Hang && e.Verdict != verdict.Crash {
		e.Check = check
	}
}

var majorVersion = regexp.MustCompile(`(\d+)\.\d+`)

func (e *entry) setVersions(r bugreport.Report) {
	e.Versions = r.Table()
	e.FirstFailing = retest.Summary(e.Versions, func(name string) string { return name })
	for _, tried := range slices.Backward(e.Versions) {
		major := majorVersion.FindStringSubmatch(tried.Version)
		if major != nil && tried.Answer == verdict.Fails && !r.Command.Tool.InProcess && !slices.Contains(e.Failing, major[1]) {
			e.Failing = append(e.Failing, major[1])
		}
	}
}

// dataURL holds a file byte for byte, which the text of a page does not.
func dataURL(content []byte) template.URL {
	return template.URL("data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(content))
}

// Label is the one word for how a finding stands.
func (e entry) Label() string {
	switch {
	case e.Status == record.Fixed:
		return "fixed"
	case e.Ignored:
		return "ignored"
	case e.Status == record.Back:
		return "back"
	case e.New:
		return "new"
	}
	return "known"
}

// urgency is low for what the reader should see first.
func (e entry) urgency() int {
	order := []string{"back", "new", "known", "undef", "ignored", "fixed"}
	if e.Undef && e.IsOpen() {
		return slices.Index(order, "undef")
	}
	return slices.Index(order, e.Label())
}

// Share returns a pass's part of the time that the profile has, from 0 to 1.
func (e entry) Share(pass verdict.PassCost) float64 {
	total := 0.0
	for _, c := range e.Case.Result.Profile {
		total += c.Seconds
	}
	return pass.Seconds / max(total, math.SmallestNonzeroFloat64)
}

// word is a part of a reason. Link says that it is a web address.
type word struct {
	Text string
	Link bool
}

var webAddress = regexp.MustCompile(`https?://[^\s<>"]*[^\s<>".,;:)]`)

// Reason splits the reason for ignoring a finding at its links.
func (e entry) Reason() (words []word) {
	from := 0
	for _, at := range webAddress.FindAllStringIndex(e.IgnoreReason, -1) {
		words = append(words, word{Text: e.IgnoreReason[from:at[0]]}, word{e.IgnoreReason[at[0]:at[1]], true})
		from = at[1]
	}
	return append(words, word{Text: e.IgnoreReason[from:]})
}
