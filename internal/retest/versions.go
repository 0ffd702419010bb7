package retest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Attempt returns the row of one build in a table of versions.
func (r Retest) Attempt(target, version string) verdict.Attempt {
	a := verdict.Attempt{Target: target, Version: version, Verdict: r.Result.Verdict, Reason: r.Result.Reason, Answer: r.Answer}
	if r.Answer == verdict.FailsOtherwise {
		a.Reason = r.Why()
	}
	return a
}

// Untried returns the row of a build that could not be run.
func Untried(target string, why error) verdict.Attempt {
	return cannotTell(why.Error()).Attempt(target, "")
}

var versionNumber = regexp.MustCompile(`(\d+)\.(\d+)(?:\.(\d+))?`)

// release returns the numbers of a version, or none.
func release(version string) (numbers []int) {
	match := versionNumber.FindStringSubmatch(version)
	if match != nil {
		for _, digits := range match[1:] {
			n, _ := strconv.Atoi(digits) // 0 if there are none
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// OldestFirst sorts a table of versions. Builds of one version keep their order, and those with none come first.
func OldestFirst(table []verdict.Attempt) []verdict.Attempt {
	return slices.SortedStableFunc(slices.Values(table), func(a, b verdict.Attempt) int {
		return slices.Compare(release(a.Version), release(b.Version))
	})
}

// boundary returns the first row of a table that fails, and the last before it that passes. Either may be nil.
func boundary(table []verdict.Attempt) (passes, fails *verdict.Attempt) {
	for _, a := range OldestFirst(table) {
		if a.Answer == verdict.Fails {
			return passes, &a
		}
		if a.Answer == verdict.Passes {
			passes = &a
		}
	}
	return nil, nil
}

// Regression returns the major number of the first version that fails, if an older one passes.
func Regression(table []verdict.Attempt) string {
	passes, fails := boundary(table)
	if passes == nil || release(fails.Version) == nil {
		return ""
	}
	return strconv.Itoa(release(fails.Version)[0])
}

// Summary says which version of a table is the first that fails, or returns "" if there is nothing to compare.
// Each name goes through quote.
func Summary(table []verdict.Attempt, quote func(string) string) string {
	name := func(a *verdict.Attempt) string { return quote(cmp.Or(a.Version, a.Target)) }
	switch passes, fails := boundary(table); {
	case fails == nil || len(table) < 2:
		return ""
	case passes == nil:
		return fmt.Sprintf("The first version that fails is %s. No older one was seen to pass.", name(fails))
	default:
		return fmt.Sprintf("The first version that fails is %s. The last before it that passes is %s.", name(fails), name(passes))
	}
}

// Describe returns a table of versions as indented lines for a terminal.
func Describe(table []verdict.Attempt) string {
	var b strings.Builder
	for _, v := range OldestFirst(table) {
		fmt.Fprintf(&b, "  %-10s %s", v.Target, v.Answer)
		if v.Version != "" {
			fmt.Fprintf(&b, " in %s", v.Version)
		}
		if v.Reason != "" && (v.Answer == verdict.CannotTell || v.Answer == verdict.FailsOtherwise) {
			fmt.Fprintf(&b, " (%s)", v.Reason)
		}
		if v.Growth != "" {
			b.WriteString(": " + v.Growth)
		}
		b.WriteString("\n")
	}
	summary := Summary(table, func(name string) string { return name })
	if summary != "" {
		b.WriteString("  " + summary + "\n")
	}
	return b.String()
}
