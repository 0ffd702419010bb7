package mlirgen

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/mlir"
)

const (
	// seedPrefix starts the text of a seed, and placeholder the name of each function that it defines.
	seedPrefix  = "// seed\n"
	placeholder = "@seed."
)

var symbolPattern = regexp.MustCompile(`@[\w.$-]+`)

// IsSeed reports whether Seeds returned a text.
func IsSeed(text string) bool { return strings.HasPrefix(text, seedPrefix) }

// Seeds returns a program for each function of a module, with all that the function mentions.
// A module with a transform script stays whole, since the script works on functions that it does not name.
func Seeds(m *ir.Module) (texts []string) {
	if slices.ContainsFunc(operations(m), func(op *ir.Op) bool { return strings.HasPrefix(mlir.Name(op), "transform.") }) {
		return []string{seedPrefix + string(mlir.Print(m))}
	}
	funcs := map[string]*ir.Func{}
	for _, f := range m.Funcs {
		funcs["@"+f.Name] = f
	}
	for root := range m.Definitions() {
		part := m.ShallowClone()
		part.Funcs = []*ir.Func{root}
		for i := 0; i < len(part.Funcs); i++ {
			for _, name := range symbolPattern.FindAllString(mlir.PrintFunc(part.Funcs[i]), -1) {
				// Any other symbol is defined by one of the module's own operations.
				f, isFunc := funcs[name]
				if !isFunc {
					f = m.Func(ir.TopLevel)
				}
				if f != nil && !slices.Contains(part.Funcs, f) {
					part.Funcs = append(part.Funcs, f)
				}
			}
		}
		irtext.Prune(part)
		texts = append(texts, seedPrefix+symbolPattern.ReplaceAllStringFunc(string(mlir.Print(part)), func(name string) string {
			if funcs[name] != nil {
				return placeholder + name[1:]
			}
			return name
		}))
	}
	return texts
}
