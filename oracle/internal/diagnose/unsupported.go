package diagnose

import "regexp"

var (
	// declined matches the fatal errors with which a code generator declines what a machine lacks.
	declined = regexp.MustCompile(`(?i)not (yet |currently )?(supported|implemented)|unsupported|unimplemented|` +
		`does(n't| not) support|only supported|no libcall|cannot be lowered|can(not|'t) lower|invalid register name|` +
		`^cannot use |^calling convention incompatible|^atomics need |^support for .* is incomplete|vector-bits|with \S+ disabled|^unable to (legalize|translate|lower|map|select|allocate function)|` +
		// What is required must be a feature of the machine, not an analysis or an invariant.
		`\brequires? .*(\b(extensions?|features?|abi|cpu|ptx|sm_\d+|sme|sve|la64|mips\d+\w*|64-bit mode|code object|` +
		`arguments on stack|more registers)\b|[ ']-m\w| \+\w)`)
	// internal matches the failures that use the same words: a missing case, an instruction that the code generator
	// made and cannot encode, and scalable vectors, which only the machine can say that it lacks.
	internal = regexp.MustCompile(`(?i)scalable (vector|type)|^unimplemented .*\b(case|sequence)\b|<MCInst`)
	// The rest of this message is a node, with names from the input.
	cannotSelect = regexp.MustCompile(`^(?i:cannot select: )(intrinsic|.*\bG_[A-Z])?`)
)

// OnlyUnsupported reports whether a code generator's fatal error only says that it cannot compile the input.
func OnlyUnsupported(message string) bool {
	match := cannotSelect.FindStringSubmatch(message)
	if match != nil {
		return match[1] != ""
	}
	return declined.MatchString(message) && !internal.MatchString(message)
}
