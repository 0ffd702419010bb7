package ir

import (
	"slices"
	"strings"
)

// Attr is one attribute or keyword as it is spelled: `noundef`, `align 8`, `range(i8 0, 8)`, `"key"="value"`.
type Attr string

// Name returns the attribute without its argument.
func (a Attr) Name() string {
	name, _ := a.split()
	return name
}

// Arg returns the attribute's argument, without parentheses.
func (a Attr) Arg() string {
	_, arg := a.split()
	return arg
}

func (a Attr) split() (name, arg string) {
	s := string(a)
	if strings.HasPrefix(s, `"`) {
		i := strings.Index(s, `"="`)
		if i >= 0 {
			return s[:i+1], s[i+2:]
		}
		return s, ""
	}
	i := strings.IndexAny(s, " (")
	switch {
	case i < 0:
		return s, ""
	case s[i] == '(':
		return s[:i], strings.TrimSuffix(s[i+1:], ")")
	}
	return s[:i], s[i+1:]
}

// recentAttrs lists the attributes that LLVM 14 lacks, and the words that were added to their arguments later.
var recentAttrs = [...]struct {
	name, word, sample string
	age                Traits
}{
	{"allocalign", "", "(i64 allocalign)", Recent},
	{"allockind", "", `() allockind("free")`, Recent},
	{"allocptr", "", "(ptr allocptr)", Recent},
	{"captures", "", "(ptr captures(none))", Recent},
	{"dead_on_return", "", "(ptr dead_on_return)", Recent},
	{"dead_on_unwind", "", "(ptr dead_on_unwind)", Recent},
	{"denormal_fpenv", "", "() denormal_fpenv(preservesign)", Trunk},
	{"initializes", "", "(ptr initializes((0, 4)))", Recent},
	{"memory", "", "() memory(none)", Recent},
	{"memory", "errnomem", "() memory(errnomem: write)", Recent},
	{"memory", "target_mem", "() memory(target_mem0: write)", Recent},
	{"nocreateundeforpoison", "", "() nocreateundeforpoison", Recent},
	{"nofpclass", "", "(float nofpclass(nan))", Recent},
	{"range", "", "(i8 range(i8 0, 4))", Recent},
	{"writable", "", "(ptr writable)", Recent},
}

// Attrs is a list of attributes. Attribute groups are expanded into it.
type Attrs []Attr

// Get returns the argument of the attribute with that name.
func (as Attrs) Get(name string) (arg string, ok bool) {
	for _, a := range as {
		n, arg := a.split()
		if n == name {
			return arg, true
		}
	}
	return "", false
}

// Has reports whether the list has an attribute with that name.
func (as Attrs) Has(name string) bool {
	_, ok := as.Get(name)
	return ok
}

// Without returns a copy that lacks the attributes with those names.
func (as Attrs) Without(names ...string) Attrs {
	return slices.DeleteFunc(slices.Clone(as), func(a Attr) bool { return slices.Contains(names, a.Name()) })
}

// With returns a copy in which a replaces any attribute of its name.
func (as Attrs) With(a Attr) Attrs { return append(as.Without(a.Name()), a) }

// AttrSet holds the attributes of a function or of a call.
type AttrSet struct {
	// Lead holds linkage, visibility and calling convention.
	Lead Attrs
	Ret  Attrs
	Fn   Attrs
	// Params may be shorter than the list of parameters; read it through Param.
	Params []Attrs
}

// Param returns the attributes of parameter i.
func (s *AttrSet) Param(i int) Attrs {
	if i < len(s.Params) {
		return s.Params[i]
	}
	return nil
}

// SetParam replaces the attributes of parameter i, leaving clones as they are.
func (s *AttrSet) SetParam(i int, attrs Attrs) {
	params := make([]Attrs, max(i+1, len(s.Params)))
	copy(params, s.Params)
	params[i] = attrs
	s.Params = params
}

// Equal reports whether both sets spell the same attributes.
func (s *AttrSet) Equal(t *AttrSet) bool {
	for i := range max(len(s.Params), len(t.Params)) {
		if !slices.Equal(s.Param(i), t.Param(i)) {
			return false
		}
	}
	return slices.Equal(s.Lead, t.Lead) && slices.Equal(s.Ret, t.Ret) && slices.Equal(s.Fn, t.Fn)
}

// Location is the kind of attachment that holds a source location of MLIR. No attribute can have that name.
const Location = "(loc"

// Attachment is metadata on an operation, function or global.
type Attachment struct {
	// Kind has no sigil: "range", "dbg".
	Kind string
	// Node is a reference such as `!7`. A tuple that refers to no other node is held in place instead,
	// as in `!{i8 0, i8 8}`.
	Node string
}

// Attachments is a list of metadata.
type Attachments []Attachment

// Get returns the node attached under that kind.
func (as Attachments) Get(kind string) (node string, ok bool) {
	for _, a := range as {
		if a.Kind == kind {
			return a.Node, true
		}
	}
	return "", false
}
