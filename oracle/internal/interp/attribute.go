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
	initializes []*big.Int
	writable    bool
	// allocAlign and allocPointer mark the parameters of an allocator.
	allocAlign, allocPointer bool
	// obscure names an attribute with which a function cannot be run.
	obscure string
}

// limits are what may not be done through a pointer.
type limits uint16

const (
	noRead limits = 1 << iota
	noWrite
	noAlias
	noFree
	// noCapture says that no copy which outlives the call may access memory, noStoring that there is no such copy,
	// and keptReadOnly that it may only read. noReturning and returnedReadOnly say the last two of the result.
	noCapture
	noStoring
	keptReadOnly
	noReturning
	returnedReadOnly
	// deadOnReturn says that what is written through the pointer becomes poison when the call returns.
	deadOnReturn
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
	// barred lists the accesses that do not happen, but for those to errno that errno lists.
	barred, errno                                                                                effects
	noReturn, willReturn, mustProgress, noFree, noSync, noRecurse, speculatable, createsNoPoison bool
	// tail says that the callee leaves the caller's stack alone.
	tail bool
	// managing says that the function allocates, frees or returns twice.
	managing bool
	// These hold the arguments of the attributes of their names.
	allocKind, allocSize string
	modes
	// unlisted names an attribute or keyword that is not understood.
	unlisted string
	// owner is set on the signature of a function.
	owner *ir.Func
}

// modes say how the body of a function is to be read.
type modes struct {
	// nullIsValid says that address zero may hold an object, flushes that subnormal numbers may count as zero.
	nullIsValid, flushes bool
	// floatFlags go on every operation.
	floatFlags ir.Flags
}

// signature reads an attribute set. It returns nil if there is nothing in it.
func (p *Program) signature(set *ir.AttrSet, params int) *signature {
	if len(set.Ret)+len(set.Fn) == 0 && !slices.ContainsFunc(set.Params, func(a ir.Attrs) bool { return len(a) > 0 }) {
		return nil
	}
	s := p.emptySignature(params)
	p.readPromise(s, &s.ret, set.Ret)
	for i := range s.params {
		p.readPromise(s, &s.params[i], set.Param(i))
		s.managing = s.managing || s.params[i].allocAlign || s.params[i].allocPointer
		if s.params[i].limits&noAlias != 0 && p.side == Source {
			p.loader.Facts.Aliasing = true
		}
	}
	for _, a := range set.Fn {
		read := s.lookUp(a).function
		if read != nil {
			read(s, a.Arg())
		}
	}
	return s
}

func (p *Program) readPromise(s *signature, to *promise, attrs ir.Attrs) {
	for _, a := range attrs {
		read := s.lookUp(a).value
		if read != nil {
			read(to, a.Arg(), p)
		}
	}
}

