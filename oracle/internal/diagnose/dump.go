// Package diagnose reads what LLVM's tools print when they fail.
package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Dump is where a tool was when it was stopped.
type Dump struct {
	// Pass is a name from a pipeline, a class, or the legacy pass manager's description, whichever the tool gave.
	Pass string
	// Function is spelled as the tool prints it: without a sigil, and mostly without quotes.
	Function string
	// Frames names the functions on the stack, innermost first, without the tool's own plumbing.
	// Without a symbolizer only the exported ones have names.
	Frames []string
	// Sources has file:line for each of Frames, or "" where it is not known. It is nil if none is.
	Sources []string
	// Overflow says that the stack was too deep to print. Frames then lists what recurses, sorted.
	Overflow bool
	// Whole says that the stack was printed down to the start of the program, or as far as it can be.
	Whole bool
}

var (
	newPassLine    = regexp.MustCompile(`^\d+\.\tRunning pass "(.*)" on (\w+) "(.*)"`)
	legacyPassLine = regexp.MustCompile(`^\d+\.\tRunning pass '(.*)' on (function|module|basic block) '[@%]?(.*)'`)
	// MLIR names a pass only when it is asked for a reproducer.
	mlirPassLine = regexp.MustCompile("Pipeline failed while executing \\[?`(.*?)` on '.*?' operation(?:: @([^\\s:,\\]]+))?")
	passFrame    = regexp.MustCompile(`(\w+Pass)::run$`)
)

// printedFrames is the most frames that LLVM prints, not counting inlined ones.
const printedFrames = 256

// ReadDump reads a stack dump, or the stack in a sanitizer's report. Tools that name no pass there may have been
// asked to log their passes instead.
func ReadDump(stderr string) (d Dump) {
	d.readLog(stderr)
	_, dump, found := strings.Cut(stderr, "\nStack dump")
	if !found {
		_, dump, _ = strings.Cut(stderr, "rustc interrupted by SIG")
	}
	inPipeline := d.readPasses(dump)

	stack := firstStack(dump)
	d.Whole = slices.ContainsFunc(stack, isOutermost)
	d.Overflow = !d.Whole && len(stack) >= printedFrames || strings.Contains(dump, "overflowed its stack")
	a, _ := firstAssertion(stderr)
	if len(a.stack) > 0 {
		stack, d.Overflow, d.Whole = a.stack, a.overflow, true
	}
	d.Whole = d.Whole || d.Overflow
	d.Pass, d.Function = cmp.Or(a.pass, d.Pass), cmp.Or(a.function, d.Function)
	switch {
	case a.afterwards:
	case d.Overflow:
		d.setFrames(recursing(stack))
	default:
		d.setFrames(ownFrames(stack))
	}
	if inPipeline && d.Pass == "" {
		d.Pass = passOnStack(d.Frames)
	}
	return d
}

// ReadStopped is ReadDump for a tool that a tracer has ended, given its lines on what is running and its frames.
func ReadStopped(stderr string, running, frames []string) Dump {
	d := Dump{Frames: frames, Whole: true}
	d.readLog(stderr)
	var numbered strings.Builder
	for i, line := range running {
		fmt.Fprintf(&numbered, "%d.\t%s\n", i, strings.TrimSpace(line))
	}
	d.readPasses(numbered.String())
	if d.Pass == "" {
		d.Pass = passOnStack(frames)
	}
	return d
}

// OwnFunctions names a stack of mangled symbols as a dump's Frames does.
func OwnFunctions(symbols []string) []string {
	stack := make([]frame, len(symbols))
	for i, symbol := range symbols {
		stack[i] = named(symbol, "")
	}
	var d Dump
	d.setFrames(ownFrames(stack))
	return d.Frames
}

func isOutermost(f frame) bool {
	return f.inC && (strings.Contains(f.name, "_start") || f.name == "start" || strings.HasPrefix(strings.TrimLeft(f.name, "_"), "clone"))
}

func (d *Dump) readLog(stderr string) {
	const start = "Running pass: "
	at := strings.LastIndex(stderr, start)
	if at >= 0 {
		match := newLogLine.FindStringSubmatch(lastOf(stderr[:at+len(start)]) + firstOf(stderr[at+len(start):]))
		if match != nil {
			d.Pass = match[1]
			if !strings.ContainsAny(match[2], "[( ") { // not a module, a cycle of calls or a loop
				d.Function = match[2]
			}
		}
	}
	for l := range linesWith(stderr, "Pipeline failed while executing ") {
		match := mlirPassLine.FindStringSubmatch(l.text)
		if match != nil {
			d.Pass, d.Function = match[1], match[2]
		}
	}
}

// readPasses reads the passes that a dump lists, outermost first. It reports whether the innermost is a whole
// pipeline, as it is under llc's new pass manager.
func (d *Dump) readPasses(dump string) (inPipeline bool) {
	logged := d.Pass
	for l := range linesWith(dump, ".\tRunning pass ") {
		match, legacy := newPassLine.FindStringSubmatch(l.text), legacyPassLine.FindStringSubmatch(l.text)
		switch {
		case match != nil:
			// Drop the parameters, and the adaptors around the pass.
			name := withoutBrackets(match[1])
			d.Pass = strings.TrimRight(name[strings.LastIndexByte(name, '(')+1:], ")")
			inPipeline = strings.Contains(name, ",")
			if inPipeline {
				d.Pass = logged
			}
		case legacy != nil:
			match, d.Pass, inPipeline = legacy, legacy[1], false
		default:
			continue
		}
		if match[2] == "function" {
			d.Function = match[3]
		}
	}
	return inPipeline
}

// passOnStack returns the class of the outermost pass that is running, or "".
func passOnStack(frames []string) string {
	for _, name := range slices.Backward(frames) {
		match := passFrame.FindStringSubmatch(name)
		if match != nil {
			return match[1]
		}
	}
	return ""
}

func (d *Dump) setFrames(frames []frame) {
	known := slices.ContainsFunc(frames, func(f frame) bool { return f.source != "" })
	for _, f := range frames {
		d.Frames = append(d.Frames, f.name)
		if known {
			d.Sources = append(d.Sources, f.source)
		}
	}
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

// Shared returns the outer frames that two stacks have in common.
func Shared(a, b []string) []string {
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return a[len(a)-n:]
}
