package diagnose

import (
	"regexp"
	"strings"
)

// SystemError returns the line in which a tool, or its loader, says that the machine has let it down, or "".
func SystemError(stderr string) string {
	for _, words := range []string{"error while loading shared libraries: ", "symbol lookup error: ", "' not found (required by "} {
		for l := range linesWith(stderr, words) {
			return shorten(l.text, longestMessage)
		}
	}
	return lineEndingIn(stderr, "No space left on device", "Disk quota exceeded", "File too large", "Input/output error",
		"Too many open files", "Too many open files in system", "Resource temporarily unavailable", "Text file busy")
}

// DeniedAccess returns the line in which a tool says that it could not open a file that its options name, or "".
func DeniedAccess(stderr string) string {
	return lineEndingIn(stderr, "Permission denied", "Operation not permitted", "Read-only file system", "Not a directory")
}

// errorNumber is what Rust prints after the text of an error of the system.
var errorNumber = regexp.MustCompile(` \(os error \d+\)$`)

// lineEndingIn looks only at the ends of lines, since the rest may hold names from the input.
func lineEndingIn(stderr string, endings ...string) string {
	for _, ending := range endings {
		for l := range linesWith(stderr, ending) {
			text := errorNumber.ReplaceAllString(strings.TrimRight(l.text, ". \r"), "")
			if strings.HasSuffix(text, ": "+ending) || strings.HasSuffix(text, " - "+ending) {
				return shorten(text, 2*longestMessage)
			}
		}
	}
	return ""
}

// IsUsersFatalError reports whether clang has called an error fatal that is no bug of its own, such as too many others.
func IsUsersFatalError(stderr string) bool {
	const goStack = "\ngoroutine "
	return mentions(stderr, "fatal error: ") && !mentions(stderr, "LLVM ERROR: ", "Stack dump") && !strings.Contains(stderr, goStack)
}
