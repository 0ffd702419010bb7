package mlir

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

// literal reads an attribute such as `3 : i8` or `dense<[1, 2]> : vector<2xi8>`. It returns nil for any other.
func literal(attribute string, t ir.Type) *ir.Value {
	text, _, _ := strings.Cut(attribute, ":")
	text = strings.TrimSpace(text)
	if !t.IsVector() {
		return scalarLiteral(text, t)
	}
	text, dense := strings.CutPrefix(strings.TrimSuffix(text, ">"), "dense<")
	var lanes []*ir.Value
	for lane := range strings.SplitSeq(strings.Trim(text, "[]"), ",") {
		lanes = append(lanes, scalarLiteral(strings.TrimSpace(lane), t.Scalar()))
		if !dense || lanes[len(lanes)-1] == nil {
			return nil
		}
	}
	switch len(lanes) {
	case 1:
		return ir.Splat(t, lanes[0])
	case t.Lanes():
		return ir.List(t, lanes)
	}
	return nil
}

// FloatConstant returns a decimal such as "0.5" in every lane of a floating-point type that can hold it.
func FloatConstant(decimal string, t ir.Type) *ir.Value {
	if t.IsVector() {
		decimal = "dense<" + decimal + ">"
	}
	return literal(decimal, t)
}

func scalarLiteral(text string, t ir.Type) *ir.Value {
	base := 10
	if strings.Contains(text, "0x") {
		base = 0
	}
	n, isInt := new(big.Int).SetString(text, base)
	switch {
	case t == ir.Bool() && (text == "true" || text == "false"):
		return ir.BoolConst(text == "true")
	case t.IsInt() && isInt && n.BitLen() <= t.Bits():
		return ir.BigConst(t, n)
	case !t.IsFloat():
		return nil
	case isInt && base == 0 && n.Sign() >= 0 && n.BitLen() <= t.Bits():
		return ir.FloatConst(t, n.Uint64())
	case !strings.Contains(text, "."):
		return nil
	}
	// MLIR reads a double, and rounds that to the type.
	f, err := strconv.ParseFloat(text, 64)
	precision := map[ir.TypeKind]uint{ir.HalfKind: 11, ir.BFloatKind: 8, ir.FloatKind: 24}[t.Kind()]
	if precision > 0 && err == nil {
		f, _ = big.NewFloat(f).SetPrec(precision).Float64()
	}
	v, inexact := llvm.ParseConst(t, fmt.Sprintf("0x%016X", math.Float64bits(f)))
	if err != nil || inexact != nil {
		return nil
	}
	return v
}

// spellLiteral spells a constant without its type, and reports false if arith.constant cannot give it.
func spellLiteral(v *ir.Value) (string, bool) {
	switch {
	case v.Kind == ir.ConstInt:
		return llvm.FormatConst(v), true
	case v.Kind == ir.ConstFloat:
		decimal := llvm.FormatConst(v)
		if !strings.HasPrefix(decimal, "0x") {
			return decimal, true
		}
		return fmt.Sprintf("0x%0*X", v.Type.Bits()/4, v.Bits), true
	case !v.Type.IsVector():
		return "", false
	case v.SplatLane() != nil:
		lane, ok := spellLiteral(v.SplatLane())
		return "dense<" + lane + ">", ok
	}
	lanes := make([]string, len(v.Elems))
	for i, elem := range v.Elems {
		var ok bool
		lanes[i], ok = spellLiteral(elem)
		if !ok {
			lanes[i], _ = spellLiteral(ir.Zero(elem.Type)) // any value may stand for poison
		}
	}
	return "dense<[" + strings.Join(lanes, ", ") + "]>", len(lanes) > 0
}

// SplitAffineMap takes `affine_map<(d0, d1)[s0] -> (d0 + s0)>` apart, into the names of its inputs and
// all that follows the arrow.
func SplitAffineMap(text string) (dimensions, symbols []string, rest string) {
	inputs, rest, _ := strings.Cut(strings.TrimPrefix(text, "affine_map<"), "->")
	before, after, _ := strings.Cut(inputs, ")")
	separates := func(r rune) bool { return strings.ContainsRune("()[], \n\t", r) }
	return strings.FieldsFunc(before, separates), strings.FieldsFunc(after, separates), rest
}
