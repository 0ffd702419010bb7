package refine

import (
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/layout"
	"github.com/fixpoint/fixpoint/oracle/internal/listing"
)

// location is where an access goes, as far as its text says.
type location struct {
	// root is a parameter's number, `@name`, localRoot, or empty if it could be any of them.
	root string
	// offset counts from the root, if exact is set.
	offset int64
	exact  bool
}

// localRoot stands for all objects on the stack.
const localRoot = "stack"

// staticAccess is an operation of the IR, or a memory operand of machine IR, that may read or write memory.
type staticAccess struct {
	location
	listing.MemoryOperand
	// op is nil for a memory operand.
	op *ir.Op
}

func (a *staticAccess) marked() bool { return a.Volatile || a.Ordering != "" }

// accessReader finds the accesses of one function.
type accessReader struct {
	module *ir.Module
	fn     *ir.Func
	layout *layout.Layout
}

var (
	orderingWord   = regexp.MustCompile(`(?:syncscope\("([^"]*)"\) )?\b(unordered|monotonic|acquire|release|acq_rel|seq_cst)\b`)
	memoryTransfer = regexp.MustCompile(`^llvm\.mem(cpy|move|set)(\.inline)?\.p\d`)
)

// isMarked reports whether op is a volatile or an atomic access.
func isMarked(op *ir.Op) bool {
	if op.Code == ir.Call && strings.HasPrefix(op.Callee(), "llvm.mem") {
		args := op.CallArgs()
		return memoryTransfer.MatchString(op.Callee()) && len(args) == 4 && args[3].Bits == 1
	}
	return op.Code == ir.AtomicRMW || op.Code == ir.CmpXchg || op.Flags&(ir.Atomic|ir.Volatile) != 0
}

// HasMarkers reports whether m has a volatile or an atomic access.
func HasMarkers(m *ir.Module) bool { return slices.ContainsFunc(m.Funcs, hasMarkers) }

func hasMarkers(f *ir.Func) bool {
	for op := range f.Ops() {
		if isMarked(op) {
			return true
		}
	}
	return false
}

// accessed returns the pointer of a load, a store, an atomicrmw or a cmpxchg, and the type of the value there.
// The pointer is nil for other operations.
func accessed(op *ir.Op) (*ir.Value, ir.Type) {
	switch op.Code {
	case ir.Load:
		return op.Args[0], op.Type()
	case ir.Store:
		return op.Args[1], op.Args[0].Type
	case ir.AtomicRMW, ir.CmpXchg:
		return op.Args[0], op.Args[1].Type
	}
	return nil, ir.Void()
}

// all returns the function's accesses. Any other operation with an effect may read and write wherever it can point.
func (r accessReader) all() (list []staticAccess) {
	for op := range r.fn.Ops() {
		pointer, t := accessed(op)
		if pointer != nil {
			list = append(list, r.simple(op, pointer, t))
			continue
		}
		if !op.May(ir.Reads | ir.Writes) {
			continue
		}
		if op.Code != ir.Call && op.Code != ir.Invoke && op.Code != ir.Fence {
			list = append(list, staticAccess{op: op, MemoryOperand: listing.MemoryOperand{Reads: true, Writes: true}})
		}
		transfers := memoryTransfer.MatchString(op.Callee())
		for i, arg := range op.CallArgs() {
			if arg.Type.IsPointer() {
				a := staticAccess{location: location{root: r.locate(arg).root}, op: op}
				a.Reads, a.Writes, a.Volatile = !transfers || i > 0, !transfers || i == 0, isMarked(op)
				list = append(list, a)
			}
		}
	}
	return list
}

func (r accessReader) simple(op *ir.Op, pointer *ir.Value, t ir.Type) staticAccess {
	a := staticAccess{location: r.locate(pointer), op: op}
	a.Reads, a.Writes = op.Code != ir.Store, op.Code != ir.Load
	a.Volatile = op.Flags.Has(ir.Volatile) || strings.Contains(op.Text, " volatile ")
	match := orderingWord.FindStringSubmatch(op.Text)
	if match != nil {
		a.Scope, a.Ordering = match[1], match[2]
	}
	if !t.IsScalable() && t.IsSized() {
		a.Size = r.layout.StoreSize(t)
	}
	return a
}

