package rules

import (
	"slices"
	"strings"
)

// Limits on one statement, so that a file cannot exhaust the stack or the memory.
const (
	maxTokens  = 1000
	maxChoices = 1000
)

// Parse reads a rule file, whose `pass` lines may name any of passes. Errors start with file, line and column.
func Parse(file, text string, passes []string) ([]*Rule, error) {
	all, err := statements(file, text)
	if err != nil {
		return nil, err
	}
	var rules []*Rule
	var pass string
	defined := map[string]Position{}
	for _, tokens := range all {
		head := tokens[0]
		if head.text == "pass" && tokens[1].text != ":" {
			pass = tokens[1].text
			if len(tokens) != 3 || !slices.Contains(passes, pass) {
				return nil, tokens[1].at.errorf("the passes that take rules are %s", strings.Join(passes, " and "))
			}
			continue
		}
		first, twice := defined[head.text]
		if twice {
			return nil, head.at.errorf("%s is already defined on line %d", head.text, first.Line)
		}
		defined[head.text] = head.at
		choices, err := expand(tokens)
		if err != nil {
			return nil, err
		}
		for _, choice := range choices {
			r, err := parseRule(choice)
			if err != nil {
				return nil, err
			}
			r.Pass, rules = pass, append(rules, r)
		}
	}
	return rules, nil
}

// expand returns a copy of a statement for each choice of its `for` clauses, without those clauses.
func expand(tokens []token) ([][]token, error) {
	if len(tokens) > maxTokens {
		return nil, tokens[0].at.errorf("a rule may have at most %d tokens", maxTokens)
	}
	end := tokens[len(tokens)-1]
	parts := split(tokens[:len(tokens)-1], "for")
	choices := [][]token{append(slices.Clone(parts[0]), end)}
	for _, clause := range parts[1:] {
		sides := split(clause, "in")
		if len(sides) != 2 {
			return nil, end.at.errorf("a for clause reads `for OP in and, or` or `for A/B in and/or, or/and`")
		}
		names := split(sides[0], "/")
		var next [][]token
		for _, row := range split(sides[1], ",") {
			values := split(row, "/")
			if len(values) != len(names) || slices.ContainsFunc(names, func(n []token) bool { return len(n) != 1 }) {
				return nil, append(row, end)[0].at.errorf("each choice needs one value for each name of its for clause")
			}
			for _, choice := range choices {
				next = append(next, substitute(choice, names, values))
			}
			if len(next) > maxChoices || len(next[len(next)-1]) > maxTokens {
				return nil, tokens[0].at.errorf("the for clauses give more than %d rules or %d tokens", maxChoices, maxTokens)
			}
		}
		choices = next
	}
	return choices, nil
}

func split(tokens []token, separator string) [][]token {
	var parts [][]token
	for {
		i := slices.IndexFunc(tokens, func(t token) bool { return t.text == separator })
		if i < 0 {
			return append(parts, slices.Clip(tokens))
		}
		parts, tokens = append(parts, tokens[:i:i]), tokens[i+1:]
	}
}

func substitute(tokens []token, names, values [][]token) []token {
	out := make([]token, 0, len(tokens))
	for at, t := range tokens {
		i := slices.IndexFunc(names, func(n []token) bool { return n[0].text == t.text })
		if i >= 0 && at > 0 {
			out = append(out, values[i]...)
		} else {
			out = append(out, t)
		}
	}
	return out
}

func parseRule(tokens []token) (*Rule, error) {
	p := parser{tokens: tokens}
	name := p.word("the name of a rule")
	r := &Rule{Name: name.text, At: name.at}
	p.expect(":")
	r.pattern = p.expression(0)
	p.expect("=>")
	r.replacement = p.expression(0)
	if p.accept("if") {
		r.guard = p.expression(0)
	}
	if p.peek().text != "" {
		p.fail("the end of the rule")
	}
	if p.err != nil {
		return nil, p.err
	}
	return r, r.check()
}
