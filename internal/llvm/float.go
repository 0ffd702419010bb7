package llvm

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Up to LLVM 22 a float is spelled as a double that it holds exactly, or by its bits after a prefix for its type.
// Later versions round a decimal to the type, and add f0x bits, C's hexadecimal form, +inf, +qnan and +nan(0x1).

const (
	doubleFraction = 52
	doubleExponent = 0x7ff
	bitsPrefix     = "f0x"
)

// floatFormat is the layout of a floating-point type.
type floatFormat struct {
	exponent, fraction int
	// prefix starts the bits of a constant in the old spelling.
	prefix string
}

const (
	x87Prefix = "0xK"
	ppcPrefix = "0xM"
)

// formatOf gives ppc_fp128 the format of each of its two doubles.
func formatOf(t ir.Type) floatFormat {
	switch t.Kind() {
	case ir.HalfKind:
		return floatFormat{5, 10, "0xH"}
	case ir.BFloatKind:
		return floatFormat{8, 7, "0xR"}
	case ir.FloatKind:
		return floatFormat{8, 23, ""}
	case ir.DoubleKind:
		return floatFormat{11, doubleFraction, ""}
	}
	switch t.Name() {
	case "x86_fp80":
		return floatFormat{15, 63, x87Prefix}
	case "fp128":
		return floatFormat{15, 112, "0xL"}
	}
	return floatFormat{11, doubleFraction, ppcPrefix}
}

// top returns the exponent field with all bits set.
func (f floatFormat) top() uint64 { return 1<<f.exponent - 1 }

// narrow converts the bits of a double, if that loses nothing.
func narrow(double uint64, t ir.Type) (bits uint64, exact bool) {
	if t.Kind() == ir.DoubleKind {
		return double, true
	}
	f := formatOf(t)
	sign := double >> 63 << (t.Bits() - 1)
	payload, lost := double&(1<<doubleFraction-1), doubleFraction-f.fraction
	if double>>doubleFraction&doubleExponent == doubleExponent {
		return sign | f.top()<<f.fraction | payload>>lost, payload&(1<<lost-1) == 0
	}
	magnitude := math.Abs(math.Float64frombits(double))
	if magnitude == 0 {
		return sign, true
	}
	bias := int(f.top() / 2)
	exponent := max(math.Ilogb(magnitude), 1-bias)
	units := math.Ldexp(magnitude, f.fraction-exponent)
	// A normal number's leading one carries into the exponent field.
	return sign | (uint64(exponent+bias-1)<<f.fraction + uint64(units)), exponent <= bias && units == math.Trunc(units)
}

// widen undoes narrow. Converting a NaN in hardware would quiet it.
func widen(bits uint64, t ir.Type) uint64 {
	f := formatOf(t)
	sign, exponent, units := bits>>(t.Bits()-1)<<63, bits>>f.fraction&f.top(), bits&(1<<f.fraction-1)
	if exponent == f.top() {
		return sign | doubleExponent<<doubleFraction | units<<(doubleFraction-f.fraction)
	}
	units |= min(exponent, 1) << f.fraction
	return sign | math.Float64bits(math.Ldexp(float64(units), int(max(exponent, 1))-int(f.top()/2)-f.fraction))
}

// oldFloat reads a constant as LLVM 22 does, or returns nil.
func oldFloat(t ir.Type, text string) *ir.Value {
	prefix := formatOf(t).prefix
	if prefix != "" && strings.HasPrefix(text, prefix) {
		if t.Kind() == ir.WideFloatKind {
			return &ir.Value{Kind: ir.ConstText, Type: t, Name: text}
		}
		bits, err := strconv.ParseUint(text[len(prefix):], 16, 16)
		return when(err == nil, ir.FloatConst(t, bits))
	}
	var double uint64
	var err error
	switch digits, isHex := strings.CutPrefix(text, "0x"); {
	case t.Kind() == ir.WideFloatKind:
		return nil
	case isHex:
		double, err = strconv.ParseUint(digits, 16, 64)
	case strings.ContainsAny(text, "xn"):
		return nil
	default:
		var f float64
		f, err = strconv.ParseFloat(text, 64)
		if math.IsInf(f, 0) {
			err = nil
		}
		double = math.Float64bits(f)
	}
	bits, exact := narrow(double, t)
	return when(exact && err == nil, ir.FloatConst(t, bits))
}

var (
	numberPattern = regexp.MustCompile(`^(\d+\.\d*([eE][-+]?\d{1,5})?|0x[[:xdigit:]]+\.[[:xdigit:]]*[pP][-+]?\d{1,5})$`)
	nanPattern    = regexp.MustCompile(`^[-+](?:qnan|(s?)nan\(0x([[:xdigit:]]+)\))$`)
)

// newFloat reads a constant as later versions do, or returns nil. One wider than 64 bits gets its old spelling,
// so that equal constants are spelled alike.
func newFloat(t ir.Type, text string) *ir.Value {
	f := formatOf(t)
	var bits *big.Int
	digits, ok := strings.CutPrefix(text, bitsPrefix)
	if !ok {
		bits = f.parse(text)
	} else if 4*len(digits) == t.Bits() {
		bits, _ = new(big.Int).SetString(digits, 16)
	}
	switch {
	case bits == nil || bits.Sign() < 0:
		return nil
	case t.Kind() != ir.WideFloatKind:
		return ir.FloatConst(t, bits.Uint64())
	}
	return &ir.Value{Kind: ir.ConstText, Type: t, Name: f.prefix + swapWords(fmt.Sprintf("%0*X", t.Bits()/4, bits))}
}

