package interp

import (
	"cmp"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
)

// promise is what attributes or metadata say of one value.
type promise struct {
	// binds says that some value breaks the promise.
	binds            bool
	noUndef, nonNull bool
	noClass          floats.Class
	align            uint64
	// dereferenceable and orNull count bytes.
	dereferenceable, orNull uint64
	// ranges holds pairs of bounds: the first is included, the second is not, and they may wrap.
	ranges []*big.Int

	// The rest concerns pointer parameters, but for noAlias on a result.
	limits   limits
	returned bool
	// byValue is the type that the call copies.
	byValue *Shape
	// initializes holds pairs of offsets.
	initializes  []*big.Int
	deadOnReturn bool
	// obscure names an attribute that is not modelled.
	obscure string
}

// limits are what may not be done through a pointer.
type limits uint8

const (
	noRead limits = 1 << iota
	noWrite
	noAlias
	noCapture
	noReturning
	noFree
)

// effects is a set of ways to access memory: reading and writing each of three places.
type effects uint8

const (
	readsArgs effects = 1 << iota
	writesArgs
	readsHidden
	writesHidden
	readsOther
	writesOther

	onArgs   = readsArgs | writesArgs
	onHidden = readsHidden | writesHidden
	onOther  = readsOther | writesOther
	reading  = readsArgs | readsHidden | readsOther
	writing  = writesArgs | writesHidden | writesOther
)

// signature is what the attributes of a function or of a call promise.
type signature struct {
	ret    promise
	params []promise
	// barred lists the accesses that do not happen.
	barred                                               effects
	noReturn, willReturn, noFree, noUnwind, speculatable bool
	// tail says that the callee leaves the caller's stack alone.
	tail bool
	// allocates says that LLVM may treat the function as it treats malloc or free.
	allocates bool
}

// signature reads an attribute set. It returns nil if there is nothing in it.
func (p *Program) signature(set *ir.AttrSet, params int) *signature {
	if len(set.Ret)+len(set.Fn) == 0 && !slices.ContainsFunc(set.Params, func(a ir.Attrs) bool { return len(a) > 0 }) {
		return nil
	}
	s := p.emptySignature(params)
	p.readPromise(&s.ret, set.Ret)
	for i := range s.params {
		p.readPromise(&s.params[i], set.Param(i))
		s.allocates = s.allocates || set.Param(i).Has("allocalign") || set.Param(i).Has("allocptr")
		if s.params[i].limits&noAlias != 0 && p.side == Source {
			p.loader.Facts.Aliasing = true
		}
	}
	for _, a := range set.Fn {
		s.read(a)
	}
	return s
}

func (p *Program) emptySignature(params int) *signature {
	pools := &p.loader.pools
	s := pools.signatures.put(signature{params: pools.promises.take(params)})
	clear(s.params)
	return s
}

func (p *Program) siteSignature(op *ir.Op, params int) *signature {
	s := p.signature(&op.Call.AttrSet, params)
	if op.Call.Tail == "tail" || op.Call.Tail == "musttail" {
		if s == nil {
			s = p.emptySignature(params)
		}
		s.tail = true
	}
	return s
}

func (s *signature) read(a ir.Attr) {
	switch a.Name() {
	case "memory":
		s.barred |= ^allowedBy(a.Arg()) & (reading | writing)
	case "readnone":
		s.barred |= reading | writing
	case "readonly":
		s.barred |= writing
	case "writeonly":
		s.barred |= reading
	case "argmemonly":
		s.barred |= onHidden | onOther
	case "inaccessiblememonly":
		s.barred |= onArgs | onOther
	case "inaccessiblemem_or_argmemonly":
		s.barred |= onOther
	case "noreturn":
		s.noReturn = true
	case "willreturn":
		s.willReturn = true
	case "nounwind":
		s.noUnwind = true
	case "speculatable":
		s.speculatable = true
	case "nofree":
		s.noFree = true
	case "allockind", "allocsize", `"alloc-family"`, "returns_twice":
		s.allocates = true
	}
}

// allowedBy reads the argument of a memory attribute, in which the default comes first.
func allowedBy(text string) (allowed effects) {
	for part := range strings.SplitSeq(text, ",") {
		place, access, named := strings.Cut(part, ":")
		where := reading | writing
		switch place = strings.TrimSpace(place); {
		case !named:
			access = place
		case place == "argmem":
			where = onArgs
		case place == "inaccessiblemem":
			where = onHidden
		default:
			continue
		}
		allowed &^= where
		if strings.Contains(access, "read") {
			allowed |= where & reading
		}
		if strings.Contains(access, "write") {
			allowed |= where & writing
		}
	}
	return allowed
}

func (p *Program) readPromise(to *promise, attrs ir.Attrs) {
	for _, a := range attrs {
		switch name := a.Name(); name {
		case "byval":
			if to.byValue = p.shapeNamed(a.Arg()); to.byValue == nil {
				to.obscure = string(a)
			}
		case "sret", "byref":
			// These imply that the pointer is fit for the type, but LLVM relies on that only in places.
			if shape := p.shapeNamed(a.Arg()); shape == nil {
				to.obscure = string(a)
			} else if p.side == Source {
				to.binds, to.dereferenceable = true, max(to.dereferenceable, shape.allocSize)
				to.align = cmp.Or(to.align, shape.align)
			}
		case "inalloca", "preallocated", "swifterror":
			to.obscure = name
		default:
			to.read(name, a.Arg())
		}
	}
}

