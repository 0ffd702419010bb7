// Package pipeline is the built-in compiler from top to bottom: its passes, their rules and its faults.
package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/compiler/internal/cleanup"
	"github.com/fixpoint/fixpoint/compiler/internal/combine"
	"github.com/fixpoint/fixpoint/compiler/internal/legalize"
	"github.com/fixpoint/fixpoint/compiler/internal/lower"
	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/compiler/internal/refcount"
	"github.com/fixpoint/fixpoint/compiler/internal/rules"
	"github.com/fixpoint/fixpoint/compiler/internal/uniform"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// The passes that other code has to name.
const (
	combinePass    = "combine"
	dagCombinePass = "dagcombine"
	uniformPass    = "uniform"
	refCountPass   = "refcount"
)

// Default returns the names of the passes that run unless others are asked for.
func Default() []string {
	return []string{
		combinePass, "simplifycfg", "cse", combinePass, uniformPass, "dce", refCountPass,
		"lower", "legalize", dagCombinePass,
	}
}

// step is one pass of a pipeline.
type step struct {
	name  string
	run   pass.Func
	stage stage
}

// stage is a part of the pipeline. The oracle judges the program wherever the stage changes.
type stage uint8

const (
	middleEnd stage = iota
	// asyncEnd is for MLIR whose references can be counted.
	asyncEnd
	// backEnd is for LLVM IR.
	backEnd
)

// table lists every pass.
func (p *parts) table() []step {
	return []step{
		{combinePass, combine.New(p.folds, p.rules[combinePass], false).Run, middleEnd},
		{"simplifycfg", cleanup.SimplifyCFG, middleEnd},
		{"cse", p.cse.Run, middleEnd},
		{uniformPass, p.uniformity.Run, middleEnd},
		{"dce", cleanup.DCE, middleEnd},
		{refCountPass, p.counter.Run, asyncEnd},
		{"lower", lower.Run, backEnd},
		{"legalize", p.legalizer.Run, backEnd},
		{dagCombinePass, combine.New(combine.Folds(), p.rules[dagCombinePass], true).Run, backEnd},
	}
}

// parts is what the passes are made of. A fault is an edit of it.
type parts struct {
	rules      map[string][]*rules.Rule
	folds      []combine.Fold
	cse        cleanup.CSE
	legalizer  legalize.Legalizer
	uniformity uniform.Analyzer
	counter    refcount.Counter
	// added lists the rules of the faults and of the user.
	added []*rules.Rule
}

// Config says which compiler to build.
type Config struct {
	Passes []string
	Faults []string
	// Rules are added to the built-in ones, as a fault's are.
	Rules []RuleFile
}

// Pipeline is a list of passes. It is an engine.Compiler.
type Pipeline struct {
	steps []step
	parts *parts
}

func (p *Pipeline) has(wanted stage) bool {
	return slices.ContainsFunc(p.steps, func(s step) bool { return s.stage == wanted })
}

// fitted returns the pipeline without the stages that are not for m.
func (p *Pipeline) fitted(m *ir.Module) *Pipeline {
	idle := func(s step) bool {
		return s.stage == backEnd && m.MLIR || s.stage == asyncEnd && (!m.MLIR || !refcount.Applies(m))
	}
	if !slices.ContainsFunc(p.steps, idle) {
		return p
	}
	return &Pipeline{slices.DeleteFunc(slices.Clone(p.steps), idle), p.parts}
}

// New builds a pipeline.
func New(config Config) (*Pipeline, error) {
	p, err := newParts(config)
	if err != nil {
		return nil, err
	}
	table, built := p.table(), &Pipeline{parts: p}
	for _, name := range config.Passes {
		i := slices.IndexFunc(table, func(s step) bool { return s.name == name })
		if i < 0 {
			names := make([]string, len(table))
			for i, s := range table {
				names[i] = s.name
			}
			return nil, fmt.Errorf("unknown pass %q: the built-in compiler has %s", name, strings.Join(names, ", "))
		}
		built.steps = append(built.steps, table[i])
	}
	return built, nil
}

func newParts(config Config) (*parts, error) {
	p := &parts{
		rules: map[string][]*rules.Rule{}, folds: combine.Folds(),
		legalizer: legalize.New(), uniformity: uniform.New(), counter: refcount.New(),
	}
	for _, file := range slices.Backward(embedded("rules")) {
		err := p.addRules(file)
		if err != nil {
			return nil, err
		}
	}
	p.added = nil
	// Sorted, so that the order of the options does not decide which rule is tried first.
	for _, name := range slices.Compact(slices.Sorted(slices.Values(config.Faults))) {
		err := p.addFault(name)
		if err != nil {
			return nil, err
		}
	}
	for _, file := range config.Rules {
		err := p.addRules(file)
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}
