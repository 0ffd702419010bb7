package command

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/internal/printable"
)

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print one JSON object per line", DisableDefaultText: true}
}

func dbFlag() cli.Flag {
	return &cli.StringFlag{Name: "db", Value: ".fixpoint", Usage: "keep findings in the folder `DIR`"}
}

func jobsFlag() cli.Flag {
	return &cli.IntFlag{
		Name: "jobs", Aliases: []string{"j"}, Value: runtime.GOMAXPROCS(0), DefaultText: "all cores",
		Usage: "run `N` compilers at once",
		Action: func(_ *cli.Context, n int) error {
			if n < 1 {
				return fmt.Errorf("--jobs must be at least 1, not %d", n)
			}
			return nil
		},
	}
}

func timeoutFlag() cli.Flag {
	return &cli.DurationFlag{Name: "timeout", Value: 10 * time.Second, Usage: "CPU `TIME` that one program may take to compile"}
}

func memoryFlag() cli.Flag {
	return &cli.StringFlag{Name: "memory", Value: "2GiB", Usage: "memory that one compiler may use, as a `SIZE`"}
}

// limitsFrom reads --timeout and --memory.
func limitsFrom(c *cli.Context) (timeout time.Duration, memory uint64, err error) {
	if timeout = c.Duration("timeout"); timeout <= 0 {
		return 0, 0, fmt.Errorf("--timeout must be positive, not %v", timeout)
	}
	if memory, err = humanize.ParseBytes(c.String("memory")); err != nil || memory < 64<<20 {
		return 0, 0, fmt.Errorf("--memory takes a size of at least 64MiB, such as 4GiB, not %q", c.String("memory"))
	}
	return timeout, memory, nil
}

// listFrom reads a flag that holds a list separated by commas.
func listFrom(c *cli.Context, name string) []string {
	return strings.FieldsFunc(c.String(name), func(r rune) bool { return r == ',' || r == ' ' })
}

// printJSON writes one object on one line of standard output.
func printJSON[T any](c *cli.Context, object T) error {
	encoder := json.NewEncoder(c.App.Writer)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(object)
}

// plain keeps text from users and compilers from steering the terminal.
func plain(text string) string { return printable.Text(text) }
