package verdict

import (
	"regexp"
	"slices"
	"strings"
)

// shownBytes matches the memory that a witness shows, with two characters for each byte.
var shownBytes = regexp.MustCompile(`the bytes ((?:[0-9a-z?]{2})+) `)

// DifferingBytes returns where each byte that differs starts in Source and in Output, if the two show the same piece of memory.
func (w Witness) DifferingBytes() (offsets []int) {
	from, to := shownBytes.FindStringSubmatchIndex(w.Source), shownBytes.FindStringSubmatchIndex(w.Output)
	if from == nil || !slices.Equal(from, to) {
		return nil
	}
	for at := from[2]; at < from[3]; at += 2 {
		if w.Source[at:at+2] != w.Output[at:at+2] {
			offsets = append(offsets, at)
		}
	}
	return offsets
}

// carets returns a line that marks those bytes, or "".
func (w Witness) carets() (line string) {
	for _, at := range w.DifferingBytes() {
		line += strings.Repeat(" ", at-len(line)) + "^^"
	}
	return line
}
