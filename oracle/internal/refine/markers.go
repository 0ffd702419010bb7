package refine

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/layout"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/listing"
)

// Lower has a code generator compile a module almost to the end. It reports false if that fails.
type Lower func(*ir.Module) (listing.MIR, bool)

// loss is what an access of the output lacks of the source's.
type loss string

// The losses. Any machine can keep an access volatile, but the others depend on what instructions it has.
const (
	notVolatile loss = "is not volatile"
	notAtomic   loss = "is not atomic"
	narrower    loss = "is narrower"
	weaker      loss = "has a weaker ordering"
	otherScope  loss = "has another scope"
)

// lostAccess is an access of the output, with the marked ones of the source from which it may have been made.
// It lacks something of each.
type lostAccess struct {
	fn      *ir.Func
	output  staticAccess
	sources []staticAccess
}

// Markers checks, without running anything, that a code generator keeps accesses volatile and atomic. It reads the IR
// after the passes on IR, and the memory operands of the machine IR. It returns a miscompile for each function of m
// that fails, in order.
//
// What a machine makes of an atomic access is its own affair: it may use fences, pairs of linked accesses, or nothing at all if it
// has no threads. So an access is held to what the same code generator makes of it when it stands alone in a function.
func Markers(m *ir.Module, lower Lower) (failures []verdict.Result) {
	lowered, ok := lower(m)
	if !ok {
		return nil
	}
	lost, absent := readLosses(m, lowered)
	reasons := map[*ir.Func]string{}
	usual := usualLosses(m, lost, lower)
	for _, l := range lost {
		if reasons[l.fn] == "" && !slices.ContainsFunc(l.sources, func(s staticAccess) bool { return usual(l.fn, &s, &l.output) }) {
			reasons[l.fn] = l.describe()
		}
	}
	for _, a := range droppedAmong(m, absent, lowered, lower) {
		reasons[a.fn] = cmp.Or(reasons[a.fn], "the source's "+a.access.describe(a.fn)+" is not in the output")
	}
	for _, f := range m.Funcs {
		if reasons[f] != "" {
			failures = append(failures, verdict.Result{
				Verdict: verdict.Miscompile, Evidence: verdict.WrongMemory, Function: f.Name, Reason: reasons[f], Judged: true,
			})
		}
	}
	return failures
}

// readLosses returns the accesses of the output that lack something, and the source's that seem to be gone.
func readLosses(m *ir.Module, lowered listing.MIR) (lost []lostAccess, absent []absentAccess) {
	sizes, err := layout.Parse(lowered.Module.DataLayout)
	if err != nil {
		return nil, nil
	}
	compiled := map[string]*ir.Func{}
	for f := range lowered.Module.Definitions() {
		compiled[f.Name] = f
	}
	for _, f := range m.Funcs {
		code, after := lowered.Funcs[f.Name], compiled[f.Name]
		if code == nil || after == nil || len(after.Params) != len(f.Params) || !hasMarkers(f) {
			continue
		}
		sources, reader := accessReader{m, f, sizes}.all(), accessReader{lowered.Module, after, sizes}
		operands := reader.operands(code)
		inIR := slices.DeleteFunc(reader.all(), func(a staticAccess) bool {
			pointer, _ := accessed(a.op)
			return pointer == nil
		})
		for _, output := range slices.Concat(inIR, operands) {
			from := losers(sources, &output)
			if len(from) > 0 {
				lost = append(lost, lostAccess{f, output, from})
			}
		}
		absent = append(absent, absentAmong(f, sources, operands)...)
	}
	return lost, absent
}

// losers returns the source's accesses that could have given the output's, unless one of them accounts for it.
func losers(sources []staticAccess, output *staticAccess) (from []staticAccess) {
	if output.root == localRoot {
		return nil
	}
	// The code generator has variables of its own, and merges those of the source.
	named := output.root == ""
	for i := range sources {
		source := &sources[i]
		if !mayGive(source, output) {
			continue
		}
		if lossOf(source, output) == "" {
			return nil
		}
		from, named = append(from, *source), named || source.root == output.root
	}
	if !named {
		return nil
	}
	return from
}

// lossOf returns what the output's access lacks if it was made from the source's, or "".
func lossOf(source, output *staticAccess) loss {
	sameKind := source.Reads == output.Reads && source.Writes == output.Writes
	switch {
	case source.Writes && !output.Writes:
		// A write may begin with a read: of the rest of a word, or of the first guess in a loop of exchanges.
		return ""
	case source.Volatile && !output.Volatile:
		return notVolatile
	case source.Ordering != "" && output.Ordering == "" && output.Volatile && !source.Volatile:
		// This is how linked loads and conditional stores are described.
		return ""
	case source.Ordering == "unordered" && (output.Size == 0 || output.Size >= source.Size):
		// It only must not be torn, and may be folded into any instruction that does not tear it.
		return ""
	case source.Ordering != "" && output.Ordering == "":
		return notAtomic
	case source.Ordering != "" && source.Scope != output.Scope && output.Scope != "" && source.Scope != "singlethread":
		return otherScope
	case sameKind && source.Reads != source.Writes && strength(output.Ordering) < strength(source.Ordering):
		return weaker
	case sameKind && output.Size > 0 && output.Size < source.Size && (source.Ordering != "" || source.Volatile && isAlignedScalar(source)):
		return narrower
	}
	return ""
}

