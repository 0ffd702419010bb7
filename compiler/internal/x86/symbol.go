package x86

import (
	"fmt"
	"strings"
)

// symbolName spells a global's name for the assembler.
func symbolName(name string) (string, error) {
	bare := strings.Trim(name, `"`)
	if strings.ContainsFunc(bare, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`\@`, r) }) {
		return "", fmt.Errorf("the name %s", name)
	}
	isPlain := func(r rune) bool { return r == '_' || r == '.' || r >= '0' && r <= '9' || r|' ' >= 'a' && r|' ' <= 'z' }
	if bare == "" || bare[0] <= '9' {
		bare = "__unnamed_" + bare
	}
	if strings.TrimFunc(bare, isPlain) != "" {
		return `"` + bare + `"`, nil
	}
	return bare, nil
}

func (s *selector) symbolFor(name string) string {
	spelled, err := symbolName(name)
	if err != nil {
		s.refuse(err.Error())
	}
	return spelled
}
