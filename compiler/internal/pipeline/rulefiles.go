package pipeline

import (
	"cmp"
	"embed"
	"io/fs"
	"slices"

	"github.com/fixpoint/fixpoint/compiler/internal/rules"
)

//go:embed rules faults
var files embed.FS

// RuleFile is the text of a rule file.
type RuleFile struct{ Name, Text string }

// embedded returns the rule files of a folder, sorted by name.
func embedded(folder string) []RuleFile {
	// Neither call can fail on files that are part of the binary.
	names, _ := fs.Glob(files, folder+"/*.rules")
	list := make([]RuleFile, len(names))
	for i, name := range names {
		text, _ := files.ReadFile(name)
		list[i] = RuleFile{name, string(text)}
	}
	return list
}

func (f RuleFile) parse() ([]*rules.Rule, error) {
	list, err := rules.Parse(f.Name, f.Text, []string{combinePass, dagCombinePass})
	for _, r := range list {
		r.Pass = cmp.Or(r.Pass, combinePass)
	}
	return list, err
}

// addRules puts a file's rules in front of the others. A rule whose name is taken in its pass replaces
// the earlier one.
func (p *parts) addRules(file RuleFile) error {
	list, err := file.parse()
	if err != nil {
		return err
	}
	p.added = append(p.added, list...)
	type ruleID struct{ pass, name string }
	added, taken := map[string][]*rules.Rule{}, map[ruleID]bool{}
	for _, r := range list {
		added[r.Pass] = append(added[r.Pass], r)
		taken[ruleID{r.Pass, r.Name}] = true
	}
	for pass, first := range added {
		kept := slices.DeleteFunc(p.rules[pass], func(r *rules.Rule) bool { return taken[ruleID{pass, r.Name}] })
		p.rules[pass] = append(first, kept...)
	}
	return nil
}
