package command

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/compiler"
)

func compileCommand() *cli.Command {
	return &cli.Command{
		Name:      "compile",
		Usage:     "run the built-in compiler on a file",
		ArgsUsage: "FILE",
		Description: `Prints the compiled program. If the compiler hangs or crashes, says so and exits with status 1.

   fixpoint compile f.ll --passes combine,dce --stats
   fixpoint compile f.ll --emit asm > f.s
   fixpoint compile f.ll --fault brcond-freeze --order reverse --trace`,
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "passes", DefaultText: "the whole pipeline", Usage: "run the passes in `LIST`, or none"},
			&cli.StringFlag{Name: "order", Value: "topological", Usage: "worklist `ORDER`: topological, reverse or random:SEED"},
			&cli.StringSliceFlag{Name: "fault", Usage: "switch on the fault `NAME`"},
			&cli.StringSliceFlag{Name: "rules", Usage: "add the rewrite rules in `FILE`", KeepSpace: true},
			&cli.StringFlag{Name: "emit", Value: "ir", Usage: "print `FORM`: ir, or asm for x86-64"},
			&cli.BoolFlag{Name: "stats", Usage: "count each rule's rewrites, on standard error", DisableDefaultText: true},
			&cli.BoolFlag{Name: "trace", Usage: "print the function after every rewrite, on standard error", DisableDefaultText: true},
			jsonFlag(),
		},
		Action: compileFile,
	}
}

func compileFile(c *cli.Context) error {
	if c.NArg() != 1 {
		return errors.New("compile takes one file")
	}
	form := c.String("emit")
	if form != "ir" && form != "asm" {
		return fmt.Errorf("--emit takes ir or asm, not %q", form)
	}
	passes := strings.Fields(strings.ReplaceAll(strings.Join(c.StringSlice("passes"), " "), ",", " "))
	built, err := compiler.New(compiler.Options{Passes: passes, Fault: strings.Join(c.StringSlice("fault"), ","), RuleFiles: c.StringSlice("rules")})
	if err != nil {
		return err
	}
	text, err := readProgram(c, c.Args().First())
	if err != nil {
		return err
	}
	options := compiler.CompileOptions{Order: c.String("order"), Assembly: c.String("emit") == "asm"}
	if c.Bool("trace") {
		options.Trace = c.App.ErrWriter
	}
	out, err := built.Compile(c.Context, c.Args().First(), text, options)
	if err != nil {
		return err
	}
	return cmp.Or(printCompiled(c, out), findingIf(out.Failure != nil))
}

func printCompiled(c *cli.Context, out compiler.Output) error {
	if !c.Bool("stats") {
		out.Stats = nil
	}
	if c.Bool("json") {
		return printJSON(c, struct {
			*compiler.Result
			Output string          `json:"output,omitempty"`
			Stats  []compiler.Stat `json:"stats,omitempty"`
		}{out.Failure, string(out.Text), out.Stats})
	}
	for _, s := range out.Stats {
		fmt.Fprintf(c.App.ErrWriter, "%8d %s: %s\n", s.Count, s.Pass, s.Rule)
	}
	r := out.Failure
	if r != nil {
		fmt.Fprintf(c.App.ErrWriter, "%s in %s on @%s: %s\n", r.Verdict, r.Pass, plain(r.Function), plain(r.Reason))
	}
	_, err := c.App.Writer.Write(out.Text)
	return err
}
