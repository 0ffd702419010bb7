package lit

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// Part is a program within a file.
type Part struct {
	// Name is "b.ll" or "part 3", and empty for the whole file.
	Name string
	// Text starts with an empty line for each line above the part, so that errors give the line in the file.
	Text []byte
}

// Marker separates the parts of a file for -split-input-file, and their outputs.
const Marker = "// -----"

const splitOption = "split-input-file"

var namedMarker = regexp.MustCompile(`(?m)^(?:.|//)--- (.*)\n`)

// namedParts returns the files that split-file makes of a text.
func namedParts(text []byte) (parts []Part) {
	markers := namedMarker.FindAllSubmatchIndex(text, -1)
	for i, at := range markers {
		end := len(text)
		if i+1 < len(markers) {
			end = markers[i+1][0]
		}
		parts = append(parts, Part{strings.TrimSpace(string(text[at[2]:at[3]])), inPlace(text, at[1], end)})
	}
	return parts
}

// inPlace puts an empty line in front of a part for each line above it. A part far down in a large file gets none,
// since padding every part would take quadratic time.
func inPlace(text []byte, start, end int) []byte {
	const largest = 1 << 18
	if start > largest {
		return text[start:end:end]
	}
	return append(bytes.Repeat([]byte("\n"), bytes.Count(text[:start], []byte("\n"))), text[start:end]...)
}

// Splits reports whether a command compiles the parts of its input one by one.
func Splits(c toolcmd.Command) bool { return c.Has(splitOption) }

// Split returns the programs that a command sees in its input, and the command that compiles one of them.
func Split(c toolcmd.Command, whole Part) (single toolcmd.Command, parts []Part) {
	if !Splits(c) {
		return c, []Part{whole}
	}
	return c.Without(splitOption), slices.DeleteFunc(AllParts(c, whole), Part.IsEmpty)
}

// AllParts returns the parts of the input of a command that splits it, even those that hold no code.
func AllParts(c toolcmd.Command, whole Part) (parts []Part) {
	start, markers := 0, markersOf(c, whole.Text)
	if len(markers) == 0 {
		return []Part{whole}
	}
	for i, at := range append(markers, []int{len(whole.Text), len(whole.Text)}) {
		name := strings.TrimPrefix(fmt.Sprintf("%s, part %d", whole.Name, i+1), ", ")
		parts = append(parts, Part{name, inPlace(whole.Text, start, at[0])})
		start = at[1]
	}
	return parts
}

func markersOf(c toolcmd.Command, text []byte) [][]int {
	marker := regexp.MustCompile(`(?m)` + regexp.QuoteMeta(cmp.Or(c.Value(splitOption), Marker)) + `(?:[^-\n].*)?$`)
	return marker.FindAllIndex(text, -1)
}

// Outputs cuts what such a command prints into the outputs of the parts.
func Outputs(printed []byte) [][]byte { return bytes.Split(printed, []byte(Marker+"\n")) }

var hasCode = regexp.MustCompile(`(?m)^[ \t]*[^/\s]`)

// IsEmpty reports whether an MLIR part holds only comments.
func (p Part) IsEmpty() bool { return !hasCode.Match(bytes.TrimSpace(p.Text)) }
