package mlirgen

import "strings"

// value is a value in scope.
type value struct {
	name, typ string
	// nested says that it is defined inside a region, which affine maps do not accept.
	nested bool
	used   bool
	// pure is the right side of its definition, if writing that again gives the same value.
	pure string
}

func (v *value) String() string { return v.name }

func join(values []*value, spell func(*value) string) string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = spell(v)
	}
	return strings.Join(parts, ", ")
}

func namesOf(values []*value) string { return join(values, (*value).String) }
func typesOf(values []*value) string { return join(values, func(v *value) string { return v.typ }) }

// typed spells `%a, %b : T, U`.
func typed(values []*value) string {
	if len(values) == 0 {
		return ""
	}
	return namesOf(values) + " : " + typesOf(values)
}

// declaration spells `(%a: T, %b: U)`.
func declaration(values []*value) string {
	return "(" + join(values, func(v *value) string { return v.name + ": " + v.typ }) + ")"
}

func assignment(results []*value) string {
	if len(results) == 0 {
		return ""
	}
	return namesOf(results) + " = "
}

func bindings(params, values []*value) string {
	pairs := make([]string, len(params))
	for i := range pairs {
		pairs[i] = params[i].name + " = " + values[i].name
	}
	return strings.Join(pairs, ", ")
}
