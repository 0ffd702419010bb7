package diff

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Row is a line of each side, or else stands for Cut lines that are alike and left out.
type Row struct {
	Before, After  string
	Removed, Added bool
	Cut            int
}

// hunks compares the two sides with as much noise left out as still shows a change. Its lines are only good for their kinds.
func (f Function) hunks() []*udiff.Hunk {
	const context = 3
	if f.After == nil {
		return nil
	}
	for _, view := range []func(*Code) []string{(*Code).bare, (*Code).unnumbered, (*Code).lines} {
		text := func(c *Code) string {
			if c.Text == "" {
				return ""
			}
			return strings.Join(view(c), "\n") + "\n"
		}
		before := text(f.Before)
		diff, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, text(f.After)), context) // its own edits fit
		if len(diff.Hunks) > 0 {
			return diff.Hunks
		}
	}
	return nil
}

// Rows sets the two sides of a changed function beside each other.
func (f Function) Rows() (rows []Row) {
	hunks := f.hunks()
	if hunks == nil {
		return nil
	}
	before, after := f.Before.lines(), f.After.lines()
	left, right := 0, 0
	skipTo := func(line int) {
		if line > left {
			rows = append(rows, Row{Cut: line - left})
			left, right = line, right+line-left
		}
	}
	for _, hunk := range hunks {
		skipTo(hunk.FromLine - 1)
		// An added line goes beside the first removed one that has no partner yet.
		unpaired := len(rows)
		for _, line := range hunk.Lines {
			switch line.Kind {
			case udiff.Delete:
				rows = append(rows, Row{Before: before[left], Removed: true})
				left++
			case udiff.Equal:
				rows = append(rows, Row{Before: before[left], After: after[right]})
				left, right, unpaired = left+1, right+1, len(rows)
			case udiff.Insert:
				if unpaired == len(rows) {
					rows = append(rows, Row{})
				}
				rows[unpaired].After, rows[unpaired].Added = after[right], true
				right, unpaired = right+1, unpaired+1
			}
		}
	}
	if f.Before.Text != "" {
		skipTo(len(before))
	}
	return rows
}

// Diff is a unified diff of a changed function. A line that differs only in noise is shown once, as the new side has it.
func (f Function) Diff() string {
	var b strings.Builder
	var added []string
	for _, row := range append(f.Rows(), Row{Cut: -1}) {
		if !row.Removed && !row.Added {
			b.WriteString(strings.Join(added, ""))
			added = nil
		}
		switch {
		case row.Cut > 0:
			fmt.Fprintf(&b, "@@ %d without a change @@\n", row.Cut)
		case row.Removed:
			b.WriteString("-" + row.Before + "\n")
		case row.Cut == 0 && !row.Added:
			b.WriteString(" " + row.After + "\n")
		}
		if row.Added {
			added = append(added, "+"+row.After+"\n")
		}
	}
	return b.String()
}
