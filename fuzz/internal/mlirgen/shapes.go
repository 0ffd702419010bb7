package mlirgen

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/mlir"
)

// A dimension or an element type changes all over a program at once, so that what agreed still agrees.

var (
	shape = regexp.MustCompile(`\b(tensor|memref|vector)<((?:(?:\d+|\?|\[\d+\])x)+)`)
	size  = regexp.MustCompile(`\d+`)
	// countsElements matches an operation whose attributes or meaning depend on the sizes of its values.
	countsElements = regexp.MustCompile(`\[[^\]]*\d[^\]]*\]|dense<[\["]|dense_resource|array<i64|strided<|conv_|conv\d|pool|mma`)
	// countsBits matches a program that depends on the widths of its types.
	countsBits = regexp.MustCompile(`\.(?:[sz]|fp)?ext(?:f|[su]i)?\b|trunc|bitcast|0x[0-9A-F]{4}|dense_resource|mma`)
	// scalar also takes in what marks the type of an attribute, which the dialect fixes.
	scalar = regexp.MustCompile(`(array<|= -?[\d.e+-]+ : |\b|x)(bf16|f16|f32|f64|i8|i16|i32)\b`)
)

func dimensionsIn(text string) (dimensions []string) {
	for _, match := range shape.FindAllStringSubmatch(text, -1) {
		dimensions = append(dimensions, size.FindAllString(match[2], -1)...)
	}
	return dimensions
}

func dimensionsOf(values []*ir.Value) (dimensions []string) {
	for _, v := range values {
		dimensions = append(dimensions, dimensionsIn(mlir.Spell(v.Type))...)
	}
	return dimensions
}

// constraints returns the sizes that must stay, and those that must at least stay static.
func constraints(m *ir.Module) (fixed, static []string) {
	for _, f := range m.Funcs {
		for op := range f.Ops() {
			text, from, to := op.Text, dimensionsOf(op.Args), dimensionsOf(op.Results)
			for _, a := range op.Meta {
				text += " " + a.Node
			}
			all := slices.Concat(from, to, dimensionsIn(text))
			derives := slices.ContainsFunc(to, func(d string) bool { return !slices.Contains(from, d) })
			switch {
			case len(from) > 0 && derives || countsElements.MatchString(text) || op.Code == ir.Constant && op.Args[0].SplatLane() == nil:
				fixed = append(fixed, all...)
			case len(from) == 0 || strings.Contains(text, "vector"):
				static = append(static, all...)
			}
		}
	}
	return fixed, static
}

// resize gives all the dimensions of one size another, or makes them dynamic. The text is that of m.
func (w *Writer) resize(m *ir.Module, text string) string {
	fixed, static := constraints(m)
	// A size of one is often there to be broadcast or dropped.
	old, ok := choose.Where(w.c, dimensionsIn(text), func(d string) bool { return d != "1" && !slices.Contains(fixed, d) })
	if !ok {
		return text
	}
	other := strconv.Itoa(choose.Of(w.c, 1, 1, 2, 3, 4, 5, 7, 8, 16, 17, 32, 128))
	dynamic := !slices.Contains(static, old) && w.c.Chance(30)
	return shape.ReplaceAllStringFunc(text, func(spelled string) string {
		return size.ReplaceAllStringFunc(spelled, func(d string) string {
			switch {
			case d != old:
				return d
			case !dynamic:
				return other
			case strings.HasPrefix(spelled, "vector"):
				return d
			}
			return "?"
		})
	})
}

// retype puts another scalar type in the place of one. Integers only widen, so that their constants still fit.
func (w *Writer) retype(text string) string {
	found := scalar.FindAllStringSubmatch(text, -1)
	if len(found) == 0 || countsBits.MatchString(text) {
		return text
	}
	old, other := choose.From(w.c, found)[2], choose.Of(w.c, "f16", "bf16", "f32", "f64")
	if old[0] == 'i' {
		other = choose.Of(w.c, "i32", "i64")
	}
	return scalar.ReplaceAllStringFunc(text, func(spelled string) string {
		before, is := strings.CutSuffix(spelled, old)
		if is && (before == "" || before == "x") {
			return before + other
		}
		return spelled
	})
}
