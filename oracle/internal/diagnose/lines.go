package diagnose

import (
	"iter"
	"slices"
	"strings"
)

// line is a line of a tool's output, without its newline, and all that stands around it.
type line struct{ before, text, after string }

// linesWith yields the tool's own lines that hold a word. There may be megabytes, too much for a regular expression.
func linesWith(output, word string) iter.Seq[line] {
	return func(yield func(line) bool) {
		for from := 0; ; {
			at := strings.Index(output[from:], word)
			if at < 0 {
				return
			}
			start := strings.LastIndexByte(output[:from+at], '\n') + 1
			text, after, _ := strings.Cut(output[start:], "\n")
			if !isLog(text) && !startsWithCaret(after) && !yield(line{output[:start], text, after}) {
				return
			}
			from = len(output) - len(after)
		}
	}
}

func mentions(output string, words ...string) bool {
	for _, word := range words {
		for range linesWith(output, word) {
			return true
		}
	}
	return false
}

// isLog recognizes the lines that a tool was asked to log.
func isLog(text string) bool {
	text = strings.TrimLeft(text, " ")
	return slices.ContainsFunc([]string{"DebugCounter ", "Running pass", "Running analysis", "Invalidating ", "Clearing ", "Verifying ", "BISECT: "},
		func(start string) bool { return strings.HasPrefix(text, start) })
}

// startsWithCaret recognizes the line under a quotation of the input, which may say anything.
func startsWithCaret(output string) bool {
	return strings.HasPrefix(strings.TrimLeft(output, " \t~|"), "^") && strings.Trim(firstOf(output), " \t~|^") == ""
}

func firstOf(output string) string {
	first, _, _ := strings.Cut(output, "\n")
	return first
}

func lastOf(output string) string {
	output = strings.TrimSuffix(output, "\n")
	return output[strings.LastIndexByte(output, '\n')+1:]
}