func (s *signature) lookUp(a ir.Attr) attribute {
	meaning, listed := attributes[a.Name()]
	if !listed && !strings.HasPrefix(string(a), `"no-builtin-`) {
		s.unlisted = "the attribute " + a.Name()
	}
	return meaning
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

func barring(accesses effects) func(*signature, string) {
	return func(to *signature, _ string) { to.barred |= accesses }
}

func flagging(flags ir.Flags) func(*signature, string) {
	return func(to *signature, arg string) {
		if arg == `"true"` {
			to.floatFlags |= flags
		}
	}
}

func (s *signature) readDenormal(arg string) {
	s.flushes = s.flushes || strings.Trim(strings.NewReplacer("ieee", "", "float:", "").Replace(arg), `",| `) != ""
}

// readMemory reads the argument of a memory attribute, in which the default comes first.
func (s *signature) readMemory(text string) {
	var allowed effects
	for part := range strings.SplitSeq(text, ",") {
		place, access, named := strings.Cut(part, ":")
		if !named {
			place, access = "", place
		}
		kinds := reading*effects(bit(strings.Contains(access, "read"))) | writing*effects(bit(strings.Contains(access, "write")))
		place = strings.TrimSpace(place)
		switch place {
		case "":
			allowed = kinds
		case "argmem":
			allowed = allowed&^onArgs | kinds&onArgs
		case "inaccessiblemem":
			allowed = allowed&^onHidden | kinds&onHidden
		case "errnomem":
			s.errno = kinds
		case "target_mem0", "target_mem1": // only intrinsics that are not modelled touch these
		default:
			s.unlisted = "the memory location " + place
		}
	}
	s.barred |= ^allowed & (reading | writing)
}

func limiting(l limits) func(*promise, string, *Program) {
	return func(to *promise, _ string, _ *Program) { to.limits |= l }
}

func refusing(name string) func(*promise, string, *Program) {
	return func(to *promise, _ string, _ *Program) { to.obscure = name }
}

func (p *promise) readByValue(typ string, program *Program) {
	p.byValue = program.shapeNamed(typ)
	if p.byValue == nil {
		p.obscure = "byval(" + typ + ")"
	}
}

// readPointee reads sret and byref. They imply that the pointer is fit for the type, but LLVM relies on that only in places.
func (p *promise) readPointee(typ string, program *Program) {
	shape := program.shapeNamed(typ)
	if shape == nil {
		p.obscure = "sret or byref of " + typ
	} else if program.side == Source {
		p.binds, p.dereferenceable = true, max(p.dereferenceable, shape.allocSize)
		p.align = cmp.Or(p.align, shape.align)
	}
}

// shapeNamed returns the shape of the type in an attribute, which may be one that the module names, or nil.
func (p *Program) shapeNamed(spelling string) *Shape {
	i := slices.IndexFunc(p.module.Types, func(t ir.Type) bool { return t.Name() == spelling })
	if i >= 0 {
		return p.loader.Shape(p.module.Types[i])
	}
	t, err := llvm.ParseType(spelling)
	if err == nil && !strings.Contains(spelling, "%") {
		return p.loader.Shape(t)
	}
	return nil
}

func (p *promise) readAlign(arg string, _ *Program) {
	p.binds, p.align = true, powerOfTwo(lastWord(arg))
}

func (p *promise) readDereferenceable(arg string, _ *Program) {
	p.binds, p.dereferenceable = true, max(p.dereferenceable, numberIn(arg))
}

func (p *promise) readOrNull(arg string, _ *Program) { p.binds, p.orNull = true, numberIn(arg) }

func (p *promise) readClasses(arg string, _ *Program) {
	p.binds = true
	for word := range strings.FieldsSeq(arg) {
		p.noClass |= classNamed(word)
	}
}

// captureLimits reads the argument of a captures attribute.
func captureLimits(arg string) limits {
	elsewhere, returned, named := strings.Cut(arg, "ret:")
	if !named {
		returned = elsewhere
	}
	// address_is_null tells too little for a copy of the pointer.
	copies := func(parts string) bool {
		return strings.Contains(strings.ReplaceAll(parts, "address_is_null", ""), "address") || strings.Contains(parts, "provenance")
	}
	writes := func(parts string) bool {
		return strings.Count(parts, "provenance") > strings.Count(parts, "read_provenance")
	}
	when := func(holds bool, l limits) limits { return l * limits(bit(holds)) }
	return when(!strings.Contains(elsewhere, "provenance"), noCapture) | when(!copies(elsewhere), noStoring) |
		when(!writes(elsewhere), keptReadOnly) | when(!copies(returned), noReturning) | when(!writes(returned), returnedReadOnly)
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
	n, err := strconv.ParseUint(text, 10, 40)
	if err == nil && bits.OnesCount64(n) == 1 {
		return n
	}
	return 0
}

func lastWord(text string) string { return text[strings.LastIndexByte(text, ' ')+1:] }

// numberIn returns the number that ends a text such as `i64 8`, or 0.
func numberIn(text string) uint64 {
	n, _ := strconv.ParseUint(lastWord(text), 10, 64)
	return n
}

// numbersIn returns the integers in a list such as `i8 0, i8 -3`.
func numbersIn(text string) (numbers []*big.Int) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" ,()", r) }) {
		if word == "true" || word == "false" {
			numbers = append(numbers, new(big.Int).SetUint64(bit(word == "true")))
		} else if word[0] != 'i' {
			n, ok := new(big.Int).SetString(word, 10)
			if ok {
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
	n, err := strconv.ParseUint(word, 10, 10)
	if err == nil {
		return floats.Class(n)
	}
	return class
}
