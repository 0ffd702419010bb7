package machine

import (
	"context"
	"errors"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// harnessFault says how the harness of f fails by itself, if it does. The compiler under test compiles the harness, and
// its faults there must not be laid on f.
func (r *Runner) harnessFault(ctx context.Context, m *ir.Module, f *ir.Func) (string, error) {
	works, err := r.survives(ctx, m, emptied(f))
	if !works {
		return "the harness cannot call even an empty function of its type", err
	}
	for _, t := range append(ir.TypesOf(f.Params), f.Ret) {
		if t.IsVoid() || !t.IsVector() && !t.IsAggregate() && t.Bits() <= 64 && t.Kind() != ir.HalfKind && t.Kind() != ir.BFloatKind {
			continue
		}
		unharmed, err := r.survives(ctx, m, identityFor(f, t))
		if !unharmed {
			return "the code generator garbles a " + t.String() + " in the harness itself", err
		}
	}
	return "", nil
}

// emptied returns a function that is called like f, and only returns zero.
func emptied(f *ir.Func) *ir.Func {
	empty := ir.NewFunc("empty", f.Ret)
	call, caller := convention(f)
	empty.Attrs, empty.Variadic = call, f.Variadic
	empty.Attrs.Fn = caller
	for _, param := range f.Params {
		empty.AddParam(param.Type, "")
	}
	ret := ir.At(empty.Body.NewBlock("")).Op(ir.Ret, ir.Void())
	if !f.Ret.IsVoid() {
		ret.AddArg(ir.Zero(f.Ret))
	}
	return empty
}

// identityFor returns a function with the convention and the processor of f, which only returns its argument.
func identityFor(f *ir.Func, t ir.Type) *ir.Func {
	identity := ir.NewFunc("identity", t)
	identity.Attrs.Lead, identity.Attrs.Fn = only(f.Attrs.Lead, conventions...), only(f.Attrs.Fn, copiedFuncAttrs...)
	ir.At(identity.Body.NewBlock("")).Op(ir.Ret, ir.Void(), identity.AddParam(t, "x"))
	return identity
}

// survives reports whether a trivial function, with the types of m, is called and compiled without a fault.
func (r *Runner) survives(ctx context.Context, m *ir.Module, trivial *ir.Func) (bool, error) {
	key := trivial.Name + signature(trivial)
	known, ok := r.carried.Load(key)
	if ok {
		return known == true, nil
	}
	alone := &ir.Module{Triple: r.config.Triple, Types: m.Types, Funcs: []*ir.Func{trivial}}
	object, err := r.config.Compile(ctx, alone)
	err = Classify(err)
	if errors.Is(err, ErrSetup) {
		return false, err
	}
	unharmed := err == nil
	if unharmed {
		code := Code{Object: object, Assembly: func() []byte { return nil }}
		results, err := r.judge(ctx, []*ir.Module{alone}, code, judge.Options{Effort: judge.Thorough, Generated: true})
		if err != nil {
			return false, err
		}
		unharmed = results[0].Verdict != verdict.Miscompile
	}
	if ctx.Err() == nil {
		r.carried.Store(key, unharmed)
	}
	return unharmed, nil
}
