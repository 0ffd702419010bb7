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

// WithLinkage returns a copy of f with that linkage, or else an external one, and in no comdat.
func (f *Func) WithLinkage(linkage ...Attr) *Func {
	f = f.Clone()
	f.Attrs.Lead = slices.Concat(linkage, f.Attrs.Lead.WithoutLinkage().Without("hidden", "protected", "dllexport"))
	f.Trail = f.Trail.Without("comdat")
	return f
}

// Declare turns a variable or an alias into the declaration of one that is defined elsewhere.
func (g *Global) Declare() {
	if g.Init == nil {
		return
	}
	g.Init, g.Meta, g.Trail = nil, nil, g.Trail.Without("comdat")
	g.Lead = append(Attrs{"external"}, g.Lead.WithoutLinkage()...)
	if g.Keyword != "constant" {
		g.Keyword = "global"
	}
	if g.Type.Kind() == FuncKind { // an alias of a function
		g.Type = Int(8)
	}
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
