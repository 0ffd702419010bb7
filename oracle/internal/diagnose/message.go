package diagnose

import (
	"regexp"
	"strconv"
	"strings"
)

// Message is a tool's complaint.
type Message struct {
	// Text is one line, or empty if the tool said nothing.
	Text string
	// Line and Column are the place in the input that it is about, or 0.
	Line, Column int
	Kind         MessageKind
}

// MessageKind sorts complaints.
type MessageKind uint8

// The kinds of complaint.
const (
	// Plain is an error about the input or the options, or anything else.
	Plain MessageKind = iota
	// Fatal is a fatal error, or a panic of a Go program.
	Fatal
	// InvalidInput and InvalidOutput come from the verifier.
	InvalidInput
	InvalidOutput
	// NoFixpoint says that a second run of InstCombine would still change something.
	NoFixpoint
	OutOfMemory
	// Assertion is a tool's report of its own bug, whatever its exit status: a failed assertion, UNREACHABLE, an
	// uncaught exception, a panic of rustc, or a report of a sanitizer or the machine verifier. Its text is the same
	// each time that the bug shows.
	Assertion
)

var (
	fatalLine = regexp.MustCompile(`(?:LLVM ERROR: |^panic: |^fatal error: (?:error in backend: )?)(.*)`)
	errorLine = regexp.MustCompile(`^(?:.*?:(\d+):(\d+): error: |.*?\berror: )(.*)`)
	noise     = regexp.MustCompile(`^(PLEASE submit|'.*' is not a recognized|.*\b(warning|remark): |WARNING: |#|\s*$)`)
)

const longestMessage = 200

// ReadMessage finds the complaint in what a tool printed on standard error.
func ReadMessage(stderr string) Message {
	a, found := firstAssertion(stderr)
	if found {
		return Message{Kind: Assertion, Text: a.text}
	}
	stderr, _, _ = strings.Cut(stderr, "Stack dump")
	m := readComplaint(stderr)
	m.Text, _, _ = strings.Cut(m.Text, "PLEASE submit")
	m.Text = shorten(m.Text, longestMessage)
	return m
}

func readComplaint(stderr string) Message {
	switch {
	case mentions(stderr, "input module is broken", "input module cannot be verified"):
		return Message{Kind: InvalidInput, Text: firstRemark(stderr)}
	case mentions(stderr, "out of memory", "std::bad_alloc", "Sanitizer: out-of-memory", "rss limit exhausted"):
		return Message{Kind: OutOfMemory, Text: "out of memory"}
	}
	switch fatal, found := fatalError(stderr); {
	case strings.HasPrefix(fatal, "Broken "):
		return Message{Kind: InvalidOutput, Text: firstRemark(stderr)}
	case strings.Contains(fatal, "did not reach a fixpoint"):
		return Message{Kind: NoFixpoint, Text: fatal}
	case found:
		return Message{Kind: Fatal, Text: fatal}
	}
	for l := range linesWith(stderr, "error: ") {
		match := errorLine.FindStringSubmatch(l.text)
		if match != nil {
			m := Message{Text: match[3]}
			m.Line, _ = strconv.Atoi(match[1]) // 0 if there is none
			m.Column, _ = strconv.Atoi(match[2])
			return m
		}
	}
	return Message{Text: firstRemark(stderr)}
}

func fatalError(stderr string) (text string, found bool) {
	for _, word := range []string{"LLVM ERROR: ", "panic: ", "fatal error: "} {
		for l := range linesWith(stderr, word) {
			match := fatalLine.FindStringSubmatch(l.text)
			if match != nil {
				return match[1], true
			}
		}
	}
	return "", false
}

// firstRemark returns the first line that is neither log nor noise.
func firstRemark(stderr string) string {
	for text := range strings.Lines(stderr) {
		if !isLog(text) && !noise.MatchString(text) {
			return text
		}
	}
	return ""
}

func shorten(text string, limit int) string {
	text = strings.Join(strings.Fields(text), " ")
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}
