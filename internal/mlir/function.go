package mlir

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// signature is the custom form of func.func up to its body.
type signature struct {
	params  []parameter
	results []ir.Type
	meta    ir.Attachments
}

// function reads a func.func at the top level into a function of the module, if one stands here.
// Its Meta keeps the attributes that the IR has no field for.
func (p *parser) function() bool {
	start, generic := p.pos, p.accept(`"func.func"`)
	if !generic && !p.keyword("func.func") {
		return false
	}
	outer, f := p.body, ir.NewFunc("", ir.Void())
	p.body = newBody(f)
	if generic {
		p.expect("(")
		p.expect(")")
		f.Meta = p.properties()
		p.expect("(")
		p.region(f.Body, nil, false)
		p.expect(")")
		f.Meta = p.attributes(f.Meta)
		p.expect(":")
		p.functionType()
	} else {
		f.Meta = p.customFunction(f.Body)
	}
	f.Meta = p.location(f.Meta)
	p.body = outer
	p.describe(f, start)
	p.module.Funcs = append(p.module.Funcs, f)
	return true
}

// describe moves the name, the type and the visibility from a function's attributes into its fields.
func (p *parser) describe(f *ir.Func, start int) {
	name, _ := take(&f.Meta, "sym_name")
	spelled, _ := take(&f.Meta, "function_type")
	visibility, ok := take(&f.Meta, "sym_visibility")
	if ok {
		f.Attrs.Lead = ir.Attrs{ir.Attr(strings.Trim(visibility, `"`))}
	}
	aliased, ok := p.aliases[spelled]
	if ok {
		spelled = aliased
	}
	var params, results []ir.Type
	if name == "" || !p.reread(spelled, func(inner *parser) { params, results = inner.functionType() }) {
		p.failAt(start, "func.func needs a sym_name and a function_type")
	}
	f.Name, f.Ret = unquote(name), returnType(results)
	if f.IsDeclaration() {
		for _, t := range params {
			f.AddParam(t, "")
		}
	}
	if !slices.Equal(params, ir.TypesOf(f.Params)) {
		p.failAt(start, "the entry block of @"+f.Name+" does not fit its type")
	}
	if p.funcs[f.Name] != nil {
		p.failAt(start, "@"+f.Name+" is defined twice")
	}
	p.funcs[f.Name] = f
}

// customFunction reads a function after its keyword, and returns the attributes of its generic form.
func (p *parser) customFunction(body *ir.Region) ir.Attachments {
	var s signature
	add := func(name, value string) { s.meta = append(s.meta, ir.Attachment{Kind: name, Node: value}) }
	if !p.at("@") {
		add("sym_visibility", quote(p.word("a symbol such as @f")))
	}
	add("sym_name", quote(p.symbol()))
	var types []ir.Type
	p.expect("(")
	p.annotated(&s, "arg_attrs", func() {
		if !p.at("%") {
			types = append(types, p.parseType())
			return
		}
		s.params = append(s.params, p.parameter())
		types = append(types, s.params[len(s.params)-1].typ)
	})
	switch {
	case !p.accept("->"):
	case p.accept("("):
		p.annotated(&s, "res_attrs", func() { s.results = append(s.results, p.parseType()) })
	default:
		s.results = []ir.Type{p.parseType()}
	}
	add("function_type", spellFunction(types, s.results))
	if p.keyword("attributes") {
		s.meta = p.attributes(s.meta)
	}
	if p.at("{") && !p.at("{-#") {
		p.region(body, s.params, true)
	}
	return s.meta
}

// annotated reads items up to a parenthesis, and gathers the dictionary after each into one attribute.
func (p *parser) annotated(s *signature, name string, item func()) {
	var dictionaries []string
	some := false
	p.list(")", func() {
		item()
		dictionary := "{}"
		if p.at("{") {
			dictionary, some = p.balanced(), true
		}
		loc := p.location(nil)
		if loc != nil && len(s.params) > len(dictionaries) {
			s.params[len(dictionaries)].loc = loc
		}
		dictionaries = append(dictionaries, dictionary)
	})
	if some {
		s.meta = append(s.meta, ir.Attachment{Kind: name, Node: "[" + strings.Join(dictionaries, ", ") + "]"})
	}
}
