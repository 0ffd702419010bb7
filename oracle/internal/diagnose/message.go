package diagnose

import (
	"regexp"
	"slices"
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
	// Fatal is a fatal error, a failed assertion or a panic.
	Fatal
	// InvalidInput and InvalidOutput come from the verifier.
	InvalidInput
	InvalidOutput
	// NoFixpoint says that a second run of InstCombine would still change something.
	NoFixpoint
	OutOfMemory
)

var (
	fatalLine = regexp.MustCompile(`(?m)(?:LLVM ERROR: |^panic: |^fatal error: )(.*)|(Assertion .* failed)|(.*\n?UNREACHABLE executed)`)
	errorLine = regexp.MustCompile(`(?m)^(?:.*?:(\d+):(\d+): error: |.*?\berror: )(.*)`)
	noise     = regexp.MustCompile(`^(PLEASE submit|'.*' is not a recognized|.*\bwarning: |WARNING: |#|\s*$)`)
)

const longestMessage = 200

// ReadMessage finds the complaint in what a tool printed on standard error.
func ReadMessage(stderr string) (m Message) {
	stderr, _, _ = strings.Cut(stderr, "Stack dump")
	stderr = withoutLog(stderr)
	m.Text = firstLine(stderr)
	fatal, plain := fatalLine.FindStringSubmatch(stderr), errorLine.FindStringSubmatch(stderr)
	switch {
	case strings.Contains(stderr, "input module is broken") || strings.Contains(stderr, "input module cannot be verified"):
		m.Kind = InvalidInput
	case strings.Contains(stderr, "out of memory") || strings.Contains(stderr, "std::bad_alloc"):
		m.Kind, m.Text = OutOfMemory, "out of memory"
	case fatal != nil && (strings.HasPrefix(fatal[1], "Broken ") || strings.Contains(fatal[1], "machine code errors")):
		m.Kind = InvalidOutput
	case fatal != nil:
		if m.Kind, m.Text = Fatal, fatal[1]+fatal[2]+fatal[3]; strings.Contains(m.Text, "did not reach a fixpoint") {
			m.Kind = NoFixpoint
		}
	case plain != nil:
		m.Line, _ = strconv.Atoi(plain[1]) // 0 if there is none
		m.Column, _ = strconv.Atoi(plain[2])
		m.Text = plain[3]
	}
	m.Text, _, _ = strings.Cut(m.Text, "PLEASE submit")
	m.Text = strings.Join(strings.Fields(m.Text), " ")
	m.Text = strings.ToValidUTF8(m.Text[:min(len(m.Text), longestMessage)], "")
	return m
}

// withoutLog drops the lines that a tool was asked to log. There may be megabytes, too much for a regular expression.
func withoutLog(stderr string) string {
	starts := []string{"DebugCounter ", "Running pass", "Running analysis", "Invalidating ", "Clearing ", "BISECT: "}
	var rest strings.Builder
	for line := range strings.Lines(stderr) {
		if !slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(strings.TrimLeft(line, " "), start) }) {
			rest.WriteString(line)
		}
	}
	return rest.String()
}

func firstLine(stderr string) string {
	for line := range strings.Lines(stderr) {
		if !noise.MatchString(line) {
			return line
		}
	}
	return ""
}

// cannotCompile matches the fatal errors with which a code generator declines what a machine lacks.
var cannotCompile = regexp.MustCompile(`(?i)scalable vector|not (yet |currently )?(supported|implemented)|` +
	`unsupported|unimplemented|does(n't| not) support|only supported|cannot select: intrinsic|` +
	`^unable to (legalize|translate|lower|map|select|allocate)|^cannot select: .*G_|` +
	`vector-bits|\bdisabled\b|\brequires?\b|no libcall|cannot be lowered|invalid register name|cannot lower|can't lower`)

// OnlyUnsupported reports whether a code generator's fatal error only says that it cannot compile the input.
func OnlyUnsupported(message string) bool { return cannotCompile.MatchString(message) }
