package llvm

import (
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	invalid
	punct
	word
	number
	quoted
	label  // name:
	local  // %name
	global // @name
	comdat // $name
	meta   // !name or !7
	group  // #7
	record // #dbg_value
)

type token struct {
	// text is the canonical name, without sigil or colon, of a label, local, global or comdat.
	// For any other token it is the source text.
	text       string
	start, end int
	kind       tokenKind
	startsLine bool
}

type lexer struct {
	src string
	tok token
	// prevEnd is where the token before tok ends.
	prevEnd int
}

func newLexer(src string) lexer {
	l := lexer{src: src}
	l.next()
	return l
}

var nameBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || isDigit(byte(c)) || strings.ContainsRune("-$._", rune(c))
	}
	return table
}()

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// peek returns the token after the current one.
func (l lexer) peek() token {
	l.next()
	return l.tok
}

func (l *lexer) next() {
	src, i := l.src, l.tok.end
	l.prevEnd = i
	startsLine := false
skip:
	for ; i < len(src); i++ {
		switch src[i] {
		case ' ', '\t', '\r':
		case '\n':
			startsLine = true
		case ';':
			i += lengthBefore(src[i:], "\n") - 1
		case '/':
			if !strings.HasPrefix(src[i:], "/*") {
				break skip
			}
			i += lengthBefore(src[i+2:], "*/") + 3
		default:
			break skip
		}
	}
	i = min(i, len(src))
	kind, text, end := l.scan(i)
	l.tok = token{text, i, end, kind, startsLine}
}

func lengthBefore(s, end string) int {
	i := strings.Index(s, end)
	if i >= 0 {
		return i
	}
	return len(s)
}

func (l *lexer) nameEnd(i int) int {
	for i < len(l.src) && nameBytes[l.src[i]] {
		i++
	}
	return i
}

func (l *lexer) byteAt(i int) byte {
	if i < len(l.src) {
		return l.src[i]
	}
	return 0
}

// quoteEnd returns the end of the string that opens at i, or 0 if it never closes.
func (l *lexer) quoteEnd(i int) int {
	n := strings.IndexByte(l.src[i+1:], '"')
	if n >= 0 {
		return i + n + 2
	}
	return 0
}

func (l *lexer) scan(i int) (kind tokenKind, text string, end int) {
	if i == len(l.src) {
		return endOfFile, "", i
	}
	switch c := l.src[i]; c {
	case ',', '=', '(', ')', '[', ']', '{', '}', '<', '>', '*', '|', '^', ':':
		return punct, l.src[i : i+1], i + 1
	case '%':
		return l.scanName(local, i)
	case '@':
		return l.scanName(global, i)
	case '!':
		for end = l.nameEnd(i + 1); l.byteAt(end) == '\\'; {
			end = l.nameEnd(end + 1)
		}
		if end == i+1 {
			return punct, "!", end
		}
		return meta, l.src[i:end], end
	case '#':
		end = l.nameEnd(i + 1)
		if isDigit(l.byteAt(i + 1)) {
			return group, l.src[i:end], end
		}
		return record, l.src[i:end], end
	case '"':
		end = l.quoteEnd(i)
		if end == 0 {
			return invalid, `"`, len(l.src)
		}
		if l.byteAt(end) == ':' {
			return label, spellName(unescape(l.src[i+1 : end-1])), end + 1
		}
		return quoted, l.src[i:end], end
	}
	return l.scanWord(i)
}

func (l *lexer) scanWord(i int) (kind tokenKind, text string, end int) {
	c := l.src[i]
	if !nameBytes[c] && c != '+' {
		_, size := utf8.DecodeRuneInString(l.src[i:])
		return invalid, l.src[i : i+size], i + size
	}
	end = l.nameEnd(i + 1)
	text = l.src[i:end]
	switch {
	case l.byteAt(end) == ':':
		if !isNumber(text) {
			text = spellName(text)
		}
		return label, text, end + 1
	case c == '$':
		return l.scanName(comdat, i)
	case !isDigit(c) && c != '-' && c != '+' && !strings.HasPrefix(text, bitsPrefix):
		return word, text, end
	case l.byteAt(end) == '+' && (l.src[end-1]|0x20 == 'e' || l.src[end-1]|0x20 == 'p'):
		end = l.nameEnd(end + 1)
	case l.byteAt(end) == '(' && strings.HasSuffix(text, "nan") && l.byteAt(l.nameEnd(end+1)) == ')':
		end = l.nameEnd(end+1) + 1
	}
	return number, l.src[i:end], end
}

func (l *lexer) scanName(kind tokenKind, i int) (tokenKind, string, int) {
	end := l.nameEnd(i + 1)
	if end > i+1 && (!isDigit(l.src[i+1]) || isNumber(l.src[i+1:end])) {
		return kind, l.src[i+1 : end], end
	}
	if l.byteAt(i+1) == '"' {
		end = l.quoteEnd(i + 1)
		if end > 0 {
			return kind, spellName(unescape(l.src[i+2 : end-1])), end
		}
	}
	return invalid, l.src[i : i+1], i + 1
}

// is reports whether the current token is the given keyword or punctuation.
func (l *lexer) is(text string) bool {
	return l.tok.text == text && (l.tok.kind == word || l.tok.kind == punct)
}

// accept consumes the current token if it is the given keyword or punctuation.
func (l *lexer) accept(text string) bool {
	if !l.is(text) {
		return false
	}
	l.next()
	return true
}

// take consumes the current token and returns its text.
func (l *lexer) take() string {
	text := l.tok.text
	l.next()
	return text
}

// atLineStart reports whether the current token is the first of its line, and not indented.
func (l *lexer) atLineStart() bool { return l.tok.startsLine && l.src[l.tok.start-1] == '\n' }

// since returns the source from start to the end of the last token consumed.
func (l *lexer) since(start int) string { return l.src[start:max(start, l.prevEnd)] }

// nesting returns 1 for an opening bracket, -1 for a closing one and otherwise 0.
func (t token) nesting() int {
	if t.kind == punct {
		switch t.text[0] {
		case '(', '[', '{', '<':
			return 1
		case ')', ']', '}', '>':
			return -1
		}
	}
	return 0
}
