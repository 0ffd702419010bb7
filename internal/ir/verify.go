package ir

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// InvalidError says why a function is not valid IR.
type InvalidError struct {
	Func *Func
	// Op is the operation at fault, if there is one.
	Op  *Op
	Err error
}

func (e *InvalidError) Error() string {
	if e.Op == nil {
		return fmt.Sprintf("in @%s: %v", e.Func.Name, e.Err)
	}
	return fmt.Sprintf("in @%s: %v: %v", e.Func.Name, e.Op.Code, e.Err)
}

// Verify checks every function, and that each global and block that a constant names exists.
func (m *Module) Verify() error {
	symbols := make(map[string]*Func, len(m.Funcs)+len(m.Globals))
	define := func(name string, f *Func) error {
		_, twice := symbols[name]
		if twice {
			return fmt.Errorf("@%s is defined twice", name)
		}
		symbols[name] = f
		return nil
	}
	for _, g := range m.Globals {
		err := define(g.Name, nil)
		if err != nil {
			return err
		}
	}
	for _, f := range m.Funcs {
		err := define(f.Name, f)
		if err != nil {
			return err
		}
	}
	for _, g := range m.Globals {
		err := checkNames(g.Init, symbols)
		if err != nil {
			return fmt.Errorf("in @%s: %w", g.Name, err)
		}
	}
	for _, f := range m.Funcs {
		err := f.Verify()
		if err != nil {
			return err
		}
		err = checkNames(f.Personality, symbols)
		if err != nil {
			return &InvalidError{f, nil, err}
		}
		for op := range f.Ops() {
			for _, arg := range op.Args {
				err := checkNames(arg, symbols)
				if err != nil {
					return &InvalidError{f, op, err}
				}
			}
			err := checkIntrinsicUses(op, symbols)
			if err != nil {
				return &InvalidError{f, op, err}
			}
		}
	}
	return nil
}

func checkNames(v *Value, symbols map[string]*Func) (err error) {
	if v == nil || v.Kind < ConstSplat {
		return nil
	}
	v.Walk(func(c *Value) {
		switch c.Kind {
		case ConstGlobal:
			_, ok := symbols[c.Name]
			if !ok && !strings.HasPrefix(c.Name, "llvm.") {
				err = fmt.Errorf("@%s is not defined", c.Name)
			}
		case ConstBlockAddress:
			f := symbols[c.Elems[0].Name]
			if f == nil || !slices.ContainsFunc(f.Body.Blocks, func(b *Block) bool { return b.Name == c.Name }) {
				err = fmt.Errorf("blockaddress names no block %%%s of @%s", c.Name, c.Elems[0].Name)
			}
		}
	})
	return err
}

// Verify checks the structure, the types and the dominance of f. Any error is an *InvalidError.
func (f *Func) Verify() error {
	op, err := checkRegion(f.Body)
	if err != nil {
		return &InvalidError{f, op, err}
	}
	scope := NewScope(f)
	for op := range f.Ops() {
		for i, arg := range op.Args {
			if !scope.Usable(arg, Use{op, i}) {
				return &InvalidError{f, op, fmt.Errorf("the definition of operand %d does not dominate it", i+1)}
			}
		}
	}
	return nil
}

func checkRegion(r *Region) (*Op, error) {
	if len(r.Blocks) > 0 && len(r.Blocks[0].preds) > 0 {
		return r.Blocks[0].preds[0].Op, errors.New("branches to the entry block")
	}
	for _, b := range r.Blocks {
		// An unknown operation may be a terminator of its dialect.
		if !r.Graph && (b.last == nil || !b.last.Code.Is(Terminator) && b.last.Code != Unknown) {
			return b.last, errors.New("a block does not end in a terminator")
		}
	}
	for _, b := range r.Blocks {
		for op := b.first; op != nil; op = op.next {
			err := checkOp(op)
			if err != nil {
				return op, err
			}
			for _, nested := range op.Regions {
				at, err := checkRegion(nested)
				if err != nil {
					return at, err
				}
			}
		}
	}
	return nil, nil
}

// checkIntrinsicUses refuses the address of an intrinsic, on which LLVM's own verifier may crash.
func checkIntrinsicUses(op *Op, symbols map[string]*Func) error {
	if op.Code.Form() == Spelled {
		return nil // a callbr has its callee among the operands
	}
	for _, arg := range op.CallArgs() {
		if arg.Kind == ConstGlobal && strings.HasPrefix(arg.Name, "llvm.") && symbols[arg.Name] != nil && !strings.HasPrefix(op.Callee(), "llvm.") {
			return fmt.Errorf("takes the address of the intrinsic @%s", arg.Name)
		}
	}
	return nil
}

func checkOp(op *Op) error {
	leading := op.prev == nil || op.prev.Code == Phi
	switch {
	case op.Code.Is(Terminator) && op.next != nil:
		return errors.New("stands in the middle of a block")
	case (op.Code == Phi || op.Code.Is(Pad)) && !leading:
		return errors.New("is not at the start of its block")
	case op.Code.Is(Pad) && op.block.Func().Personality == nil:
		return errors.New("needs a function with a personality")
	}
	err := op.CheckTypes()
	if err != nil {
		return err
	}
	for i := range op.Succs {
		err := checkEdge(Edge{op, i})
		if err != nil {
			return err
		}
	}
	switch op.Code {
	case Phi:
		return checkPhi(op)
	case Ret:
		return checkReturn(op)
	}
	return nil
}

func checkEdge(e Edge) error {
	to := e.To()
	if to.region != e.From().region {
		return errors.New("branches to a block outside its region")
	}
	start, end := e.span()
	// An unknown terminator may make the values itself.
	if e.Op.Code != Unknown && !sameTypes(e.Op.Args[start:end], to.Params) {
		return errors.New("passes values that do not match the parameters of its successor")
	}
	lead := to.first
	for lead != nil && lead.Code == Phi {
		lead = lead.next
	}
	unwinds := e.Op.Code == Invoke && e.Index == 1
	if e.Op.Code.Form() != Spelled && unwinds != (lead != nil && lead.Code.Is(Pad)) {
		return errors.New("a block must start with a pad exactly when it is entered by unwinding")
	}
	return nil
}

func checkPhi(phi *Op) error {
	preds := phi.block.preds
	if len(phi.From) != len(preds) || len(phi.Args) != len(preds) {
		return fmt.Errorf("has %d entries for %d incoming edges", len(phi.Args), len(preds))
	}
	type entry struct {
		edges int
		value *Value
	}
	entries := make(map[*Block]entry, len(preds))
	for _, e := range preds {
		entries[e.From()] = entry{edges: entries[e.From()].edges + 1}
	}
	for i, from := range phi.From {
		e := entries[from]
		if e.edges == 0 {
			return errors.New("has an entry for a block that does not branch here")
		}
		if e.value != nil && !Same(e.value, phi.Args[i]) {
			return errors.New("has different values for one block")
		}
		entries[from] = entry{e.edges - 1, phi.Args[i]}
	}
	return nil
}

// checkReturn lets several operands stand for the fields of a struct, as in a function with several results.
func checkReturn(op *Op) error {
	want, got := op.block.Func().Ret, Void()
	switch len(op.Args) {
	case 0:
	case 1:
		got = op.Args[0].Type
	default:
		got = Struct(TypesOf(op.Args)...)
	}
	if got != want {
		return fmt.Errorf("returns %v from a function of type %v", got, want)
	}
	return nil
}
