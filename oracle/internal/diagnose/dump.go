// Package diagnose reads what LLVM's tools print when they fail.
package diagnose

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// Dump is where a tool was when it was stopped.
type Dump struct {
	Pass string
	// Function is spelled as the tool prints it: without a sigil, and mostly without quotes.
	Function string
	// Frames names the exported functions on the stack, innermost first, without the tool's own plumbing.
	Frames []string
	// Overflow says that the stack was too deep to print. Frames then lists what recurses, sorted.
	Overflow bool
	// Whole says that the stack was printed down to the start of the program, or as far as it can be.
	Whole bool
}

var (
	newPassLine    = regexp.MustCompile(`(?m)^\d+\.\tRunning pass "(.*)" on (\w+) "(.*)"`)
	legacyPassLine = regexp.MustCompile(`(?m)^\d+\.\tRunning pass '(.*)' on (function|module|basic block) '[@%]?(.*)'`)
	passLogLine    = regexp.MustCompile(`(?m)^ *Running pass: (\S+) on (.*?)(?: \(\d+ \w+\))?$`)
	frameLine      = regexp.MustCompile(`(?m)^\d+ +\S+ +0x[0-9a-f]+(?: (.*) \+ \d+)?$`)
	// LLVM 14 prints the C library's form, with mangled names.
	mangledFrameLine = regexp.MustCompile(`(?m)^\S+\((\w*)\+0x[0-9a-f]+\)\[0x[0-9a-f]+\]$`)
	plumbing         = regexp.MustCompile(`^(sys::|report_?[fF]atal|report_bad_alloc|llvm_unreachable|install_out_of|` +
		`legacy::|detail::Pass|mlir::detail::OpToOp|mlir::MlirOpt|mlir::splitAnd|mlir::PassManager|mlir::ParallelDiag|std::|operator (new|delete)|` +
		`runPassPipeline|optMain|MachineFunctionPass::)|Pass(Manager|Adaptor)::|^(Devirt\w+|ModuleInlinerWrapperPass)::run`)
)

// printedFrames is the most frames that LLVM prints.
const printedFrames = 256

// ReadDump reads a stack dump. Tools that name no pass there may have been asked to log their passes instead.
func ReadDump(stderr string) (d Dump) {
	if logged := passLogLine.FindAllStringSubmatch(stderr[max(0, len(stderr)-1<<16):], -1); len(logged) > 0 {
		d.Pass, d.Function = logged[len(logged)-1][1], logged[len(logged)-1][2]
		if strings.ContainsAny(d.Function, "[( ") {
			d.Function = "" // a module, a cycle of calls or a loop
		}
	}
	_, dump, found := strings.Cut(stderr, "\nStack dump")
	if !found {
		return d
	}
	for _, line := range slices.Concat(newPassLine.FindAllStringSubmatch(dump, -1), legacyPassLine.FindAllStringSubmatch(dump, -1)) {
		if d.Pass = passName(line[1]); line[2] == "function" {
			d.Function = line[3]
		}
	}
	d.Frames, d.Overflow = readFrames(dump)
	d.Whole = d.Overflow || strings.Contains(dump, "_start")
	return d
}

// passName drops a pass's parameters, and the adaptors around it.
func passName(printed string) string {
	if strings.Contains(printed, " ") {
		return printed // the legacy pass manager's own description
	}
	name := withoutBrackets(printed)
	return strings.TrimRight(name[strings.LastIndexByte(name, '(')+1:], ")")
}

func withoutBrackets(s string) string {
	var b strings.Builder
	depth := 0
	for _, c := range s {
		switch {
		case c == '<':
			depth++
		case c == '>' && depth > 0:
			depth--
		case depth == 0:
			b.WriteRune(c)
		}
	}
	return b.String()
}

func readFrames(dump string) (frames []string, overflow bool) {
	lines := frameLine.FindAllStringSubmatch(dump, -1)
	if len(lines) == 0 {
		lines = mangledFrameLine.FindAllStringSubmatch(dump, -1)
	}
	for _, line := range lines {
		if name := functionName(demangle.Filter(line[1])); name != "" {
			frames = append(frames, name)
		}
	}
	if len(lines) < printedFrames {
		return slices.Compact(frames), false
	}
	// Where a recursion overflows is chance; what recurses is not.
	recursing := frames[len(frames)/2:]
	slices.Sort(recursing)
	return slices.Compact(recursing), true
}

// functionName returns a C++ function's name alone, or "" for C functions and plumbing.
func functionName(signature string) string {
	name, _, isCxx := strings.Cut(withoutBrackets(strings.ReplaceAll(signature, "(anonymous namespace)::", "")), "(")
	if !strings.Contains(name, "operator") {
		name = name[strings.LastIndexByte(name, ' ')+1:] // a template has its return type in front
	}
	if name = strings.TrimPrefix(name, "llvm::"); !isCxx || plumbing.MatchString(name) {
		return ""
	}
	return name
}

// Shared returns the outer frames that two stacks have in common.
func Shared(a, b []string) []string {
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return a[len(a)-n:]
}
