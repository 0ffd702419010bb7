package mlir

import "strings"

// tokenLength measures the string, word or punctuation with which some text starts.
func tokenLength(text string) int {
	s := scanner{src: text}
	switch {
	case s.at(`"`):
		for i := 1; i < len(text); i++ {
			switch text[i] {
			case '\\':
				i++
			case '"':
				return i + 1
			}
		}
	case s.at("->") || s.at("<="):
		return 2
	case strings.IndexByte("@#!", text[0]) >= 0:
		return 1 + len(s.wordAt(1, false))
	}
	return max(1, len(s.wordAt(0, false)))
}

// afterBracket returns the brackets that are open after the token of n bytes at text[i]. An angle bracket may also
// be a comparison.
func afterBracket(open []byte, text string, i, n int) []byte {
	switch c := text[i]; {
	case n > 1 || i > 0 && strings.HasPrefix(text[i-1:], " < "):
	case strings.IndexByte("([{<", c) >= 0:
		return append(open, c)
	case c == '>' && len(open) > 0 && open[len(open)-1] == '<':
		return open[:len(open)-1]
	case strings.IndexByte(")]}", c) >= 0:
		return open[:max(0, strings.LastIndexAny(string(open), "([{"))]
	}
	return open
}

// A piece is a token, or a bracket with all up to its partner.
type piece struct {
	text       string
	start, end int
}

// pieces cuts up text[start:end].
func pieces(text string, start, end int) (all []piece) {
	var open []byte
	for i := start; i < end; {
		n := tokenLength(text[i:end])
		open = afterBracket(open, text, i, n)
		i += n
		if len(open) == 0 {
			if text[start] != ' ' {
				all = append(all, piece{text[start:i], start, i})
			}
			start = i
		}
	}
	return all
}

// syntaxOf cuts up the Text of a carried operation, after its name.
func syntaxOf(text string) []piece { return pieces(text, strings.Index(text, textMark)+1, len(text)) }

func (p piece) opens(brackets string) bool {
	return len(p.text) > 1 && strings.IndexByte(brackets, p.text[0]) >= 0
}

// inside cuts up what a bracket holds.
func (p piece) inside(text string) []piece { return pieces(text, p.start+1, p.end-1) }

// items splits pieces at their commas.
func items(text string, all []piece) (list []piece) {
	first := 0
	for i := 0; i <= len(all); i++ {
		if i < len(all) && all[i].text != "," {
			continue
		}
		if i > first {
			start, end := all[first].start, all[i-1].end
			list = append(list, piece{text[start:end], start, end})
		}
		first = i + 1
	}
	return list
}
