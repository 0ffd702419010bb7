package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/oracle"
)

func diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "show what a patch or a worklist order does to each function of a test suite or a project",
		ArgsUsage: "FILE or FOLDER..., or compile_commands.json [SOURCE...], or -- COMMAND",
		Description: `   fixpoint diff llvm/test/CodeGen/X86 --lit --orders reverse,topological
   fixpoint diff tests/ --lit --bin new/bin --baseline-bin old/bin
   fixpoint diff compile_commands.json --bin new/bin --baseline-bin old/bin
   fixpoint diff f.ll --target 'opt-22 -O2' --baseline 'opt-19 -O2'

Exit status is 1 for a hang, crash, miscompile or refusal that the baseline does not have, and 2 if a tool is
missing or nothing could be compared.`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "target", Usage: "the new compiler, as a `COMMAND` without input and output"},
			baselineFlag(), litFlag(), binFlag(), baselineBinFlag(),
			&cli.StringFlag{Name: "orders", Usage: "the baseline's worklist order and the new one, as a `LIST` such as reverse,topological"},
			&cli.StringFlag{Name: "fail-on", Usage: "also exit with 1 on the `STATUSES`, of worse and slower", Action: checkDiffFailOn},
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "also write all changes side by side to `FILE.html`"},
			jobsFlag(), timeoutFlag(), memoryFlag(), jsonFlag(), afterDashesFlag(),
		},
		Action: runDiff,
	}
}

func checkDiffFailOn(c *cli.Context, _ string) error {
	for _, name := range listFrom(c, "fail-on") {
		status := oracle.Status(name)
		if status != oracle.Worse && status != oracle.Slower {
			return fmt.Errorf("--fail-on takes worse or slower, not %q", name)
		}
	}
	return nil
}

func diffOptions(c *cli.Context) (oracle.DiffOptions, error) {
	bin, err := binFrom(c)
	o := oracle.DiffOptions{
		Target: c.String("target"), Baseline: c.String("baseline"), Lit: c.Bool("lit"),
		Bin: bin, BaselineBin: c.String("baseline-bin"), Orders: listFrom(c, "orders"), Jobs: c.Int("jobs"),
	}
	if len(o.Orders) > 0 && o.Baseline == "" {
		o.BaselineBin = cmp.Or(o.BaselineBin, o.Bin)
	}
	return o, err
}

func runDiff(c *cli.Context) error {
	if !c.Args().Present() {
		return errors.New("diff needs a file or a folder: fixpoint diff tests/ --lit --bin new/bin --baseline-bin old/bin")
	}
	page := c.String("output")
	unwritable := checkPage(page)
	if unwritable != nil {
		return unwritable
	}
	report, unfinished := diffFiles(c)
	if unfinished != nil && len(report.Functions) == 0 {
		return unfinished
	}
	var err error
	switch {
	case page != "" && isStdout(page):
	case c.Bool("json"):
		err = printDiffJSON(c, report)
	default:
		_, err = fmt.Fprint(c.App.Writer, plain(describeDiff(report, reduceWords(c))))
	}
	if page != "" {
		text, failed := diffPage(report, reduceWords(c))
		if failed == nil {
			failed = writeOutput(c, page, text)
		}
		err = cmp.Or(err, failed)
	}
	fails := func(f oracle.FunctionDiff) bool {
		return f.New || slices.Contains(listFrom(c, "fail-on"), string(f.Status))
	}
	switch {
	case err != nil || unfinished != nil:
		return cmp.Or(err, unfinished)
	case slices.ContainsFunc(report.Functions, fails):
		return errFinding
	case !slices.ContainsFunc(report.Functions, func(f oracle.FunctionDiff) bool { return f.Status != oracle.NotCompared }):
		return errors.New("no function could be compared")
	}
	return nil
}

// checkPage fails before a long run, and keeps a slip of the hand from replacing a test.
func checkPage(page string) error {
	if page == "" {
		return nil
	}
	_, stream := resolveOutput(page)
	if !stream && !strings.HasSuffix(page, ".html") && !strings.HasSuffix(page, ".htm") {
		return fmt.Errorf("-o writes a web page, so its name must end in .html: %s does not", page)
	}
	return checkOutput(page)
}

func diffFiles(c *cli.Context) (oracle.DiffReport, error) {
	limits, err := limitsFrom(c)
	if err != nil {
		return oracle.DiffReport{}, err
	}
	o, err := diffOptions(c)
	if err != nil {
		return oracle.DiffReport{}, err
	}
	erase := clearLine()
	if erase != "" {
		o.Progress = func(done, files int) { fmt.Fprintf(c.App.ErrWriter, "%s%d of %d files", erase, done, files) }
		defer fmt.Fprint(c.App.ErrWriter, erase)
	}
	o.Lit = followsRunLines(c)
	differ, err := oracle.NewDiffer(c.Context, o, limits)
	if err != nil {
		return oracle.DiffReport{}, err
	}
	defer differ.Close()
	if !isProject(c) {
		return differ.Files(c.Context, c.Args().Slice())
	}
	tests, skipped, err := projectTests(c, o, limits)
	if err != nil {
		return oracle.DiffReport{}, err
	}
	report, err := differ.Files(c.Context, tests)
	report.Skipped = append(skipped, report.Skipped...)
	return report, err
}

// followsRunLines holds for a project too, whose tests get RUN lines, unless the commands are named.
func followsRunLines(c *cli.Context) bool { return c.Bool("lit") || isProject(c) && !c.IsSet("target") }

// printDiffJSON keeps standard output to the functions, and says what was skipped on standard error.
func printDiffJSON(c *cli.Context, report oracle.DiffReport) error {
	err := printJSONLines(c, report.Functions)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(c.App.ErrWriter, plain(describeSkipped(report.Skipped)))
	return err
}

// reduceWords returns the flags that have reduce compare the same two sides, under the same limits.
func reduceWords(c *cli.Context) (words []string) {
	if followsRunLines(c) {
		words = append(words, "--lit")
	}
	for _, bin := range c.StringSlice("bin") {
		words = append(words, "--bin", bin)
	}
	for _, name := range []string{"target", "baseline", "baseline-bin", "orders", "timeout", "memory"} {
		if c.IsSet(name) {
			words = append(words, "--"+name, c.String(name))
		}
	}
	return words
}
