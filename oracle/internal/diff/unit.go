package diff

import (
	"context"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/lit"
	"github.com/fixpoint/fixpoint/oracle/internal/listing"
)

// unit is one program that both sides compile.
type unit struct {
	file string
	line int
	lit.Part
	sides [2]side
	// limit is the most CPU time that a compiler gets.
	limit time.Duration
	// expectsFailure says that the RUN line has the compiler fail on purpose, and expectsCrash that it has it crash.
	expectsFailure, expectsCrash bool
}

func (u unit) program() judge.Program { return judge.Program{Name: u.file, Text: u.Text} }

func (u unit) function(name string, status Status, reason string) Function {
	return Function{
		File: u.file, Line: u.line, Part: u.Name, Function: name, Status: status, Reason: reason,
		Command: u.sides[target].command.String(), Order: u.sides[target].order,
		Baseline: u.sides[baseline].command.String(), BaselineOrder: u.sides[baseline].order,
	}
}

// diff adds a line to the report for each function.
func (u unit) diff(ctx context.Context, r *Report) (err error) {
	var both [2]compilation
	for i, s := range u.sides {
		both[i], err = s.compile(ctx, u.program(), min(u.limit, firstLimit(u.Text)))
		if err != nil {
			return err
		}
	}
	if lit.Splits(u.sides[target].command) {
		return u.diffParts(ctx, both, r)
	}
	for i, s := range u.sides {
		both[i], err = s.settle(ctx, u.program(), both[i])
		if err != nil {
			return err
		}
	}
	if !both[baseline].done || !both[target].done {
		return u.isolate(ctx, both, r)
	}
	err = u.compare(ctx, both[baseline].output, both[target].output, r)
	if err != nil {
		return err
	}
	slower, err := u.slower(ctx, both)
	r.Functions = append(r.Functions, slower...)
	return err
}

// diffParts takes a split input apart. It compiles the parts again only if the outputs of the whole do not do.
func (u unit) diffParts(ctx context.Context, both [2]compilation, r *Report) error {
	all := lit.AllParts(u.sides[target].command, u.Part)
	before, after := lit.Outputs(both[baseline].output), lit.Outputs(both[target].output)
	matched := both[baseline].done && both[target].done && len(before) == len(all) && len(after) == len(all)
	u.sides = [2]side{u.sides[baseline].single(), u.sides[target].single()}
	for i, part := range all {
		var err error
		u.Part = part
		switch {
		case part.IsEmpty():
		case matched:
			err = u.compare(ctx, before[i], after[i], r)
		default:
			err = u.diff(ctx, r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u unit) list(output []byte) []listing.Function {
	tool := u.sides[target].command.Tool
	return listing.Read(output, tool.MLIR || !tool.Standard && irfile.FormatOf(u.file, u.Text).IsMLIR(), tool.MachineCode)
}

// compare adds the functions of two outputs to the report, and runs those that changed.
func (u unit) compare(ctx context.Context, before, after []byte, r *Report) error {
	if irfile.FormatOf("", before).IsBinary() || irfile.FormatOf("", after).IsBinary() {
		u.giveUp(ctx, "the compiler prints no text", r)
		return nil
	}
	functions := u.rated(before, after)
	compared, err := u.checkBehaviour(ctx, after, functions)
	r.Functions, r.Compared = append(r.Functions, functions...), r.Compared+compared
	return err
}

// rated returns the functions of two outputs, each with the status that its costs earn.
func (u unit) rated(before, after []byte) (functions []Function) {
	olds, news := u.list(before), u.list(after)
	old := map[string]listing.Function{}
	for _, f := range olds {
		old[f.Name] = f
	}
	for _, f := range news {
		was, existed := old[f.Name]
		delete(old, f.Name)
		line := u.function(f.Name, Same, "")
		if !was.Identical(f) {
			u.noteChange(&line, was.Code(), f.Code())
		}
		if !existed {
			line.Status, line.Reason = Changed, "only the target defines it"
		}
		if f.Name != "" || line.Status != Same || len(news) == 1 && len(f.Code().Lines) > 0 {
			functions = append(functions, line)
		}
	}
	for _, f := range olds {
		_, gone := old[f.Name]
		if gone {
			line := u.function(f.Name, Changed, "only the baseline defines it")
			u.noteChange(&line, f.Code(), listing.Code{})
			line.Status = Changed
			functions = append(functions, line)
		}
	}
	return functions
}

// noteChange records how a function changed, if it did.
func (u unit) noteChange(f *Function, before, after listing.Code) {
	if before.Equal(after) {
		return
	}
	code := func(c listing.Code) *Code {
		made := &Code{Instructions: len(c.Instructions), opcodes: c.Opcodes, isAssembly: c.Assembly}
		if len(c.Lines) > 0 {
			made.Text = strings.Join(c.Lines, "\n") + "\n"
		}
		if c.Assembly && len(before.Instructions) > 0 && len(after.Instructions) > 0 {
			made.assembly = c.Instructions
		}
		return made
	}
	f.Before, f.After, f.from = code(before), code(after), &u
	f.rate()
}

// giveUp calls every function unknown.
func (u unit) giveUp(ctx context.Context, reason string, r *Report) {
	var names []string
	m, err := judge.Read(ctx, u.sides[target].target, u.program())
	if err == nil {
		names = definedNames(m)
	}
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		r.Functions = append(r.Functions, u.function(name, Unknown, reason))
	}
}
