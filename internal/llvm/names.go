package llvm

import (
	"strconv"
	"strings"
)

func isNumber(s string) bool {
	for i := range len(s) {
		if !isDigit(s[i]) {
			return false
		}
	}
	return s != ""
}

// SpellName returns a name as the IR holds it, given as LLVM's messages print it: with or without quotes.
func SpellName(printed string) string {
	l := newLexer("@" + printed)
	if l.tok.kind == global && l.tok.end == len(l.src) {
		return l.tok.text
	}
	return spellName(printed)
}

// spellName gives each name one spelling: bare if it can be, and otherwise quoted.
func spellName(name string) string {
	bare := name != "" && !isDigit(name[0])
	for i := 0; bare && i < len(name); i++ {
		bare = nameBytes[name[i]]
	}
	if bare {
		return name
	}
	return string(appendQuoted(nil, name))
}

func appendQuoted(b []byte, s string) []byte {
	b = append(b, '"')
	for i := range len(s) {
		c := s[i]
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			b = appendHex(append(b, '\\'), uint64(c), 2)
		} else {
			b = append(b, c)
		}
	}
	return append(b, '"')
}

func appendHex(b []byte, n uint64, digits int) []byte {
	for i := digits - 1; i >= 0; i-- {
		b = append(b, "0123456789ABCDEF"[n>>(4*i)&15])
	}
	return b
}

// unescape reads the inside of a string, where `\\` is a backslash and `\41` a byte.
func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	b := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) && s[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(s) {
			n, err := strconv.ParseUint(s[i+1:i+3], 16, 8)
			if err == nil {
				c, i = byte(n), i+2
			}
		}
		b = append(b, c)
	}
	return string(b)
}
