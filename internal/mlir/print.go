package mlir

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Print spells a module. A constant that is used without an operation of its own gets one.
func Print(m *ir.Module) []byte {
	p := &printer{}
	for _, alias := range m.Metadata {
		p.put(alias.Name, " = ", alias.Text, "\n")
	}
	// Without the wrapper, a lone nested module would be taken for the module itself.
	wrapped := len(m.Meta) > 0 || m.Func(ir.TopLevel) != nil || len(m.Funcs) == 0
	if wrapped {
		meta := m.Meta
		p.put("module")
		name, ok := take(&meta, "sym_name")
		if ok {
			p.put(" @", unquote(name))
		}
		p.dictionary(" attributes ", meta, true)
		p.put(" {\n")
		p.indent++
	}
	for _, f := range m.Funcs {
		p.function(f)
	}
	if wrapped {
		p.put("}")
		p.location(m.Meta)
		p.put("\n")
	}
	for _, resources := range m.Extra {
		p.put(resources, "\n")
	}
	return p.b
}

// PrintFunc spells one function.
func PrintFunc(f *ir.Func) string {
	p := &printer{}
	p.function(f)
	return string(p.b)
}

type printer struct {
	b      []byte
	indent int
	fn     *ir.Func
	// values and blocks hold the names given so far, by ID.
	values, blocks []string
	// taken holds the names of this function, and outer those of the top level, which it may not reuse.
	taken, outer map[string]bool
	next         int
	// constants names those without an operation, in each region that defines some.
	constants map[*ir.Region]map[string]string
	at        *ir.Op
}

func (p *printer) put(parts ...string) {
	for _, part := range parts {
		p.b = append(p.b, part...)
	}
}

func (p *printer) line(parts ...string) {
	for range p.indent {
		p.put("  ")
	}
	p.put(parts...)
}

// claim keeps a name that is free and that MLIR can spell, and otherwise gives the next number.
func (p *printer) claim(sigil, name, numberPrefix string) string {
	s := scanner{src: name}
	taken := func() bool { return name == "" || p.taken[sigil+name] || p.outer[sigil+name] }
	if taken() || isDigit(name[0]) || s.wordAt(0, true) != name {
		for name = ""; taken(); p.next++ {
			name = numberPrefix + strconv.Itoa(p.next)
		}
	}
	p.taken[sigil+name] = true
	return sigil + name
}

func (p *printer) value(v *ir.Value) string {
	if v.IsConst() {
		return p.constants[constantHome(p.at)][constantText(v)]
	}
	if p.values[v.ID] == "" {
		p.values[v.ID] = p.claim("%", v.Name, "")
	}
	return p.values[v.ID]
}

func (p *printer) list(values []*ir.Value) string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = p.value(v)
	}
	return strings.Join(names, ", ")
}

// typedList spells `%a, %b : T, U`.
func (p *printer) typedList(values []*ir.Value) string {
	return p.list(values) + " : " + spellAll(ir.TypesOf(values))
}

func (p *printer) block(b *ir.Block) string {
	if p.blocks[b.ID] == "" {
		p.blocks[b.ID] = p.claim("^", b.Name, "bb")
	}
	return p.blocks[b.ID]
}

// dictionary prints the attributes, and with all set the properties too.
func (p *printer) dictionary(prefix string, meta ir.Attachments, all bool) {
	p.entries(prefix+"{", "}", meta, func(kind string) bool { return all || !strings.HasPrefix(kind, propertyMark) })
}

func (p *printer) entries(open, closing string, meta ir.Attachments, wanted func(kind string) bool) {
	separator := open
	for _, a := range meta {
		if a.Kind == ir.Location || !wanted(a.Kind) {
			continue
		}
		p.put(separator, strings.TrimPrefix(a.Kind, propertyMark))
		if a.Node != "" {
			p.put(" = ", a.Node)
		}
		separator = ", "
	}
	if separator != open {
		p.put(closing)
	}
}

func (p *printer) location(meta ir.Attachments) {
	loc, ok := meta.Get(ir.Location)
	if ok {
		p.put(" ", loc)
	}
}

// dictionaries splits `[{...}, {...}]`. It gives none if their number is no longer right.
func dictionaries(meta *ir.Attachments, name string, count int) []string {
	var found []string
	text, ok := take(meta, name)
	if ok && strings.HasPrefix(text, "[") {
		s := scanner{src: text}
		for s.advance(1); s.at("{"); s.accept(",") {
			found = append(found, strings.TrimSuffix(" "+s.balanced(), " {}"))
		}
	}
	if len(found) != count {
		return make([]string, count)
	}
	return found
}

