package command

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
)

// bisect is `check --bisect`.
func bisect(c *cli.Context, limits oracle.Limits, options oracle.CheckOptions) error {
	targets := c.StringSlice("target")
	if c.NArg() != 1 || len(targets) > 1 || c.IsSet("baseline") {
		return errors.New("--bisect looks for one bug, so it takes one file, at most one --target, and no --baseline")
	}
	file := c.Args().First()
	text, err := readProgram(c, file)
	if err != nil {
		return err
	}
	question := oracle.Bisection{Target: strings.Join(targets, ""), Bin: options.Bin, Orders: options.Orders, Limits: limits}
	question.FailOn = oracle.Verdict(c.String("fail-on"))
	a, err := question.Step(c.Context, file, text)
	if err != nil {
		return err
	}
	line := fmt.Sprintf("%s: %s on %s", file, a.Answer, a.Target)
	if a.Reason != "" {
		line += ": " + a.Reason
	}
	err = printAnswer(c, a, line+"\n")
	if a.Answer == verdict.CannotTell || a.Answer == verdict.FailsOtherwise {
		return cmp.Or(err, errCannotTell)
	}
	return cmp.Or(err, findingIf(a.Answer == verdict.Fails))
}
