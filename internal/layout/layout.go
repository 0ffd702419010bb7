// Package layout answers questions about sizes, alignments and byte order from an LLVM data layout string.
package layout

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Layout is a parsed data layout. Sizes and alignments are in bytes unless a name says bits.
// Several goroutines may share one.
type Layout struct {
	BigEndian bool
	// VScale multiplies the lanes of a scalable vector. It starts as 1, and must be set before any question.
	VScale int

	ints, floats, vectors []rule
	aggregate             alignment
	pointers              map[int]pointer
	// structs maps each ir.Type that has been laid out to its placement.
	structs sync.Map
}

// placement is the layout of a struct.
type placement struct {
	offsets         []uint64
	size, strictest uint64
}

type alignment struct{ abi, preferred uint64 }

type rule struct {
	bits uint64
	alignment
}

type pointer struct {
	bits, indexBits int
	alignment
}

// defaults is what LLVM assumes where a layout is silent.
const defaults = "e-p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0:64"

// Parse reads a data layout, which may be empty.
func Parse(text string) (*Layout, error) {
	l := &Layout{VScale: 1, pointers: map[int]pointer{}}
	for spec := range strings.SplitSeq(defaults+"-"+text, "-") {
		if spec != "" && !l.apply(spec) {
			return nil, fmt.Errorf("malformed %q in the data layout", spec)
		}
	}
	return l, nil
}

func (l *Layout) apply(spec string) bool {
	letter := spec[0]
	if letter == 'e' || letter == 'E' {
		l.BigEndian = letter == 'E'
	}
	if !strings.ContainsRune("pifva", rune(letter)) {
		return true
	}
	var n []uint64
	for field := range strings.SplitSeq(strings.TrimLeft(spec[1:], "ue"), ":") {
		value, err := strconv.ParseUint("0"+field, 10, 24)
		if err != nil {
			return false
		}
		n = append(n, value)
	}
	if len(n) < 2 || letter == 'p' && (len(n) < 3 || n[1] == 0) {
		return false
	}
	switch letter {
	case 'p':
		p := pointer{int(n[1]), int(n[1]), alignmentOf(n[2:])}
		if len(n) > 4 && n[4] > 0 {
			p.indexBits = int(n[4])
		}
		l.pointers[int(n[0])] = p
	case 'a':
		l.aggregate = alignmentOf(n[1:])
	case 'i':
		l.ints = withRule(l.ints, n)
	case 'f':
		l.floats = withRule(l.floats, n)
	case 'v':
		l.vectors = withRule(l.vectors, n)
	}
	return true
}

func alignmentOf(n []uint64) alignment {
	return alignment{max(1, n[0]/8), max(1, n[min(1, len(n)-1)]/8)}
}

func findRule(rules []rule, bits uint64) (int, bool) {
	return slices.BinarySearchFunc(rules, bits, func(r rule, bits uint64) int { return int(r.bits) - int(bits) })
}

func withRule(rules []rule, n []uint64) []rule {
	i, found := findRule(rules, n[0])
	if !found {
		rules = slices.Insert(rules, i, rule{})
	}
	rules[i] = rule{n[0], alignmentOf(n[1:])}
	return rules
}

func (l *Layout) pointer(space int) pointer {
	p, ok := l.pointers[space]
	if ok {
		return p
	}
	return l.pointers[0]
}

// IndexBits returns the width of address arithmetic in an address space.
func (l *Layout) IndexBits(space int) int { return l.pointer(space).indexBits }

// NarrowestPointer returns the least width in bits that a pointer has in any address space.
func (l *Layout) NarrowestPointer() int {
	least := math.MaxInt
	for _, p := range l.pointers {
		least = min(least, p.bits)
	}
	return least
}

// LaneBits returns the width of a scalar, or of one lane of a vector.
func (l *Layout) LaneBits(t ir.Type) int {
	if t.IsPointer() {
		return l.pointer(t.AddrSpace()).bits
	}
	return t.Bits()
}

// Lanes returns how many lanes a vector has at run time, and 1 for any other type.
func (l *Layout) Lanes(t ir.Type) int {
	if t.IsScalable() {
		return t.Lanes() * l.VScale
	}
	return t.Lanes()
}

// StoreSize returns how many bytes a store of t may overwrite. Sizes saturate rather than wrap.
func (l *Layout) StoreSize(t ir.Type) uint64 {
	switch t.Kind() {
	case ir.ArrayKind:
		high, size := bits.Mul64(t.Len(), l.AllocSize(t.Elem()))
		if high == 0 {
			return size
		}
		return math.MaxUint64
	case ir.StructKind:
		return l.place(t).size
	}
	return (uint64(l.LaneBits(t))*uint64(l.Lanes(t)) + 7) / 8
}

// AllocSize returns the distance between two elements of an array of t.
func (l *Layout) AllocSize(t ir.Type) uint64 { return roundUp(l.StoreSize(t), l.Align(t)) }

// FieldOffset returns where field i of a struct begins.
func (l *Layout) FieldOffset(t ir.Type, i int) uint64 { return l.place(t).offsets[i] }

func (l *Layout) place(t ir.Type) placement {
	known, ok := l.structs.Load(t)
	if ok {
		return known.(placement)
	}
	p := placement{strictest: 1}
	for _, field := range t.Fields() {
		if !t.IsPacked() {
			align := l.Align(field)
			p.size, p.strictest = roundUp(p.size, align), max(p.strictest, align)
		}
		p.offsets, p.size = append(p.offsets, p.size), add(p.size, l.AllocSize(field))
	}
	p.size = roundUp(p.size, p.strictest)
	l.structs.Store(t, p)
	return p
}

// Align returns the alignment that the ABI gives t, which a load or store without one assumes.
func (l *Layout) Align(t ir.Type) uint64 { return l.alignment(t).abi }

// PreferredAlign returns the alignment that an alloca of t has unless it names one.
func (l *Layout) PreferredAlign(t ir.Type) uint64 { return l.alignment(t).preferred }

func (l *Layout) alignment(t ir.Type) alignment {
	switch {
	case t.IsVector():
		return exactOrNatural(l.vectors, uint64(l.LaneBits(t))*uint64(t.Lanes()))
	case t.IsFloat():
		return exactOrNatural(l.floats, uint64(t.Bits()))
	case t.IsInt():
		i, _ := findRule(l.ints, uint64(t.Bits()))
		return l.ints[min(i, len(l.ints)-1)].alignment
	case t.IsPointer():
		return l.pointer(t.AddrSpace()).alignment
	case t.Kind() == ir.ArrayKind:
		return l.alignment(t.Elem())
	case t.IsPacked():
		return alignment{1, l.aggregate.preferred}
	}
	strictest := l.place(t).strictest
	return alignment{max(strictest, l.aggregate.abi), max(strictest, l.aggregate.preferred)}
}

func exactOrNatural(rules []rule, width uint64) alignment {
	i, found := findRule(rules, width)
	if found {
		return rules[i].alignment
	}
	natural := uint64(1) << bits.Len64(max(1, (width+7)/8)-1)
	return alignment{natural, natural}
}

func add(a, b uint64) uint64 { return a + min(b, math.MaxUint64-a) }

func roundUp(n, align uint64) uint64 { return add(n, (align-n%align)%align) }