// shapeNamed returns the shape of the type in an attribute, which may be one that the module names, or nil.
func (p *Program) shapeNamed(spelling string) *Shape {
	if i := slices.IndexFunc(p.module.Types, func(t ir.Type) bool { return t.Name() == spelling }); i >= 0 {
		return p.loader.Shape(p.module.Types[i])
	}
	if t, err := llvm.ParseType(spelling); err == nil && !strings.Contains(spelling, "%") {
		return p.loader.Shape(t)
	}
	return nil
}

// read takes in an attribute, or the metadata of the same name.
func (p *promise) read(name, arg string) {
	switch name {
	case "noundef":
		p.noUndef = true
	case "nonnull":
		p.nonNull = true
	case "align":
		p.align = powerOfTwo(lastWord(arg))
	case "dereferenceable":
		size, _ := strconv.ParseUint(lastWord(arg), 10, 64)
		p.dereferenceable = max(p.dereferenceable, size)
	case "dereferenceable_or_null":
		p.orNull, _ = strconv.ParseUint(lastWord(arg), 10, 64)
	case "range":
		p.ranges = numbersIn(arg)
	case "nofpclass":
		for word := range strings.FieldsSeq(arg) {
			p.noClass |= classNamed(word)
		}
	default:
		p.readUse(name, arg)
		return
	}
	p.binds = true
}

// readUse takes in an attribute that says what is done with a parameter.
func (p *promise) readUse(name, arg string) {
	switch name {
	case "readnone":
		p.limits |= noRead | noWrite
	case "readonly":
		p.limits |= noWrite
	case "writeonly":
		p.limits |= noRead
	case "noalias":
		p.limits |= noAlias
	case "nofree":
		p.limits |= noFree
	case "nocapture":
		p.limits |= noCapture | noReturning
	case "captures":
		elsewhere, returned, _ := strings.Cut(arg, "ret:")
		if !strings.Contains(elsewhere, "provenance") {
			p.limits |= noCapture
		}
		if arg == "none" || strings.TrimSpace(returned) == "none" {
			p.limits |= noReturning
		}
	case "returned":
		p.returned = true
	case "initializes":
		p.initializes = numbersIn(arg)
	case "dead_on_return":
		p.deadOnReturn = true
	}
}

func alignmentIn(attrs ir.Attrs) uint64 {
	arg, _ := attrs.Get("align")
	return powerOfTwo(arg)
}

// powerOfTwo reads an alignment. It returns 0 for anything else.
func powerOfTwo(text string) uint64 {
	if text == "" {
		return 0
	}
	if n, err := strconv.ParseUint(text, 10, 40); err == nil && bits.OnesCount64(n) == 1 {
		return n
	}
	return 0
}

func lastWord(text string) string { return text[strings.LastIndexByte(text, ' ')+1:] }

// numbersIn returns the integers in a list such as `i8 0, i8 -3`.
func numbersIn(text string) (numbers []*big.Int) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" ,()", r) }) {
		if word == "true" || word == "false" {
			numbers = append(numbers, new(big.Int).SetUint64(bit(word == "true")))
		} else if word[0] != 'i' {
			if n, ok := new(big.Int).SetString(word, 10); ok {
				numbers = append(numbers, n)
			}
		}
	}
	return numbers[:len(numbers)&^1]
}

func classNamed(word string) floats.Class {
	names := [...]string{"snan", "qnan", "ninf", "nnorm", "nsub", "nzero", "pzero", "psub", "pnorm", "pinf"}
	var class floats.Class
	for i, name := range names {
		if word == name || word == name[1:] || word == "all" {
			class |= 1 << i
		}
	}
	if n, err := strconv.ParseUint(word, 10, 10); err == nil {
		return floats.Class(n)
	}
	return class
}

// metadataPromise reads what metadata says of a result. It returns nil if that is nothing.
func (p *Program) metadataPromise(meta ir.Attachments) *promise {
	var result promise
	for _, a := range meta {
		switch a.Kind {
		case "noundef", "nonnull", "align", "dereferenceable", "dereferenceable_or_null", "range", "nofpclass":
			result.read(a.Kind, strings.Trim(p.node(a.Node), "!{} "))
		}
	}
	if !result.binds {
		return nil
	}
	return p.loader.pools.promises.put(result)
}

// node returns the text of a metadata node.
func (p *Program) node(reference string) string {
	if !strings.HasPrefix(reference, "!{") {
		if i := slices.IndexFunc(p.module.Metadata, func(m ir.Metadata) bool { return m.Name == reference }); i >= 0 {
			return strings.TrimPrefix(p.module.Metadata[i].Text, "distinct ")
		}
	}
	return reference
}
