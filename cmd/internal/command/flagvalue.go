package command

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/common/model"
)

// These are values for cli.GenericFlag. They print as the library's own do, so c.Int, c.Uint64 and c.Duration read them.
type (
	intValue      struct{ n, least int }
	seedValue     uint64
	durationValue time.Duration
)

var leadingZeros = regexp.MustCompile(`^([+-]?)[0_]+(\d)`)

// notOctal keeps 010 from being eight.
func notOctal(text string) string { return leadingZeros.ReplaceAllString(text, "$1$2") }

func (v *intValue) String() string { return strconv.Itoa(v.n) }

func (v *intValue) Set(text string) error {
	n, err := strconv.ParseInt(notOctal(text), 0, strconv.IntSize)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return errors.New("the number is too large")
	case err != nil:
		return errors.New("give a whole number in digits, such as 10000")
	case n < int64(v.least):
		return fmt.Errorf("it must be at least %d", v.least)
	}
	v.n = int(n)
	return nil
}

func (v *seedValue) String() string { return strconv.FormatUint(uint64(*v), 10) }

func (v *seedValue) Set(text string) error {
	n, err := strconv.ParseUint(notOctal(text), 0, 64)
	if err != nil {
		return errors.New("give a whole number from 0 to 2^64-1")
	}
	*v = seedValue(n)
	return nil
}

func (v *durationValue) String() string { return time.Duration(*v).String() }

// Set takes a bare number for seconds, as timeout(1) and lit do. Go's durations have fractions, and Prometheus's days.
func (v *durationValue) Set(text string) error {
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err == nil {
		*v = durationValue(d)
		return nil
	}
	days, err := model.ParseDuration(text)
	if err != nil {
		return errors.New("give a time such as 500ms, 90s, 10m, 1.5h or 1d12h")
	}
	*v = durationValue(days)
	return nil
}
