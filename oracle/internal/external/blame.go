package external

import (
	"context"
	"regexp"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/judge"
)

var bisectLine = regexp.MustCompile(`(?m)^BISECT: running pass \(\d+\) (.*?) on `)

func passLimit(n int) string { return "-opt-bisect-limit=" + strconv.Itoa(n) }

// blame names the first pass after which the tool goes wrong, by letting ever fewer of its passes run.
// It returns "" if the tool cannot do that, or goes wrong even with no optional pass.
func (t *Tool) blame(ctx context.Context, s subject, goesWrong func(*Tool) (bool, error)) (string, error) {
	if only := t.onlyPass(); only != "" || t.family == judge.Filter {
		return only, nil
	}
	listing, err := t.run(ctx, judge.Invocation{Input: s.text, Extra: []string{passLimit(-1)}, Discard: true})
	if err != nil {
		return "", err
	}
	passes := bisectLine.FindAllSubmatch(listing.Stderr, -1)
	good, bad := -1, len(passes)
	for bad-good > 1 {
		middle := (good + bad) / 2
		wrong, err := goesWrong(t.plus(passLimit(middle)))
		if err != nil {
			return "", err
		}
		if wrong {
			bad = middle
		} else {
			good = middle
		}
	}
	if bad == 0 {
		return "", nil
	}
	return string(passes[bad-1][1]), nil
}
