package gen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// repertoire holds the callees of one kind that the target was seen to compile.
type repertoire struct {
	groups [][]callee
	// probes counts the runs of the compiler that went into it.
	probes int
}

// calleesPerProbe is few enough that a machine often takes them all.
const calleesPerProbe = 24

func (w *Writer) useLibrary() bool {
	w.callees = w.drawCallees(choose.From(w.c, catalogue()["library"]), calleesPerProbe/3)
	w.has[floats] = w.callees[0].result.IsFloat()
	return true
}

func (w *Writer) useGeneric() bool { return w.useProbed(w.generic, catalogue()["generic"]) }

func (w *Writer) useOwn() bool {
	return w.useProbed(w.own, catalogue()[w.machine.Name])
}

// useProbed gives the style some intrinsics of one family. Whether they exist depends on the compiler's version and on
// the machine's features, so the compiler is asked: a few times only, since each takes as long as many programs.
func (w *Writer) useProbed(r *repertoire, families []family) bool {
	families = slices.DeleteFunc(slices.Clone(families), func(f family) bool {
		return f.scalable && !w.hasScalable() || f.name == "assembly" && w.target.OnlyJudged ||
			f.name == "matrix" && w.target.Tool.MachineCode // only a pass lowers these
	})
	awaited, ok := choose.Where(w.c, families, func(f family) bool { return w.runs(f.name) })
	if ok {
		families = []family{awaited}
	}
	if w.target.Compiles == nil || len(families) == 0 {
		return false
	}
	most := w.ratios.probes
	if !w.target.Tool.MachineCode {
		most = 1
	}
	for r.probes < most {
		r.probes++
		callees := w.drawCallees(choose.From(w.c, families), calleesPerProbe)
		// A family whose feature is off has a few members that compile all the same.
		taken := w.target.Compiles(sample(callees, w.target.Reads))
		if taken > 2 {
			r.groups = append(r.groups, callees[:taken])
			break
		}
	}
	if len(r.groups) == 0 {
		return false
	}
	w.callees = choose.From(w.c, r.groups)
	return true
}

func (w *Writer) drawCallees(f family, count int) []callee {
	callees := make([]callee, count)
	var t ir.Type
	for i := range callees {
		// Rows that take the same types mostly get the same, so that one's result is another's operand.
		r := choose.From(w.c, f.rows)
		if len(r.types) > 0 && (!slices.Contains(r.types, t) || w.c.Intn(4) == 3) {
			t = choose.From(w.c, r.types)
		}
		callees[i] = r.callee(choose.From(w.c, r.names), t)
	}
	return callees
}

// sample returns a module that calls each callee once, on parameters.
func sample(callees []callee, reads ir.Syntax) *ir.Module {
	m := &ir.Module{NewFloats: reads.NeedsNewFloats()}
	for i, c := range callees {
		f := ir.NewFunc(fmt.Sprint("f", i), c.result)
		args := make([]*ir.Value, len(c.params))
		for j, p := range c.params {
			if len(p.constants) > 0 {
				args[j] = p.constants[len(p.constants)-1]
			} else {
				args[j] = f.AddParam(p.t, "")
			}
		}
		at := ir.At(f.Body.NewBlock(""))
		at.Op(ir.Ret, ir.Void(), c.call(at, args).Results...)
		m.Funcs = append(m.Funcs, f)
	}
	return m
}

func (c callee) call(at ir.Builder, args []*ir.Value) *ir.Op {
	op := at.Call(c.name, c.result, args...)
	constraints, ok := strings.CutPrefix(c.name, "asm:")
	if ok {
		constraints = strings.NewReplacer(";", ",", "[", "{", "]", "}").Replace(constraints)
		op.SetArg(0, &ir.Value{Kind: ir.ConstText, Type: ir.Ptr(), Name: `asm "", "` + constraints + `"`})
	}
	fixed := slices.IndexFunc(c.params, func(p param) bool { return p.variadic })
	if fixed >= 0 {
		op.Call.Variadic = ir.FuncType(c.result, ir.TypesOf(args[:fixed]), true)
	}
	return op
}

// listed calls one of the style's callees.
func (w *Writer) listed(t ir.Type, size int) *ir.Value {
	c, fits := choose.Where(w.c, w.callees, func(c callee) bool { return c.result == t })
	if !fits || w.c.Intn(4) == 3 {
		c = choose.From(w.c, w.callees)
	}
	size = min(size, 8)
	args := make([]*ir.Value, len(c.params))
	for i, p := range c.params {
		share := w.c.Intn(max(1, size))
		args[i], size = w.argument(p, share), size-share
	}
	call := c.call(w.at, args)
	if c.library {
		w.declareLibrary(c)
	}
	if c.result.IsVoid() {
		return w.value(t, size)
	}
	if classOf(c.result)&reals != 0 && w.has[flags] && call.Callee() != "" && w.c.Coin() {
		call.Flags = choose.Of(w.c, ir.FastMath, ir.FastMath, ir.NNaN|ir.NInf, ir.AFn, ir.NSZ|ir.Reassoc)
	}
	w.scope = append(w.scope, call.Result())
	return w.fitted(call.Result(), t)
}

func (w *Writer) declareLibrary(c callee) {
	f := ir.NewFunc(c.name, c.result)
	for _, p := range c.params {
		f.Variadic = f.Variadic || p.variadic
		if !f.Variadic {
			f.AddParam(p.t, "")
		}
	}
	if w.module.Func(c.name) == nil && w.module.Global(c.name) == nil {
		w.module.Funcs = append(w.module.Funcs, f)
	}
}

func (w *Writer) argument(p param, size int) *ir.Value {
	t := p.t
	switch {
	case len(p.constants) > 0:
		return choose.From(w.c, p.constants)
	case len(p.texts) > 0 && (len(p.texts) == 1 || w.c.Intn(4) > 0) && w.avoided()&Globals == 0:
		text := choose.From(w.c, p.texts) + "\x00"
		return ir.GlobalRef(w.define(&ir.Value{Kind: ir.ConstBytes, Type: ir.Array(uint64(len(text)), ir.Int(8)), Name: text}, "constant").Name)
	case p.most > 0 && w.c.Coin():
		return ir.IntConst(t, int64(choose.Of(w.c, p.most, w.c.Between(0, p.most))))
	case p.most > 0:
		return w.op(ir.UMin, t, w.leaf(t, nil), ir.IntConst(t, int64(p.most)))
	case t.IsPointer() && t.IsVector():
		offsets := t.WithScalar(ir.Int(choose.Of(w.c, 32, 64, 8)))
		v := w.at.Value(ir.GEP, t, w.arrayOf(ir.Int(64)).base, w.op(ir.And, offsets, w.value(offsets, size), ir.IntConst(offsets, 7)))
		v.Def.Elem = ir.Int(choose.Of(w.c, 32, 64, 16, 8))
		return v
	case t == ir.Ptr():
		a := w.arrayOf(ir.Int(64))
		if w.c.Intn(3) == 2 {
			return w.addressIn(a, choose.Of(w.c, word(2), word(4), w.below(ir.Int(64), 4)))
		}
		return a.base
	case t.IsBool() && t.IsVector() && w.c.Intn(3) == 2:
		return ir.IntConst(t, -1)
	case p.mayBePoison && w.c.Coin():
		return ir.Poison(t)
	case w.c.Intn(4) == 3:
		return w.Constant(t)
	case classOf(t) == vectorInt && !t.IsScalable() && w.c.Intn(4) == 3:
		return w.ofNarrow(t, size)
	}
	return w.value(t, size)
}
