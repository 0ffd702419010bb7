package lit

import (
	"go/build/constraint"
	"regexp"
	"runtime"
	"strings"
)

var featurePattern = regexp.MustCompile(`(?:\{\{.*?\}\}|[-+=.\w])+`)

// holds evaluates the condition of an %if, whose grammar is that of Go's build constraints.
func holds(condition string) bool {
	decided := featurePattern.ReplaceAllStringFunc(condition, func(feature string) string {
		if hasFeature(feature) {
			return "yes"
		}
		return "no"
	})
	expression, err := constraint.Parse("//go:build " + decided)
	return err == nil && expression.Eval(func(tag string) bool { return tag == "yes" })
}

// hasFeature assumes a release build with every back end. A compiler that lacks one says so when it is run.
func hasFeature(name string) bool {
	return name == "true" || name == "default_triple" || name == "system-"+runtime.GOOS || strings.HasSuffix(name, "-registered-target")
}
