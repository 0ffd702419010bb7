package oracle

import (
	"context"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/oracle/internal/build"
)

// ProjectModule is the IR of one source file. Its fields are:
//
//   - Source string
//   - Level string: that of its optimization, such as "O2"
//   - Text []byte
//   - Err error: why there is no text
type ProjectModule = build.Module

// ProjectOptions say how the IR of a project is made.
type ProjectOptions struct {
	// Clang, if it is set, takes the place of each command's compiler, which may be GCC.
	Clang string
	// Optimized asks for the IR as the back end gets it, and not as the optimizer does.
	Optimized bool
	Jobs      int
	Limits    Limits
}

// ProjectIR returns the IR of each source of a compiler's command, or of a compilation database and any sources to choose from it.
func ProjectIR(ctx context.Context, args []string, o ProjectOptions) ([]ProjectModule, error) {
	return build.Modules(ctx, args, build.Emission{Clang: o.Clang, Optimized: o.Optimized, Jobs: o.Jobs, Limits: judge.Limits(o.Limits.orDefault())})
}
