// Package retest is the one owner of the question "does this bug show on that compiler?". The answer is the same bug,
// another bug, that the compiler passes, or that it cannot tell.
package retest

import (
	"slices"
	"strings"
	"syscall"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Distance says how far the compiler that gave a result is from the one on which the bug is known. The further it is,
// the less of a signature stays the same.
type Distance uint8

// The distances.
const (
	// SameBuild is the same binary, perhaps with a smaller program or command.
	SameBuild Distance = iota
	// OtherBuild is another version, which exports other functions and may reach the fault by other rewrites.
	OtherBuild
	// OtherTool is opt or llc in place of the compiler that the known result comes from, which was only stopped.
	OtherTool
)

// Compare answers from the result of a check. It cannot tell from an unknown one: see [Bug.On].
func Compare(known, seen verdict.Result, d Distance) verdict.Answer {
	switch {
	case seen.Verdict == known.Verdict && isSame(known, seen, d):
		return verdict.Fails
	case seen.Verdict != known.Verdict && d != SameBuild && isSameBlowup(known, seen):
		return verdict.Fails
	case seen.Verdict == known.Verdict || seen.Verdict.IsFailure():
		return verdict.FailsOtherwise
	case seen.Verdict == verdict.OK || seen.Verdict == verdict.Order:
		return verdict.Passes
	}
	return verdict.CannotTell
}

// Repeats reports whether the same build has failed in the same way again.
func Repeats(known, seen verdict.Result) bool {
	return Compare(known, seen, SameBuild) == verdict.Fails
}

// isSame takes two results with one verdict. What only one of them says is no difference.
func isSame(a, b verdict.Result, d Distance) bool {
	switch {
	case d == SameBuild:
		return verdict.SameBug(a, b)
	case d == OtherTool:
		// A compiler whose time grows steeply may be stopped in any pass.
		return a.Verdict == verdict.Hang || agree(a.Pass, b.Pass)
	case !agree(a.Machine, b.Machine):
		return false
	case a.Verdict == verdict.Crash:
		return isSameCrash(a, b)
	case a.Verdict == verdict.Miscompile:
		return agree(a.Pass, b.Pass) && overlap(rewritten(a.Rules), rewritten(b.Rules))
	case a.Evidence == verdict.Cycle && b.Evidence == verdict.Cycle:
		return agree(a.Pass, b.Pass) && overlap(a.Rules, b.Rules) && overlap(rewritten(a.Repeats), rewritten(b.Repeats))
	}
	return agree(a.Pass, b.Pass)
}

// isSameBlowup takes a slow result and a hang. Which of them a blow-up gets depends on the time limit.
func isSameBlowup(a, b verdict.Result) bool {
	measured := len(a.Profile)+len(b.Profile) > 0
	return measured && verdict.IsBlowup(a) && verdict.IsBlowup(b) && a.Pass == b.Pass
}

// ByGrowth answers for a blow-up whose growth was measured on both compilers. A lower exponent is a fix.
func ByGrowth(known, seen verdict.Scaling) verdict.Answer {
	// Exponents are measured to about a half, and above the last of these they only say "exponential".
	const noise, highest = 0.5, 4
	if seen.Exponent >= min(known.Exponent, highest)-noise {
		return verdict.Fails
	}
	return verdict.Passes
}

func isSameCrash(a, b verdict.Result) bool {
	if !agree(a.Pass, b.Pass) {
		return false
	}
	// Three frames get past a helper that only one build has inlined.
	const innermost = 3
	near := overlap(a.Frames[:min(innermost, len(a.Frames))], b.Frames[:min(innermost, len(b.Frames))])
	switch countSignals(a, b) {
	case 2:
		return near // a wild pointer may give any signal
	case 1:
		// A build with assertions reports what a release runs into a little later.
		return near && len(a.Frames) > 0 && len(b.Frames) > 0
	}
	return verdict.Cause(a) == verdict.Cause(b)
}

// countSignals counts the crashes that came with no message.
func countSignals(crashes ...verdict.Result) (n int) {
	signals := []syscall.Signal{syscall.SIGSEGV, syscall.SIGABRT, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE, syscall.SIGTRAP}
	for _, crash := range crashes {
		if slices.ContainsFunc(signals, func(s syscall.Signal) bool { return s.String() == crash.Reason }) {
			n++
		}
	}
	return n
}

func agree(a, b string) bool { return a == b || a == "" || b == "" }

func overlap(a, b []string) bool {
	return len(a) == 0 || len(b) == 0 || slices.ContainsFunc(a, func(item string) bool { return slices.Contains(b, item) })
}

// rewritten keeps of each rewrite the opcode that it starts from, since versions differ in what they make of it.
func rewritten(rewrites []string) (opcodes []string) {
	for _, rewrite := range rewrites {
		opcode, _, _ := strings.Cut(rewrite, " ")
		opcode, _, _ = strings.Cut(opcode, "(")
		opcodes = append(opcodes, opcode)
	}
	return opcodes
}
