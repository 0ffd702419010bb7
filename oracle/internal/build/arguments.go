package build

import (
	"slices"
	"strings"
)

// arguments are the words of a compiler's command line after the program. In the names that its methods take, "-o "
// has its value in the next word, "-O*" in the rest of its own, and "-g" has none.
type arguments []string

// match returns how many words the option at the start takes, if it has one of the names, and its value.
func (a arguments) match(names []string) (words int, value string) {
	for _, name := range names {
		switch stem := name[:len(name)-1]; {
		case strings.HasSuffix(name, " ") && a[0] == stem && len(a) > 1:
			return 2, a[1]
		case strings.HasSuffix(name, "*") && strings.HasPrefix(a[0], stem):
			return 1, a[0][len(stem):]
		case a[0] == name:
			return 1, ""
		}
	}
	return 0, ""
}

// rewrite replaces the words of each named option by what change returns.
func (a arguments) rewrite(names []string, change func(words []string, value string) []string) (changed arguments) {
	for len(a) > 0 {
		n, value := a.match(names)
		if n > 0 {
			changed = append(changed, change(slices.Clone(a[:n]), value)...)
		} else {
			n = 1
			if a[0] == "-mllvm" && len(a) > 1 {
				n = 2 // that option is LLVM's, whatever it looks like
			}
			changed = append(changed, a[:n]...)
		}
		a = a[n:]
	}
	return changed
}

func (a arguments) without(names ...string) arguments {
	return a.rewrite(names, func([]string, string) []string { return nil })
}

func (a arguments) only(names ...string) (kept arguments) {
	a.rewrite(names, func(words []string, _ string) []string {
		kept = append(kept, words...)
		return nil
	})
	return kept
}

func (a arguments) values(names ...string) (values []string) {
	a.rewrite(names, func(_ []string, value string) []string {
		values = append(values, value)
		return nil
	})
	return values
}

// value returns that of the last of the named options, or "".
func (a arguments) value(names ...string) string {
	values := a.values(names...)
	if len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// withValues gives each named option the value that change returns.
func (a arguments) withValues(names []string, change func(value string) string) arguments {
	return a.rewrite(names, func(words []string, value string) []string {
		last := len(words) - 1
		words[last] = strings.TrimSuffix(words[last], value) + change(value)
		return words
	})
}

func (a arguments) plus(words ...string) arguments { return slices.Concat(a, words) }

// option spells an option of opt or llc, or nothing if it has no value.
func option(name string, values ...string) []string {
	value := strings.Join(values, ",")
	if value != "" {
		return []string{"-" + name + "=" + value}
	}
	return nil
}
