package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz/internal/campaign"
	"github.com/fixpoint/fixpoint/fuzz/internal/cluster"
	"github.com/fixpoint/fixpoint/fuzz/internal/shard"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle"
)

// Cluster says how a campaign and its workers reach each other.
type Cluster struct {
	// URL is that of a NATS server with JetStream. If it is empty, Serve runs one at Listen.
	URL string
	// Listen is HOST:PORT. A bare port means loopback, and any other host requires a Token.
	Listen string
	Token  string
	// CredsFile is a NATS credentials file, for a server that wants one.
	CredsFile string
	// CertFile and KeyFile make the server that Serve runs require TLS.
	CertFile, KeyFile string
	// CAFile holds the certificates that the server's must be signed by. It makes TLS mandatory.
	CAFile string
	// Log, if set, is told who comes and goes. It is called from several goroutines.
	Log func(string)
}

func (c Cluster) connection() cluster.Connection {
	return cluster.Connection{URL: c.URL, Token: c.Token, CredsFile: c.CredsFile, CAFile: c.CAFile}
}

func (c Cluster) log(line string) {
	if c.Log != nil {
		c.Log(line)
	}
}

func versionsOf(targets []*oracle.Target) map[string]string {
	versions := map[string]string{}
	for _, t := range targets {
		versions[campaign.Spec(t)] = sealed.Open(t).Profile().Version
	}
	return versions
}

// Serve is Run with the shards run by workers. Findings are reduced here, on Settings.Jobs cores.
func Serve(ctx context.Context, store *corpus.Store, s Settings, c Cluster) (Summary, error) {
	listener := cluster.Listener{Address: c.Listen, CertFile: c.CertFile, KeyFile: c.KeyFile}
	scratch := filepath.Join(sealed.Open(store).Dir(), "nats")
	dispatcher, err := cluster.Dispatch(ctx, c.connection(), listener, scratch, versionsOf(s.Targets), c.log)
	if err != nil {
		return Summary{}, err
	}
	defer dispatcher.Close()
	return campaign.Run(ctx, store, s, campaign.Source{Run: dispatcher.Run})
}

// Work runs shards for whichever campaign is served, jobs at a time, until ctx ends. It runs only these targets,
// and takes only shards of a campaign that names one of them with the same words. Where the campaign's limits
// are higher than a target's own, those apply.
func Work(ctx context.Context, targets []*oracle.Target, jobs int, c Cluster) error {
	if c.URL == "" || len(targets) == 0 {
		return errors.New("a worker needs the URL of a NATS server, and a target")
	}
	own := &workerTargets{log: c.log, given: map[string]*oracle.Target{}, raised: map[limitedSpec]*oracle.Target{}}
	defer own.close()
	for _, t := range targets {
		own.given[campaign.Spec(t)] = t
	}
	host, _ := os.Hostname()
	return cluster.Worker{
		Name: fmt.Sprintf("%s/%d", host, os.Getpid()), Versions: versionsOf(targets), Log: c.log,
		Jobs: cmp.Or(max(jobs, 0), runtime.GOMAXPROCS(0)),
		Run: func(ctx context.Context, t shard.Task) (shard.Report, error) {
			target, err := own.within(ctx, t.Target, t.Limits)
			if err != nil {
				return shard.Report{}, err
			}
			return shard.Run(ctx, target, t)
		},
	}.Work(ctx, c.connection())
}
