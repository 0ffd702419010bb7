package workaround

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// terms are the ways in which options may name a part of LLVM. Each is a set of stems that must all occur.
type terms [][]string

var word = regexp.MustCompile(`[A-Z]+[a-z0-9]*|[a-z0-9]+`)

// stems splits a name or a sentence into words, without those that any option may have.
func stems(text string) (all []string) {
	// Five letters are enough to tell words apart, and make "vectorize" and "vectorizer" one.
	const letters = 5
	for _, w := range word.FindAllString(text, -1) {
		w = strings.ToLower(w)
		if !slices.Contains([]string{"pass", "simple", "full", "loop", "loops", "enable", "disable", "no", "llvm", "the", "impl"}, w) {
			all = append(all, w[:min(letters, len(w))])
		}
	}
	return all
}

// termsOfPass has the pass's name, its class and its description, and their initials, as "lsr" is.
func termsOfPass(pass string) (t terms) {
	for _, spelling := range append([]string{pass}, toolcmd.PassSpellings(pass)...) {
		t = t.with(stems(spelling))
		var initials string
		for _, w := range word.FindAllString(strings.TrimSuffix(spelling, "Pass"), -1) {
			initials += strings.ToLower(w[:1])
		}
		if len(initials) > 2 {
			t = t.with([]string{initials})
		}
	}
	// The options of a pass often go by a short form, as those of slp-vectorizer do.
	own := stems(pass)
	if len(own) > 1 && len(own[0]) == 3 {
		t = t.with(own[:1])
	}
	return t
}

// termsOfFrames has the classes of some calls, such as ScalarEvolution, and the methods that are one word.
func termsOfFrames(frames []string) (t terms) {
	for _, frame := range frames {
		class, method, _ := strings.Cut(frame, "::")
		if !strings.HasSuffix(class, "Pass") {
			t = t.with(stems(class))
		}
		own := stems(method)
		if len(own) == 1 && len(own[0]) > len("run") {
			t = t.with(own)
		}
	}
	return t
}

func (t terms) with(term []string) terms {
	if len(term) == 0 || slices.ContainsFunc(t, func(other []string) bool { return slices.Equal(other, term) }) {
		return t
	}
	return append(t, term)
}

// name reports whether a name holds one of the terms, and how many other words it has.
func (t terms) name(name string) (extra int, named bool) {
	own := stems(name)
	extra = len(own)
	for _, term := range t {
		if holds(own, term) {
			extra, named = min(extra, max(0, len(own)-len(term))), true
		}
	}
	return extra, named
}

// describes reports whether a sentence holds a term of several words. One word would match too much.
func (t terms) describes(sentence string) bool {
	own := stems(sentence)
	return slices.ContainsFunc(t, func(term []string) bool { return len(term) > 1 && holds(own, term) })
}

func holds(words, term []string) bool {
	return !slices.ContainsFunc(term, func(stem string) bool { return !slices.Contains(words, stem) })
}
