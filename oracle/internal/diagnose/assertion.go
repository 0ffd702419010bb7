package diagnose

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
)

// assertion is a tool's report of its own bug.
type assertion struct {
	text string
	// pass and function are set if the report names them.
	pass, function string
	// stack is the report's own stack, if it has one.
	stack    []frame
	overflow bool
	// afterwards says that the fault was noticed after it was made, so that LLVM's stack dump says nothing about it.
	afterwards bool
}

// assertionForm is one way to report a bug.
type assertionForm struct {
	// word is in every line that pattern matches.
	word    string
	pattern *regexp.Regexp
	// read returns no text if the line reports no bug after all.
	read func(match []string, l line) assertion
}

var assertionForms = []assertionForm{
	// glibc and libstdc++
	{"Assertion ", regexp.MustCompile(":\\d+: (?:(.*?): )?Assertion [`'](.*)' failed\\.$"),
		func(m []string, _ line) assertion { return failed(m[2], m[1]) }},
	// macOS and the BSDs
	{"Assertion ", regexp.MustCompile(`Assertion failed: \((.*)\), (?:function (.*), )?file .*, line \d+\.$`),
		func(m []string, _ line) assertion { return failed(m[1], m[2]) }},
	// musl
	{"Assertion ", regexp.MustCompile(`Assertion failed: (.*) \(.*: (.*): \d+\)$`),
		func(m []string, _ line) assertion { return failed(m[1], m[2]) }},
	// libc++
	{"assertion ", regexp.MustCompile(`:\d+: (?:libc\+\+ Hardening )?assertion (.*) failed: (.*)`),
		func(m []string, _ line) assertion { return failed(m[1]+` && "`+m[2]+`"`, "") }},
	{"UNREACHABLE executed", regexp.MustCompile(`UNREACHABLE executed(?: at (.*):\d+)?!$`), readUnreachable},
	{"*** Bad machine code: ", regexp.MustCompile(`^\*\*\* (Bad machine code: .*) \*\*\*$`), readMachineVerifier},
	{"Sanitizer: ", regexp.MustCompile(`(?:==ERROR|==WARNING|^WARNING): (\w+Sanitizer): (.*)`), readSanitizer},
	{"runtime error: ", regexp.MustCompile(`^(?:(.*?):\d+(?::\d+)?|<unknown>|\(.*\+0x[0-9a-f]+\)): runtime error: (.*)`), readUndefined},
	// libstdc++, then libc++
	{"terminate called ", regexp.MustCompile(`terminate called after throwing an instance of '(.*)'$`),
		func(m []string, l line) assertion {
			_, what, _ := strings.Cut(firstOf(l.after), "  what():")
			return uncaught(m[1], what)
		}},
	{"uncaught exception of type ", regexp.MustCompile(`terminating (?:due to|with) uncaught exception of type (.*?)(?:: (.*))?$`),
		func(m []string, _ line) assertion { return uncaught(m[1], m[2]) }},
	{"panicked at ", regexp.MustCompile(`^thread '.*' (?:\(\d+\) )?panicked at (.*):\d+:\d+:$`),
		func(m []string, l line) assertion {
			return assertion{text: placed("panic: "+withoutValues(firstOf(l.after)), fileName(m[1])), stack: rustStack(l.after)}
		}},
}

// MayAssert reports whether ReadMessage might find an Assertion. It is cheap enough to ask after every run.
func MayAssert(stderr []byte) bool {
	return slices.ContainsFunc(assertionForms, func(form assertionForm) bool { return bytes.Contains(stderr, []byte(form.word)) })
}

// firstAssertion finds the first report of a bug: later ones may only follow from it.
func firstAssertion(stderr string) (first assertion, found bool) {
	start := len(stderr)
	for _, form := range assertionForms {
		for l := range linesWith(stderr, form.word) {
			if len(l.before) >= start {
				break
			}
			match := form.pattern.FindStringSubmatch(l.text)
			if match != nil {
				a := form.read(match, l)
				if a.text != "" {
					first, found, start = a, true, len(l.before)
				}
			}
		}
	}
	return first, found
}

// failed words an assertion alike for all C libraries, some of which give only the function's last name.
func failed(condition, function string) assertion {
	name, _ := qualifiedName(function)
	name = name[strings.LastIndexByte(name, ':')+1:]
	return assertion{text: placed("Assertion `"+shorten(condition, longestMessage)+"' failed", name)}
}

// placed adds the function or file, which tells apart bugs with the same words.
func placed(text, place string) string {
	text = shorten(text, longestMessage+len("Assertion `' failed"))
	if place == "" {
		return text
	}
	return text + " in " + shorten(place, longestMessage)
}

func fileName(file string) string {
	_, name := path.Split(file)
	return name
}

var value = regexp.MustCompile(`-?\b(0x[0-9a-fA-F]+|\d+(\.\d+)?(e[-+]\d+)?)\b`)

// withoutValues hides the numbers and addresses of one run.
func withoutValues(text string) string { return value.ReplaceAllString(text, "N") }

func readUnreachable(m []string, l line) assertion {
	text := "UNREACHABLE executed"
	why := firstRemark(lastOf(l.before))
	if why != "" {
		text += ": " + withoutValues(why)
	}
	return assertion{text: placed(text, fileName(m[1]))}
}

func uncaught(exception, what string) assertion {
	if exception == "std::bad_alloc" {
		return assertion{}
	}
	text := "uncaught " + exception
	if what != "" {
		text += ": " + withoutValues(what)
	}
	return assertion{text: placed(text, "")}
}

func readMachineVerifier(m []string, l line) assertion {
	a := assertion{text: placed(m[1], ""), afterwards: true}
	function, named := strings.CutPrefix(firstOf(l.after), "- function:")
	if named {
		a.function = strings.TrimSpace(function)
	}
	const banner = "\n# After "
	at := strings.LastIndex(l.before, banner)
	if at >= 0 {
		a.pass = strings.TrimSuffix(firstOf(l.before[at+len(banner):]), ".")
	}
	return a
}

var (
	// sanitizerDetail matches what follows the kind of a fault.
	sanitizerDetail   = regexp.MustCompile(`(:? \(|:? on (unknown )?address|:? (on |at pc )?0x|: ).*`)
	sanitizerOutOfRAM = regexp.MustCompile(`out.of.memory|rss limit`)
)

func readSanitizer(m []string, l line) assertion {
	fault := withoutValues(sanitizerDetail.ReplaceAllString(m[2], ""))
	if sanitizerOutOfRAM.MatchString(fault) {
		return assertion{}
	}
	// A fatal error leaks and aborts on purpose.
	if m[1] == "LeakSanitizer" || fault == "ABRT" {
		_, fatal := fatalError(l.before)
		if fatal {
			return assertion{}
		}
	}
	report, _, _ := strings.Cut(l.after, "SUMMARY: ")
	a := assertion{stack: firstStack(report), overflow: fault == "stack-overflow"}
	var innermost string
	named := ownFrames(a.stack)
	if len(named) > 0 && !a.overflow {
		innermost = named[0].name
	}
	a.text = placed(m[1]+": "+fault, innermost)
	return a
}

// readUndefined reads UBSan's report, which has a stack only on request.
func readUndefined(m []string, l line) assertion {
	a := assertion{text: placed("UndefinedBehaviorSanitizer: "+withoutValues(m[2]), fileName(m[1]))}
	report, _, summed := strings.Cut(l.after, "SUMMARY: ")
	if summed || strings.HasPrefix(report, "    #0 ") {
		a.stack = firstStack(report)
	}
	return a
}
