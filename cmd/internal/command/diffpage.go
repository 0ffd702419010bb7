package command

import (
	"bytes"
	_ "embed"
	"html/template"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/fixpoint/fixpoint/oracle"
)

//go:embed diffpage.html
var diffTemplate string

// diffPage is one file that needs no network and runs no script.
func diffPage(r oracle.DiffReport) ([]byte, error) {
	page, err := template.New("").Funcs(template.FuncMap{
		"text": plain, "where": whereIs, "status": statusName, "inOrder": inOrder, "rows": sideBySide,
	}).Parse(diffTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, struct {
		Summary, Skipped string
		Groups           []oracle.DiffGroup
	}{summarizeDiff(r), describeSkipped(r.Skipped), r.Groups()})
	return out.Bytes(), err
}

// row is a line of each side. One that neither has stands for lines that are left out.
type row struct {
	Before, After  string
	Removed, Added bool
}

func sideBySide(f oracle.FunctionDiff) (rows []row, _ error) {
	const context = 12
	diff, err := udiff.ToUnifiedDiff("", "", f.Before.Text, udiff.Lines(f.Before.Text, f.After.Text), context)
	for i, hunk := range diff.Hunks {
		if i > 0 || hunk.FromLine > 1 {
			rows = append(rows, row{Before: "⋮", After: "⋮"})
		}
		// An added line goes beside the first removed one that has no partner yet.
		unpaired := len(rows)
		for _, line := range hunk.Lines {
			text := strings.TrimSuffix(line.Content, "\n")
			switch line.Kind {
			case udiff.Delete:
				rows = append(rows, row{Before: text, Removed: true})
			case udiff.Equal:
				rows = append(rows, row{Before: text, After: text})
				unpaired = len(rows)
			case udiff.Insert:
				if unpaired == len(rows) {
					rows = append(rows, row{})
				}
				rows[unpaired].After, rows[unpaired].Added = text, true
				unpaired++
			}
		}
	}
	return rows, err
}
