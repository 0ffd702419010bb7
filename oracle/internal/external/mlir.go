package external

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/mlir"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const (
	genericOption = "--mlir-print-op-generic"
	// oneThread puts the work, and so the stack dump, in the thread that gets the signal.
	oneThread = "--mlir-disable-threading"

	plainMLIR = "func.func @f(%x: i32) -> i32 {\n  return %x : i32\n}\n"
)

var mlirToolName = regexp.MustCompile(`.-opt([-._].*)?$`)

// builtOnMLIR recognizes mlir-opt, and by their help the tools that are built on it, such as circt-opt.
func (b *binary) builtOnMLIR(ctx context.Context) bool {
	name := filepath.Base(b.name)
	if strings.HasPrefix(name, "mlir-opt") || !mlirToolName.MatchString(name) {
		return strings.HasPrefix(name, "mlir-opt")
	}
	c := b.command(b.path, nil)
	c.Args, c.CPU = []string{"--help"}, probeCPU
	result, _ := b.runner.Run(ctx, c) // a tool that cannot run is reported when it is first used
	return bytes.Contains(result.Stdout, []byte(genericOption))
}

// isMLIRPass tells an option that runs something from one that only says how to read or print.
func isMLIRPass(option string) bool {
	name := strings.TrimLeft(option, "-")
	for _, prefix := range []string{"mlir-", "allow-", "verify-", "split-input", "no-implicit", "load-"} {
		if strings.HasPrefix(name, prefix) {
			return false
		}
	}
	return true
}

func mlirPassName(option string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(option, "-"), "=")
	return name
}

// withFirstPasses returns the tool with only its first n passes.
func (t *Tool) withFirstPasses(n int) *Tool {
	limited := t.plus()
	limited.options = slices.DeleteFunc(limited.options, func(option string) bool {
		if isMLIRPass(option) {
			n--
			return n < 0
		}
		return false
	})
	return limited
}

func (t *Tool) mlirPasses() (names []string) {
	for _, option := range t.options {
		if isMLIRPass(option) {
			names = append(names, mlirPassName(option))
		}
	}
	return names
}

// canonicalize matches the pass as an option of its own, or within a pipeline.
var canonicalize = regexp.MustCompile(`^--?canonicalize(?:=(.*))?$|([(,] *canonicalize)(?:\{([^}]*)\})?( *[,)])`)

// canonicalizes reports whether the command line runs the greedy rewriter and leaves its order open.
func (t *Tool) canonicalizes() bool {
	return t.family == judge.MLIROpt && slices.ContainsFunc(t.options, canonicalize.MatchString) &&
		!strings.Contains(strings.Join(t.options, " "), "top-down")
}

func (t *Tool) withTopDown(topDown bool) *Tool {
	ordered, setting := t.plus(), "top-down="+strconv.FormatBool(topDown)
	for i, option := range ordered.options {
		ordered.options[i] = canonicalize.ReplaceAllStringFunc(option, func(match string) string {
			parts := canonicalize.FindStringSubmatch(match)
			settings := strings.TrimSpace(parts[1] + parts[3] + " " + setting)
			if parts[2] == "" {
				return "--canonicalize=" + settings
			}
			return parts[2] + "{" + settings + "}" + parts[4]
		})
	}
	return ordered
}

// sortMLIRError tells apart what mlir-opt reports alike: bad input, a pass that declines, and invalid output.
func (t *Tool) sortMLIRError(ctx context.Context, in judge.Invocation, r *run) error {
	in.Discard, in.Dump = true, false
	bare, err := t.withFirstPasses(0).execute(ctx, judge.Invocation{Input: in.Input, Discard: true})
	if err != nil || bare.Ending != judge.Finished {
		return err
	}
	unverified, err := t.plus("--verify-each=false").execute(ctx, in)
	if r.Ending = judge.Unsupported; unverified.Ending == judge.Finished {
		r.Ending, r.Message, r.Pass = judge.Crashed, verdict.InvalidOutput+r.Message, t.onlyPass()
	}
	return err
}

// parseMLIR has the tool spell in generic form what Fixpoint cannot read.
func (t *Tool) parseMLIR(ctx context.Context, name string, text []byte) (*ir.Module, error) {
	m, unreadable := mlir.Parse(name, text)
	if unreadable == nil || len(bytes.TrimSpace(text)) == 0 {
		return m, unreadable
	}
	r, err := t.withFirstPasses(0).execute(ctx, judge.Invocation{Input: text, Extra: []string{genericOption}, CPU: max(t.limits.CPU, probeCPU)})
	switch {
	case err != nil:
		return nil, err
	case r.Ending == judge.Finished:
		return mlir.Parse(name+" in generic form", r.Stdout)
	case r.message.Line > 0:
		// The tool knows more syntax, so its complaint is the one to believe.
		return nil, fmt.Errorf("%s:%d:%d: %s", name, r.message.Line, r.message.Column, r.Message)
	}
	return nil, unreadable
}

func probeMLIR(compiles func(program string) bool) (reads ir.Syntax) {
	for feature, operation := range map[ir.Syntax]string{
		ir.MLIROverflow:     "%y = arith.trunci %x overflow<nsw> : i32 to i8",
		ir.MLIRExact:        "%y = arith.shrsi %x, %x exact : i32",
		ir.MLIRIntegerLoops: "scf.for %i = %x to %x step %x : i32 {}",
	} {
		if compiles(strings.Replace(plainMLIR, "return", operation+"\n  return", 1)) {
			reads |= feature
		}
	}
	return reads
}
