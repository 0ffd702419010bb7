package command

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
)

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print one JSON object per line", DisableDefaultText: true}
}

func dbFlag() cli.Flag {
	return &cli.StringFlag{Name: "db", Value: ".fixpoint", Usage: "keep findings in the folder `DIR`"}
}

func jobsFlag() cli.Flag {
	return &cli.GenericFlag{
		Name: "jobs", Aliases: []string{"j"}, Value: &intValue{n: runtime.GOMAXPROCS(0), least: 1}, DefaultText: "all cores",
		Usage: "run `N` compilers at once",
	}
}

func timeoutFlag() cli.Flag {
	return &cli.GenericFlag{Name: "timeout", Value: new(durationValue(10 * time.Second)), Usage: "CPU `TIME` that one program may take to compile"}
}

func memoryFlag() cli.Flag {
	return &cli.StringFlag{Name: "memory", Value: "2GiB", Usage: "memory that one compiler may use, as a `SIZE`"}
}

func ordersFlag() cli.Flag {
	return &cli.StringFlag{Name: "orders", Usage: "worklist orders to try and compare, as a `LIST` such as reverse,topological"}
}

func baselineFlag() cli.Flag {
	return &cli.StringFlag{Name: "baseline", Usage: "the `COMMAND` to compare the target with"}
}

func litFlag() cli.Flag {
	return &cli.BoolFlag{Name: "lit", Usage: "take the commands from each test's RUN lines", DisableDefaultText: true}
}

func binFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "bin", KeepSpace: true, Usage: "take the new opt, llc and mlir-opt from the folder `DIR`", DefaultText: "PATH"}
}

func baselineBinFlag() cli.Flag {
	return &cli.StringFlag{Name: "baseline-bin", Usage: "take the baseline's from the folder `DIR`", DefaultText: "PATH, or --bin with --orders"}
}

func noUndefFlag() cli.Flag {
	return &cli.BoolFlag{Name: "no-undef", Usage: "leave out the miscompiles that rest on undef", DisableDefaultText: true}
}

// jobsFrom reads --jobs, which check does not have.
func jobsFrom(c *cli.Context) int { return cmp.Or(c.Int("jobs"), runtime.GOMAXPROCS(0)) }

// limitsFrom reads --timeout and --memory.
func limitsFrom(c *cli.Context) (l oracle.Limits, err error) {
	l.Confined = c.Bool("lit") // the options then come from files
	l.CPU = c.Duration("timeout")
	if l.CPU <= 0 {
		return l, fmt.Errorf("--timeout must be positive, not %v", l.CPU)
	}
	l.Memory, err = humanize.ParseBytes(c.String("memory"))
	if err != nil || l.Memory < 64<<20 {
		return l, fmt.Errorf("--memory takes a size of at least 64MiB, such as 4GiB, not %q", c.String("memory"))
	}
	return l, nil
}

// newTarget makes a target with the limits that the shared flags give.
func newTarget(c *cli.Context, spec string) (*oracle.Target, error) {
	limits, err := limitsFrom(c)
	if err != nil {
		return nil, err
	}
	return oracle.NewTarget(c.Context, spec, limits)
}

// listFrom reads a flag that holds a list separated by commas.
func listFrom(c *cli.Context, name string) []string {
	return strings.FieldsFunc(c.String(name), func(r rune) bool { return r == ',' || r == ' ' })
}

// verdictsFrom reads a flag that lists verdicts which can be findings.
func verdictsFrom(c *cli.Context, flag string) (kinds []verdict.Kind, err error) {
	for _, name := range listFrom(c, flag) {
		kind, err := verdict.ParseFinding(name)
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", flag, err)
		}
		kinds = append(kinds, kind)
	}
	return kinds, nil
}

func binsFlag() cli.Flag {
	return &cli.StringSliceFlag{
		Name: "bin", KeepSpace: true, DefaultText: "the versions on PATH",
		Usage: "try the opt, llc and mlir-opt in the folder `DIR`; repeat it to find the first build that fails",
	}
}

// binFrom reads --bin where it names one build.
func binFrom(c *cli.Context) (string, error) {
	bins := c.StringSlice("bin")
	if len(bins) > 1 {
		return "", errors.New("give --bin only once here: it names the one build to test")
	}
	return strings.Join(bins, ""), nil
}
