package gen

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// Many rewrites wait for five to ten operations that share their operands in just one way, which chance never writes.
// idioms.txt lists such expressions, and the mutator then searches around them. Its words are:
//
//	x y z w, p q        any values of the type T, and any conditions
//	C D, K L            any constants, and any amounts to shift by
//	bits top half       the width of T, that less one, and half of it
//	min max             the least and the greatest signed number
//	add, ult, smax ...  LLVM's operations, predicates and intrinsics; a cast gives T
//	first second        the fields of an operation that can overflow
//	load store          accesses at so many bytes into one array; -2 is twice the size of the access
//	extract insert      a lane by its number, which counts from the end if it is negative; pick takes a value for it
//	splat reverse blend low high even odd concat
//	whole               the integer with all the bits of a vector
//
// A word may have a flag, as in add/nsw, and a type as the catalogue spells it, as in x:Tn. A scalar type stands for a
// vector of it where T is a vector of any length. The types whole and lanes have a bit for each bit or lane of T.

// instance is one idiom being written.
type instance struct {
	*Writer
	// ofVectors says that the idiom names lanes, so its other types are as it spells them.
	ofVectors bool
	t         ir.Type
	// size is what the first variable may take.
	size   int
	values map[valueKey]*ir.Value
	fast   ir.Flags
	base   *ir.Value
}

type valueKey struct {
	text string
	t    ir.Type
}

// idiom writes one of the listed expressions, on a type as near to t as it allows.
func (w *Writer) idiom(t ir.Type, size int) *ir.Value {
	i := choose.From(w.c, idioms())
	// A style that has neither floats nor vectors mostly stays without them.
	for tries := 0; tries < 2 && (i.float && !w.has[floats] || i.vector && !w.has[vectors]); tries++ {
		i = choose.From(w.c, idioms())
	}
	if t.IsScalable() || i.float && w.avoided()&Floats != 0 || i.vector && w.avoided()&Vectors != 0 {
		return nil
	}
	return w.fitted(w.instantiate(i, t, size/4), t)
}

func (w *Writer) instantiate(i idiom, near ir.Type, size int) (v *ir.Value) {
	n := &instance{Writer: w, ofVectors: i.vector, t: w.typeIn(i.domain, near), size: size, values: map[valueKey]*ir.Value{}}
	n.fast = choose.Of(w.c, ir.FastMath, ir.FastMath, ir.Contract, ir.Reassoc|ir.NSZ, ir.NNaN|ir.NSZ, 0)
	for _, t := range i.terms {
		if v != nil && v.Kind == ir.Result && len(v.Uses()) == 0 {
			w.Use(v)
		}
		v = n.build(t, n.t)
	}
	return v
}

func (w *Writer) typeIn(d domain, near ir.Type) ir.Type {
	lane := near.Scalar()
	switch {
	case len(d.lanes) > 0 && !slices.Contains(d.lanes, lane):
		lane = choose.From(w.c, d.lanes)
	case d.float && !lane.IsFloat():
		lane = w.floats[0]
	case !d.float && (!lane.IsInt() || lane.Bits() <= 8 && d.vector || lane.IsBool()):
		lane = ir.Int(choose.Of(w.c, 32, 32, 16, 64))
	}
	switch {
	case d.scalar:
		return lane
	case d.vector:
		if !isPowerOfTwo(lane.Bits()) || lane.Bits() > 64 {
			lane = ir.Int(32)
		}
		return ir.Vector(max(2, choose.Of(w.c, 128, 128, 256, 64, 512)/lane.Bits()), lane)
	}
	return near.WithScalar(lane)
}

func (n *instance) typeOf(t *term, otherwise ir.Type) ir.Type {
	switch {
	case t.typ == "":
		return otherwise
	case t.typ == "whole":
		return ir.Int(n.t.Bits() * n.t.Lanes())
	case t.typ == "lanes":
		return ir.Int(n.t.Lanes())
	case t.typ[0] == 'T' || n.ofVectors:
		return typeNamed(t.typ, n.t)
	}
	return n.t.WithScalar(typeNamed(t.typ, n.t))
}

