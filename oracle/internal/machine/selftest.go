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
	if works, err := r.carries(ctx, m, f, ir.Void()); !works {
		return "the harness cannot call even an empty function", err
	}
	for _, t := range append(ir.TypesOf(f.Params), f.Ret) {
		if !t.IsVector() && !t.IsAggregate() && t.Bits() <= 64 && t.Kind() != ir.HalfKind && t.Kind() != ir.BFloatKind {
			continue
		}
		if unharmed, err := r.carries(ctx, m, f, t); !unharmed {
			return "the code generator garbles a " + t.String() + " in the harness itself", err
		}
	}
	return "", nil
}

// carries runs a function that only returns its argument, and is called like f.
func (r *Runner) carries(ctx context.Context, m *ir.Module, f *ir.Func, t ir.Type) (bool, error) {
	identity := ir.NewFunc("identity", t)
	identity.Attrs.Lead, identity.Attrs.Fn = only(f.Attrs.Lead, conventions...), only(f.Attrs.Fn, copiedFuncAttrs...)
	if !t.IsVoid() {
		identity.AddParam(t, "x")
	}
	key := signature(identity)
	if known, ok := r.carried.Load(key); ok {
		return known == true, nil
	}
	ir.At(identity.Body.NewBlock("")).Op(ir.Ret, ir.Void(), identity.Params...)
	alone := &ir.Module{Triple: r.config.Triple, Types: m.Types, Funcs: []*ir.Func{identity}}
	object, err := r.config.Compile(ctx, alone)
	if err = Classify(err); errors.Is(err, ErrSetup) {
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
