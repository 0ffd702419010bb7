// Package pattern holds a family of programs that differ only in a size: how often some lines repeat, or one of their
// numbers. It finds such families in a program, shrinks them, and writes them as scripts. It runs no compiler.
package pattern

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/irtext"
)

// Pattern is a program for each size from 1 on.
type Pattern struct {
	Parts []Part
	// First has a stand-in for names, without their sigil, that only a copy before the first would define.
	First map[string]string
	// Skip is added to the size, since fewer copies would not make a valid program.
	Skip int
	// Counts says what the size is, as in "the width of an integer, in steps of 64 bits".
	Counts string
	// Found is the size of the program in which the pattern was found, or 0.
	Found int
	// kind and step are set if the size is a number in the text.
	kind numberKind
	step int
}

// Part is text that may hold the spelling of some [Number]s.
type Part struct {
	Text string
	// Repeated text is written once for each i from 0 to n-1.
	Repeated bool
}

// Number is I*i + N*n + C, where i counts the copies of a repeated part and n is the size.
type Number struct{ I, N, C int }

// These stand around a number in the text of a part. No printed IR has them.
const numberStart, numberEnd = "\x01", "\x02"

var numberText = regexp.MustCompile(numberStart + `[^` + numberEnd + `]*` + numberEnd)

// String spells a number for the text of a part.
func (x Number) String() string {
	if x.I == 0 && x.N == 0 {
		return strconv.Itoa(x.C)
	}
	return fmt.Sprint(numberStart, x.I, " ", x.N, " ", x.C, numberEnd)
}

func parseNumber(text string) (x Number) {
	constant, err := strconv.Atoi(text)
	if err == nil {
		return Number{C: constant}
	}
	_, _ = fmt.Sscan(strings.Trim(text, numberStart+numberEnd), &x.I, &x.N, &x.C) // String wrote it
	return x
}

// split returns the numbers of a part, and the text before each of them and after the last.
func (p Part) split() (texts []string, numbers []Number) {
	for _, spelled := range numberText.FindAllString(p.Text, -1) {
		numbers = append(numbers, parseNumber(spelled))
	}
	return numberText.Split(p.Text, -1), numbers
}

// At returns the program of one size.
func (p Pattern) At(size int) []byte {
	var program []byte
	n := size + p.Skip
	for _, part := range p.Parts {
		texts, numbers := part.split()
		for i := range part.copies(n) {
			for k, x := range numbers {
				program = strconv.AppendInt(append(program, texts[k]...), int64(x.I*i+x.N*n+x.C), 10)
			}
			program = append(program, texts[len(numbers)]...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.First)) { // in the order of the script
		program = bytes.ReplaceAll(program, []byte(name), []byte(p.First[name]))
	}
	return program
}

func (p Part) copies(n int) int {
	if p.Repeated {
		return n
	}
	return 1
}

// instruction matches the start of an indented line that is no case of a switch and no closing bracket.
var instruction = regexp.MustCompile(`(?m)^ +(?:[%"]|[a-hj-z]|i[a-z])`)

// Instructions counts those of the program of one size.
func (p Pattern) Instructions(size int) (count int) {
	for _, part := range p.Parts {
		count += part.copies(size+p.Skip) * len(instruction.FindAllStringIndex(part.Text, -1))
	}
	return count
}

// Repeats reports whether the size is a number of copies, and not only a number in the text.
func (p Pattern) Repeats() bool {
	return slices.ContainsFunc(p.Parts, func(part Part) bool { return part.Repeated })
}

// SizeFor returns the size at which the program has about that many instructions, or 0 if that does not depend on it.
func (p Pattern) SizeFor(instructions int) int {
	each := p.Instructions(2) - p.Instructions(1)
	if each == 0 {
		return 0
	}
	return max(1, 1+(instructions-p.Instructions(1))/each)
}

// tellingSizes is past the reach of a value that is used two copies later. Larger programs only have more copies.
const tellingSizes = 4

// IsValid reports whether the first few programs can be read.
func (p Pattern) IsValid() bool {
	for size := 1; size <= tellingSizes; size++ {
		_, err := irtext.Parse("", p.At(size))
		if err != nil {
			return false
		}
	}
	return true
}
