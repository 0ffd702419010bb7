package report

import "strings"

// piece is a part of what a witness says, which is marked if it is a byte that differs.
type piece struct {
	Text   string
	Marked bool
}

// Pieces splits the source's or the output's behaviour at the bytes that differ.
func (e entry) Pieces(behaviour string) (pieces []piece) {
	const width = 2
	from := 0
	for _, at := range e.Case.Result.Witness.DifferingBytes() {
		pieces = append(pieces, piece{Text: behaviour[from:at]}, piece{behaviour[at : at+width], true})
		from = at + width
	}
	return append(pieces, piece{Text: behaviour[from:]})
}

// HasBuffers reports whether the witness uses the notation for memory.
func (e entry) HasBuffers() bool {
	w := e.Case.Result.Witness
	return strings.Contains(strings.Join(w.Args, "")+w.Setting, "buf") || strings.Contains(w.Source, "the bytes")
}
