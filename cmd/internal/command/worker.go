package command

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/fuzz"
)

func workerCommand() *cli.Command {
	return &cli.Command{
		Name:  "worker",
		Usage: "run shards for a campaign that another machine serves",
		Description: `A worker runs only the targets on its own command line, spelled as the server spells them.
It waits when the server is away, and runs until Ctrl-C.

Example:
  FIXPOINT_TOKEN=secret fixpoint worker --nats nats://head:4222 --target 'opt-22 -O2'`,
		Flags: append(connectionFlags("take shards from the NATS server at `URL`"), targetsFlag(), jobsFlag(), timeoutFlag(), memoryFlag(), jsonFlag()),
		Action: func(c *cli.Context) error {
			if c.Args().Present() {
				return fmt.Errorf("worker takes no argument, but got %q: put a whole --target in quotes", c.Args().First())
			}
			if c.String("nats") == "" {
				return errors.New("worker needs --nats URL, as `fixpoint serve` prints it")
			}
			targets, err := targetsFrom(c)
			if err != nil {
				return err
			}
			cluster := clusterFrom(c)
			if c.Bool("json") {
				cluster.Log = func(line string) { _ = printJSON(c, map[string]string{"message": line}) }
			}
			return fuzz.Work(c.Context, targets, c.Int("jobs"), cluster)
		},
	}
}
