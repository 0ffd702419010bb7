package command

import (
	"bytes"
	_ "embed"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/oracle"
)

//go:embed diffpage.html
var diffTemplate string

// diffPage is one file that needs no network and runs no script. It leads with the worst function.
func diffPage(r oracle.DiffReport, reduceFlags []string) ([]byte, error) {
	page, err := template.New("").Funcs(template.FuncMap{
		"text": plain, "where": whereIs, "status": statusName, "inOrder": inOrder, "marked": marked,
		"reduce": func(f oracle.FunctionDiff) string { return reduceLine(f, reduceFlags) },
	}).Parse(diffTemplate)
	if err != nil {
		return nil, err
	}
	groups := r.Groups()
	slices.SortStableFunc(groups, func(a, b oracle.DiffGroup) int { return oracle.GraverDiff(a.Functions[0], b.Functions[0]) })
	var out bytes.Buffer
	err = page.Execute(&out, struct {
		Summary, Skipped string
		Groups           []oracle.DiffGroup
	}{summarizeDiff(r), describeSkipped(r.Skipped), groups})
	return out.Bytes(), err
}

// A stretch is a part of a line. Marked says that the cause names it.
type stretch struct {
	Text   string
	Marked bool
}

var codeWord = regexp.MustCompile(`\w+`)

// marked splits a line at the words of a cause. A mnemonic may have a letter more, for its size.
func marked(cause, line string) (all []stretch) {
	_, named, _ := strings.Cut(strings.Replace(cause, "fewer ", "more ", 1), "more ")
	words, from := codeWord.FindAllString(named, -1), 0
	for _, at := range codeWord.FindAllStringIndex(line, -1) {
		word := line[at[0]:at[1]]
		if slices.Contains(words, word) || slices.Contains(words, word[:len(word)-1]) {
			all = append(all, stretch{Text: line[from:at[0]]}, stretch{word, true})
			from = at[1]
		}
	}
	return append(all, stretch{Text: line[from:]})
}
