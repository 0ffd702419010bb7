package external

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

var instCombine = regexp.MustCompile(`(^|[=,(])instcombine(<[^>]*)?($|[>,)])`)

// Lenient implements judge.Tool.
func (t *Tool) Lenient() judge.Tool { return t.withoutFixpointCheck() }

// withoutFixpointCheck keeps InstCombine from stopping where a second run would still change something.
func (t *Tool) withoutFixpointCheck() *Tool {
	if !t.abilities().checksFixpoint() {
		return t
	}
	relaxed := t.plus()
	for i, option := range relaxed.options {
		// Twice, because neighbouring matches share the comma between them.
		for range 2 {
			option = instCombine.ReplaceAllStringFunc(option, func(match string) string {
				parts := instCombine.FindStringSubmatch(match)
				switch {
				case strings.Contains(parts[2], "verify-fixpoint"):
					return match
				case parts[2] == "":
					return parts[1] + "instcombine<no-verify-fixpoint>" + parts[3]
				}
				return parts[1] + "instcombine" + parts[2] + ";no-verify-fixpoint" + parts[3]
			})
		}
		relaxed.options[i] = option
	}
	return relaxed
}

func (t *Tool) checkWithoutFixpoint(ctx context.Context, s subject, o judge.Options, r run) (out judge.Outcome, err error) {
	if relaxed := t.withoutFixpointCheck(); !slices.Equal(relaxed.options, t.options) {
		if out, err = relaxed.checkAlone(ctx, s, o); err != nil || verdict.Graver(out.Verdict, verdict.Order) {
			return out, err
		}
	}
	out.Result = noFixpoint("instcombine", out.Judged)
	out.Function = r.Function
	return out, nil
}