// build returns the value of a term. If that is made of constants alone, it gets the wanted type.
func (n *instance) build(t *term, want ir.Type) *ir.Value {
	key := valueKey{text: t.text}
	if t.isUntyped() {
		key.t = want
	}
	v := n.values[key]
	switch {
	case v != nil:
		return v
	case t.isVariable() && t.word < "w":
		v = n.value(n.typeOf(t, maskOf(n.t)), n.c.Intn(2))
	case t.isVariable():
		v, n.size = n.variable(n.typeOf(t, n.t)), 0
	case t.args == nil:
		v = n.constant(t.word, n.typeOf(t, want))
	default:
		v = n.apply(t, want)
		if v.Kind == ir.Result && t.word != "store" {
			v.Def.Flags |= (t.flags | n.fast) & n.Flags(v.Def)
		}
	}
	n.values[key] = v
	return v
}

// variable is mostly a parameter, since a value that is known in part often lets an earlier rewrite spoil the idiom.
func (n *instance) variable(t ir.Type) *ir.Value {
	if n.focus != nil && n.focus.Type == t || n.size > 0 && n.c.Coin() {
		return n.value(t, n.c.Intn(n.size+1))
	}
	return n.Param(t)
}

func (n *instance) constant(word string, t ir.Type) *ir.Value {
	bits := n.t.Bits()
	count, ok := map[string]int{"bits": bits, "top": bits - 1, "half": bits / 2}[word]
	if ok {
		return ir.IntConst(t, int64(count))
	}
	switch word {
	case "C", "D":
		return n.Constant(t)
	case "K", "L":
		return n.amount(t)
	case "poison":
		return ir.Poison(t)
	case "min", "max":
		least := new(big.Int).Lsh(big.NewInt(1), uint(t.Bits()-1))
		if word == "max" {
			least.Not(least)
		}
		return ir.BigConst(t, least)
	}
	if !t.IsFloat() {
		return ir.IntConst(t, int64(mustNumber(word)))
	}
	x, _ := strconv.ParseFloat(word, 64) // a test writes every idiom
	return ir.Splat(t, ConvertFloat(ir.FloatConst(ir.Double(), math.Float64bits(x)), t.Scalar()))
}

// operands builds terms that have one type.
func (n *instance) operands(terms []*term, want ir.Type) []*ir.Value {
	i := slices.IndexFunc(terms, func(t *term) bool { return !t.isUntyped() })
	if i >= 0 {
		want = n.build(terms[i], want).Type
	}
	values := make([]*ir.Value, len(terms))
	for i, t := range terms {
		values[i] = n.build(t, want)
	}
	return values
}

func (n *instance) apply(t *term, want ir.Type) *ir.Value {
	v := n.applyOwn(t, want)
	if v != nil {
		return v
	}
	code, isOpcode := ir.OpcodeNamed(t.word)
	if !isOpcode {
		code, isOpcode = ir.IntrinsicNamed("llvm." + t.word)
	}
	first := func() *ir.Value { return n.build(t.args[0], n.t) }
	switch form := code.Form(); {
	case !isOpcode:
		args := n.operands(t.args, n.t)
		pred := ir.PredicateNamed(ir.ICmp, t.word)
		if args[0].Type.IsFloat() {
			pred = ir.PredicateNamed(ir.FCmp, t.word)
		}
		if !args[1].IsConst() && n.c.Intn(4) == 3 {
			return n.test(pred.Swapped(), args[1], args[0])
		}
		return n.test(pred, args[0], args[1])
	case code == ir.Select:
		cond, arms := first(), n.operands(t.args[1:], want)
		test := cond.Def
		if test != nil && test.Code.Form() == ir.Compare && n.c.Intn(3) == 2 {
			cond, arms[0], arms[1] = n.test(test.Pred.Inverse(), test.Args[0], test.Args[1]), arms[1], arms[0]
		}
		return n.op(code, arms[0].Type, cond, arms[0], arms[1])
	case form == ir.Cast:
		x, to := first(), n.typeOf(t, n.t)
		if !ir.CanCast(code, x.Type, to) {
			return n.fitted(x, to) // T is too narrow or too wide for the idiom
		}
		return n.op(code, to, x)
	case form == ir.IntWithFlag:
		return n.op(code, first().Type, first(), ir.BoolConst(t.args[1].word == "true"))
	case form == ir.IntReduce || form == ir.FloatReduce:
		return n.op(code, first().Type.Scalar(), first())
	case form == ir.FloatFold:
		return n.op(code, first().Type, first(), n.build(t.args[1], n.t))
	}
	args := n.operands(t.args, want)
	if code.Is(ir.Commutative) && !args[1].IsConst() && n.c.Intn(3) == 2 {
		args[0], args[1] = args[1], args[0]
	}
	switch result := args[0].Type; {
	case code.Form() == ir.IntOverflow:
		return n.at.Value(code, ir.Struct(result, maskOf(result)), args...)
	case !n.Knows(code) || code.Form() == ir.ThreeWay && result.Bits() < 2 || code == ir.BSwap && result.Bits()%16 != 0:
		return args[0]
	default:
		return n.op(code, result, args...)
	}
}

