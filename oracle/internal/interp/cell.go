package interp

// Cell is one lane of a value, or 64 bits of a wider lane, least significant first.
type Cell struct {
	// Bits is zero-extended. A pointer holds its address.
	Bits uint64
	// Loose marks the bits that could be otherwise had the program chosen differently.
	Loose uint64
	// Object is the provenance of a pointer. An integer keeps it while it is only copied.
	Object Object
	State  State
}

// State says in which ways a value is more than its bits.
type State uint8

// The states.
const (
	Poison State = 1 << iota
	// MayPoison marks a value that another choice could make poison.
	MayPoison
	// Undef marks a value that was computed from undef and not frozen since.
	Undef
	// Raw says that the loose bits are themselves undef: every use picks them anew.
	Raw
	// NaN says that the loose bits are the sign and payload of a NaN, which stays a NaN.
	NaN

	// inherited is what a result takes over from its operands.
	inherited = Poison | MayPoison | Undef
)

// Is reports whether c is in any of the given states.
func (c Cell) Is(s State) bool { return c.State&s != 0 }

// Plain reports whether c is just its bits.
func (c Cell) Plain() bool { return uint64(c.State)|c.Loose == 0 }

// uncertain reports whether another choice could change c.
func (c Cell) uncertain() bool { return c.Loose != 0 || c.Is(MayPoison) }

// least and most bound the unsigned values that c could have.
func (c Cell) least() uint64 { return c.Bits &^ c.Loose }
func (c Cell) most() uint64  { return c.Bits | c.Loose }

// UndefCell returns the undef of a width.
func UndefCell(width uint32) Cell { return Cell{Loose: Mask(width), State: Undef | Raw} }

// poisoned returns poison that remembers whether it came from undef.
func poisoned(from State) Cell { return Cell{State: Poison | from&Undef} }

// Mask returns the low bits of a word, for a width from 1 to 64. Of a wider lane it masks the last cell.
func Mask(width uint32) uint64 { return ^uint64(0) >> ((64 - width) & 63) }

// Signed extends the sign of a number of that width.
func Signed(x uint64, width uint32) int64 {
	shift := (64 - width) & 63
	return int64(x<<shift) >> shift
}

func signBit(width uint32) uint64 { return 1 << ((width - 1) & 63) }

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// Byte is one byte of memory. Poison is kept for each bit, since lanes may be narrower than a byte.
type Byte struct {
	Bits, Loose, Poison uint8
	State               State
	Object              Object
}

func undefByte() Byte { return Byte{Loose: 0xff, State: Undef | Raw} }

// Object names a piece of memory. The zero Object is the provenance of null.
type Object uint32

// Class tells the kinds of object apart.
type Class uint8

// The classes.
const (
	NoObject Class = iota
	// Wild is the provenance of a pointer made from an integer: it reaches whatever is at its address.
	Wild
	// Given objects are the buffers of the input.
	Given
	// Global objects are variables and functions. Programs of one Loader number them alike.
	Global
	// Local objects are made by the run, on the stack or on the heap.
	Local
	// borrowed stands for another object, as reached through a parameter with restrictions.
	borrowed
)

const classShift = 28

// NewObject returns object i of a class.
func NewObject(class Class, i int) Object { return Object(class)<<classShift | Object(i) }

// Class returns the kind of o.
func (o Object) Class() Class { return Class(o >> classShift) }

// Index returns the number of o within its class.
func (o Object) Index() int { return int(o & (1<<classShift - 1)) }

// pool hands out slices that live until it is reset, so that a run allocates nothing once it is warm.
type pool[T any] struct{ chunk []T }

// take returns n elements with stale contents.
func (p *pool[T]) take(n int) []T {
	if len(p.chunk)+n > cap(p.chunk) {
		p.chunk = make([]T, 0, max(n, 2*cap(p.chunk), 16))
	}
	start := len(p.chunk)
	p.chunk = p.chunk[:start+n]
	return p.chunk[start : start+n : start+n]
}

func (p *pool[T]) clone(from []T) []T {
	to := p.take(len(from))
	copy(to, from)
	return to
}

func (p *pool[T]) put(value T) *T {
	to := &p.take(1)[0]
	*to = value
	return to
}

func (p *pool[T]) reset() { p.chunk = p.chunk[:0] }

func fill[T any](s []T, value T) {
	for i := range s {
		s[i] = value
	}
}

// mix is the finalizer of SplitMix64 applied to a pair.
func mix(a, b uint64) uint64 {
	x := a*0x9e3779b97f4a7c15 + b + 0x632be59bd9b4e019
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