func (p *printer) function(f *ir.Func) {
	p.fn, p.values, p.blocks = f, make([]string, f.NumValues()), make([]string, f.NumBlocks())
	p.taken, p.next, p.constants = map[string]bool{}, 0, map[*ir.Region]map[string]string{}
	if f.Name == ir.TopLevel {
		p.content(f.Body, false)
		p.outer = p.taken
		return
	}
	p.line("func.func ")
	if f.Attrs.Lead.Has("nested") {
		p.put("nested ")
	} else if f.IsDeclaration() || f.Attrs.Lead.Has("private") {
		p.put("private ")
	}
	meta, results := f.Meta, Results(f)
	p.put("@", f.Name)
	p.parameters(f.Params, dictionaries(&meta, "arg_attrs", len(f.Params)), !f.IsDeclaration())
	notes := dictionaries(&meta, "res_attrs", len(results))
	if slices.ContainsFunc(notes, func(s string) bool { return s != "" }) {
		for i, t := range results {
			notes[i] = Spell(t) + notes[i]
		}
		p.put(" -> (", strings.Join(notes, ", "), ")")
	} else if len(results) > 0 {
		p.put(" -> ", spellResults(results))
	}
	p.dictionary(" attributes ", meta, true)
	if !f.IsDeclaration() {
		p.region(f.Body, false)
	}
	p.location(meta)
	p.put("\n")
}

func (p *printer) parameters(params []*ir.Value, notes []string, named bool) {
	p.put("(")
	for i, param := range params {
		if i > 0 {
			p.put(", ")
		}
		if named {
			p.put(p.value(param), ": ")
		}
		p.put(Spell(param.Type))
		if notes != nil {
			p.put(notes[i])
		}
		loc := p.fn.Locations[param.ID]
		if loc != "" {
			p.put(" ", loc)
		}
	}
	p.put(")")
}

// region prints ` { ... }`. The entry has a label only where its parameters are not spelled outside.
func (p *printer) region(r *ir.Region, labelled bool) {
	p.put(" {\n")
	p.indent++
	p.content(r, labelled)
	p.indent--
	p.line("}")
}

func (p *printer) content(r *ir.Region, labelled bool) {
	outer := p.at
	for i, b := range r.Blocks {
		if i > 0 || labelled && (len(b.Params) > 0 || b.First() == nil) {
			p.indent--
			p.line(p.block(b))
			if len(b.Params) > 0 {
				p.parameters(b.Params, nil, true)
			}
			p.put(":\n")
			p.indent++
		}
		if i == 0 && (r.Parent == nil || r.Parent.Code == ir.Unknown) {
			p.defineConstants(r, r)
		}
		for op := range b.Ops() {
			p.operation(op)
		}
	}
	p.at = outer
}

// constantHome returns the outermost region that is surely visible from an operation.
func constantHome(op *ir.Op) *ir.Region {
	r := op.Block().Region()
	for r.Parent != nil && r.Parent.Code != ir.Unknown {
		r = r.Parent.Block().Region()
	}
	return r
}

// operands leaves out the constants that are spelled as attributes.
func operands(op *ir.Op) []*ir.Value {
	switch op.Code {
	case ir.Constant:
		return nil
	case ir.Call:
		return op.CallArgs()
	case ir.Switch:
		return slices.Concat(op.Args[:1], op.Args[len(op.Succs):])
	}
	return op.Args
}

func (p *printer) defineConstants(home, r *ir.Region) {
	for _, b := range r.Blocks {
		for op := range b.Ops() {
			for _, arg := range operands(op) {
				if arg.IsConst() {
					p.defineConstant(home, constantText(arg))
				}
			}
			for _, nested := range op.Regions {
				if op.Code != ir.Unknown {
					p.defineConstants(home, nested)
				}
			}
		}
	}
}

func (p *printer) defineConstant(home *ir.Region, text string) {
	if p.constants[home] == nil {
		p.constants[home] = map[string]string{}
	}
	if p.constants[home][text] == "" {
		p.constants[home][text] = p.claim("%", "", "c")
		p.line(p.constants[home][text], " = ", text, "\n")
	}
}

// constantText spells an operation that gives a constant. One of another dialect's type is made by a cast without operands.
func constantText(v *ir.Value) string {
	spelled, ok := spellLiteral(v)
	switch {
	case ok && v.Type == ir.Bool():
		return "arith.constant " + spelled
	case ok:
		return "arith.constant " + spelled + " : " + Spell(v.Type)
	case v.Type.Kind() == ir.OpaqueKind:
		return `"builtin.unrealized_conversion_cast"() : () -> ` + spellResults([]ir.Type{v.Type})
	}
	return "ub.poison : " + Spell(v.Type)
}
