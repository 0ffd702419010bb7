package command

import (
	"cmp"
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/reduce"
)

func explainCommand() *cli.Command {
	return &cli.Command{
		Name:      "explain",
		Usage:     "show which pass fails on which function, and the steps of its loop or the witness",
		ArgsUsage: "FILE | -- COMMAND | --pid ID",
		Description: `The steps are easiest to read on a reduced file.

   fixpoint explain crash.reduced.ll
   fixpoint explain hang.ll --target 'opt-22 -passes=instcombine' --timeout 2s
   fixpoint explain -- clang -O2 -c slow.c`,
		Flags: []cli.Flag{
			failingTargetFlag(), ordersFlag(), binsFlag(), pidFlag(), runFlag(),
			&cli.StringFlag{Name: "baseline", Usage: "with --run, take the compiler `COMMAND` for the reference"},
			jobsFlag(), timeoutFlag(), memoryFlag(), jsonFlag(), afterDashesFlag(),
		},
		Action: runExplain,
	}
}

func runExplain(c *cli.Context) error {
	if c.IsSet("run") {
		return judgeProgram(c, true)
	}
	if c.IsSet("baseline") {
		return errors.New("explain takes --baseline only with --run")
	}
	if isBuild(c) {
		return judgeBuild(c, true)
	}
	program, o, err := readFailing(c)
	if err != nil {
		return err
	}
	var e *reduce.Explanation
	target, err := failingTarget(c, &program, &o)
	if err == nil {
		defer target.Close()
		e, err = reduce.Explain(c.Context, target, program, o)
	}
	passed, ok := errors.AsType[*reduce.NoFailureError](err)
	if ok {
		return printAnswer(c, passed.Result, passed.Error()+"\n")
	}
	if err != nil {
		return err
	}
	return cmp.Or(printAnswer(c, e, e.String()), findingIf(e.Verdict.IsFailure()))
}
