package llvm

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Missing is what a text mentions and does not define. Compiler Explorer hides such definitions unless told not to.
type Missing struct {
	// Kinds names the metadata that had to go, as in "!dbg".
	Kinds []string
	// Groups names the attribute groups, as in "#0". LLVM takes them to be empty.
	Groups []string
}

// span is a stretch of the source.
type span struct{ start, end int }

// A reference is one mention of a numbered node.
type reference struct {
	node string
	// kind is that of the attachment, or empty.
	kind string
	// owner is the node or the named list in whose definition the reference stands, or empty.
	owner string
	// removal is what has to go with the node, and is empty if nothing can.
	removal span
}

// metadataIndex holds the definitions and the mentions of a text's metadata and attribute groups.
type metadataIndex struct {
	definitions map[string]span
	references  []reference
	// groups says of each attribute group whether it is defined.
	groups map[string]bool
}

// DropUndefined returns text without whatever depends on metadata that it does not define. Lines keep their numbers.
func DropUndefined(text []byte) ([]byte, Missing) {
	if definesAll(text, '!', "\n") && definesAll(text, '#', "\nattributes ") {
		return text, Missing{}
	}
	x := metadataIndex{definitions: map[string]span{}, groups: map[string]bool{}}
	var statement []token
	depth := 0
	for l := newLexer(string(text)); ; l.next() {
		// A line is a statement, but a definition of metadata goes on while a bracket is open.
		if len(statement) > 0 && (l.tok.kind == endOfFile || l.tok.startsLine && (depth <= 0 || statement[0].kind != meta)) {
			x.add(statement)
			statement, depth = statement[:0], 0
		}
		if l.tok.kind == endOfFile {
			break
		}
		statement, depth = append(statement, l.tok), depth+l.tok.nesting()
	}
	removals, kinds := x.removals()
	maps.DeleteFunc(x.groups, func(_ string, defined bool) bool { return defined })
	return without(text, removals), Missing{Kinds: kinds, Groups: slices.Sorted(maps.Keys(x.groups))}
}

// definesAll reports whether each number behind a sigil stands somewhere behind the start of a definition too. That is
// nearly always so, and takes a tenth of the time of reading the tokens.
func definesAll(text []byte, sigil byte, start string) bool {
	mentioned, defined := make([]bool, len(text)), make([]bool, len(text))
	for at := 0; ; {
		next := bytes.IndexByte(text[at:], sigil)
		if next < 0 {
			return slices.Equal(mentioned, defined)
		}
		before := text[:at+next]
		at += next + 1
		number := 0
		for ; at < len(text) && isDigit(text[at]) && number < len(text); at++ {
			number = 10*number + int(text[at]-'0')
		}
		if number >= len(text) {
			return false
		}
		if at > len(before)+1 {
			mentioned[number] = true
			defined[number] = defined[number] || bytes.HasSuffix(before, []byte(start)) && bytes.HasPrefix(text[at:], []byte(" ="))
		}
	}
}

func (x *metadataIndex) add(statement []token) {
	first := statement[0]
	whole := span{first.start, statement[len(statement)-1].end}
	owner := ""
	if first.kind == meta && len(statement) > 1 && statement[1].text == "=" {
		owner = first.text
		x.definitions[owner] = whole
	}
	for i, t := range statement {
		if t.kind == group {
			x.groups[t.text] = x.groups[t.text] || first.text == "attributes"
		}
		if i == 0 || t.kind != meta || !isNumber(t.text[1:]) {
			continue
		}
		r := reference{node: t.text, owner: owner}
		switch before := statement[i-1]; {
		case owner != "":
			r.removal = withComma(statement, i, i)
		case before.kind == meta:
			r.kind, r.removal = before.text, withComma(statement, i-1, i)
		case first.kind == record || slices.ContainsFunc(statement, onlyDescribes):
			r.kind, r.removal = "!dbg", whole
			if slices.ContainsFunc(statement, declaresScope) {
				r.kind = "!noalias"
			}
		}
		x.references = append(x.references, r)
	}
}

func declaresScope(t token) bool {
	return t.kind == global && t.text == "llvm.experimental.noalias.scope.decl"
}

// onlyDescribes reports whether a token names an intrinsic that does nothing but carry metadata.
func onlyDescribes(t token) bool {
	return t.kind == global && strings.HasPrefix(t.text, "llvm.dbg.") || declaresScope(t)
}

// withComma returns the span of some tokens, with the comma before them if there is one.
func withComma(statement []token, first, last int) span {
	if first > 0 && statement[first-1].text == "," {
		first--
	}
	return span{statement[first].start, statement[last].end}
}

// removals returns what has to go: each node that depends on a missing one, and each mention of those.
func (x *metadataIndex) removals() (removals []span, kinds []string) {
	mentions, loops := map[string][]reference{}, map[string]bool{}
	var queue []string
	for _, r := range x.references {
		_, defined := x.definitions[r.node]
		if !defined && mentions[r.node] == nil {
			queue = append(queue, r.node)
		}
		mentions[r.node] = append(mentions[r.node], r)
		loops[r.node] = loops[r.node] || r.kind == "!llvm.loop"
	}
	for i := 0; i < len(queue); i++ {
		for _, r := range mentions[queue[i]] {
			definition, stands := x.definitions[r.owner]
			switch {
			case r.owner == "":
				removals, kinds = append(removals, r.removal), append(kinds, r.kind)
			case loops[r.owner]: // a loop keeps its hints when its source locations go
				removals, kinds = append(removals, r.removal), append(kinds, "!dbg")
			case stands:
				delete(x.definitions, r.owner)
				removals, queue = append(removals, definition), append(queue, r.owner)
				if !isNumber(r.owner[1:]) {
					kinds = append(kinds, r.owner)
				}
			}
		}
	}
	slices.Sort(kinds)
	return removals, slices.DeleteFunc(slices.Compact(kinds), func(kind string) bool { return kind == "" })
}

// without returns text less some spans, which may overlap. Their newlines stay.
func without(text []byte, spans []span) []byte {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	kept, at := make([]byte, 0, len(text)), 0
	for _, s := range spans {
		start, end := max(at, s.start), max(at, s.end)
		kept = append(kept, text[at:start]...)
		kept = append(kept, strings.Repeat("\n", bytes.Count(text[start:end], []byte("\n")))...)
		at = end
	}
	return append(kept, text[at:]...)
}
