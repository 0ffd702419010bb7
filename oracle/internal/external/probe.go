package external

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

const (
	probeCPU = 2 * time.Second
	// orderFlag makes the DAG combiner visit nodes in topological order, in builds of llc that have it.
	orderFlag = "-combiner-topological-sorting"

	plainProgram   = "define i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n"
	pointerProgram = plainProgram + "declare void @g(ptr)\n"
)

// abilities is what probing finds. Each is found on first use, since every probe starts a process.
type abilities struct {
	version, triple func() string
	reads           func() ir.Syntax
	counter         func() string
	hasOrderFlag    func() bool
	checksFixpoint  func() bool
	runsCode        func(*Tool) bool
	compiles        func(tool *Tool, program string) bool
}

// checkOptions runs the tool on a trivial program, so that a wrong option is an error and never a finding.
func (t *Tool) checkOptions(ctx context.Context) error {
	if t.family == judge.Filter {
		return nil
	}
	program := pointerProgram
	if t.family == judge.MLIROpt {
		program = "module {}\n" // a tool built on MLIR may have no other dialect in common with it
	}
	r, err := t.execute(ctx, judge.Invocation{Input: []byte(program), CPU: probeCPU, Discard: true})
	if err == nil && r.Ending == judge.Rejected && r.message.Line > 0 {
		if t.family == judge.MLIROpt {
			return nil // a pass may decline an empty module
		}
		t.pointerFlag = "-opaque-pointers"
		r, err = t.run(ctx, judge.Invocation{Input: []byte(plainProgram), CPU: probeCPU, Discard: true})
	}
	// Some passes exist only for modules that name a machine.
	for _, arch := range []string{"x86_64", "amdgcn", "aarch64", "riscv64", "nvptx64"} {
		if err != nil || t.family != judge.Opt || r.Ending != judge.Rejected && r.Ending != judge.Unsupported {
			break
		}
		r, err = t.run(ctx, judge.Invocation{Input: []byte("target triple = \"" + arch + "\"\n" + plainProgram), CPU: probeCPU, Discard: true})
	}
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(r.Stderr)) {
		// Both tools only warn of these, and would go on for another machine than the one that was meant.
		if strings.Contains(line, "is not a recognized") && t.family == judge.Llc {
			complaint, _, _ := strings.Cut(line, " (ignoring")
			return fmt.Errorf("%s: %s", t.name, complaint)
		}
	}
	if r.Ending == judge.Rejected || r.Ending == judge.Unsupported {
		_, complaint, prefixed := strings.Cut(r.Message, t.name+": ")
		if !prefixed {
			complaint = r.Message
		}
		return fmt.Errorf("%s: %s", t.name, complaint)
	}
	return nil
}

func (t *Tool) probe(ctx context.Context) abilities {
	bare := t.with(nil)
	// A probe that cannot run finds nothing; the check that follows it reports why.
	try := func(tool *Tool, input string, options ...string) run {
		if t.family == judge.Filter {
			return run{Execution: judge.Execution{Ending: judge.Rejected}}
		}
		r, err := tool.run(ctx, judge.Invocation{Input: []byte(input), Extra: options, CPU: probeCPU})
		if err != nil {
			r.Ending = judge.Stalled
		}
		return r
	}
	banner := sync.OnceValue(func() []byte { return try(bare, "", "--version").Stdout })
	takes := func(family judge.Family, option string) func() bool {
		return sync.OnceValue(func() bool { return t.family == family && try(bare, plainProgram, option).Ending == judge.Finished })
	}
	var compiled sync.Map
	a := abilities{
		version:        func() string { return t.describe(banner()) },
		triple:         func() string { return firstGroup(defaultTripleLine, banner()) },
		hasOrderFlag:   takes(judge.Llc, orderFlag),
		checksFixpoint: takes(judge.Opt, "-passes=instcombine<no-verify-fixpoint>"),
		runsCode: func(tool *Tool) bool {
			_, err := tool.machineFor(ctx, "")
			return err == nil
		},
		compiles: func(tool *Tool, program string) bool {
			key := strings.Join(tool.options, " ") + "\n" + program
			answer, known := compiled.Load(key)
			if !known {
				answer = try(tool, program).Ending == judge.Finished
				compiled.Store(key, answer)
			}
			return answer == true
		},
	}
	a.counter = sync.OnceValue(func() string {
		return probeCounter(t.family, func(options ...string) run { return try(bare, plainProgram, options...) })
	})
	a.reads = sync.OnceValue(func() ir.Syntax {
		if t.family == judge.MLIROpt {
			return probeMLIR(func(program string) bool { return a.compiles(bare, program) })
		}
		return probeSyntax(func(input string) run { return try(bare, input, printOptions(t.family)...) })
	})
	return a
}

