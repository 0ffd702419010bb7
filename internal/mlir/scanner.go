package mlir

import (
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/irfile"
)

// scanner reads characters, since MLIR's tokens depend on where they stand. It is always past any space.
// It leaves by panicking with a *irfile.SyntaxError.
type scanner struct {
	file, src string
	pos       int
	// end is where the last thing read ends.
	end   int
	depth int
}

func (s *scanner) advance(n int) {
	s.pos += n
	s.end = s.pos
	for s.pos < len(s.src) {
		switch rest := s.src[s.pos:]; {
		case strings.IndexByte(" \t\r\n", rest[0]) >= 0:
			s.pos++
		case strings.HasPrefix(rest, "//"):
			line, _, _ := strings.Cut(rest, "\n")
			s.pos += len(line)
		default:
			return
		}
	}
}

func (s *scanner) atEnd() bool { return s.pos == len(s.src) }

func (s *scanner) onNewLine() bool { return strings.Contains(s.src[s.end:s.pos], "\n") }

func (s *scanner) at(prefix string) bool { return strings.HasPrefix(s.src[s.pos:], prefix) }

func (s *scanner) accept(punctuation string) bool {
	if !s.at(punctuation) {
		return false
	}
	s.advance(len(punctuation))
	return true
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c == '.'
}

// wordAt returns the identifier or number that starts some bytes ahead. Names of values and blocks take dashes too.
func (s *scanner) wordAt(offset int, dashes bool) string {
	start := min(s.pos+offset, len(s.src))
	end := start
	for end < len(s.src) && (isWordByte(s.src[end]) || dashes && s.src[end] == '-') {
		end++
	}
	return s.src[start:end]
}

func (s *scanner) keyword(word string) bool { return s.wordAt(0, false) == word && s.accept(word) }

func (s *scanner) word(what string) string {
	word := s.wordAt(0, false)
	if word == "" {
		s.expected(what)
	}
	s.advance(len(word))
	return word
}

// named reads a sigil and returns the name after it.
func (s *scanner) named(sigil, what string) string {
	name := s.wordAt(1, true)
	if !s.at(sigil) || name == "" {
		s.expected(what)
	}
	s.advance(1 + len(name))
	return name
}

// quoted reads a string and returns it with its quotes.
func (s *scanner) quoted() string {
	start := s.pos
	for i := start + 1; i < len(s.src) && s.src[i] != '\n'; i++ {
		switch s.src[i] {
		case '\\':
			i++
		case '"':
			s.advance(i + 1 - start)
			return s.src[start : i+1]
		}
	}
	s.fail("expected the end of this string")
	return ""
}

func (s *scanner) number() int {
	word := s.wordAt(0, false)
	n, err := strconv.ParseUint(word, 10, 20)
	if err != nil {
		s.expected("a small number")
	}
	s.advance(len(word))
	return int(n)
}

func (s *scanner) failAt(pos int, message string) { panic(irfile.ErrorAt(s.file, s.src, pos, message)) }

func (s *scanner) fail(message string) { s.failAt(s.pos, message) }

func (s *scanner) expected(what string) {
	const longest = 24
	found := "the end of the text"
	fields := strings.Fields(s.src[s.pos:min(len(s.src), s.pos+longest)])
	if len(fields) > 0 {
		found = strconv.Quote(fields[0])
	}
	s.fail("expected " + what + ", found " + found)
}

func (s *scanner) expect(text string) {
	if !s.accept(text) {
		s.expected(strconv.Quote(text))
	}
}

func (s *scanner) nest() {
	s.depth++
	if s.depth > irfile.MaxNesting {
		s.fail("nested deeper than the limit of " + strconv.Itoa(irfile.MaxNesting))
	}
}

// list reads items separated by commas, and then the closing bracket.
func (s *scanner) list(closing string, item func()) {
	if s.accept(closing) {
		return
	}
	for item(); s.accept(","); {
		item()
	}
	s.expect(closing)
}

// piece consumes a string, a word, a bracket with all up to its partner, or else one character.
func (s *scanner) piece() {
	if s.atEnd() {
		s.expected("a closing bracket")
	}
	bracket := strings.IndexByte("([{<", s.src[s.pos])
	switch {
	case s.at(`"`):
		s.quoted()
	case s.at("->") || s.at("<="):
		s.advance(2)
	case bracket >= 0:
		s.nest()
		for s.advance(1); !s.accept(")]}>"[bracket : bracket+1]); {
			s.piece()
		}
		s.depth--
	default:
		s.advance(max(1, len(s.wordAt(0, false))))
	}
}

// balanced consumes one piece and returns its text.
func (s *scanner) balanced() string {
	start := s.pos
	s.piece()
	return s.src[start:s.end]
}

// until returns the text up to the next of some characters that stands outside brackets.
func (s *scanner) until(stops string) string {
	start := s.pos
	for s.atEnd() || strings.IndexByte(stops, s.src[s.pos]) < 0 {
		s.piece()
	}
	return s.src[start:max(start, s.end)]
}

// restOfLine returns the text up to the end of the line, or beyond if brackets are open there.
func (s *scanner) restOfLine() string {
	start := s.pos
	for s.piece(); !s.atEnd() && !s.onNewLine(); {
		s.piece()
	}
	return s.src[start:s.end]
}
