package flatten

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/mlir"
)

// affineLimit bounds the operands of a source's affine map. MLIR simplifies maps as if nothing could overflow.
const affineLimit = 1 << 16

var affineToken = regexp.MustCompile(`[\w$.]+|\S`)

// affineExpression reads a map's result and emits it as it goes.
type affineExpression struct {
	*builder
	tokens    []string
	inputs    map[string]*ir.Value
	malformed bool
}

// affine evaluates `affine_map<(dimensions)[symbols] -> (expression)>`.
func (b *builder) affine(affineMap string, args []*ir.Value) *ir.Value {
	dimensions, symbols, result := mlir.SplitAffineMap(affineMap)
	e := &affineExpression{builder: b, tokens: affineToken.FindAllString(result, -1), inputs: map[string]*ir.Value{}}
	for i, name := range slices.Concat(dimensions, symbols) {
		e.inputs[name] = e.small(args[i], affineLimit)
	}
	v := e.factor()
	if e.malformed || !e.accept(">") {
		b.Op(ir.Unknown, ir.Void()).Text = affineMap
	}
	return v
}

// small requires of a source that v lies between -limit and limit.
func (e *affineExpression) small(v *ir.Value, limit int64) *ir.Value {
	if e.source {
		e.require(e.Compare(ir.ULE, e.binary(ir.Add, v, word(limit)), word(2*limit)), "an affine map may overflow")
	}
	return v
}

func (e *affineExpression) accept(token string) bool {
	if len(e.tokens) == 0 || e.tokens[0] != token {
		return false
	}
	e.tokens = e.tokens[1:]
	return true
}

func (e *affineExpression) sum() *ir.Value {
	for v := e.product(); ; {
		switch {
		case e.accept("+"):
			v = e.binary(ir.Add, v, e.product())
		case e.accept("-"):
			v = e.binary(ir.Sub, v, e.product())
		default:
			return v
		}
	}
}

func (e *affineExpression) product() *ir.Value {
	const factorLimit = 1 << 24
	for v := e.factor(); ; {
		switch {
		case e.accept("*"):
			v = e.binary(ir.Mul, e.small(v, factorLimit), e.small(e.factor(), factorLimit))
		case e.accept("floordiv"):
			v = e.roundedQuotient(ir.FloorDivS, v, e.divisor())
		case e.accept("ceildiv"):
			v = e.roundedQuotient(ir.CeilDivS, v, e.divisor())
		case e.accept("mod"):
			divisor := e.divisor()
			v = e.binary(ir.Sub, v, e.binary(ir.Mul, e.roundedQuotient(ir.FloorDivS, v, divisor), divisor))
		default:
			return v
		}
	}
}

func (e *affineExpression) divisor() *ir.Value {
	v := e.factor()
	if e.source {
		e.require(e.Compare(ir.SGT, v, word(0)), "an affine divisor is not positive")
	}
	return v
}

func (e *affineExpression) factor() *ir.Value {
	switch {
	case e.accept("-"):
		return e.binary(ir.Sub, word(0), e.factor())
	case e.accept("("):
		v := e.sum()
		e.malformed = e.malformed || !e.accept(")")
		return v
	case len(e.tokens) == 0:
		e.malformed = true
		return word(0)
	}
	token := e.tokens[0]
	e.tokens = e.tokens[1:]
	v, ok := e.inputs[token]
	if ok {
		return v
	}
	n, err := strconv.ParseInt(token, 10, 48)
	e.malformed = e.malformed || err != nil
	return word(n)
}
