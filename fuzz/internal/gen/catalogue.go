package gen

import (
	"cmp"
	"embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

// The lists of intrinsics and library functions. Their format is in catalogue/README.md.
//
//go:embed catalogue/*.txt
var lists embed.FS

// family is a section of a list: callees that need the same of a machine.
type family struct {
	name string
	// options are those under which llc compiles them all.
	options  []string
	rows     []row
	scalable bool
	// conventions are calling conventions that the machine has beside the usual, and attributes those of its functions.
	conventions, attributes ir.Attrs
}

// row is a signature that some callees share.
type row struct {
	names []string
	// words spell the result and then the parameters.
	words []string
	// types are what T may stand for.
	types   []ir.Type
	library bool
}

// callee is one function of a row at one type.
type callee struct {
	name    string
	result  ir.Type
	params  []param
	library bool
}

// param says which arguments are valid.
type param struct {
	t ir.Type
	// constants, texts and most, where they are set, bound it to one of some constants, a C string, or a small number.
	constants             []*ir.Value
	texts                 []string
	most                  int
	mayBePoison, variadic bool
}

// catalogue holds the families by the name of their list: "generic", "library", or that of a machine.
var catalogue = sync.OnceValue(func() map[string][]family {
	all := map[string][]family{}
	files, _ := lists.ReadDir("catalogue") // embedded files are always there
	for _, file := range files {
		text, _ := lists.ReadFile("catalogue/" + file.Name())
		name := strings.TrimSuffix(file.Name(), ".txt")
		all[name] = parseList(string(text), name == "library")
	}
	return all
})

func parseList(text string, library bool) (families []family) {
	var twins []family
	sets := map[string][]ir.Type{}
	typesOf := func(words []string) (types []ir.Type) {
		for _, word := range words {
			for _, name := range expand(word) {
				set, ok := sets[name]
				if ok {
					types = append(types, set...)
				} else {
					types = append(types, typeNamed(name, ir.Void()))
				}
			}
		}
		return types
	}
	for line := range strings.Lines(text) {
		signature, domain, _ := strings.Cut(line, " for ")
		switch words := strings.Fields(signature); {
		case len(words) == 0 || words[0] == "#":
		case words[0] == "family":
			families = append(families, family{name: words[1], options: words[2:]})
			twins = append(twins, family{name: "nx." + words[1], options: words[2:], scalable: true})
		case words[0] == "conventions":
			families[len(families)-1].conventions = attrsOf(words[1:])
		case words[0] == "attributes":
			families[len(families)-1].attributes = attrsOf(words[1:])
		case words[0] == "types":
			sets[words[1]] = typesOf(words[2:])
		default:
			f, twin := &families[len(families)-1], &twins[len(twins)-1]
			r := row{expand(words[0]), words[1:], typesOf(strings.Fields(domain)), library}
			f.rows, f.scalable = append(f.rows, r), f.scalable || slices.ContainsFunc(r.types, ir.Type.IsScalable)
			first, _, _ := strings.Cut(strings.TrimSpace(domain), " ")
			r.types = sets["nx."+first]
			if r.types != nil {
				twin.rows = append(twin.rows, r)
			}
		}
	}
	return append(families, slices.DeleteFunc(twins, func(f family) bool { return f.rows == nil })...)
}

func attrsOf(words []string) (attrs ir.Attrs) {
	for _, word := range words {
		attrs = append(attrs, ir.Attr(word))
	}
	return attrs
}

var (
	innermostBraces = regexp.MustCompile(`^(.*)\{([^{}]*)\}(.*)$`)
	typeInName      = regexp.MustCompile(`T[a-z]*`)
	typeSpelling    = regexp.MustCompile(`^(?:(nx)?v(\d+))?(i|f|bf|p)(\d*)$`)
)

// expand expands braces as a shell does.
func expand(word string) (words []string) {
	parts := innermostBraces.FindStringSubmatch(word)
	if parts == nil {
		return []string{word}
	}
	for option := range strings.SplitSeq(parts[2], ",") {
		words = append(words, expand(parts[1]+option+parts[3])...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func (r row) callee(name string, t ir.Type) callee {
	c := callee{name: name, result: typeNamed(r.words[0], t), library: r.library}
	if !r.library && !strings.HasPrefix(name, "asm:") {
		c.name = "llvm." + typeInName.ReplaceAllStringFunc(name, func(word string) string { return llvm.Suffix(typeNamed(word, t)) })
	}
	for _, word := range r.words[1:] {
		c.params = append(c.params, paramNamed(word, t))
	}
	return c
}

func paramNamed(word string, t ir.Type) (p param) {
	word, p.variadic = strings.CutPrefix(word, "...")
	word, p.mayBePoison = strings.CutSuffix(word, "?")
	bound := func(text string) int {
		n, ok := map[string]int{"lanes": t.Lanes(), "last": t.Lanes() - 1, "bits": t.Bits(), "top": t.Bits() - 1}[text]
		if ok {
			return n
		}
		return mustNumber(text)
	}
	if word == "str" {
		return param{t: ir.Ptr(), variadic: p.variadic, texts: []string{"", "a", "ab", "abc", "hello\n", "-12", "a\x00b", "abcabcab"}}
	}
	if word[0] == '"' {
		text, _ := strconv.Unquote(word)
		return param{t: ir.Ptr(), texts: []string{text}}
	}
	name, most, bounded := strings.Cut(word, "<=")
	if bounded {
		p.t, p.most = typeNamed(name, t), bound(most)
		return p
	}
	name, choices, constant := strings.Cut(word, "=")
	p.t = typeNamed(name, t)
	if !constant {
		return p
	}
	for choice := range strings.SplitSeq(choices, "|") {
		if name == "md" {
			p.constants = append(p.constants, metadata(choice))
			continue
		}
		low, high, _ := strings.Cut(choice, "..")
		for n, last := bound(low), bound(cmp.Or(high, low)); n <= last; n++ {
			p.constants = append(p.constants, ir.IntConst(p.t, int64(n)))
		}
	}
	return p
}

// mustNumber panics on a misspelled list, as the tests then show.
func mustNumber(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		panic(err)
	}
	return n
}

// typeNamed reads a type as the names of intrinsics spell it, or one that is derived from t.
func typeNamed(word string, t ir.Type) ir.Type {
	switch {
	case word == "void":
		return ir.Void()
	case word == "md":
		return ir.OpaqueType("metadata")
	case strings.Contains(word, ","):
		var fields []ir.Type
		for field := range strings.SplitSeq(word, ",") {
			fields = append(fields, typeNamed(field, t))
		}
		return ir.Struct(fields...)
	case word[0] == 'T':
		for _, change := range word[1:] {
			t = derived(t, change)
		}
		return t
	}
	parts := typeSpelling.FindStringSubmatch(word)
	switch bits := mustNumber(cmp.Or(parts[4], "0")); parts[3] {
	case "i":
		t = ir.Int(bits)
	case "f":
		t = floatOf(bits)
	case "bf":
		t = ir.BFloat()
	default:
		t = ir.PtrIn(bits)
	}
	switch {
	case parts[1] != "":
		return ir.ScalableVector(mustNumber(parts[2]), t)
	case parts[2] != "":
		return ir.Vector(mustNumber(parts[2]), t)
	}
	return t
}

func floatOf(bits int) ir.Type {
	return map[int]ir.Type{16: ir.Half(), 32: ir.Float(), 64: ir.Double()}[bits]
}

func derived(t ir.Type, change rune) ir.Type {
	sized := ir.Int
	if t.IsFloat() {
		sized = floatOf
	}
	switch change {
	case 'e':
		return t.Scalar()
	case 'd':
		return withLanes(t, 2*t.Lanes())
	case 'h':
		return withLanes(t, t.Lanes()/2)
	case 'w':
		return t.WithScalar(sized(2 * t.Bits()))
	case 'n':
		return t.WithScalar(sized(t.Bits() / 2))
	case 'i':
		return t.WithScalar(ir.Int(t.Bits()))
	case 'p':
		return t.WithScalar(ir.Ptr())
	}
	return t.WithScalar(ir.Int(map[rune]int{'m': 1, 's': 32, 'l': 64}[change]))
}
