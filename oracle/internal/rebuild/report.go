package rebuild

import (
	"regexp"
	"strconv"
)

var (
	ownReport       = regexp.MustCompile(`(?m)^` + reportMark + `(.*):(\d+): (.*)$`)
	sanitizerReport = regexp.MustCompile(`(?m)^(?:==\d+==)?\s*(?:ERROR|WARNING): \w+Sanitizer: (?:attempting )?(data race|[a-z][\w-]+)`)
	isUndefined     = regexp.MustCompile(`-(?:overflow|underflow|overlap|mismatch|violation)$|use-after|use-of-|free|^data race$|^negative-size`)
	reportFrame     = regexp.MustCompile(`(?m)^\s*#\d+ .* (\S+?):(\d+)(?::\d+)?(?: \(.*\))?$`)
	rustReport      = regexp.MustCompile(`panicked at (.*?):(\d+):\d+:\n(unsafe precondition\(s\) violated: .*|(?:misaligned|null) pointer dereference.*)`)
)

// readReport returns the first undefined behaviour that a sanitizer has printed, or nil.
func readReport(stderr string, isOwn func(file string) bool) *Undefined {
	at := func(file, line, what string) *Undefined {
		number, _ := strconv.Atoi(line) // only digits were matched
		return &Undefined{What: what, File: file, Line: number}
	}
	for _, pattern := range []*regexp.Regexp{ownReport, rustReport} {
		match := pattern.FindStringSubmatch(stderr)
		if match != nil {
			return at(match[1], match[2], match[3])
		}
	}
	heading := sanitizerReport.FindStringSubmatchIndex(stderr)
	if heading == nil {
		return nil
	}
	what := stderr[heading[2]:heading[3]]
	if !isUndefined.MatchString(what) || what == "stack-overflow" {
		return nil // the sanitizer has trouble of its own
	}
	for _, frame := range reportFrame.FindAllStringSubmatch(stderr[heading[1]:], -1) {
		if isOwn(frame[1]) {
			return at(frame[1], frame[2], what)
		}
	}
	return &Undefined{What: what}
}
