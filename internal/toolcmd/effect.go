package toolcmd

import (
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Effect is what a pass or an option may do to the meaning of a program.
type Effect uint8

// The effects, from the least to the most.
const (
	Preserves Effect = iota
	// RelaxesFloats lets floating-point results differ, and nothing else.
	RelaxesFloats
	// Unlisted is the effect of whatever the table lacks.
	Unlisted
	// Changes is the effect of what exists to change a program, or changes how its code is called.
	Changes
)

//go:embed effects.txt
var effects string

// Effect returns the greatest effect among the command's options and passes, and the one that has it. A command
// that is not one of LLVM's tools must preserve meaning.
func (c Command) Effect() (most Effect, name string) {
	for _, setting := range c.settings() {
		effect := effectOf(setting)
		if effect > most {
			most, name = effect, setting
		}
	}
	return most, name
}

// Unvetted returns an option or pass that is not known to neither load code nor write files, or "".
func (c Command) Unvetted() string {
	for _, setting := range c.settings() {
		// A pass may take a pipeline of its own, and a later LLVM may add an option with a path that a wide pattern matches.
		_, value, _ := strings.Cut(setting, "=")
		if effectOf(setting) == Unlisted || strings.Contains(value, "pipeline") || strings.ContainsAny(value, "@/") {
			return setting
		}
	}
	return ""
}

// LoadsCode says which option of one of LLVM's tools would load code or more options from a file, or returns nil.
func (c Command) LoadsCode() error {
	for _, o := range c.Options {
		switch name := o.Name(); {
		case !c.Tool.Standard:
		case name == "" || strings.HasPrefix(o[len(o)-1], "@"):
			return fmt.Errorf("%q is not an option", o[len(o)-1])
		case name == "load" || strings.Contains(name, "plugin") || strings.Contains(name, "shared-lib"):
			return fmt.Errorf("%q loads code", o[0])
		}
	}
	return nil
}

// settings spells each pass, option and target feature as NAME or NAME=VALUE.
func (c Command) settings() (all []string) {
	if !c.Tool.Standard {
		return nil
	}
	add := func(name, value string) { all = append(all, strings.TrimSuffix(name+"="+value, "=")) }
	for _, p := range c.Pipeline() {
		add(p.Name(), p.Parameters())
	}
	for _, o := range c.WithoutFiles().Options {
		switch {
		case o.IsPipeline():
		case o.Name() == "":
			add("the word "+o[0], "")
		case o.Is("mattr"):
			for feature := range strings.SplitSeq(o.Value(), ",") {
				add(o.Name(), feature)
			}
		default:
			add(o.Name(), o.Value())
		}
	}
	return all
}

// effectOf returns the effect of the first pattern in the table that matches a setting.
func effectOf(setting string) (effect Effect) {
	for line := range strings.Lines(effects) {
		patterns := strings.Fields(line)
		switch {
		case len(patterns) == 0 || patterns[0] == "#":
		case strings.HasSuffix(patterns[0], ":"):
			effect = Effect(slices.Index([]string{"preserves:", "relaxes-floats:", "unlisted:", "changes:"}, patterns[0]))
		case slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, setting) }):
			return effect
		}
	}
	return Unlisted
}

// matches looks at a value only if the pattern has one. Otherwise -writes-to=a-limit would pass for a limit.
func matches(pattern, setting string) bool {
	if !strings.Contains(pattern, "=") {
		setting, _, _ = strings.Cut(setting, "=")
	}
	matched, _ := path.Match(pattern, setting) // a test checks the patterns
	return matched
}