// strength ranks the orderings that a load or a store may have.
func strength(ordering string) int {
	return map[string]int{"unordered": 1, "monotonic": 2, "acquire": 3, "release": 3, "acq_rel": 3, "seq_cst": 4}[ordering]
}

func isAlignedScalar(a *staticAccess) bool {
	_, t := accessed(a.op)
	return !t.IsVector() && !t.IsAggregate() && a.Size&(a.Size-1) == 0 && (a.op.Align == 0 || a.op.Align >= a.Size)
}

// alone returns a function that has only one access of f, and a key that is the same for all such functions that are equal.
func alone(f *ir.Func, op *ir.Op) (*ir.Func, string) {
	g := ir.NewFunc("", op.Type())
	g.Attrs.Fn = slices.DeleteFunc(slices.Clone(f.Attrs.Fn), func(a ir.Attr) bool {
		return !strings.HasPrefix(string(a), `"target-`) && a != "optnone" && a != "noinline" && a != "noimplicitfloat" && a.Name() != `"use-soft-float"`
	})
	b := ir.At(g.Body.NewBlock(""))
	copied := b.Op(op.Code, op.Type())
	copied.CopyAction(op)
	copied.Meta = nil
	for _, arg := range op.Args {
		copied.AddArg(g.AddParam(arg.Type, ""))
	}
	b.Op(ir.Ret, ir.Void(), copied.Results...)
	return g, string(g.AppendKey(nil))
}

// plainTwin returns a function of one load or store without its markers.
func plainTwin(g *ir.Func) *ir.Func {
	twin := g.Clone()
	twin.Name += ".plain"
	for op := range twin.Ops() {
		if op.Code == ir.Load || op.Code == ir.Store {
			op.Flags, op.Text = op.Flags&^ir.Atomic, ""
		}
	}
	return twin
}

// usualLosses compiles the accesses that have lost something, each alone. The result reports whether a loss is no
// fault, or whether that is not known.
func usualLosses(m *ir.Module, lost []lostAccess, lower Lower) func(f *ir.Func, source, output *staticAccess) bool {
	trial, funcs := &ir.Module{Triple: m.Triple, DataLayout: m.DataLayout, Types: m.Types}, map[string]*ir.Func{}
	for _, l := range lost {
		for _, source := range l.sources {
			if lossOf(&source, &l.output) == notVolatile {
				continue
			}
			g, key := alone(l.fn, source.op)
			if funcs[key] == nil {
				g.Name = "alone" + strconv.Itoa(len(funcs))
				funcs[key], trial.Funcs = g, append(trial.Funcs, g, plainTwin(g))
			}
		}
	}
	var lowered listing.MIR
	var lostAlone []lostAccess
	if len(funcs) > 0 {
		mir, ok := lower(trial)
		if ok {
			lowered = mir
			lostAlone, _ = readLosses(trial, mir)
		}
	}
	return func(f *ir.Func, source, output *staticAccess) bool {
		if lossOf(source, output) == notVolatile {
			return false
		}
		_, key := alone(f, source.op)
		g := funcs[key]
		atomic, plain := lowered.Funcs[g.Name], lowered.Funcs[g.Name+".plain"]
		if atomic == nil || plain == nil || len(atomic.Operands) == 0 || slices.ContainsFunc(lostAlone, func(l lostAccess) bool { return l.fn == g }) {
			return true
		}
		// Where a plain instruction is atomic too, one of the same width that is merely described as plain is still right.
		return output.op == nil && source.Reads != source.Writes && output.Size == source.Size && atomic.Instructions == plain.Instructions
	}
}

func (l *lostAccess) describe() string {
	// The likeliest source is one that differs in nothing else.
	source := &l.sources[max(0, slices.IndexFunc(l.sources, func(s staticAccess) bool { return s.Ordering == l.output.Ordering && s.Scope == l.output.Scope }))]
	became := "the memory operand " + l.output.Text
	if l.output.op != nil {
		became = "the " + l.output.describe(l.fn)
	}
	return fmt.Sprintf("the source's %s becomes %s, which %s", source.describe(l.fn), became, lossOf(source, &l.output))
}

// describe names an access of the IR, with the place in the terms of f.
func (a *staticAccess) describe(f *ir.Func) string {
	words := []string{a.Ordering, cmp.Or(a.op.Callee(), a.op.Code.String())}
	if a.Volatile {
		words = slices.Insert(words, 0, "volatile")
	}
	if a.Size > 0 {
		words = append(words, fmt.Sprintf("of %d bytes", a.Size))
	}
	place := a.root
	i, err := strconv.Atoi(place)
	if err == nil {
		place = "%" + cmp.Or(f.Params[i].Name, place)
	}
	if a.exact && a.offset != 0 {
		place += fmt.Sprintf("%+d", a.offset)
	}
	if place != "" {
		words = append(words, "at "+place)
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}
