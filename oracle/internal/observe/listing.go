package observe

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A listing is a function as a compiler printed it, in LLVM IR, machine IR or MLIR, with its local names set apart.
type listing []line

type line struct {
	// skeleton has a zero byte in place of each of the names.
	skeleton string
	names    []string
}

const hole = "\x00"

// readListing leaves out comments and debug information, whose numbers change from one printing to the next.
func readListing(text string) (l listing) {
	for text := range strings.Lines(text) {
		body := strings.TrimSpace(text)
		if body == "" || body[0] == ';' || strings.HasPrefix(body, "#dbg_") || strings.HasPrefix(body, "DBG_") || strings.Contains(body, "@llvm.dbg.") {
			continue
		}
		for _, note := range []string{", !dbg ", " !dbg ", ", debug-location ", "; preds = ", "// pred", "; No predecessors"} {
			before, after, found := strings.Cut(text, note)
			if found {
				text = before
				if strings.HasSuffix(strings.TrimSpace(after), "{") {
					text += " {"
				}
			}
		}
		l = append(l, readLine(strings.TrimRight(text, " \n")))
	}
	return l
}

func isNameByte(c byte) bool {
	return c == '_' || c == '.' || c == '$' || c == '-' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func nameLength(text string) (n int) {
	if strings.HasPrefix(text, `"`) {
		return strings.IndexByte(text[1:], '"') + 2
	}
	for n < len(text) && isNameByte(text[n]) {
		n++
	}
	return n
}

func readLine(text string) (l line) {
	n := nameLength(text)
	if n > 0 && text[n:] == ":" && !strings.HasPrefix(text, "bb.") {
		return line{hole + ":", []string{text[:n]}} // a label
	}
	var skeleton strings.Builder
	for {
		before, after, found := strings.Cut(text, "%")
		skeleton.WriteString(before)
		if !found {
			l.skeleton = skeleton.String()
			return l
		}
		n := nameLength(after)
		skeleton.WriteString("%" + hole)
		l.names, text = append(l.names, after[:n]), after[n:]
	}
}

// defines returns the name that a line gives to its value or its block, or "".
func (l line) defines() string {
	start := strings.TrimLeft(l.skeleton, " %")
	if strings.HasPrefix(start, hole) {
		return l.names[0]
	}
	return ""
}

func (l line) uses() []string {
	if l.defines() != "" {
		return l.names[1:]
	}
	return l.names
}

func (l line) equal(other line) bool {
	return l.skeleton == other.skeleton && slices.Equal(l.names, other.names)
}

// opcode names what a line does. A call of an intrinsic is named for that, without its types.
func (l line) opcode() string {
	text := strings.TrimSpace(l.skeleton)
	_, after, assigns := strings.Cut(text, " = ")
	if assigns && (l.defines() != "" || text[0] == '$') {
		text = after
	}
	_, callee, found := strings.Cut(text, " @llvm.")
	if found {
		return "llvm." + callee[:strings.IndexAny(callee+".", ".(")]
	}
	words := strings.Fields(text + " .")
	for _, word := range words[:min(4, len(words))] {
		if strings.HasPrefix(word, "G_") || word == "call" { // flags come first
			return word
		}
	}
	name := strings.TrimPrefix(words[0], `"`)
	if nameLength(name) > 0 && !strings.HasSuffix(name, ":") {
		return name[:nameLength(name)]
	}
	return "block"
}

func (l line) spell(rename func(string) string) string {
	var text strings.Builder
	rest := l.skeleton
	for _, name := range l.names {
		before, after, _ := strings.Cut(rest, hole)
		text.WriteString(before + rename(name))
		rest = after
	}
	return text.String() + rest + "\n"
}

// key is the same for two listings that differ only in names.
func (l listing) key() uint64 {
	numbers, text := make(map[string]int64, len(l)), []byte(nil)
	for _, next := range l {
		rest := next.skeleton
		for _, name := range next.names {
			number, known := numbers[name]
			if !known {
				number = int64(len(numbers))
				numbers[name] = number
			}
			before, after, _ := strings.Cut(rest, hole)
			text, rest = strconv.AppendInt(append(text, before...), number, 10), after
		}
		text = append(append(text, rest...), '\n')
	}
	return xxhash.Sum64(text)
}

// without returns the listing as it is once an instruction is erased, or nothing if it does not have that one.
func (l listing) without(erased listing) []listing {
	if len(erased) == 0 {
		return nil
	}
	gone := erased[0]
	i := slices.IndexFunc(l, func(next line) bool {
		return gone.defines() != "" && next.defines() == gone.defines() ||
			strings.TrimSpace(next.skeleton) == strings.TrimSpace(gone.skeleton) && slices.Equal(next.names, gone.names)
	})
	if i < 0 || i+len(erased) > len(l) {
		return nil
	}
	return []listing{slices.Concat(l[:i], l[i+len(erased):])}
}

// blockOf returns the label under which a line stands, or "".
func (l listing) blockOf(wanted line) (label string) {
	for _, next := range l {
		if next.skeleton == hole+":" {
			label = next.defines()
		}
		if next.equal(wanted) {
			return label
		}
	}
	return ""
}
