package irfile

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// ErrEmpty is the error for text with nothing but space and comments.
var ErrEmpty = errors.New("empty: it holds no IR")

// SyntaxError is a fault in the text, with its place.
type SyntaxError struct {
	File         string
	Line, Column int
	Message      string
	// Invalid says that the text was understood, but breaks a rule of the IR.
	Invalid bool
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// CatchSyntaxError runs a reader that leaves by panicking with a *SyntaxError.
func CatchSyntaxError(parse func()) (failure *SyntaxError) {
	defer func() {
		r := recover()
		if r != nil {
			var ours bool
			failure, ours = r.(*SyntaxError)
			if !ours {
				panic(r)
			}
		}
	}()
	parse()
	return nil
}

// ErrorAt places a message at a byte of the text. One that starts with "expected" is about the syntax.
func ErrorAt(file, src string, pos int, message string) *SyntaxError {
	before := src[:pos]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return &SyntaxError{file, strings.Count(before, "\n") + 1, column + 1, message, !strings.HasPrefix(message, "expected")}
}
