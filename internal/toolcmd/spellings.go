package toolcmd

import "strings"

// PassSpellings returns the class and the description of a pass, where they do not follow from its name.
func PassSpellings(name string) (spellings []string) {
	for _, pair := range strings.FieldsFunc(irregularPasses, func(r rune) bool { return r == ';' || r == '\n' }) {
		printed, found := strings.CutSuffix(pair, "="+name)
		if found {
			spellings = append(spellings, printed)
		}
	}
	return spellings
}
