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
	if match := versionNumber.FindStringSubmatch(version); match != nil {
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

// Summary says which version of a table is the first that fails, or returns "" if there is nothing to compare.
// Each name goes through quote.
func Summary(table []verdict.Attempt, quote func(string) string) string {
	table = OldestFirst(table)
	first := slices.IndexFunc(table, func(a verdict.Attempt) bool { return a.Answer == verdict.Fails })
	if first < 0 || len(table) < 2 {
		return ""
	}
	name := func(i int) string { return quote(cmp.Or(table[i].Version, table[i].Target)) }
	for i := first - 1; i >= 0; i-- {
		if table[i].Answer == verdict.Passes {
			return fmt.Sprintf("The first version that fails is %s. The last before it that passes is %s.", name(first), name(i))
		}
	}
	return fmt.Sprintf("The first version that fails is %s. No older one was seen to pass.", name(first))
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
	if summary := Summary(table, func(name string) string { return name }); summary != "" {
		b.WriteString("  " + summary + "\n")
	}
	return b.String()
}
