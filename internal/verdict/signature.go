package verdict

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// SignatureVersion changes whenever Signed would name a stored result differently.
const SignatureVersion = 5

// signedFrames is how many frames a signature holds: enough to tell two bugs in one pass apart, and few
// enough that one bug reached along two paths stays one.
const signedFrames = 3

// InvalidOutput starts the reason of a crash in which the compiler finished, but with IR that breaks the rules.
const InvalidOutput = "output does not verify: "

// Unlegalized starts the messages with which type legalization meets a node that it has no case for.
const Unlegalized = "Do not know how to"

// IsInvalidOutput reports whether r is a crash with [InvalidOutput].
func IsInvalidOutput(r Result) bool {
	return r.Verdict == Crash && strings.HasPrefix(r.Reason, InvalidOutput)
}

// bug is what tells one bug from another. Signatures, groups and SameBug all come from it.
type bug struct {
	kind          Kind
	machine, pass string
	// cause is known from the first run that fails: a message, the rewrites of a cycle, a wrong rule.
	cause string
	// frames are those that samples of a hang share, and opcodes those that reduction leaves. Both are empty where
	// the cause is enough, and both narrow as more is learned.
	frames, opcodes []string
}

func bugOf(r Result) bug {
	b := bug{kind: r.Verdict, machine: r.Machine, pass: r.Pass}
	switch {
	case r.Verdict == Hang && len(r.Rules) > 0:
		b.pass, b.cause = "", strings.Join(canonicalRotation(r.Rules), " > ")
	case r.Verdict == Hang && len(r.Repeats) > 0:
		b.cause = strings.Join(r.Repeats, ", ")
	case r.Verdict == Slow && len(r.Profile) > 0:
		b.cause = Top(r.Repeats)
	case r.Verdict == Hang || r.Verdict == Slow:
		b.frames, b.opcodes = r.Frames, r.Opcodes
	case IsInvalidOutput(r):
		// There is no stack, and the verifier's few messages do not tell bugs apart.
		b.cause, b.opcodes = anonymous(r.Reason), r.Opcodes
	case r.Verdict == Crash && strings.HasPrefix(r.Reason, Unlegalized):
		// A release build does not say which operator, and the stack is the same for all.
		b.cause, b.opcodes = r.Reason, r.Opcodes
	case r.Verdict == Crash:
		b.cause = join(cmp.Or(missing(r), Unselected(r.Reason), anonymous(r.Reason)), Top(r.Frames))
	case len(r.Rules) > 0:
		// One wrong rule shows as a wrong value here and as poison there.
		b.cause = strings.Join(r.Rules, " > ")
	default:
		b.cause, b.opcodes = string(r.Evidence), r.Opcodes
	}
	return b
}

func (b bug) group() string { return join(string(b.kind), b.machine, b.pass, b.cause) }

// Top names a stack by its innermost frames.
func Top(frames []string) string { return strings.Join(frames[:min(signedFrames, len(frames))], " < ") }

func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ": ")
}

// Signed returns r with the signature that its other fields give.
func Signed(r Result) Result {
	r.Signature = ""
	if r.Verdict != OK && r.Verdict != Unknown {
		b := bugOf(r)
		r.Signature = join(b.group(), Top(b.frames), strings.Join(b.opcodes, ","))
	}
	return r
}

// Group returns the part of the signature that one short run gives.
func Group(r Result) string { return bugOf(r).group() }

// IsFinal reports whether reduction leaves the signature as it is.
func IsFinal(r Result) bool {
	r.Opcodes = []string{"any"}
	return bugOf(r).opcodes == nil
}

// SameBug reports whether two results can be one bug, as far as both are known. A pass that is not known matches any.
// Fewer samples leave more frames and less reduction more opcodes, so one list need only lie within the other.
func SameBug(x, y Result) bool {
	if x.Verdict == Slow && y.Verdict == Slow && len(x.Profile) > 0 && len(y.Profile) > 0 {
		// The shares of calls are measured, so one that signs the first need only take much of the second's time.
		return x.Pass == y.Pass && x.Machine == y.Machine && (within(x.Repeats, y.Frames) || within(y.Repeats, x.Frames))
	}
	// Short of a cycle, what is seen to repeat may depend on how long a hang was watched, or whether it could be.
	if x.Evidence != Cycle || y.Evidence != Cycle || len(x.Repeats) == 0 || len(y.Repeats) == 0 {
		x.Repeats, y.Repeats = nil, nil
	}
	if x.Verdict == Miscompile && (len(x.Rules) == 0 || len(y.Rules) == 0) {
		x.Rules, y.Rules = nil, nil // a batch does not look for the wrong rewrite
	}
	a, b := bugOf(x), bugOf(y)
	if a.pass == "" || b.pass == "" {
		a.pass = b.pass
	}
	return a.group() == b.group() && nested(a.frames, b.frames) && nested(a.opcodes, b.opcodes)
}

func nested(a, b []string) bool { return within(a, b) || within(b, a) }

func within(items, all []string) bool {
	return !slices.ContainsFunc(items, func(item string) bool { return !slices.Contains(all, item) })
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
	namePattern   = regexp.MustCompile(`[%@](?:"[^"]*"|[-\w$.]+)|\(in function: [^)]*\)|in function '[^']*'`)
	numberPattern = regexp.MustCompile(`0x[0-9a-fA-F]+|\d+`)
)

// anonymous drops the names and numbers that differ between two occurrences of one bug.
func anonymous(message string) string {
	message = numberPattern.ReplaceAllString(namePattern.ReplaceAllString(message, "_"), "N")
	return strings.Join(strings.Fields(message), " ")
}

// Cause returns what the first run that fails says of its bug, beside the place: a message without its names and
// numbers, the rewrites of a cycle, or a wrong rule.
func Cause(r Result) string {
	r.Frames = nil
	return bugOf(r).cause
}
