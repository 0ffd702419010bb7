package diagnose

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// LoggedPass is one run of a pass, as a tool that was asked to has logged it.
type LoggedPass struct {
	// Offset is where its line starts in the log.
	Offset int
	// Pass is spelled as the tool prints it. Function is empty for a pass over the module.
	Pass, Function string
	// Before and After count the function's instructions, or are 0 where the log does not say.
	Before, After int
	// OnLoop says that the new pass manager ran it on one loop.
	OnLoop bool
}

var (
	newLogLine    = regexp.MustCompile(`^ *Running pass: (\S+) on (.*?)(?: \((\d+) (\w+)\))?$`)
	legacyLogLine = regexp.MustCompile(`^\[.*\] 0x\w+ +Executing Pass '(.*)' on (\w+)[\w ]* '(.*)'\.\.\.$`)
	sizeRemark    = regexp.MustCompile(`: Function: (.*): (?:IR|MI) [Ii]nstruction count changed from (\d+) to (\d+);`)
)

// ReadPassLog reads what -debug-pass-manager or -debug-pass=Executions has printed.
func ReadPassLog(log string) []LoggedPass {
	r := logReader{sizes: map[string]int{}, open: map[string]int{}}
	for line := range strings.Lines(log) {
		switch text := strings.TrimSuffix(line, "\n"); {
		case strings.Contains(text, "Running pass: "):
			r.readNew(text)
		case strings.Contains(text, "Executing Pass '"):
			r.readLegacy(text)
		case strings.HasPrefix(text, "remark: "):
			r.readRemark(text)
		}
		r.offset += len(line)
	}
	return r.passes
}

type logReader struct {
	passes []LoggedPass
	offset int
	// function is that of the latest run. Before LLVM 17, a run on a loop names none.
	function string
	// sizes holds the latest count of each function, and open the run that the next count of it ends.
	sizes, open map[string]int
}

func (r *logReader) add(p LoggedPass) {
	p.Offset, r.function = r.offset, p.Function
	r.passes = append(r.passes, p)
}

func (r *logReader) readNew(line string) {
	match := newLogLine.FindStringSubmatch(line)
	if match == nil {
		return
	}
	p, unit := LoggedPass{Pass: withoutBrackets(match[1])}, match[2]
	_, enclosing, namesFunction := strings.Cut(unit, " in function ")
	switch {
	case unit == "[module]":
	case strings.HasPrefix(unit, "("):
		p.Function, _, _ = strings.Cut(strings.Trim(unit, "()"), ",")
	case strings.HasPrefix(match[4], "instruction"):
		p.Function = unit
		p.Before, _ = strconv.Atoi(match[3]) // the pattern has matched digits
	case namesFunction:
		p.Function, p.OnLoop = enclosing, true
	case strings.Contains(unit, "Loop at depth ") || len(r.sizes) > 0: // a log that counts instructions does so for every function
		p.Function, p.OnLoop = r.function, true
	default:
		p.Function = unit
	}
	earlier, isOpen := r.open[p.Function]
	delete(r.open, p.Function) // after a run without a count, the next count is that of a whole pipeline of such runs
	if p.Before > 0 {
		r.sizes[p.Function], r.open[p.Function] = p.Before, len(r.passes)
	}
	if p.Before > 0 && isOpen {
		r.passes[earlier].After = p.Before
	}
	r.add(p)
}

func (r *logReader) readLegacy(line string) {
	match := legacyLogLine.FindStringSubmatch(line)
	if match == nil {
		return
	}
	function := r.function
	switch match[2] {
	case "Function":
		function = match[3]
	case "Module":
		function = ""
	}
	r.add(LoggedPass{Pass: match[1], Function: function, Before: r.sizes[function]})
}

// readRemark takes the counts that the legacy pass manager prints after each pass that has changed one.
func (r *logReader) readRemark(line string) {
	match := sizeRemark.FindStringSubmatch(line)
	if match == nil || match[1] != r.function || len(r.passes) == 0 {
		return
	}
	last := &r.passes[len(r.passes)-1]
	before, _ := strconv.Atoi(match[2]) // the pattern has matched digits
	last.Before = cmp.Or(before, last.Before)
	last.After, _ = strconv.Atoi(match[3])
	r.sizes[r.function] = last.After
}
