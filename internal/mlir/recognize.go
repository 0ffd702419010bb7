package mlir

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// recognizer gives Unknown operations their opcodes.
type recognizer struct {
	aliases map[string]string
	funcs   map[string]*ir.Func
}

func (r recognizer) region(region *ir.Region) {
	for _, b := range region.Blocks {
		for op := range b.Ops() {
			for _, nested := range op.Regions {
				r.region(nested)
			}
			r.operation(op)
			if op.Code != ir.Unknown {
				for _, nested := range op.Regions {
					nested.Graph = false
				}
			}
			if !IsCarried(op) { // its operands must stay as many as its holes
				op.AdoptEdgeArgs()
			}
		}
	}
	// An unknown operation may need no terminator.
	if len(region.Blocks) == 1 && region.Parent != nil {
		last := region.Blocks[0].Last()
		region.Graph = region.Graph || region.Parent.Text == "builtin.module" || last == nil || last.Code != ir.Unknown && !last.Code.Is(ir.Terminator)
	}
}

// operation leaves op as it is unless all its attributes are understood and its types fit.
func (r recognizer) operation(op *ir.Op) {
	e, known := byName[op.Text]
	if !known {
		return
	}
	trial := &ir.Op{Code: e.code, Args: op.Args, Results: op.Results, Regions: op.Regions, Meta: op.Meta}
	if !r.decode(trial, op) || slices.ContainsFunc(trial.Meta, func(a ir.Attachment) bool { return a.Kind != ir.Location }) {
		return
	}
	// The operands of a branch are checked once its edges have their share of them.
	if len(op.Succs) == 0 && trial.CheckTypes() != nil || len(op.Regions) > 0 && e.code.Form() != ir.Structured {
		return
	}
	op.CopyAction(trial)
	if len(trial.Args) != len(op.Args) {
		op.SetArgs(trial.Args...)
	}
}

// decode moves what the attributes say into the fields of trial.
func (r recognizer) decode(trial, op *ir.Op) bool {
	attribute := func(name string) string {
		value, _ := take(&trial.Meta, name)
		aliased, ok := r.aliases[value]
		if ok {
			return aliased
		}
		return value
	}
	number := func(name string) int {
		digits, _, _ := strings.Cut(attribute(name), " ")
		n, err := strconv.Atoi(digits)
		if err == nil {
			return n
		}
		return -1
	}
	// These follow from the types, once the edges are known.
	attribute(segmentsName)
	attribute("operandSegmentSizes")
	if !decodeFlags(trial, attribute("overflowFlags"), attribute("fastmath")) {
		return false
	}
	switch trial.Code {
	case ir.ICmp, ir.FCmp:
		n, all := number("predicate"), predicates(trial.Code)
		if n < 0 || n >= len(all) {
			return false
		}
		trial.Pred = all[n]
	case ir.Constant:
		v := literal(attribute("value"), op.Type())
		if op.Text == "ub.poison" && op.Type().Kind() != ir.OpaqueKind {
			v = ir.Poison(op.Type())
		}
		trial.Args = append(slices.Clip(op.Args), v)
		return v != nil
	case ir.AffineApply:
		trial.Text = attribute("map")
		dimensions, symbols, _ := SplitAffineMap(trial.Text)
		return strings.HasPrefix(trial.Text, "affine_map<") && len(dimensions)+len(symbols) == len(op.Args)
	case ir.AsyncAddRef, ir.AsyncDropRef:
		trial.Indices = []int{number("count")}
		return trial.Indices[0] > 0
	case ir.Call:
		callee := r.funcs[unquote(strings.TrimPrefix(attribute("callee"), "@"))]
		if callee == nil || op.Block().Func().Name == ir.TopLevel {
			return false
		}
		trial.Args, trial.Call = slices.Insert(slices.Clone(op.Args), 0, ir.GlobalRef(callee.Name)), &ir.CallInfo{}
		return slices.Equal(ir.TypesOf(op.Args), ir.TypesOf(callee.Params)) && slices.Equal(ir.TypesOf(op.Results), Results(callee))
	case ir.Ret:
		f := op.Block().Func()
		return op.Block().Region() == f.Body && f.Name != ir.TopLevel && slices.Equal(ir.TypesOf(op.Args), Results(f))
	case ir.Switch:
		attribute("case_operand_segments")
		return decodeCases(trial, attribute("case_values"), len(op.Succs)-1)
	}
	return true
}

func decodeFlags(trial *ir.Op, lists ...string) bool {
	_, exact := take(&trial.Meta, "isExact")
	if exact {
		trial.Flags = ir.Exact
	}
	for _, list := range lists {
		_, list, _ = strings.Cut(list, "<")
		for _, word := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' || r == '>' }) {
			if word != "none" && ir.FlagNamed(word) == 0 {
				return false
			}
			trial.Flags |= ir.FlagNamed(word)
		}
	}
	return trial.Flags&^Flags(trial.Code) == 0
}

func decodeCases(trial *ir.Op, attribute string, count int) bool {
	if len(trial.Args) == 0 || count < 1 {
		return count == 0
	}
	t := trial.Args[0].Type
	if !t.IsInt() || t.IsVector() {
		return false
	}
	list := literal(attribute, ir.Vector(count, t))
	if list == nil {
		return false
	}
	values := make([]*ir.Value, count)
	for i := range values {
		values[i] = list.Elem(i)
		// MLIR allows a value twice, and takes the first.
		if slices.ContainsFunc(values[:i], func(v *ir.Value) bool { return ir.Same(v, values[i]) }) {
			return false
		}
	}
	trial.Args = slices.Insert(slices.Clone(trial.Args), 1, values...)
	return true
}

// markIsolated takes the region of an unknown operation for isolated unless it uses a value from outside.
func markIsolated(f *ir.Func) {
	for op := range f.Ops() {
		for _, r := range op.Regions {
			r.Isolated = op.Code == ir.Unknown
		}
		for _, arg := range op.Args {
			home := f.Body
			if arg.Kind == ir.Result {
				home = arg.Def.Block().Region()
			} else if arg.Block != nil {
				home = arg.Block.Region()
			}
			for r := op.Block().Region(); !arg.IsConst() && r != home && r.Parent != nil; r = r.Parent.Block().Region() {
				r.Isolated = false
			}
		}
	}
}