// applyOwn writes the words that are not LLVM's, and returns nil for any other.
func (n *instance) applyOwn(t *term, want ir.Type) *ir.Value {
	arg := func(i int) *ir.Value { return n.build(t.args[i], want) }
	place := func() int { return mustNumber(t.args[len(t.args)-1].word) }
	lane := func(of *ir.Value) *ir.Value { return word((place() + of.Type.Lanes()) % of.Type.Lanes()) }
	lanes := func(x, y *ir.Value, count int, from func(i int) int) *ir.Value {
		return n.permuted(withLanes(x.Type, count), x, y, from)
	}
	switch t.word {
	case "first", "second":
		return n.field(arg(0), slices.Index([]string{"first", "second"}, t.word))
	case "load":
		return n.loadFrom(n.typeOf(t, n.t), n.address(place(), n.typeOf(t, n.t)))
	case "store":
		n.store(arg(0), n.address(place(), arg(0).Type))
		return arg(0)
	case "whole":
		return n.op(ir.BitCast, ir.Int(arg(0).Type.Bits()*arg(0).Type.Lanes()), arg(0))
	case "extract":
		return n.op(ir.ExtractElement, arg(0).Type.Scalar(), arg(0), lane(arg(0)))
	case "pick":
		return n.op(ir.ExtractElement, arg(0).Type.Scalar(), arg(0), arg(1))
	case "insert":
		into := n.build(t.args[0], n.t.WithScalar(arg(1).Type))
		return n.op(ir.InsertElement, into.Type, into, arg(1), lane(into))
	case "splat":
		none := ir.Poison(n.t.WithScalar(arg(0).Type))
		return lanes(n.at.Value(ir.InsertElement, none.Type, none, arg(0), word(0)), none, n.t.Lanes(), func(int) int { return 0 })
	case "reverse":
		count := arg(0).Type.Lanes()
		return lanes(arg(0), ir.Poison(arg(0).Type), count, func(i int) int { return count - 1 - i })
	case "low", "high", "even", "odd":
		count := arg(0).Type.Lanes() / 2
		first := map[string]int{"low": 0, "high": count, "even": 0, "odd": 1}[t.word]
		step := map[string]int{"low": 1, "high": 1, "even": 2, "odd": 2}[t.word]
		return n.strided(withLanes(arg(0).Type, count), arg(0), ir.Poison(arg(0).Type), first, step)
	case "blend", "concat":
		args := n.operands(t.args, want)
		count := args[0].Type.Lanes()
		if t.word == "blend" {
			return lanes(args[0], args[1], count, func(i int) int { return i + i%2*count })
		}
		return lanes(args[0], args[1], 2*count, func(i int) int { return i })
	}
	return nil
}

func (n *instance) address(offset int, of ir.Type) *ir.Value {
	offset = max(offset, -offset*sizeOf(of))
	if n.base == nil {
		n.base = n.arrayOf(ir.Int(8)).base
	}
	if offset == 0 {
		return n.base
	}
	return n.addressIn(array{n.base, ir.Int(8)}, word(offset))
}
