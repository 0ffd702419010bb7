package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/fuzz/internal/shard"
)

// Worker is one machine's end of a cluster.
type Worker struct {
	Name string
	// Versions holds the version of each target that Run accepts. No other target ever reaches it.
	Versions map[string]string
	Run      shard.Runner
	Jobs     int
	// Log is called from several goroutines.
	Log func(string)
}

type session struct {
	Worker
	conn  *nats.Conn
	js    jetstream.JetStream
	slots chan struct{}
	seeds cache[*search.Seeds]
	pools cache[*search.Pool]
	// sending lets one report at a time onto the link.
	sending sync.Mutex
}

// Work runs tasks until ctx ends. It waits for a server that it cannot reach, whatever the reason.
func (w Worker) Work(ctx context.Context, c Connection) error {
	defer shard.Ballast(w.Jobs)()
	for told := false; ; {
		conn, err := c.connect()
		if err == nil {
			told = false
			err = w.serve(ctx, conn)
		}
		if !errors.Is(err, errUnreachable) {
			return err
		}
		if !told {
			w.Log("no server yet; waiting for one (" + err.Error() + ")")
		}
		told = true
		if !sleep(ctx, heartbeat/4) {
			return nil
		}
	}
}

func (w Worker) serve(ctx context.Context, conn *nats.Conn) (err error) {
	defer conn.Close()
	s := &session{Worker: w, conn: conn, slots: make(chan struct{}, w.Jobs)}
	s.seeds.size, s.seeds.decode = 1, search.UnmarshalSeeds
	s.pools.size, s.pools.decode = 3*len(w.Versions), search.UnmarshalPool
	s.js, err = jetstream.New(conn)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.greet(ctx) })
	for target := range w.Versions {
		group.Go(func() error {
			s.fetch(ctx, group, target)
			return nil
		})
	}
	return group.Wait()
}

// greet tells the server of this worker, and the user of the server.
func (s *session) greet(ctx context.Context) error {
	self, err := json.Marshal(hello{protocol, s.Name, s.Versions})
	if err != nil {
		return err
	}
	for last, more := "", true; more; more = sleep(ctx, heartbeat) {
		if s.conn.IsClosed() {
			return explain(errors.Join(s.conn.LastError(), nats.ErrConnectionClosed))
		}
		state := "no campaign is being served; waiting for one"
		var server hello
		reply, err := s.conn.Request(helloSubject, self, heartbeat)
		if err == nil && json.Unmarshal(reply.Data, &server) == nil {
			if server.Protocol != protocol {
				return fmt.Errorf("the server speaks protocol %d and this worker %d: run the same Fixpoint on both", server.Protocol, protocol)
			}
			state = s.describe(server)
		}
		if state != last {
			s.Log(state)
		}
		last = state
	}
	return nil
}

func (s *session) describe(server hello) string {
	var parts []string
	for _, target := range slices.Sorted(maps.Keys(server.Versions)) {
		_, given := s.Versions[target]
		if given {
			parts = append(parts, fmt.Sprintf("taking shards of %q", target))
		} else {
			parts = append(parts, refusal(target))
		}
	}
	return strings.Join(parts, "; ")
}

func refusal(target string) string {
	return fmt.Sprintf("refusing shards of %q, which is not a target of this worker", target)
}

// fetch takes one target's tasks from the queue, at most one more than there are slots for.
func (s *session) fetch(ctx context.Context, group *errgroup.Group, target string) {
	for more := true; more; more = sleep(ctx, heartbeat/4) {
		consumer, err := s.js.Consumer(ctx, streamName, queueOf(target))
		for err == nil {
			var m jetstream.Msg
			waiting, cancel := context.WithTimeout(ctx, heartbeat)
			m, err = consumer.Next(jetstream.FetchContext(waiting))
			cancel()
			if err == nil {
				s.start(ctx, group, m)
			}
		}
	}
}

// start returns when the task has a slot.
func (s *session) start(ctx context.Context, group *errgroup.Group, m jetstream.Msg) {
	var beating sync.WaitGroup
	holding, letGo := context.WithCancel(ctx)
	beating.Go(func() {
		for sleep(holding, heartbeat) {
			_ = m.InProgress() // otherwise another worker runs the task too
		}
	})
	select {
	case s.slots <- struct{}{}:
	case <-ctx.Done():
		letGo()
		_ = m.Nak()
		return
	}
	group.Go(func() error {
		settle, err := s.handle(ctx, m)
		letGo()
		beating.Wait()
		_ = settle() // otherwise the queue gives the task out again
		return err
	})
}

// handle returns how to settle the message. Its error ends the worker.
func (s *session) handle(ctx context.Context, m jetstream.Msg) (settle func() error, err error) {
	free := sync.OnceFunc(func() { <-s.slots })
	defer free()
	var a assignment
	err = json.Unmarshal(m.Data(), &a)
	if err != nil || a.Protocol != protocol {
		s.Log("refusing a shard that this version cannot read")
		return func() error { return m.NakWithDelay(silence) }, nil
	}
	_, given := s.Versions[a.Task.Target]
	if !given {
		s.Log(refusal(a.Task.Target))
		return m.Term, nil
	}
	a.Task.Seeds, err = s.seeds.get(ctx, s.conn, a.Seeds)
	if err == nil {
		a.Task.Pool, err = s.pools.get(ctx, s.conn, a.Pool)
	}
	if err != nil {
		return settlement(m, err), nil
	}
	report, err := s.Run(ctx, a.Task)
	free()
	switch {
	case ctx.Err() != nil:
		return m.Nak, nil
	case err != nil:
		return m.Nak, err
	}
	return settlement(m, s.deliver(ctx, m.Headers().Get(idHeader), report)), nil
}

// settlement takes a task off the queue unless a transfer failed. If the server still waits for an unwanted one,
// it sends that again.
func settlement(m jetstream.Msg, transfer error) func() error {
	if transfer == nil || errors.Is(transfer, errUnwanted) {
		return m.Ack
	}
	return func() error { return m.NakWithDelay(heartbeat) }
}

func (s *session) deliver(ctx context.Context, id string, report shard.Report) error {
	data, err := json.Marshal(report)
	if err != nil {
		return err
	}
	s.sending.Lock()
	defer s.sending.Unlock()
	return upload(ctx, s.conn, id, data)
}
