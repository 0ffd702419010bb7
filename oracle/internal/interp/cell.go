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
