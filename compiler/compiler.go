// Package compiler is Fixpoint's built-in compiler: a small optimizer and x86-64 back end whose worklist order
// can be chosen, whose rewrite rules are text, and which has a catalogue of faults to switch on.
package compiler

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/compiler/internal/pipeline"
	"github.com/fixpoint/fixpoint/internal/engine"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Options say which compiler to build. The zero value gives the whole pipeline with no fault.
type Options struct {
	// Passes lists the passes to run. The single name "none" asks for no pass.
	Passes []string
	// Fault names one of [Faults], or several separated by commas.
	Fault string
	// RuleFiles are paths. Their rules are tried first, and replace built-in rules of the same name.
	RuleFiles []string
}

type box = sealed.Box[engine.Compiler]

// Compiler compiles programs. Its methods may be called from several goroutines.
type Compiler struct {
	box
	pipeline *pipeline.Pipeline
}

// New builds a compiler. An error in a rule file comes with its line and column.
func New(o Options) (*Compiler, error) {
	config := pipeline.Config{Passes: o.Passes, Faults: strings.FieldsFunc(o.Fault, func(r rune) bool { return r == ',' })}
	if len(o.Passes) == 0 {
		config.Passes = pipeline.Default()
	} else if slices.Equal(o.Passes, []string{"none"}) {
		config.Passes = nil
	}
	for _, path := range o.RuleFiles {
		text, err := readRules(path)
		if err != nil {
			return nil, err
		}
		config.Rules = append(config.Rules, pipeline.RuleFile{Name: path, Text: text})
	}
	p, err := pipeline.New(config)
	if err != nil {
		return nil, err
	}
	return &Compiler{sealed.New[engine.Compiler](p), p}, nil
}

func readRules(path string) (string, error) {
	const limit = 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return "", err
	}
	if len(text) > limit {
		return "", fmt.Errorf("%s: a rule file may have at most 1 MiB", path)
	}
	text, err = irfile.Decode(path, text)
	return string(text), err
}

// CompileOptions adjust one compilation.
type CompileOptions struct {
	// Order is "topological", which is the default, "reverse" or "random:SEED".
	Order string
	// Trace, if set, gets the function after every rewrite.
	Trace io.Writer
	// Assembly asks for x86-64 assembly instead of IR. What cannot be lowered is then an error.
	Assembly bool
}

// Result is a verdict. It is the same type as oracle.Result, which describes each of its fields:
//
//   - Verdict oracle.Verdict
//   - Evidence oracle.Evidence
//   - Signature, Reason string
//   - Judged, Imposed bool
//   - Functions, Compared int
//   - Orders []string
//   - Machine, Pass, Function string
//   - Rules, Repeats, Frames, Opcodes []string
//   - Steps []oracle.Step
//   - Witness *oracle.Witness
//   - Profile, Inflater, Growth: as in oracle.Result
type Result = verdict.Result

// Output is what a compilation gave.
type Output struct {
	// Text is the compiled program, unless Failure is set.
	Text []byte
	// Failure is a hang or a crash of the compiler.
	Failure *Result
	// Stats lists the rewrites that were made, in the order of their first use.
	Stats []Stat
}

// Stat says how often a pass applied a rule.
type Stat struct {
	Pass  string `json:"pass"`
	Rule  string `json:"rule"`
	Count int    `json:"count"`
}

// Compile reads a program, in LLVM IR or MLIR, and compiles it. The name is for error messages.
func (c *Compiler) Compile(ctx context.Context, name string, text []byte, o CompileOptions) (out Output, err error) {
	run := engine.Run{Verify: true}
	if o.Order != "" {
		run.Order, err = engine.ParseOrder(o.Order)
		if err != nil {
			return Output{}, err
		}
	}
	src, err := irtext.Parse(name, text)
	if err != nil {
		return Output{}, err
	}
	run.Observe = out.observer(src, o.Trace)
	compiled, err := c.pipeline.Compile(ctx, src, run)
	out.Failure = compiled.Failure
	if err != nil || out.Failure != nil {
		return out, err
	}
	if !o.Assembly {
		out.Text = irtext.Print(compiled.Module)
		return out, nil
	}
	out.Text, err = c.pipeline.Assemble(compiled.Module)
	if err != nil {
		return Output{}, fmt.Errorf("%s: %w", name, err)
	}
	return out, nil
}

func (out *Output) observer(src *ir.Module, trace io.Writer) func(f *ir.Func, pass, rule string) {
	places, comment := map[Stat]int{}, ";"
	if src.MLIR {
		comment = "//"
	}
	return func(f *ir.Func, pass, rule string) {
		key := Stat{Pass: pass, Rule: rule}
		_, seen := places[key]
		if !seen {
			places[key], out.Stats = len(out.Stats), append(out.Stats, key)
		}
		out.Stats[places[key]].Count++
		if trace != nil {
			fmt.Fprintf(trace, "%s after %s in %s\n%s\n", comment, rule, pass, irtext.PrintFunc(src, f))
		}
	}
}

// Fault is a known bug that [Options] can switch on.
type Fault struct {
	Name string `json:"name"`
	// Verdict is what a program that meets the fault gets: "hang", "crash" or "miscompile".
	Verdict string `json:"verdict"`
	Summary string `json:"summary"`
}

// Faults returns the catalogue, sorted by name.
func Faults() []Fault {
	var all []Fault
	for _, f := range pipeline.Faults() {
		all = append(all, Fault{f.Name, string(f.Verdict), f.Summary})
	}
	return all
}
