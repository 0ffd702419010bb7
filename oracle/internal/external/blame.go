package external

import (
	"context"
	"regexp"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/judge"
)

var bisectLine = regexp.MustCompile(`(?m)^BISECT: running pass \(\d+\) (.*?) on `)

// requiredPasses is blamed for what goes wrong even with every optional pass off.
const requiredPasses = "required passes"

func passLimit(n int) string { return "-opt-bisect-limit=" + strconv.Itoa(n) }

// blame names the first pass after which the tool goes wrong, by letting ever fewer of its passes run.
// It returns "" if the tool cannot do that.
func (t *Tool) blame(ctx context.Context, s subject, goesWrong func(*Tool) (bool, error)) (string, error) {
	if only := t.onlyPass(); only != "" || t.family == judge.Filter {
		return only, nil
	}
	listing, err := t.run(ctx, judge.Invocation{Input: s.text, Extra: []string{passLimit(-1)}, Discard: true})
	if err != nil {
		return "", err
	}
	// With a limit of n, passes[n] is the last to run.
	passes := []string{requiredPasses}
	for _, match := range bisectLine.FindAllSubmatch(listing.Stderr, -1) {
		passes = append(passes, string(match[1]))
	}
	if len(passes) == 1 {
		return "", nil
	}
	good, bad := -1, len(passes)-1
	for bad-good > 1 {
		limit := nextLimit(passes, good, bad, t.lastBlamed.Load())
		wrong, err := goesWrong(t.plus(passLimit(limit)))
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
