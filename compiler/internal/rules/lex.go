package rules

import (
	"fmt"
	"strings"
)

// Position is a place in a rule file.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

func (p Position) errorf(format string, args ...any) error {
	return fmt.Errorf("%v: %s", p, fmt.Sprintf(format, args...))
}

type token struct {
	text string
	at   Position
}

// symbols lists each symbol before those that it starts with.
var symbols = [...]string{
	">>u", ">>s", "<=u", "<=s", ">=u", ">=s", "<u", "<s", ">u", ">s", "=>", "==", "!=", "&&", "||", "<<",
	"(", ")", ",", ".", ":", "@", "/", "+", "-", "*", "&", "|", "^", "~", "!",
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isWordByte(c byte) bool { return isDigit(c) || c == '_' || c|' ' >= 'a' && c|' ' <= 'z' }

// statements splits a file into lists of tokens. A statement starts in the first column, goes on over
// indented lines, and ends in an empty token.
func statements(file, text string) ([][]token, error) {
	var all [][]token
	at := Position{File: file}
	for line := range strings.Lines(text) {
		at.Line++
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimRight(line, " \t\r\n")
		if line == "" {
			continue
		}
		var tokens []token
		indented := line[0] == ' ' || line[0] == '\t'
		if indented && len(all) > 0 {
			all, tokens = all[:len(all)-1], all[len(all)-1]
			tokens = tokens[:len(tokens)-1]
		}
		for i := 0; i < len(line); {
			if line[i] == ' ' || line[i] == '\t' {
				i++
				continue
			}
			at.Column = i + 1
			n := tokenLength(line[i:], len(tokens) == 0)
			if n == 0 {
				return nil, at.unexpected(line[i:])
			}
			tokens = append(tokens, token{line[i : i+n], at})
			i += n
		}
		at.Column = len(line) + 1
		all = append(all, append(tokens, token{at: at}))
	}
	return all, nil
}

func (p Position) unexpected(rest string) error {
	if rest[0] == '<' || rest[0] == '>' {
		return p.errorf("say whether this is unsigned or signed, as in <u, >=s or >>u")
	}
	return p.errorf("unexpected character %q", []rune(rest)[0])
}

// tokenLength measures the token that s starts with. Only a rule's name may hold hyphens.
func tokenLength(s string, isName bool) (n int) {
	for n < len(s) && (isWordByte(s[n]) || isName && n > 0 && s[n] == '-') {
		n++
	}
	if n > 0 {
		return n
	}
	for _, symbol := range symbols {
		if strings.HasPrefix(s, symbol) {
			return len(symbol)
		}
	}
	return 0
}
