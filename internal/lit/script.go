package lit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// line is a RUN line with its continuations joined and the test's own substitutions made.
type line struct {
	number int
	text   string
	// unmet is the condition of an %if whose branch is left out although it names a compiler.
	unmet string
	err   error
}

const (
	// percent stands for %% until every substitution has been made.
	percent = "\x01"
	// longestLine stops definitions that double each other.
	longestLine = 1 << 16
)

var (
	directivePattern  = regexp.MustCompile(`^[ \t]*(?:;+|//+|#+)[ \t]*(RUN:|DEFINE:|REDEFINE:|END\.\s*$)(.*)`)
	lineNumberPattern = regexp.MustCompile(`%\(line *(?:[+-] *\d+)?\)`)
)

type definition struct{ name, value string }

// script returns the RUN lines of a text.
func script(text []byte) (lines []line) {
	var definitions []definition
	for _, d := range directives(text) {
		name, value, _ := strings.Cut(d.text, "=")
		defined := definition{strings.TrimSpace(name), strings.TrimSpace(value)}
		switch i := slices.IndexFunc(definitions, func(d definition) bool { return d.name == defined.name }); {
		case d.keyword == "RUN:":
			d.expand(definitions)
			lines = append(lines, d.line)
		case !strings.HasPrefix(defined.name, "%{"):
		case i >= 0:
			definitions[i] = defined
		default:
			// The latest is expanded first, so that it can use the earlier ones.
			definitions = slices.Insert(definitions, 0, defined)
		}
	}
	return lines
}

type directive struct {
	keyword string
	line
}

// directives joins each line that ends in a backslash to the next of its kind.
func directives(text []byte) (all []directive) {
	number, continued := 0, false
	for content := range bytes.Lines(text) {
		number++
		if !bytes.Contains(content, []byte("RUN:")) && !bytes.Contains(content, []byte("DEFINE:")) && !bytes.Contains(content, []byte("END.")) {
			continue // far quicker than the pattern
		}
		match := directivePattern.FindSubmatch(content)
		if match == nil {
			continue
		}
		keyword := string(match[1])
		if strings.HasPrefix(keyword, "END.") {
			break
		}
		if !continued || all[len(all)-1].keyword != keyword {
			all = append(all, directive{keyword, line{number: number}})
		}
		last := &all[len(all)-1]
		var rest string
		rest, continued = strings.CutSuffix(strings.TrimRightFunc(string(match[2]), unicode.IsSpace), `\`)
		if len(last.text) <= longestLine {
			last.join(strings.ReplaceAll(rest, "%%", percent))
		}
	}
	return all
}

// join continues a directive. As in lit, a command keeps the space around the backslash, and a definition gets one space.
func (d *directive) join(rest string) {
	if d.keyword == "RUN:" {
		d.text += rest
		return
	}
	d.text = strings.TrimSpace(d.text) + " " + strings.TrimSpace(rest)
}

var errTooLong = fmt.Errorf("it is longer than %d KiB", longestLine>>10)

func (l *line) expand(definitions []definition) {
	for _, d := range definitions {
		if len(l.text)+strings.Count(l.text, d.name)*len(d.value) > longestLine {
			l.err = errTooLong
			return
		}
		l.text = strings.ReplaceAll(l.text, d.name, d.value)
	}
	if len(l.text) > longestLine {
		l.err = errTooLong
		return
	}
	l.text, l.err = l.branches(lineNumberPattern.ReplaceAllString(l.text, fmt.Sprint(l.number)))
}

var compilerName = regexp.MustCompile(`(?:^|[\s|&;(])(?:opt|llc|mlir-opt)\b`)

// branches replaces each `%if CONDITION %{ A %} %else %{ B %}` by A or B.
func (l *line) branches(text string) (string, error) {
	for {
		before, rest, found := strings.Cut(text, "%if ")
		if !found {
			return text, nil
		}
		condition, rest, _ := strings.Cut(rest, "%{")
		taken, rest, closed := block(rest)
		other := ""
		after, ok := strings.CutPrefix(strings.TrimSpace(rest), "%else")
		if ok && closed {
			other, rest, closed = block(strings.TrimPrefix(strings.TrimSpace(after), "%{"))
		}
		if !closed {
			return "", errors.New("its %if is not closed")
		}
		if !holds(condition) {
			if compilerName.MatchString(taken) && !compilerName.MatchString(other) {
				l.unmet = cmp.Or(l.unmet, strings.TrimSpace(condition))
			}
			taken = other
		}
		text = before + taken + rest
	}
}

var bracePattern = regexp.MustCompile(`%\{[\w:/-]+\}|%\{|%\}`)

// block cuts text at the %} that closes a block which is already open.
func block(text string) (inside, rest string, closed bool) {
	depth := 1
	for _, at := range bracePattern.FindAllStringIndex(text, -1) {
		switch text[at[0]:at[1]] {
		case "%{":
			depth++
		case "%}":
			depth--
			if depth == 0 {
				return text[:at[0]], text[at[1]:], true
			}
		}
	}
	return "", "", false
}
