package command

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/oracle"
)

func rulesCommand() *cli.Command {
	return &cli.Command{
		Name:   "rules",
		Usage:  "test rewrite rules for the built-in compiler",
		Action: noSuchCommand,
		Subcommands: []*cli.Command{{
			Name:      "check",
			Usage:     "say whether rules are sound, and whether they loop with the others in any order",
			ArgsUsage: "[FILE...]",
			Description: `With no file, checks the built-in rules. Exits with status 1 if a rule is unsound or loops.

   echo 'halve: sdiv(x, 2) => ashr(x, 1)' > mine.rules
   fixpoint rules check mine.rules`,
			Flags:  []cli.Flag{jsonFlag()},
			Action: checkRules,
		}},
	}
}

func checkRules(c *cli.Context) error {
	reports, err := oracle.CheckRules(c.Context, c.Args().Slice()...)
	if err != nil {
		return err
	}
	var outcome error
	var passed, instances, programs int
	for _, r := range reports {
		instances, programs = instances+r.Instances, programs+r.Programs
		if r.Verdict == oracle.OK {
			passed++
		} else if r.Verdict.IsFailure() {
			outcome = errFinding
		}
		if c.Bool("json") {
			err := printJSON(c, r)
			if err != nil {
				return err
			}
		} else if r.Verdict != oracle.OK {
			fmt.Fprintln(c.App.Writer, plain(describeRule(r)))
		}
	}
	if !c.Bool("json") {
		fmt.Fprintf(c.App.Writer, "%d of %s passed: %s compared, %s searched for loops\n", passed,
			english.Plural(len(reports), "rule", ""), english.Plural(instances, "instance", ""), english.Plural(programs, "program", ""))
	}
	return outcome
}

func describeRule(r oracle.RuleReport) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s: %s", r.Place, r.Name, r.Describe())
	if r.Program != "" {
		fmt.Fprintf(&b, "\n%s", r.Program)
	}
	for i, step := range r.Steps {
		if i > 0 {
			fmt.Fprintf(&b, "; after %s\n%s", step.Rule, step.IR)
		} else if r.Verdict == oracle.Hang {
			fmt.Fprintf(&b, "; the loop starts from\n%s", step.IR)
		}
	}
	return b.String()
}
