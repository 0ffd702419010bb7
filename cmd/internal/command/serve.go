package command

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz"
)

func serveCommand() *cli.Command {
	return &cli.Command{
		Name:  "serve",
		Usage: "run a campaign whose shards go to workers on other machines",
		Description: `It takes the flags of fuzz. It holds the store and reduces findings, so it needs the compilers too.

Example:
  FIXPOINT_TOKEN=secret fixpoint serve --target 'opt-22 -O2' --for 8h --listen 0.0.0.0:4222`,
		Flags: slices.Concat(campaignFlags(), []cli.Flag{
			&cli.StringFlag{Name: "listen", Value: "4222", Usage: "run a NATS server at `ADDR`; a bare port means loopback"},
			&cli.StringFlag{Name: "tls-cert", Usage: "require TLS, with the certificate in `FILE`"},
			&cli.StringFlag{Name: "tls-key", Usage: "read that certificate's key from `FILE`"},
		}, connectionFlags("use the NATS server at `URL` and run none")),
		Action: func(c *cli.Context) error {
			if c.IsSet("nats") && slices.ContainsFunc([]string{"listen", "tls-cert", "tls-key"}, c.IsSet) {
				return errors.New("--nats joins a server, while --listen, --tls-cert and --tls-key run one: give one or the other")
			}
			cluster := clusterFrom(c)
			cluster.Listen, cluster.CertFile, cluster.KeyFile = c.String("listen"), c.String("tls-cert"), c.String("tls-key")
			return runCampaign(c, func(store *corpus.Store, s fuzz.Settings) (fuzz.Summary, error) {
				return fuzz.Serve(c.Context, store, s, cluster)
			})
		},
	}
}

func connectionFlags(urlUsage string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "nats", Usage: urlUsage},
		&cli.StringFlag{Name: "token", EnvVars: []string{"FIXPOINT_TOKEN"}, Usage: "the `SECRET` that the server and its workers share"},
		&cli.StringFlag{Name: "creds", Usage: "log in to --nats with the NATS credentials in `FILE`"},
		&cli.StringFlag{Name: "tls-ca", Usage: "require TLS of --nats, and trust the certificates in `FILE`"},
	}
}

func clusterFrom(c *cli.Context) fuzz.Cluster {
	return fuzz.Cluster{
		URL: c.String("nats"), Token: c.String("token"), CredsFile: c.String("creds"), CAFile: c.String("tls-ca"),
		Log: func(line string) { fmt.Fprintln(os.Stderr, clearLine()+plain(line)) },
	}
}
