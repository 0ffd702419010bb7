package pattern

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
)

// A piece is a line of a program, or one item of a long list in a line.
type piece struct {
	// texts has what stands before each token, and after the last.
	texts  []string
	tokens []token
	// shape is the same for pieces that differ only in their tokens.
	shape int
}

// A token is a name or a number, which may differ from one copy to the next.
type token struct {
	// text has no sigil, which is part of the text before it.
	text string
	kind tokenKind
	// value is the number, or for a name the place of its first occurrence. Either goes up evenly from copy to copy.
	value int
}

type tokenKind uint8

const (
	nameToken tokenKind = iota
	numberToken
	// metadataToken is the number of a node or of a group of attributes. All copies get those of the first.
	metadataToken
)

// placesPerPiece is more than the tokens of a piece, so that a place names both a piece and a token in it.
const placesPerPiece = 1 << 16

var (
	word        = regexp.MustCompile(`"[^"]*"|[%^@!#]?[-\w$.+]+`)
	indentation = regexp.MustCompile(`(?m)^ +`)
	function    = regexp.MustCompile(`^define |^ *[\w.]*func `)
)

// printNamed prints a module in which every value and block has a name, since numbered ones could not be copied.
func printNamed(m *ir.Module) string {
	if m.MLIR {
		text := strings.ReplaceAll(string(irtext.Print(m)), "%v", "%tv") // those names are for the series
		return indentation.ReplaceAllString(text, "  ")                  // or nested copies would all differ
	}
	m = m.Clone()
	m.UseLists = nil
	for f := range m.Definitions() {
		f.UseOrders = nil
		for i, param := range f.Params {
			param.Name = "a" + strconv.Itoa(i)
		}
		for i, b := range f.Body.Blocks {
			if !b.AddressTaken {
				b.Name = "b" + strconv.Itoa(i)
			}
		}
		count := 0
		for op := range f.Ops() {
			result := op.Result()
			if result != nil {
				result.Name = "t" + strconv.Itoa(count)
				count++
			}
		}
	}
	return string(irtext.Print(m))
}

// scanner cuts a program into pieces.
type scanner struct {
	pieces []piece
	shapes map[string]int
	// places holds where each name first occurs. Local names start with the number of their function.
	places    map[string]int
	functions int
	// fixed holds the names that are no values of the program's own: types, and functions that it only declares.
	fixed map[string]bool
}

func piecesOf(m *ir.Module) []piece {
	s := scanner{shapes: map[string]int{}, places: map[string]int{}, fixed: map[string]bool{}}
	for _, t := range m.Types {
		s.fixed[t.Name()] = true
	}
	for _, f := range m.Funcs {
		s.fixed["@"+f.Name] = f.IsDeclaration()
	}
	for line := range strings.Lines(printNamed(m)) {
		if function.MatchString(line) {
			s.functions++
		}
		for i, text := range items(line) {
			s.add(text, i == 0)
		}
	}
	return s.pieces
}

// items cuts a line in front of each item of a long list, such as the entries of a phi.
func items(line string) []string {
	// An instruction with no list has fewer commas than this, and a phi that merges a branch fewer entries.
	separator, long := ", ", 6
	if strings.Contains(line, "= phi ") {
		separator, long = ", [", fewestCopies
	}
	if strings.Count(line, separator) < long || strings.Contains(line, `"`) {
		return []string{line}
	}
	all := strings.Split(strings.TrimSuffix(line, "\n"), separator)
	for i := 1; i < len(all); i++ {
		all[i] = separator + all[i]
	}
	return append(all, "\n")
}

func (s *scanner) add(text string, startsLine bool) {
	var p piece
	end := 0
	for _, span := range word.FindAllStringIndex(text, placesPerPiece) {
		spelled := text[span[0]:span[1]]
		isLabel := startsLine && span[0] == 0 && strings.HasPrefix(text[span[1]:], ":") && spelled[0] != '^'
		t, ok := s.token(spelled, isLabel, len(s.pieces)*placesPerPiece+len(p.tokens))
		if ok {
			p.texts = append(p.texts, text[end:span[1]-len(t.text)])
			p.tokens = append(p.tokens, t)
			end = span[1]
		}
	}
	p.texts = append(p.texts, text[end:])
	shape := strings.Join(p.texts, "\x00")
	_, known := s.shapes[shape]
	if !known {
		s.shapes[shape] = len(s.shapes)
	}
	p.shape = s.shapes[shape]
	s.pieces = append(s.pieces, p)
}

// token reads a word, and reports whether it is one that may differ between copies.
func (s *scanner) token(spelled string, isLabel bool, place int) (token, bool) {
	if isLabel {
		spelled = "%" + spelled
	}
	value, err := strconv.ParseInt(spelled, 10, 32)
	if err == nil {
		return token{spelled, numberToken, int(value)}, true
	}
	key := spelled
	switch spelled[0] {
	case '!', '#':
		_, err := strconv.Atoi(spelled[1:])
		return token{text: spelled[1:], kind: metadataToken}, err == nil
	case '%', '^':
		key = strconv.Itoa(s.functions) + spelled
	case '@':
	default:
		return token{}, false
	}
	if s.fixed[spelled] || strings.HasPrefix(spelled, "@llvm.") {
		return token{}, false
	}
	_, known := s.places[key]
	if !known {
		s.places[key] = place
	}
	return token{spelled[1:], nameToken, s.places[key]}, true
}
