package irtext

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Opcodes returns what the signature of a reduced finding lists of its program: the distinct opcodes, sorted,
// without those that any program needs to begin and end. A call to an intrinsic counts under the intrinsic's name.
func Opcodes(m *ir.Module) (names []string) {
	for _, f := range m.Funcs {
		for op := range f.Ops() {
			if !slices.Contains([]ir.Opcode{ir.Ret, ir.Br, ir.Debug, ir.Constant, ir.Yield}, op.Code) {
				names = append(names, OpcodeOf(op))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ReducibleTo returns the names that Opcodes may list once m has been reduced: its own, and those of the simpler
// opcodes that the reducer may put in their place.
func ReducibleTo(m *ir.Module) []string {
	names := Opcodes(m)
	for f := range m.Definitions() {
		for op := range f.Ops() {
			for _, code := range op.Code.Plainer() {
				names = append(names, code.String())
			}
		}
	}
	return names
}

// OpcodeOf returns the name under which Opcodes lists op.
func OpcodeOf(op *ir.Op) string {
	match := intrinsicPattern.FindStringSubmatch(op.Callee())
	if match != nil {
		return match[1]
	}
	if op.Code == ir.Unknown && strings.TrimSpace(op.Text) != "" {
		return strings.Fields(op.Text)[0]
	}
	return op.Code.String()
}

// intrinsicPattern leaves out the suffixes that spell types.
var intrinsicPattern = regexp.MustCompile(`^llvm\.(.+?)(?:\.(?:nx)?(?:v\d+)?(?:i|f|bf|p)\d+\w*)*$`)
