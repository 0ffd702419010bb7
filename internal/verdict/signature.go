package verdict

import (
	"regexp"
	"slices"
	"strings"
)

// SignatureVersion changes whenever Signed would name a stored result differently.
const SignatureVersion = 2

// signedFrames is how many frames a signature holds: enough to tell two bugs in one pass apart, and few
// enough that one bug reached along two paths stays one.
const signedFrames = 3

// InvalidOutput starts the reason of a crash in which the compiler finished, but with IR that breaks the rules.
const InvalidOutput = "output does not verify: "

// IsInvalidOutput reports whether r is such a crash.
func IsInvalidOutput(r Result) bool {
	return r.Verdict == Crash && strings.HasPrefix(r.Reason, InvalidOutput)
}

// Signed returns r with the signature that its other fields give.
func Signed(r Result) Result {
	r.Signature = ""
	if r.Verdict == OK || r.Verdict == Unknown {
		return r
	}
	frames := strings.Join(r.Frames[:min(signedFrames, len(r.Frames))], " < ")
	opcodes := strings.Join(r.Opcodes, ",")
	parts := []string{string(r.Verdict), r.Pass}
	switch {
	case r.Verdict == Hang && len(r.Rules) > 0:
		parts = []string{string(Hang), strings.Join(canonicalRotation(r.Rules), " > ")}
	case r.Verdict == Hang || r.Verdict == Slow:
		parts = append(parts, frames, opcodes)
	case IsInvalidOutput(r):
		// There is no stack, and the verifier's few messages do not tell bugs apart.
		parts = append(parts, anonymous(r.Reason), opcodes)
	case r.Verdict == Crash:
		parts = append(parts, anonymous(r.Reason), frames)
	case len(r.Rules) > 0:
		// One wrong rule shows as a wrong value here and as poison there.
		parts = append(parts, strings.Join(r.Rules, " > "))
	default:
		parts = append(parts, string(r.Evidence), opcodes)
	}
	r.Signature = strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ": ")
	return r
}

// Unreduced returns the signature that r had before reduction added its opcodes. Reduction must keep it,
// and findings that share it may be one bug.
func Unreduced(r Result) string {
	r.Opcodes = nil
	return Signed(r).Signature
}

// canonicalRotation returns one period of a cycle, starting where it sorts first.
func canonicalRotation(cycle []string) []string {
	best := cycle
	for i := 1; i < len(cycle); i++ {
		rotated := slices.Concat(cycle[i:], cycle[:i])
		if slices.Equal(rotated, cycle) {
			return canonicalRotation(cycle[:i])
		}
		if slices.Compare(rotated, best) < 0 {
			best = rotated
		}
	}
	return best
}

var (
	namePattern   = regexp.MustCompile(`[%@](?:"[^"]*"|[-\w$.]+)|\(in function: [^)]*\)`)
	numberPattern = regexp.MustCompile(`0x[0-9a-fA-F]+|\d+`)
)

// anonymous drops the names and numbers that differ between two showings of one bug.
func anonymous(message string) string {
	message = numberPattern.ReplaceAllString(namePattern.ReplaceAllString(message, "_"), "N")
	return strings.Join(strings.Fields(message), " ")
}
