package ir

import "slices"

// Declaration returns a function of the same name and type that has no body.
func (f *Func) Declaration() *Func {
	declared := NewFunc(f.Name, f.Ret)
	for _, p := range f.Params {
		declared.AddParam(p.Type, "")
	}
	declared.Variadic, declared.Attrs, declared.Place = f.Variadic, f.Attrs, f.Place
	declared.Attrs.Lead = f.Attrs.Lead.WithoutLinkage()
	return declared
}

// WithoutLinkage returns the attributes less the linkage, which leaves a symbol external.
func (a Attrs) WithoutLinkage() Attrs {
	return slices.DeleteFunc(slices.Clone(a), func(attr Attr) bool {
		switch attr {
		case "private", "internal", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr",
			"common", "appending", "external":
			return true
		}
		return false
	})
}
