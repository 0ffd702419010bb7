package lit

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// edit is one command of sed: it deletes the lines that it selects, or replaces text in them.
type edit struct {
	// address selects every line if it is nil.
	address *regexp.Regexp
	invert  bool
	// pattern is nil for a deletion.
	pattern     *regexp.Regexp
	replacement []byte
	global      bool
}

type edits []edit

func (script edits) apply(text []byte) (out []byte, _ error) {
lines:
	for line := range bytes.Lines(text) {
		line = bytes.TrimSuffix(line, []byte("\n"))
		for _, e := range script {
			switch {
			case e.address != nil && e.address.Match(line) == e.invert:
			case e.pattern == nil:
				continue lines
			default:
				line = e.replace(line)
				if len(out)+len(line) > largestText {
					return nil, errTooLarge
				}
			}
		}
		out = append(append(out, line...), '\n')
	}
	return out, nil
}

func (e edit) replace(line []byte) (out []byte) {
	most, done := 1, 0
	if e.global {
		most = -1
	}
	for _, at := range e.pattern.FindAllSubmatchIndex(line, most) {
		out = append(out, line[done:at[0]]...)
		out = e.pattern.Expand(out, e.replacement, line, at)
		done = at[1]
		if len(out) > largestText {
			break
		}
	}
	return append(out, line[done:]...)
}

// parseSed knows the commands s and d, each with at most a pattern as its address.
func parseSed(arguments []string) (script edits, files []string, err error) {
	var sources []string
	extended := false
	for i := 0; i < len(arguments); i++ {
		switch word := arguments[i]; {
		case word == "-E" || word == "-r":
			extended = true
		case word == "-e" && i+1 < len(arguments):
			i++
			sources = append(sources, arguments[i])
		case strings.HasPrefix(word, "-e"):
			sources = append(sources, word[2:])
		case strings.HasPrefix(word, "-"):
			return nil, nil, fmt.Errorf("it uses sed %s", word)
		case len(sources) == 0:
			sources = append(sources, word)
		default:
			files = append(files, word)
		}
	}
	for _, source := range sources {
		for rest := unescape(source); rest != ""; rest = strings.TrimLeft(rest, "; ") {
			var e edit
			e, rest, err = parseEdit(rest, extended)
			if err != nil {
				return nil, nil, fmt.Errorf("it uses sed %q: %w", unescape(source), err)
			}
			script = append(script, e)
		}
	}
	return script, files, nil
}

func parseEdit(source string, extended bool) (e edit, rest string, err error) {
	rest = strings.TrimSpace(source)
	if strings.HasPrefix(rest, "/") {
		var address string
		address, rest = delimited(rest[1:], '/')
		e.address, err = posixPattern(address, extended)
		if err != nil {
			return e, "", err
		}
		rest, e.invert = strings.CutPrefix(strings.TrimSpace(rest), "!")
	}
	after, ok := strings.CutPrefix(rest, "d")
	if ok {
		return e, after, nil
	}
	if len(rest) < 2 || rest[0] != 's' {
		return e, "", errors.New("only the commands s and d are followed")
	}
	delimiter := rest[1]
	pattern, rest := delimited(rest[2:], delimiter)
	replacement, rest := delimited(rest, delimiter)
	rest, e.global = strings.CutPrefix(rest, "g")
	e.replacement = template(replacement)
	e.pattern, err = posixPattern(pattern, extended)
	return e, rest, err
}

// delimited cuts text at the first delimiter that has no backslash.
func delimited(text string, delimiter byte) (field, rest string) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case delimiter:
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}

var (
	patternToken     = regexp.MustCompile(`\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|[(){}|+?]`)
	replacementToken = regexp.MustCompile(`\\.|[&$]`)
)

// posixPattern translates a regular expression. In a basic one, a backslash makes an operator of ( ) { } | + and ?.
func posixPattern(pattern string, extended bool) (*regexp.Regexp, error) {
	compiled, err := regexp.Compile(patternToken.ReplaceAllStringFunc(pattern, func(token string) string {
		switch {
		case token == `\<` || token == `\>`:
			return `\b`
		case extended || token[0] == '[':
			return token
		case len(token) == 1:
			return `\` + token
		case strings.ContainsAny(token[1:], "(){}|+?"):
			return token[1:]
		}
		return token
	}))
	if err == nil {
		compiled.Longest()
	}
	return compiled, err
}

// template spells a replacement for [regexp.Regexp.Expand].
func template(replacement string) []byte {
	return []byte(replacementToken.ReplaceAllStringFunc(replacement, func(token string) string {
		switch last := token[len(token)-1:]; {
		case token == "&":
			return "${0}"
		case last == "$":
			return "$$"
		case last >= "0" && last <= "9":
			return "${" + last + "}"
		case last == "n":
			return "\n"
		case last == "t":
			return "\t"
		}
		return token[1:]
	}))
}

// parseGrep knows grep with one pattern, -v and -E.
func parseGrep(arguments []string) (script edits, files []string, err error) {
	e, extended := edit{invert: true}, false
	for _, word := range arguments {
		switch {
		case word == "-v":
			e.invert = false
		case word == "-E":
			extended = true
		case strings.HasPrefix(word, "-"):
			return nil, nil, fmt.Errorf("it uses grep %s", word)
		default:
			files = append(files, word)
		}
	}
	if len(files) == 0 {
		return nil, nil, errors.New("its grep has no pattern")
	}
	e.address, err = posixPattern(unescape(files[0]), extended)
	return edits{e}, files[1:], err
}
