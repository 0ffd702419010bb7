package command

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz"
	"github.com/fixpoint/fixpoint/internal/retest"
)

func replayCommand() *cli.Command {
	return &cli.Command{
		Name:      "replay",
		Usage:     "run stored findings against today's compiler: still failing, fixed or back again",
		ArgsUsage: "[ID...]",
		Description: `Without --target, each finding runs the command stored with it, so replay only a store that you trust.

Examples:
  fixpoint replay --fail-on new --junit replay.xml
  fixpoint replay 5c1d0e77 --target 'build/bin/opt -passes=instcombine'`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "target", Usage: "run the compiler `COMMAND`", DefaultText: "each finding's own"},
			binsFlag(), failOnFlag(), junitFlag(), jobsFlag(), timeoutFlag(), memoryFlag(), dbFlag(), jsonFlag(),
		},
		Action: func(c *cli.Context) (err error) {
			report := newJUnit(c)
			defer report.conclude(&err)
			return withStore(func(c *cli.Context, store *corpus.Store) error { return replay(c, store, report) })(c)
		},
	}
}

func replay(c *cli.Context, store *corpus.Store, report *junit) (err error) {
	var printing error
	options := fuzz.ReplayOptions{IDs: c.Args().Slice(), Bins: c.StringSlice("bin"), Jobs: c.Int("jobs"), Done: func(r fuzz.Replayed) {
		printing = cmp.Or(printing, printReplayed(c, r))
	}}
	options.Limits, err = limitsFrom(c)
	if err != nil {
		return err
	}
	if c.IsSet("target") {
		options.Target, err = newTarget(c, c.String("target"))
		if err != nil {
			return err
		}
	}
	results, err := fuzz.Replay(c.Context, store, options)
	err = cmp.Or(err, printing)
	if err != nil {
		return err
	}
	if len(results) == 0 && !c.Bool("json") {
		fmt.Fprintln(c.App.Writer, "no findings")
	}
	var unjudged []string
	for _, r := range results {
		finding := r.Finding
		if r.Other != "" {
			finding.Status, finding.Signature = corpus.Failing, r.Other
		}
		test := outcomeOf(c, finding, r.Case, r.Was == corpus.Fixed || r.Other != "")
		if r.Unjudged != "" {
			test.Failure, test.Skipped = nil, &testNote{Message: plain(r.Unjudged)}
			unjudged = append(unjudged, r.Unjudged)
		}
		report.cases = append(report.cases, test)
	}
	if len(unjudged) > 0 && len(unjudged) == len(results) {
		return fmt.Errorf("no finding could be replayed: %s", unjudged[0])
	}
	return report.verdict()
}

func printReplayed(c *cli.Context, r fuzz.Replayed) error {
	outcome, why := "still failing", ""
	switch {
	case r.Unjudged != "":
		outcome, why = "not judged", "  ("+r.Unjudged+")"
	case r.Other != "":
		outcome, why = "another bug", "  ("+r.Other+")"
	case r.Status == corpus.Fixed:
		outcome = "fixed"
	case r.Was == corpus.Fixed:
		outcome = "back again"
	}
	line := fmt.Sprintf("%-13s  %s  %s%s%s\n", outcome, r.ID, r.Signature, labels(r.Finding), why)
	return printAnswer(c, r, line+retest.Describe(r.Versions))
}
