// Package printable makes text from users and compilers safe to show.
package printable

import (
	"strconv"
	"strings"
	"unicode"
)

// Text spells out control characters other than newline and tab, and replaces bytes that are not UTF-8.
func Text(s string) string {
	var b strings.Builder
	for _, r := range s {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
			continue
		}
		b.WriteRune(r)
	}
	return b.String()
}
