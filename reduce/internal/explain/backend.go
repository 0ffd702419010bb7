package explain

import (
	"bytes"
	"context"
	"fmt"
	"regexp"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
)

// dumpHeading starts what llc prints after a pass. It begins with # once the program is machine IR.
var dumpHeading = regexp.MustCompile(`(?m)^(# |; )?\*\*\* IR Dump After .*\(([-\w]+)\) \*\*\*.*\n`)

// requiredPass places a miscompile that a code generator makes with all its optional passes off. It compares the
// program with the IR after each pass, up to instruction selection.
func requiredPass(ctx context.Context, tool judge.Tool, program []byte) ([]string, error) {
	dumped := []string{"-opt-bisect-limit=0", "-print-after-all", "-print-module-scope"}
	r, err := tool.With(tool.Profile().Without("opt-bisect-limit")).Run(ctx, judge.Invocation{Input: program, Extra: dumped, Discard: true})
	if err != nil || r.Ending != judge.Finished {
		return nil, err
	}
	log := bisectLine.ReplaceAll(r.Stderr, nil)
	headings := dumpHeading.FindAllSubmatchIndex(log, -1)
	var previous []byte
	for i := 0; i+1 < len(headings); i++ {
		at := headings[i]
		pass, module := log[at[4]:at[5]], log[at[1]:headings[i+1][0]]
		if log[at[0]] == '#' {
			return []string{fmt.Sprintf("The IR is still right as it reaches %s. The fault is there, or in a later pass that cannot be turned off.", pass)}, nil
		}
		if bytes.Equal(module, previous) {
			continue
		}
		previous = module
		switch compared, err := oracle.Compare(ctx, "the program", program, "a dump", module); {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil || compared.Verdict == verdict.Unknown:
			return []string{fmt.Sprintf("The IR is right until the pass %s, whose output could not be compared. The fault is there or later.", pass)}, nil
		case compared.Verdict == verdict.Miscompile:
			return []string{fmt.Sprintf("The IR is first wrong after the pass %s.", pass)}, nil
		}
	}
	return nil, nil
}

var bisectLine = regexp.MustCompile(`(?m)^BISECT: .*\n`)
