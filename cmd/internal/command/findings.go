package command

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/oracle"
)

func findingsCommand() *cli.Command {
	return &cli.Command{
		Name:        "findings",
		Usage:       "list, show, export, ignore and import findings",
		Description: "All but import also work while a campaign runs.\n\nExample:\n  fixpoint findings list",
		Action:      noSuchCommand,
		Subcommands: []*cli.Command{listCommand(), {
			Name:        "show",
			Usage:       "show a finding's program and explanation",
			ArgsUsage:   "ID",
			Description: "Example:\n  fixpoint findings show 5c1d0e77",
			Flags:       []cli.Flag{dbFlag(), jsonFlag()},
			Action:      withFinding(showFinding),
		}, {
			Name:      "export",
			Usage:     "write a finding as a test for lit, or as a bug report",
			ArgsUsage: "ID",
			Description: `The test starts with a RUN line, so reduce needs no --target for it.

Examples:
  fixpoint findings export 5c1d0e77 -o hang.ll
  fixpoint findings export 5c1d0e77 --format markdown`,
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Value: "-", DefaultText: "standard output", Usage: "write to `FILE`"},
				&cli.StringFlag{Name: "format", Value: "lit", Usage: "write the `FORMAT` lit, markdown, or generator for the script of a blow-up"},
				&cli.BoolFlag{Name: "original", Usage: "export the program as it was found", DisableDefaultText: true},
				dbFlag(), jsonFlag(),
			},
			Action: withFinding(exportFinding),
		}, {
			Name:        "ignore",
			Usage:       "keep a finding from failing campaigns and replays",
			ArgsUsage:   "ID",
			Description: "Example:\n  fixpoint findings ignore 5c1d0e77 --reason 'fixed on trunk'",
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "reason", Usage: "show `TEXT`, such as a link to a tracker, wherever the finding is"},
				&cli.BoolFlag{Name: "undo", Usage: "stop ignoring it", DisableDefaultText: true},
				dbFlag(), jsonFlag(),
			},
			Action: withFinding(ignoreFinding),
		}, importCommand()},
	}
}

func showFinding(c *cli.Context, _ *corpus.Store, f corpus.Finding, bug corpus.Case) error {
	text := fmt.Sprintf("%s %s  %s%s\noccurrences: %d, from %s to %s; found with seed %d\n", f.Status, f.ID, f.Signature, labels(f),
		f.Count, f.FirstSeen.Local().Format(time.DateTime), f.LastSeen.Local().Format(time.DateTime), bug.Seed)
	for _, b := range f.Builds {
		outcome := "passes"
		if b.Fails {
			outcome = "fails"
		}
		text += fmt.Sprintf("%s on %s (%s)\n", outcome, b.Target, b.Version)
	}
	return printAnswer(c, struct {
		corpus.Finding
		Case corpus.Case `json:"case"`
	}{f, bug}, text+"\n"+describeCase(bug)+"\n"+nextSteps(c, f, bug, true))
}

func exportFinding(c *cli.Context, _ *corpus.Store, f corpus.Finding, bug corpus.Case) error {
	if c.Bool("original") && bug.Reduced != "" {
		// What is known of the reduced program does not hold for the original.
		bug.Reduced, bug.Explanation, bug.Result.Witness, bug.Result.Reason = "", "", nil, ""
		bug.Exhibits, bug.Notes, bug.Versions, bug.Result.Steps = oracle.Exhibits{}, nil, nil, nil
	}
	var text []byte
	switch format := c.String("format"); format {
	case "lit":
		text = corpus.LitTest(bug)
	case "markdown":
		text = corpus.BugReport(f, bug)
	case "generator":
		if bug.Result.Generator() == "" {
			return fmt.Errorf("%s has no generator: only a blow-up in which something repeats has one", f.ID)
		}
		text = []byte(bug.Result.Generator())
	default:
		return fmt.Errorf("--format takes lit, markdown or generator, not %q", format)
	}
	if !isStdout(c.String("output")) || !c.Bool("json") {
		err := writeOutput(c, c.String("output"), text)
		if err != nil || !c.Bool("json") {
			return err
		}
	}
	return printJSON(c, map[string]string{"id": f.ID, "text": string(text)})
}

func ignoreFinding(c *cli.Context, store *corpus.Store, f corpus.Finding, _ corpus.Case) (err error) {
	switch {
	case !c.IsSet("reason"):
		f, err = store.Ignore(f.ID, !c.Bool("undo"))
	case c.Bool("undo"):
		err = errors.New("--undo takes no --reason")
	default:
		f, err = store.IgnoreBecause(f.ID, strings.Join(strings.Fields(c.String("reason")), " "))
	}
	if err != nil {
		return err
	}
	return printAnswer(c, f, f.ID+"  "+f.Signature+labels(f)+"\n")
}