// locate follows a pointer back to its root.
func (r accessReader) locate(v *ir.Value) location {
	at := location{exact: true}
	// Unreachable code may define a pointer by itself.
	for range r.fn.NumOps() + 64 {
		switch def := v.Def; {
		case v.Kind == ir.ConstGlobal:
			return r.global(v.Name, at)
		case slices.Contains(r.fn.Params, v):
			i := slices.Index(r.fn.Params, v)
			at.root = strconv.Itoa(i)
			if r.fn.Attrs.Param(i).Has("byval") {
				return location{root: localRoot}
			}
			return at
		case def == nil || v.Type.IsVector():
			return location{}
		case def.Code == ir.Alloca:
			return location{root: localRoot}
		case def.Code == ir.GEP:
			offset, exact := r.constantOffset(def)
			at.offset, at.exact, v = at.offset+offset, at.exact && exact, def.Args[0]
		case def.Code == ir.BitCast:
			v = def.Args[0]
		default:
			return location{}
		}
	}
	return location{}
}

func (r accessReader) global(name string, at location) location {
	g := r.module.Global(name)
	if g == nil || g.Keyword != "global" && g.Keyword != "constant" {
		return location{}
	}
	at.root = "@" + name
	return at
}

func (r accessReader) constantOffset(gep *ir.Op) (offset int64, exact bool) {
	t := gep.Elem
	for i, index := range gep.Args[1:] {
		if index.Kind != ir.ConstInt || index.Type.Bits() > 64 || t.IsScalable() || t.IsVector() && i > 0 {
			return 0, false
		}
		switch n := index.Signed(); {
		case i == 0:
			offset += n * int64(r.layout.AllocSize(t))
		case t.Kind() == ir.StructKind:
			offset, t = offset+int64(r.layout.FieldOffset(t, int(n))), t.Member(int(n))
		default:
			t = t.Elem()
			offset += n * int64(r.layout.AllocSize(t))
		}
	}
	// Beyond this an offset may wrap round on a machine with narrow pointers.
	const far = 1 << 15
	return offset, -far < offset && offset < far
}

var (
	globalName = regexp.MustCompile(`@("[^"]*"|[\w.$-]+)`)
	byteOffset = regexp.MustCompile(`^ptr getelementptr [a-z ]*\(i8, ptr @[^,]+, i\d+ (\d+)\)$`)
)

// operands returns the memory operands of the function's machine IR that name a pointer of the IR.
func (r accessReader) operands(f *listing.MachineFunc) (list []staticAccess) {
	values, prefetched := map[string]*ir.Value{}, map[*ir.Value]bool{}
	for _, param := range r.fn.Params {
		values["%"+param.Name] = param
	}
	for op := range r.fn.Ops() {
		v := op.Result()
		if v != nil {
			values["%"+v.Name] = v
		}
		if strings.HasPrefix(op.Callee(), "llvm.prefetch") {
			prefetched[op.CallArgs()[0]] = true
		}
	}
	for _, o := range f.Operands {
		a := staticAccess{MemoryOperand: o}
		switch names := globalName.FindAllStringSubmatch(o.Pointer, 2); {
		case prefetched[values[o.Pointer]] && o.Size <= 1 && !a.marked():
			continue // a prefetch is spelled as an access to a byte, but makes none
		case values[o.Pointer] != nil:
			a.location = r.locate(values[o.Pointer])
		case len(names) == 1 && !strings.HasPrefix(o.Pointer, "%"):
			a.location = r.global(names[0][1], location{exact: o.Pointer[0] == '@'})
			match := byteOffset.FindStringSubmatch(o.Pointer)
			if match != nil {
				a.offset, _ = strconv.ParseInt(match[1], 10, 64) // only digits were matched
				a.exact = a.root != ""
			}
		default:
			continue
		}
		a.offset += o.Offset
		list = append(list, a)
	}
	return list
}

// mayGive reports whether a back end could have made the output's access from the source's.
func mayGive(source, output *staticAccess) bool {
	// A load never becomes a write, unless it is atomic and the machine must exchange to read.
	if output.Writes && !source.Writes && source.Ordering == "" {
		return false
	}
	if source.root == "" || output.root == "" {
		return true
	}
	if source.root != output.root || !source.exact || !output.exact || source.Size == 0 || output.Size == 0 {
		return source.root == output.root
	}
	// A plain access may be widened as far as its alignment shows the memory to be there.
	size := source.Size
	if !source.marked() {
		size = max(1<<bits.Len64(size-1), source.op.Align)
	}
	return source.offset < output.offset+int64(output.Size) && output.offset < source.offset+int64(size)
}
