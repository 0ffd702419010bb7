package verdict

import (
	"regexp"
	"strings"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// unselected matches the messages in which a code generator prints the whole node or instruction that it has no rule for.
var unselected = regexp.MustCompile(`^(.*?(?:Cannot select|cannot select|unable to \w+ instruction):)` +
	`(?: intrinsic %([\w.]+)|[^=]*= (?:[a-z]+ )*?(G_\w+)|[^=]*= ([\w:]+)|.*?(G_\w+))`)

// Unselected cuts such a message down to its opcode. It returns "" for any other.
func Unselected(message string) string {
	match := unselected.FindStringSubmatch(message)
	if match != nil {
		return match[1] + " " + strings.Join(match[2:], "")
	}
	return ""
}

// unselectedType matches the first result of such a node: its lanes, if it has any, and its scalar type.
var unselectedType = regexp.MustCompile(`^(.*?Cannot select:) \w+: ((?:nx)?v\d+)?(\w+)`)

// missing returns the message of a crash on a whole class of types that a back end has no rules for, or "". Each operation
// on such a type fails alike, and is a [Variant] of one bug. Other messages are told apart by their opcode.
func missing(r Result) string {
	match := unselectedType.FindStringSubmatch(r.Reason)
	if match == nil {
		return ""
	}
	message, isVector, scalar := match[1], match[2] != "", match[3]
	switch {
	case isVector && toolcmd.IsRare(r.Machine):
		return message + " vectors"
	case isVector && scalar == "bf16":
		return message + " vectors of bf16"
	case scalar == "bf16":
		return message + " bf16"
	}
	return ""
}

// Variant names the form in which a result shows its bug, if that bug has several. Otherwise it returns "".
func Variant(r Result) string {
	if r.Verdict != Crash || missing(r) == "" {
		return ""
	}
	return Unselected(r.Reason)
}