// swapWords converts between the two spellings of 128 bits: the old one puts the low word first.
func swapWords(digits string) string {
	if len(digits) != 32 {
		return digits
	}
	return digits[16:] + digits[:16]
}

// parse returns the bits of a number, an infinity or a NaN, or nil.
func (f floatFormat) parse(text string) *big.Int {
	negative, unsigned := text[0] == '-', text
	if negative || text[0] == '+' {
		unsigned = text[1:]
	}
	magnitude := new(big.Int).Lsh(new(big.Int).SetUint64(f.top()), uint(f.fraction))
	switch nan := nanPattern.FindStringSubmatch(text); {
	case text[1:] == "inf":
	case nan != nil:
		payload, _ := new(big.Int).SetString("0"+nan[2], 16)
		if payload.BitLen() >= f.fraction || nan[1] == "s" && payload.Sign() == 0 {
			return nil
		}
		magnitude.Or(magnitude, payload)
		if nan[1] == "" {
			magnitude.SetBit(magnitude, f.fraction-1, 1)
		}
	case numberPattern.MatchString(unsigned):
		exact, _ := new(big.Rat).SetString(unsigned)
		if exact == nil {
			return nil
		}
		magnitude = f.round(exact)
		if magnitude != nil && exact.Sign() != 0 && f.prefix == ppcPrefix {
			return twoDoubles(exact, negative)
		}
	default:
		return nil
	}
	return f.withSign(magnitude, negative)
}

// round returns the bits nearest to x, ties to even. It returns nil on overflow, and on underflow to zero.
func (f floatFormat) round(x *big.Rat) *big.Int {
	if x.Sign() == 0 {
		return new(big.Int)
	}
	bias := int(f.top() / 2)
	exponent := max(new(big.Float).SetMode(big.ToZero).SetRat(x).MantExp(nil)-1, 1-bias)
	shift := f.fraction - exponent
	divisor := new(big.Int).Lsh(x.Denom(), uint(max(-shift, 0)))
	units, rest := new(big.Int).QuoRem(new(big.Int).Lsh(x.Num(), uint(max(shift, 0))), divisor, new(big.Int))
	if rest.Lsh(rest, 1).Cmp(divisor)+int(units.Bit(0)) > 0 {
		units.Add(units, big.NewInt(1))
	}
	bits := units.Add(units, new(big.Int).Lsh(big.NewInt(int64(exponent+bias-1)), uint(f.fraction)))
	if bits.Sign() == 0 || new(big.Int).Rsh(bits, uint(f.fraction)).Uint64() >= f.top() {
		return nil
	}
	return bits
}

// withSign completes the bits of a number. The x87 format also stores the leading digit.
func (f floatFormat) withSign(bits *big.Int, negative bool) *big.Int {
	if bits == nil {
		return nil
	}
	signBit := f.exponent + f.fraction
	if f.prefix == x87Prefix {
		exponent := new(big.Int).Rsh(bits, uint(f.fraction))
		signBit++
		if exponent.Sign() != 0 {
			bits.Add(bits, exponent.Lsh(exponent, uint(f.fraction))).SetBit(bits, f.fraction, 1)
		}
	}
	if negative {
		bits.SetBit(bits, signBit, 1)
	}
	return bits
}

// twoDoubles returns the bits of a ppc_fp128: the nearest double, and above it what that misses of 106 bits.
func twoDoubles(magnitude *big.Rat, negative bool) *big.Int {
	x := new(big.Float).SetPrec(2 * (doubleFraction + 1)).SetRat(magnitude)
	if negative {
		x.Neg(x)
	}
	first, _ := x.Float64()
	second, _ := x.Sub(x, big.NewFloat(first)).Float64()
	bits := new(big.Int).SetUint64(math.Float64bits(second))
	return bits.Lsh(bits, 64).Or(bits, new(big.Int).SetUint64(math.Float64bits(first)))
}

// appendFloat spells a constant of up to 64 bits.
func appendFloat(b []byte, t ir.Type, bits uint64, newSpelling bool) []byte {
	if t.Bits() == 16 && !newSpelling {
		return appendHex(append(b, formatOf(t).prefix...), bits, 4)
	}
	double := widen(bits, t)
	x := math.Float64frombits(double)
	if !math.IsNaN(x) && !math.IsInf(x, 0) {
		decimal := strconv.AppendFloat(b, x, 'e', 6, 64)
		text := string(decimal[len(b):])
		back, err := strconv.ParseFloat(text, 64)
		if err == nil && back == x {
			return decimal
		}
		if newSpelling {
			back := newFloat(t, text)
			if back != nil && back.Bits == bits {
				return decimal
			}
		}
	}
	const quietNaN = (2*doubleExponent + 1) << (doubleFraction - 1)
	switch sign := "+-"[double>>63]; {
	case !newSpelling:
		return appendHex(append(b, "0x"...), double, 16)
	case math.IsInf(x, 0):
		return append(append(b, sign), "inf"...)
	case double&math.MaxInt64 == quietNaN:
		return append(append(b, sign), "qnan"...)
	}
	return appendHex(append(b, bitsPrefix...), bits, t.Bits()/4)
}

// respellWide gives a constant of more than 64 bits its new spelling, and returns any other text as it is.
func respellWide(v *ir.Value) string {
	if v.Type.Kind() == ir.WideFloatKind {
		digits, ok := strings.CutPrefix(v.Name, formatOf(v.Type).prefix)
		if ok && 4*len(digits) == v.Type.Bits() {
			return bitsPrefix + swapWords(digits)
		}
	}
	return v.Name
}
