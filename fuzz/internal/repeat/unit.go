package repeat

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

// A unit is the text of a function's body, ready to be copied.
type unit struct {
	// before and after are the rest of the module, and attributes those of the function.
	before, after, attributes string
	params                    []ir.Type
	// body starts in the middle of a block and ends without a terminator. Its names end in own, it calls the block that it
	// starts in entered, and it names parameter k as input(k).
	body string
	// last is the label of the block in which it ends, or "" if that is the one that it starts in.
	last string
	// results are values of the body that are there at its end. The first is carried from copy to copy.
	results []value
}

type value struct {
	name string
	typ  ir.Type
}

// These stand in the text of a unit for what a shape fills in.
const own, entered = "OWN", "ENTERED"

func input(k int) string { return "%INPUT" + strconv.Itoa(k) + "_" }

var counted = regexp.MustCompile(`COUNTED(-?\d+)_`)

// llvmUnit takes one function of a module.
func llvmUnit(c *choose.Chooser, m *ir.Module) (u unit, ok bool) {
	m = m.Clone()
	funcs := slices.Collect(m.Definitions())
	if len(funcs) == 0 {
		return u, false
	}
	f := choose.From(c, funcs)
	if f.Size() > largestUnit || f.Variadic || f.Personality != nil || len(f.Meta) > 0 || !joinReturns(f) {
		return u, false
	}
	u.params = ir.TypesOf(f.Params)
	exit := f.Body.Blocks[len(f.Body.Blocks)-1]
	for k, param := range f.Params {
		param.Name = input(k)[1:]
	}
	for i, b := range f.Body.Blocks {
		b.Name = fmt.Sprint("b", i, ".", own)
	}
	f.Entry().Name, f.UseOrders, m.UseLists = entered, nil, nil
	if exit != f.Entry() {
		u.last = exit.Name
	}
	varies := c.Coin()
	for op := range f.Ops() {
		if op.Result() != nil {
			op.Result().Name = fmt.Sprint("t", op.ID, ".", own)
		}
		if varies && c.Coin() {
			countConstant(op)
		}
	}
	u.results = resultsOf(c, exit)
	for _, attr := range f.Attrs.Fn {
		if strings.HasPrefix(string(attr), `"`) || strings.HasPrefix(string(attr), "vscale_range") || attr == "strictfp" {
			u.attributes += " " + string(attr) // the others are promises, which the copies together need not keep
		}
	}
	const name = "UNIT"
	f.Name, f.Attrs.Fn = name, nil
	return u, u.cut(string(llvm.Print(m)), regexp.MustCompile(`(?s)define [^@\n]*@`+name+`\([^\n]*\n`+entered+`:\n(.*?)  ret [^\n]*\n}\n`))
}

// cut divides a module at a function, whose body is the pattern's group.
func (u *unit) cut(text string, function *regexp.Regexp) bool {
	match := function.FindStringSubmatchIndex(text)
	if match == nil {
		return false
	}
	u.before, u.body, u.after = text[:match[0]], text[match[2]:match[3]], text[match[1]:]
	return u.body != ""
}

// joinReturns leaves a function one return, in its last block. It reports false if it has none.
func joinReturns(f *ir.Func) bool {
	var returns []*ir.Op
	for _, b := range f.Body.Blocks {
		if b.Last().Code == ir.Ret {
			returns = append(returns, b.Last())
		}
	}
	if len(returns) == 0 || len(f.Body.Blocks) == 1 {
		return len(returns) > 0
	}
	exit := f.Body.NewBlock("")
	var returned []*ir.Value
	if !f.Ret.IsVoid() {
		returned = append(returned, ir.At(exit).Value(ir.Phi, f.Ret))
	}
	for _, ret := range returns {
		b, args := ret.Block(), slices.Clone(ret.Args)
		ret.Erase()
		ir.At(b).Br(exit, args...)
	}
	ir.At(exit).Op(ir.Ret, ir.Void(), returned...)
	return true
}

// resultsOf returns what a function returns, with now and then another value in front, so that its type varies.
func resultsOf(c *choose.Chooser, exit *ir.Block) (results []value) {
	var others []*ir.Value
	for _, b := range []*ir.Block{exit.Func().Entry(), exit} {
		for op := range b.Ops() {
			v := op.Result()
			if v != nil && slices.Contains(ir.TypesOf(exit.Func().Params), v.Type) {
				others = append(others, v)
			}
		}
	}
	returned := slices.DeleteFunc(slices.Clone(exit.Last().Args), func(v *ir.Value) bool { return v.Kind != ir.Result })
	carries := len(returned) > 0 && slices.Contains(ir.TypesOf(exit.Func().Params), returned[0].Type)
	if len(others) > 0 && !carries {
		returned = slices.Insert(returned, 0, choose.From(c, others[len(others)/2:]))
	}
	for _, v := range returned {
		results = append(results, value{"%" + v.Name, v.Type})
	}
	return results
}

// countConstant makes an operation's constant go up from copy to copy, which keeps the copies from being merged.
func countConstant(op *ir.Op) {
	// A narrower type would soon run out of values.
	const narrowest = 16
	if !slices.Contains([]ir.Opcode{ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.ICmp, ir.Select}, op.Code) {
		return
	}
	last := len(op.Args) - 1
	v := op.Args[last]
	if v.Kind == ir.ConstInt && narrowest <= v.Type.Bits() && v.Type.Bits() <= 64 {
		op.SetArg(last, &ir.Value{Kind: ir.ConstText, Type: v.Type, Name: fmt.Sprint("COUNTED", int8(v.Signed()), "_")})
	}
}

var (
	mlirFunction = regexp.MustCompile(`(?ms)^func\.func @\w+\([^\n]*\{\n(.*?)^  return[^\n]*\n}\n`)
	mlirName     = regexp.MustCompile(`[%^]\w+`)
)

// mlirUnit takes the only function of a module, if its body is one block.
func mlirUnit(_ *choose.Chooser, m *ir.Module) (u unit, ok bool) {
	funcs := slices.Collect(m.Definitions())
	text := string(irtext.Print(m))
	if len(funcs) != 1 || len(funcs[0].Body.Blocks) != 1 || funcs[0].Size() > largestUnit || !u.cut(text, mlirFunction) {
		return u, false
	}
	f := funcs[0]
	u.params = ir.TypesOf(f.Params)
	params := mlirName.FindAllString(text[len(u.before):], len(f.Params))
	rename := func(name string) string {
		k := slices.Index(params, name)
		if k >= 0 {
			return input(k)
		}
		return name + "." + own
	}
	rest := strings.TrimSuffix(text, u.after)
	for i, name := range mlirName.FindAllString(rest[strings.LastIndex(rest, "  return"):], len(f.Entry().Last().Args)) {
		if !slices.Contains(params, name) {
			u.results = append(u.results, value{rename(name), f.Entry().Last().Args[i].Type})
		}
	}
	i := slices.IndexFunc(u.results, func(v value) bool { return slices.Contains(u.params, v.typ) })
	if i > 0 {
		u.results[0], u.results[i] = u.results[i], u.results[0]
	}
	u.body = mlirName.ReplaceAllStringFunc(u.body, rename)
	return u, len(u.results) > 0
}
