package llvm

import (
	"bytes"
	"slices"
	"strings"
)

// FirstWord returns the first keyword, string or name of a global in text that has one of the prefixes, or "". It
// finds nothing in a comment, inside a string or in the middle of a name. The text need not be valid.
func FirstWord(text []byte, prefixes ...string) string {
	if !slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.Contains(text, []byte(prefix)) }) {
		return "" // far quicker than the lexer
	}
	for l := newLexer(string(text)); l.tok.kind != endOfFile; l.next() {
		if l.tok.kind != word && l.tok.kind != quoted && l.tok.kind != global {
			continue
		}
		spelled := l.src[l.tok.start:l.tok.end]
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(spelled, prefix) }) {
			return spelled
		}
	}
	return ""
}

// HasKeyword reports whether text has the keyword, outside comments, strings and names.
func HasKeyword(text []byte, keyword string) bool {
	for l := newLexer(string(text)); l.tok.kind != endOfFile; l.next() {
		if l.is(keyword) {
			return true
		}
	}
	return false
}
