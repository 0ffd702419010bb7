package command

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle"
)

func checkCommand() *cli.Command {
	return &cli.Command{
		Name:      "check",
		Usage:     "say whether a compiler hangs on each file, crashes or miscompiles it",
		ArgsUsage: "FILE... | -- COMMAND | --pid ID",
		Description: "Examples:\n   fixpoint check crash.ll --target 'opt-22 -passes=instcombine'\n   fixpoint check -- clang -O2 -c slow.c\n\n" +
			"Exit status is 1 for a hang, crash or miscompile, and 2 if a file could not be checked.",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{
				Name: "target", KeepSpace: true, DefaultText: "the RUN lines, or else builtin and the tools on PATH",
				Usage: "the compiler, as a `COMMAND` without input and output; may be repeated",
			},
			binFlag(),
			&cli.BoolFlag{
				Name: "bisect", DisableDefaultText: true,
				Usage: "be a script for git bisect run: exit with 0 if the file's bug is gone, 1 if it shows, 125 if the build cannot tell",
			},
			&cli.StringFlag{Name: "baseline", Usage: "drop the failures that the compiler `COMMAND` has too"},
			runFlag(), ordersFlag(),
			&cli.StringFlag{
				Name: "fail-on", Usage: "also look for the `VERDICT` order or slow, and exit with 1 on it",
				Action: func(_ *cli.Context, name string) error {
					kind := oracle.Verdict(name)
					if kind != oracle.Order && kind != oracle.Slow {
						return fmt.Errorf("--fail-on takes order or slow, not %q", name)
					}
					return nil
				},
			},
			timeoutFlag(), memoryFlag(), jsonFlag(), pidFlag(), afterDashesFlag(),
		},
		Action: check,
	}
}

func check(c *cli.Context) error {
	if c.IsSet("run") {
		return judgeProgram(c, false)
	}
	if isBuild(c) {
		return judgeBuild(c, false)
	}
	if !c.Args().Present() {
		return errors.New("check needs a file: fixpoint check FILE... --target TARGET")
	}
	limits, err := limitsFrom(c)
	if err != nil {
		return err
	}
	options := oracle.CheckOptions{Orders: listFrom(c, "orders"), Costs: c.String("fail-on") == string(oracle.Order)}
	options.Bin, err = binFrom(c)
	if err != nil {
		return err
	}
	if c.Bool("bisect") {
		return bisect(c, limits, options)
	}
	if c.IsSet("baseline") {
		options.Baseline, err = newTarget(c, c.String("baseline"))
		if err != nil {
			return err
		}
		defer options.Baseline.Close()
	}
	var judges []fileJudge
	for _, spec := range c.StringSlice("target") {
		command, err := toolcmd.Split(spec)
		if err != nil {
			return err
		}
		if options.Bin != "" {
			spec = command.In(options.Bin).String()
		}
		target, err := newTarget(c, spec)
		if err != nil {
			return err
		}
		defer target.Close()
		judges = append(judges, func(file string, text []byte) (oracle.Checked, error) {
			result, err := target.Check(c.Context, file, text, options)
			return oracle.Checked{Target: target.String(), Result: result, Finding: result.Verdict.IsFailure()}, err
		})
	}
	if len(judges) == 0 {
		judges = append(judges, func(file string, text []byte) (oracle.Checked, error) {
			return oracle.CheckFile(c.Context, file, text, limits, options)
		})
	}
	return checkFiles(c, judges)
}

// A fileJudge gives the verdict of one target, or of those that the file chooses.
type fileJudge func(file string, text []byte) (oracle.Checked, error)

// checkFiles goes on after an error, since one bad file must not cost the verdicts on the others.
func checkFiles(c *cli.Context, judges []fileJudge) (outcome error) {
	note := func(err error) {
		if err != nil && !errors.Is(err, errFinding) {
			printError(c.App, err)
			outcome = errReported
		}
		outcome = cmp.Or(outcome, err)
	}
	for _, file := range c.Args().Slice() {
		text, err := readProgram(c, file)
		if err != nil {
			note(err)
			continue
		}
		for _, judge := range judges {
			err := checkFile(c, file, text, judge)
			if c.Err() != nil {
				return c.Err()
			}
			note(err)
		}
	}
	return outcome
}

func checkFile(c *cli.Context, file string, text []byte, judge fileJudge) error {
	result, err := judge(file, text)
	if err != nil {
		return err
	}
	err = printAnswer(c, struct {
		File string `json:"file"`
		oracle.Checked
	}{file, result}, file+": "+result.Describe()+chosenTargets(result, len(c.StringSlice("target")) > 1))
	return cmp.Or(err, findingIf(result.Finding || string(result.Verdict) == c.String("fail-on")))
}

// chosenTargets names the target of a verdict, and the others that were tried, unless it is the one that the user chose.
func chosenTargets(c oracle.Checked, several bool) (lines string) {
	if len(c.Attempts) > 0 || several {
		lines = "  target:    " + c.Target + "\n"
	}
	if c.Place != "" && len(c.Attempts) > 1 {
		lines += "  from:      " + c.Place + "\n"
	}
	for _, a := range c.Attempts {
		if (a.Target != c.Target || a.Place != c.Place) && !c.Finding {
			lines += fmt.Sprintf("  also:      %s on %s\n", a.Verdict, placed(a.Target, a.Place))
		}
	}
	return lines + skippedLines(c.Skipped, "  ")
}

func placed(target, place string) string {
	if place == "" {
		return target
	}
	return target + " (" + place + ")"
}

// skippedLines says how many RUN lines were not followed, and why.
func skippedLines(skipped []oracle.Skip, indent string) (lines string) {
	if len(skipped) > 0 {
		lines = fmt.Sprintf("%sskipped %s:\n", indent, english.Plural(len(skipped), "RUN line", ""))
	}
	for _, s := range skipped {
		lines += fmt.Sprintf("%s  line %d: %s\n", indent, s.Line, s.Reason)
	}
	return lines
}
