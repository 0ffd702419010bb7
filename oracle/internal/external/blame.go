package external

import (
	"context"
	"regexp"
	"slices"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/judge"
)

var bisectLine = regexp.MustCompile(`(?m)^BISECT: running pass \(\d+\) (.*?) on `)

// requiredPasses is blamed for what goes wrong even with every optional pass off.
const requiredPasses = "required passes"

// blame names the first pass after which the tool goes wrong, by letting ever fewer of its passes run.
// It returns "" if the tool cannot do that.
func (t *Tool) blame(ctx context.Context, s subject, goesWrong func(*Tool) (bool, error)) (string, error) {
	if only := t.onlyPass(); only != "" || t.family == judge.Filter {
		return only, nil
	}
	passes, limited, err := t.optionalPasses(ctx, s)
	if err != nil || len(passes) == 0 {
		return "", err
	}
	// With a limit of n, passes[n] is the last to run.
	passes = slices.Insert(passes, 0, requiredPasses)
	good, bad := -1, len(passes)-1
	for bad-good > 1 {
		limit := nextLimit(passes, good, bad, t.lastBlamed.Load())
		wrong, err := goesWrong(limited(limit))
		if err != nil {
			return "", err
		}
		if wrong {
			bad = limit
		} else {
			good = limit
		}
	}
	t.lastBlamed.Store(&passes[bad])
	return passes[bad], nil
}

// optionalPasses lists the passes that run on a program, with a way to run only the first of them.
func (t *Tool) optionalPasses(ctx context.Context, s subject) (passes []string, limited func(n int) *Tool, err error) {
	if t.family == judge.MLIROpt {
		return t.mlirPasses(), t.withFirstPasses, nil
	}
	limited = func(n int) *Tool { return t.plus("-opt-bisect-limit=" + strconv.Itoa(n)) }
	listing, err := limited(-1).run(ctx, judge.Invocation{Input: s.text, Discard: true})
	for _, match := range bisectLine.FindAllSubmatch(listing.Stderr, -1) {
		passes = append(passes, string(match[1]))
	}
	return passes, limited, err
}

// nextLimit halves what is left, but tries around the pass that was blamed last first: a reduction asks
// about one bug many times.
func nextLimit(passes []string, good, bad int, suspect *string) int {
	var around []int
	for limit := good + 1; suspect != nil && limit < bad; limit++ {
		if passes[limit] == *suspect || passes[limit+1] == *suspect {
			around = append(around, limit)
		}
	}
	if len(around) == 0 {
		return (good + bad) / 2
	}
	return around[len(around)/2]
}
