package pipeline

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Fault is a known bug that can be switched on.
type Fault struct {
	Name    string
	Verdict verdict.Kind
	Summary string

	// A fault is either a rule file or an edit.
	file RuleFile
	edit func(*parts)
}

// Faults returns the catalogue, sorted by name. The first line of a fault's rule file is `# VERDICT: summary`.
func Faults() []Fault {
	all := codeFaults()
	for _, file := range embedded("faults") {
		header, _, _ := strings.Cut(strings.TrimPrefix(file.Text, "# "), "\n")
		kind, summary, _ := strings.Cut(header, ": ")
		name := strings.TrimSuffix(path.Base(file.Name), ".rules")
		all = append(all, Fault{Name: name, Verdict: verdict.Kind(kind), Summary: summary, file: file})
	}
	slices.SortFunc(all, func(a, b Fault) int { return strings.Compare(a.Name, b.Name) })
	return all
}

func (p *parts) addFault(name string) error {
	all := Faults()
	i := slices.IndexFunc(all, func(f Fault) bool { return f.Name == name })
	switch {
	case i < 0:
		return fmt.Errorf("unknown fault %q: `fixpoint faults` lists them", name)
	case all[i].edit != nil:
		all[i].edit(p)
		return nil
	}
	return p.addRules(all[i].file)
}
