package llvm

import (
	"hash/crc32"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

func (p *parser) parseModule() {
	for ; p.tok.kind != endOfFile; p.items++ {
		p.item()
		p.doubt = doubt{}
	}
	p.groups.expand()
	inlinePlainTuples(p.module)
	p.checkGlobalUses()
	p.markBlockAddresses()
	m := p.module
	if len(m.UseLists) > 0 {
		m.UseListsFor = crc32.ChecksumIEEE(printWithoutUseLists(m))
	}
}

func (p *parser) item() {
	m, start := p.module, p.tok.start
	switch {
	case p.is("define") || p.is("declare"):
		p.function()
	case p.tok.kind == global:
		p.variable()
	case p.tok.kind == local && p.peek().text == "=":
		p.typeDefinition()
	case p.tok.kind == meta:
		name := p.take()
		p.expect("=")
		m.Metadata = append(m.Metadata, ir.Metadata{Name: name, Text: p.metadata()})
	case p.accept("attributes"):
		p.groupDefinition()
	case p.accept("source_filename"):
		m.SourceName = p.assignedString()
	case p.is("target") && (p.peek().text == "triple" || p.peek().text == "datalayout" || p.tolerance != carryAll):
		p.next()
		if p.accept("triple") {
			m.Triple = p.assignedString()
		} else {
			p.expect("datalayout")
			m.DataLayout = p.assignedString()
		}
	case p.is("uselistorder") || p.is("uselistorder_bb"):
		p.moduleUseList()
	case p.carriedLine() || p.unknownLine():
		m.Extra = append(m.Extra, p.since(start))
	case p.items == 0:
		p.expected("LLVM IR, but this file is not LLVM IR: it should start with something like `define`")
	default:
		p.expected("a definition or a declaration")
	}
}

// carriedLine consumes a comdat, module-level assembly or a summary entry.
func (p *parser) carriedLine() bool {
	switch {
	case p.tok.kind == comdat:
		p.next()
		p.expect("=")
		p.expect("comdat")
		p.expectKind(word, "a selection kind")
	case p.is("module") && p.peek().text == "asm":
		p.next()
		p.next()
		if p.is("(") {
			p.balanced()
		}
		for p.expectKind(quoted, "assembly text"); p.tok.kind == quoted; {
			p.next()
		}
	case p.accept("^"):
		p.expectKind(number, "a number")
		p.expect("=")
		p.expectKind(label, "a summary entry")
		if p.tok.kind == number {
			p.next()
		} else {
			p.balanced()
		}
	default:
		return false
	}
	return true
}

func (p *parser) atItem() bool { return slices.Contains(itemKeywords, p.tok.text) }

func (p *parser) assignedString() string {
	p.expect("=")
	text := p.expectKind(quoted, "a string")
	return text[1 : len(text)-1]
}

func (p *parser) moduleUseList() {
	start := p.tok.start
	if p.take() == "uselistorder" {
		p.typedConstant()
	} else {
		p.constant(ir.Ptr())
		p.expect(",")
		p.expectKind(local, "a block")
	}
	p.expect(",")
	p.balanced()
	p.module.UseLists = append(p.module.UseLists, p.since(start))
}

func (p *parser) defineGlobal() string {
	if p.tok.kind == global && p.defined[p.tok.text] {
		p.fail("@" + p.tok.text + " is defined twice")
	}
	name := p.expectKind(global, "a name such as @f")
	p.defined[name] = true
	return name
}

func (p *parser) variable() {
	g := &ir.Global{Name: p.defineGlobal()}
	p.expect("=")
	for !p.is("global") && !p.is("constant") && !p.is("alias") && !p.is("ifunc") {
		const keywords = `"global", "constant" or "alias"`
		after := p.afterWord()
		if p.tok.kind == word && after.atType() && p.carry(keywords) {
			break
		}
		if p.tok.kind != word || p.atType() {
			p.expected(keywords)
		}
		g.Lead = append(g.Lead, p.attribute())
	}
	g.Keyword = p.take()
	g.Type = p.parseType()
	switch {
	case g.Keyword == "alias" || g.Keyword == "ifunc":
		p.expect(",")
		if p.atType() {
			g.Init = p.typedConstant()
		} else {
			g.Init = p.untypedConstant()
		}
	case !isExternal(g):
		g.Init = p.constant(g.Type)
	}
	for p.accept(",") {
		if p.tok.kind == meta {
			g.Meta = append(g.Meta, p.attachment())
		} else {
			g.Trail = append(g.Trail, p.trailItem())
		}
	}
	p.functionAttrs(&g.Attrs, func() bool { return p.tok.startsLine || p.atItem() })
	p.module.Globals = append(p.module.Globals, g)
}

// isExternal reports whether a variable has a linkage that stands in place of an initializer.
func isExternal(g *ir.Global) bool { return g.Lead.Has("external") || g.Lead.Has("extern_weak") }

func (p *parser) trailItem() ir.Attr {
	start := p.tok.start
	switch p.tok.text {
	case "section", "partition", "gc", "code_model":
		return ir.Attr(p.take() + " " + p.expectKind(quoted, "a string"))
	case "prefix", "prologue":
		p.next()
		p.typedConstant()
		return ir.Attr(p.since(start))
	}
	if p.tok.kind != word {
		p.expected("a property such as align")
	}
	item := p.attribute()
	if (p.tok.kind == quoted || p.tok.kind == number) && !p.tok.startsLine && item.Arg() == "" && item != "comdat" {
		item += ir.Attr(" " + p.take())
	}
	return item
}

func (p *parser) atFunctionTrail() bool {
	if p.tok.kind != word {
		return false
	}
	switch p.tok.text {
	case "section", "partition", "comdat", "align", "prefalign", "gc", "prefix", "prologue":
		return true
	}
	return !p.atLineStart() && p.peek().kind == number
}

func (p *parser) function() {
	start := p.tok.start
	hasBody := p.take() == "define"
	f := ir.NewFunc("", ir.Void())
	for p.tok.kind == meta {
		f.Meta = append(f.Meta, p.attachment())
	}
	p.leadingAttrs(&f.Attrs)
	f.Ret = p.parseType()
	f.Name = p.defineGlobal()
	p.body.reset(f)
	p.parameters(f)
	for p.is("unnamed_addr") || p.is("local_unnamed_addr") || p.is("addrspace") {
		f.Place = append(f.Place, p.attribute())
	}
	for {
		p.functionAttrs(&f.Attrs.Fn, func() bool {
			return p.atItem() || p.atFunctionTrail() || p.is("personality") || !hasBody && p.atLineStart()
		})
		if !p.atFunctionTrail() {
			break
		}
		f.Trail = append(f.Trail, p.trailItem())
	}
	if p.accept("personality") {
		f.Personality = p.typedConstant()
	}
	if hasBody {
		for p.tok.kind == meta {
			f.Meta = append(f.Meta, p.attachment())
		}
		p.functionBody(start)
	}
	p.module.Funcs = append(p.module.Funcs, f)
}

func (p *parser) parameters(f *ir.Func) {
	p.expect("(")
	p.list(")", func() {
		if f.Variadic {
			p.expected(`")"`)
		}
		f.Variadic = p.accept("...")
		if f.Variadic {
			return
		}
		param := f.AddParam(p.valueType(), "")
		addParamAttrs(&f.Attrs, len(f.Params)-1, p.paramAttrs(false))
		name := token{start: p.tok.start}
		if p.tok.kind == local {
			name.text = p.take()
		}
		p.defineValue(param, name)
	})
}

func addParamAttrs(set *ir.AttrSet, i int, attrs ir.Attrs) {
	if len(attrs) > 0 {
		set.Params = append(append(set.Params, make([]ir.Attrs, i-len(set.Params))...), slices.Clip(attrs))
	}
}

// checkGlobalUses reports the first use of a global that is never defined. Intrinsics need no declaration.
func (p *parser) checkGlobalUses() {
	first, missing := len(p.src), ""
	for name, pos := range p.firstUse {
		switch {
		case p.defined[name]:
		case strings.HasPrefix(name, intrinsicPrefix):
			if name != "llvm.assume" && !strings.ContainsAny(name, "0123456789") {
				p.module.BareIntrinsics = true
			}
		case pos < first:
			first, missing = pos, name
		}
	}
	if missing != "" {
		p.failAt(first, "@"+missing+" is not defined")
	}
}

func (p *parser) markBlockAddresses() {
	if len(p.blockAddresses) == 0 {
		return
	}
	blocks := map[[2]string]*ir.Block{}
	for _, f := range p.module.Funcs {
		for _, b := range f.Body.Blocks {
			blocks[[2]string{f.Name, b.Name}] = b
		}
	}
	first := len(p.src)
	for address, pos := range p.blockAddresses {
		b := blocks[[2]string{address.Elems[0].Name, address.Name}]
		if b != nil {
			b.AddressTaken = true
		} else {
			first = min(first, pos)
		}
	}
	if first < len(p.src) {
		p.failAt(first, "blockaddress names a block that is not defined")
	}
}