var (
	versionLine       = regexp.MustCompile(`(?m)^\s*(.*LLVM version .*\S)`)
	defaultTripleLine = regexp.MustCompile(`Default target: (\S+)`)
)

func firstGroup(pattern *regexp.Regexp, text []byte) string {
	if match := pattern.FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return ""
}

// describe names the build. A release has a version; builds in between differ only in their files.
func (b *binary) describe(banner []byte) string {
	version := firstGroup(versionLine, banner)
	if version != "" && !strings.Contains(version, "git") {
		return version
	}
	stamp := fmt.Appendf(nil, "%d %d", b.file.Size(), b.file.ModTime().Unix())
	return strings.TrimSpace(fmt.Sprintf("%s build %08x", version, crc32.ChecksumIEEE(stamp)))
}

func probeCounter(family judge.Family, try func(options ...string) run) string {
	if family == judge.MLIROpt {
		return ""
	}
	counter, options := "dagcombine", []string{}
	if family == judge.Opt {
		counter, options = "instcombine-visit", []string{"-passes=instcombine"}
	}
	r := try(append(options, "-debug-counter="+counter+"=0-1000", "-print-debug-counter-queries")...)
	if !bytes.Contains(r.Stderr, []byte("DebugCounter "+counter)) {
		return ""
	}
	return counter
}

const scalableProgram = `define <vscale x 4 x i32> @f(<vscale x 4 x i32> %x) {
  %y = add <vscale x 4 x i32> %x, %x
  ret <vscale x 4 x i32> %y
}
`

// printOptions make a tool print the module as it read it.
func printOptions(family judge.Family) []string {
	if family == judge.Llc {
		return []string{"-O0", "-stop-after=verify"}
	}
	return nil
}

// probeSyntax offers every line at once, and takes out the one that each error names.
func probeSyntax(try func(input string) run) (reads ir.Syntax) {
	probes := llvm.Probes()
	for {
		var text strings.Builder
		for i, p := range probes {
			fmt.Fprintln(&text, strings.ReplaceAll(p.Line, "NAME", fmt.Sprint("probe", i)))
		}
		r := try(text.String())
		if line := r.message.Line; r.Ending == judge.Rejected && line > 0 && line <= len(probes) {
			probes = slices.Delete(probes, line-1, line)
			continue
		}
		for _, p := range probes {
			// A tool gives attributes to the intrinsics that it knows.
			known := regexp.MustCompile(`@` + regexp.QuoteMeta(p.Intrinsic) + `.*\) #\d`)
			if r.Ending == judge.Finished && (p.Intrinsic == "" || known.Match(r.Stdout)) {
				reads |= p.Feature
			}
		}
		return reads
	}
}

// Profile says what the tool is. Its first call probes.
func (t *Tool) Profile() judge.Profile {
	a := t.abilities()
	p := judge.Profile{
		Family: t.family, Words: append([]string{t.name}, t.written...), Limits: t.limits, PointerFlag: t.pointerFlag,
		Version: a.version(), Counter: a.counter(), Orders: t.orders(), Triple: optionValue(t.options, "mtriple"),
	}
	if t.family == judge.Llc {
		p.Triple = cmp.Or(p.Triple, optionValue(t.options, "march"), a.triple())
	}
	return p
}

// Abilities says which programs the tool takes. Its first call probes.
func (t *Tool) Abilities() judge.Abilities {
	a := t.abilities()
	found := judge.Abilities{Profile: t.Profile(), Reads: a.reads(), RunsCode: t.family == judge.Llc && a.runsCode(t)}
	if t.family == judge.Opt || t.family == judge.Llc && a.compiles(t, scalableProgram) {
		found.Reads |= ir.ScalableVectors
	}
	return found
}
