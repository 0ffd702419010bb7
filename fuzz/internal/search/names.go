package search

import (
	"fmt"
	"strconv"

	"github.com/fixpoint/fixpoint/fuzz/internal/gen"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

// names maps each name that a batch declares to its first declaration. Test files declare @use and @g in many ways, so
// those must be renamed. Not all declarations can be, since a library function is recognized only by its name.
type names map[string]string

// claim renames what m defines after name, and what it declares if the batch has that name for something else.
func (n names) claim(m *ir.Module, name string) {
	renamed := map[string]string{}
	definitions := 0
	define := func(old string) {
		renamed[old] = name
		if definitions > 0 {
			renamed[old] += "." + strconv.Itoa(definitions)
		}
		definitions++
	}
	for _, f := range m.Funcs {
		switch {
		case !f.IsDeclaration():
			define(f.Name)
		case !gen.Declares(f.Name):
			n.declare(f.Name, llvm.PrintFunc(f), renamed)
		}
	}
	for _, g := range m.Globals {
		switch {
		case g.Init != nil:
			define(g.Name)
		case !gen.Declares(g.Name):
			n.declare(g.Name, fmt.Sprint(g.Lead, g.Keyword, g.Type, g.Trail), renamed)
		}
	}
	for i, f := range m.Funcs {
		if f.IsDeclaration() {
			m.Funcs[i] = new(*f) // Rename writes into it, and it is shared
		}
	}
	llvm.Rename(m, func(old string) string {
		to, ok := renamed[old]
		if ok {
			return to
		}
		return old
	})
}

func (n names) declare(name, meaning string, renamed map[string]string) {
	_, taken := n[name]
	if !taken && !looksDefined(name) {
		n[name] = meaning
	}
	if n[name] == meaning {
		return
	}
	// The map also holds the new name of each clashing declaration. Such a key is longer than any name.
	_, seen := n[name+meaning]
	if !seen {
		n[name+meaning] = "declared." + strconv.FormatUint(uint64(hashText(name+meaning)), 36)
	}
	renamed[name] = n[name+meaning]
}

// looksDefined reports whether a name could be one that claim gives to a definition, or is a mere number.
func looksDefined(name string) bool {
	if name[0] == 'f' && len(name) > 1 {
		name = name[1:]
	}
	return name[0] >= '0' && name[0] <= '9'
}
