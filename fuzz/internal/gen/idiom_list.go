package gen

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/fixpoint/fixpoint/internal/ir"
)

//go:embed idioms.txt
var idiomText string

// idiom is one line of idioms.txt: terms that are all kept alive, of which the last is the result.
type idiom struct {
	terms []*term
	domain
}

// domain says what the type T of an idiom may be. It is set by the last line that starts with "for".
type domain struct {
	float, scalar, vector bool
	// lanes, if it is not empty, lists the types that a lane may have.
	lanes []ir.Type
}

// term is `(word/flag:type args...)`, or a word alone.
type term struct {
	// text is the whole term. Those with the same text are one value.
	text, word, typ string
	flags           ir.Flags
	args            []*term
}

var idioms = sync.OnceValue(func() (all []idiom) {
	var current domain
	for line := range strings.Lines(idiomText) {
		switch words := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(line)); {
		case len(words) == 0 || words[0] == "#":
		case words[0] == "for":
			current = domainOf(words[1:])
		default:
			terms, _ := parseTerms(words)
			all = append(all, idiom{terms, current})
		}
	}
	return all
})

func domainOf(words []string) (d domain) {
	for _, word := range words {
		if word[len(word)-1] <= '9' {
			d.lanes = append(d.lanes, typeNamed(word, ir.Void()))
		}
	}
	d.float = slices.Contains(words, "float") || slices.ContainsFunc(d.lanes, ir.Type.IsFloat)
	d.scalar, d.vector = slices.Contains(words, "scalar"), slices.Contains(words, "vector")
	return d
}

// parseTerms reads up to a closing bracket or the end, and returns what follows.
func parseTerms(words []string) (terms []*term, rest []string) {
	for len(words) > 0 && words[0] != ")" {
		t, start := &term{}, words
		if words[0] == "(" {
			t.word = words[1]
			t.args, words = parseTerms(words[2:])
		} else {
			t.word, words = words[0], words[1:]
		}
		t.text = strings.Join(start[:len(start)-len(words)], " ")
		t.word, t.typ, _ = strings.Cut(t.word, ":")
		var flag string
		t.word, flag, _ = strings.Cut(t.word, "/")
		t.flags = ir.FlagNamed(flag)
		terms = append(terms, t)
	}
	return terms, words[min(1, len(words)):]
}

func (t *term) isVariable() bool { return len(t.word) == 1 && t.word[0] >= 'a' }

// isUntyped reports whether a term is made of constants alone, and so takes the type of its neighbours.
func (t *term) isUntyped() bool {
	return t.typ == "" && !t.isVariable() && t.word != "load" && !slices.ContainsFunc(t.args, func(arg *term) bool { return !arg.isUntyped() })
}
