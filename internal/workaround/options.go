package workaround

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// An option is one of LLVM's.
type option struct {
	name, description string
	// kind is what the help shows for its value, such as "uint". It is empty for a boolean.
	kind string
	// value is empty if the compiler does not print it.
	value string
}

// options holds all that a compiler has said of its flags.
type options struct {
	compiler Compiler
	llvm     []option
	own      map[string][]string
}

var (
	helpLine  = regexp.MustCompile(`(?m)^  --?([\w.-]+)(?:\[?=<(.*?)>\]?)? +- (.*)`)
	valueLine = regexp.MustCompile(`(?m)^  --?([\w.-]+) += (\d+) `)
)

// options asks the compiler. It prints values only when it compiles, so it also gets words with which that works.
func (s Search) options(ctx context.Context, working []string) options {
	values := map[string]string{}
	for _, match := range valueLine.FindAllStringSubmatch(s.Ask(ctx, slices.Concat(working, s.Compiler.spell("-print-all-options"))), -1) {
		values[match[1]] = match[2]
	}
	known := options{compiler: s.Compiler, own: s.ownSwitches(ctx)}
	for _, match := range helpLine.FindAllStringSubmatch(s.Ask(ctx, s.Compiler.spell("--help-hidden")), -1) {
		if !s.isForeign(match[1]) && !unhelpful.MatchString(match[1]) {
			known.llvm = append(known.llvm, option{name: match[1], kind: match[2], description: match[3], value: values[match[1]]})
		}
	}
	return known
}

// unhelpful matches the options that only print, or that would hide a failure and not avoid it.
var unhelpful = regexp.MustCompile(`verif|print|dump|debug|view|stats|remark|stress|force|verbos`)

// isForeign reports whether an option is named after another back end.
func (s Search) isForeign(name string) bool {
	first, _, _ := strings.Cut(name, "-")
	machine := toolcmd.MachineOf(first)
	return len(machine.Arches) > 0 && machine.Name != s.Machine
}

// mostEach bounds how many flags of one kind are tried for a pass, since each that fails takes its whole time.
const mostEach = 4

// switches returns the flags that may turn a pass off: the compiler's own, which last longest, and then LLVM's.
func (o options) switches(pass string) (flags [][]string) {
	terms := termsOfPass(pass)
	for _, name := range slices.Sorted(maps.Keys(o.own)) {
		extra, named := terms.name(name)
		if named && extra == 0 {
			flags = append(flags, o.own[name])
		}
	}
	var found []ranked
	for _, opt := range o.llvm {
		extra, named := terms.name(opt.name)
		word := opt.off()
		if word != "" && (named && extra == 0 || opt.isSwitch() && terms.describes(opt.description)) {
			found = append(found, ranked{word, extra})
		}
	}
	flags = append(flags, o.best(found)...)
	if slices.ContainsFunc(o.llvm, func(opt option) bool { return opt.name == "opt-disable" }) && !strings.Contains(pass, " ") {
		flags = append(flags, o.compiler.spell("-opt-disable="+pass))
	}
	return flags
}

var bound = regexp.MustCompile(`limit|threshold|max|depth|budget|cutoff|cap\b`)

// limits returns the flags that may make a pass or an analysis do less: a lower bound, or a part of it turned off.
func (o options) limits(t terms) [][]string {
	var bounds, parts []ranked
	for _, opt := range o.llvm {
		extra, named := t.name(opt.name)
		switch {
		case !named:
		case opt.kind != "" && bound.MatchString(opt.name) && opt.value != "0":
			bounds = append(bounds, ranked{"-" + opt.name + "=" + opt.lowered(), extra})
		case extra > 0 && opt.off() != "":
			parts = append(parts, ranked{opt.off(), extra})
		}
	}
	return append(o.best(bounds), o.best(parts)...)
}

// isSwitch reports whether the option's name says that it turns something on or off.
func (opt option) isSwitch() bool { return strings.Contains(opt.name, "enable") || opt.isNegative() }

func (opt option) isNegative() bool {
	return strings.Contains(opt.name, "disable") || strings.HasPrefix(opt.name, "no-")
}

// off returns the word that turns off what a boolean stands for, or "" if that is off already.
func (opt option) off() string {
	switch {
	case opt.kind != "":
	case opt.isNegative() && opt.value != "1":
		return "-" + opt.name
	case !opt.isNegative() && (opt.value == "1" || opt.value == "" && opt.isSwitch()):
		return "-" + opt.name + "=false"
	}
	return ""
}

// lowered returns a bound that is low enough to end a blow-up, yet leaves the pass its easy cases.
func (opt option) lowered() string {
	const share, most, unknown = 8, 64, "2"
	value, err := strconv.Atoi(opt.value)
	if err != nil {
		return unknown
	}
	return strconv.Itoa(min(most, value/share))
}

// A ranked option has that many words in its name beside those of the pass.
type ranked struct {
	word  string
	extra int
}

// best spells the options that are named most plainly.
func (o options) best(found []ranked) (flags [][]string) {
	slices.SortStableFunc(found, func(a, b ranked) int { return a.extra - b.extra })
	for _, r := range found[:min(mostEach, len(found))] {
		flags = append(flags, o.compiler.spell(r.word))
	}
	return flags
}
