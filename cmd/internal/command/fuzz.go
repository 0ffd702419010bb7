package command

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz"
	"github.com/fixpoint/fixpoint/oracle"
)

func fuzzCommand() *cli.Command {
	return &cli.Command{
		Name:  "fuzz",
		Usage: "run a campaign: generate programs, compile them, and reduce and store what fails",
		Description: `The same command resumes a campaign that was interrupted, and starts a finished one again.
With no --for, --count or --stop-after it runs until Ctrl-C.

Examples:
  fixpoint fuzz --target 'builtin --fault brcond-freeze' --stop-after 1
  fixpoint fuzz --target 'opt-22 -passes=instcombine' --for 8h --fail-on new --http 8080`,
		Flags: campaignFlags(),
		Action: func(c *cli.Context) error {
			return runCampaign(c, func(store *corpus.Store, s fuzz.Settings) (fuzz.Summary, error) {
				return fuzz.Run(c.Context, store, s)
			})
		},
	}
}

func targetsFlag() cli.Flag {
	return &cli.StringSliceFlag{
		Name: "target", Value: cli.NewStringSlice("builtin"), KeepSpace: true,
		Usage: "fuzz the compiler `COMMAND`, written without input and output; may be repeated",
	}
}

func campaignFlags() []cli.Flag {
	return []cli.Flag{
		targetsFlag(),
		&cli.StringFlag{Name: "baseline", Usage: "aim at where the compiler `COMMAND` gives other output, and drop the failures that it has too"},
		&cli.GenericFlag{Name: "for", Value: new(durationValue), Usage: "end after `TIME`, such as 90s, 8h or 1d", DefaultText: "no limit"},
		&cli.GenericFlag{Name: "count", Value: &intValue{}, Usage: "end after `N` programs", DefaultText: "no limit"},
		&cli.GenericFlag{Name: "stop-after", Value: &intValue{}, Usage: "end after `N` findings that are not ignored", DefaultText: "no limit"},
		&cli.GenericFlag{Name: "seed", Value: new(seedValue), Usage: "draw programs from the seed `N`", DefaultText: "1, then the next each time --for runs out"},
		&cli.StringSliceFlag{Name: "seeds", KeepSpace: true, Usage: "mutate the programs of a file, folder, store or compile_commands.json at `PATH`; may be repeated"},
		&cli.BoolFlag{Name: "lit", Usage: "compile each seed with the options of its own RUN lines", DisableDefaultText: true},
		&cli.StringFlag{Name: "orders", Usage: "compile in the worklist orders of `LIST`", DefaultText: "both of the target's"},
		&cli.StringFlag{Name: "only", Usage: "keep only the `VERDICTS`, of hang, crash, miscompile, order and slow", DefaultText: "the first three"},
		&cli.StringFlag{Name: "vary", Usage: "also vary what `LIST` names: all that the target leaves open, or its passes, pipelines, triples or cpus"},
		&cli.BoolFlag{Name: "no-reduce", Usage: "store findings as they were found", DisableDefaultText: true},
		&cli.BoolFlag{Name: "no-coverage", Usage: "do not trace real compilers to keep the programs that reach new code", DisableDefaultText: true},
		noUndefFlag(), failOnFlag(), junitFlag(),
		&cli.StringFlag{Name: "http", Usage: "serve the live report and /metrics at `ADDR`; a bare port means loopback"},
		jobsFlag(), timeoutFlag(), memoryFlag(), dbFlag(), jsonFlag(),
	}
}

// runCampaign is all of a campaign's command but where its shards run.
func runCampaign(c *cli.Context, run func(*corpus.Store, fuzz.Settings) (fuzz.Summary, error)) (err error) {
	report := newJUnit(c)
	defer report.conclude(&err)
	settings, err := campaignSettings(c)
	if err != nil {
		return err
	}
	store, err := corpus.Hold(c.String("db"))
	if err != nil {
		return err
	}
	defer closeStore(store, &err)

	view := &campaignView{c: c, settings: settings}
	settings.Found, settings.Reduced, settings.Progress, settings.Warn = view.found, view.reduced, view.progress, view.warn
	summary, err := run(store, settings)
	view.clear()
	if err != nil && summary.Untested == nil {
		return err
	}
	for _, e := range summary.Findings {
		report.cases = append(report.cases, outcomeOf(c, e.Finding, e.Case, e.Novelty != fuzz.Known))
	}
	report.elapsed = summary.Elapsed
	return cmp.Or(view.summary(summary), summary.Untested, report.verdict())
}

func campaignSettings(c *cli.Context) (s fuzz.Settings, err error) {
	if c.Command.ArgsUsage == "" && c.Args().Present() {
		return s, fmt.Errorf("%s takes no argument, but got %q: put a whole --target in quotes, and name files with --seeds", c.Command.Name, c.Args().First())
	}
	s = fuzz.Settings{
		For: c.Duration("for"), Count: c.Int("count"), StopAfter: c.Int("stop-after"), Seeds: c.StringSlice("seeds"),
		Orders: listFrom(c, "orders"), Vary: listFrom(c, "vary"), NoReduce: c.Bool("no-reduce"), Jobs: c.Int("jobs"),
		HTTP: c.String("http"), NoCoverage: c.Bool("no-coverage"), NoUndef: c.Bool("no-undef"), Lit: c.Bool("lit"),
	}
	for _, limit := range []struct {
		flag     string
		positive bool
	}{{"for", s.For > 0}, {"count", s.Count > 0}, {"stop-after", s.StopAfter > 0}} {
		if c.IsSet(limit.flag) && !limit.positive {
			return s, fmt.Errorf("--%s must be positive; leave it out for no limit", limit.flag)
		}
	}
	if c.IsSet("seed") {
		s.Seed = new(c.Uint64("seed"))
	}
	s.Only, err = verdictsFrom(c, "only")
	if err != nil {
		return s, err
	}
	slices.Sort(s.Only)
	s.Targets, err = targetsFrom(c)
	if err != nil {
		return s, err
	}
	if c.IsSet("baseline") {
		s.Baseline, err = newTarget(c, c.String("baseline"))
		if err != nil {
			return s, err
		}
	}
	return s, s.Check()
}

func targetsFrom(c *cli.Context) ([]*oracle.Target, error) {
	var targets []*oracle.Target
	for _, spec := range c.StringSlice("target") {
		target, err := newTarget(c, spec)
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	return targets, nil
}
