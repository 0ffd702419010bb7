package rebuild

import (
	"slices"
	"strings"
)

// An argument is one word of a command, with the next if that is its value.
type argument []string

// group pairs each of the named options with its value.
func group(words []string, valued ...string) (all []argument) {
	for len(words) > 0 {
		n := 1
		if len(words) > 1 && slices.Contains(valued, words[0]) {
			n = 2
		}
		all, words = append(all, words[:n:n]), words[n:]
	}
	return all
}

// value returns what follows the option's name, in the same word or the next, if the argument is that option.
func (a argument) value(name string) (string, bool) {
	if len(a) == 2 {
		return a[1], a[0] == name
	}
	rest, found := strings.CutPrefix(a[0], name)
	return strings.TrimPrefix(rest, "="), found
}

// startsWith reports whether the argument's first word has one of the prefixes.
func (a argument) startsWith(prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(a[0], prefix) })
}
