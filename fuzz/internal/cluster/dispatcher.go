package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fixpoint/fixpoint/fuzz/internal/shard"
)

// maxWorkers bounds how many workers may wait for a task, and how many are remembered in order to name each once.
const maxWorkers = 10_000

// Dispatcher is the campaign's end of a cluster.
type Dispatcher struct {
	self   hello
	log    func(string)
	server *server.Server
	conn   *nats.Conn
	js     jetstream.JetStream
	stop   context.CancelFunc
	done   chan struct{}
	// greeted belongs to the goroutine that answers hellos.
	greeted map[string]bool

	mu      sync.Mutex
	waiting map[string]*pending
	shared  shared
}

// pending is a task that has been sent and not answered.
type pending struct {
	message *nats.Msg
	index   int
	report  chan shard.Report
	// parts holds what has come of each worker's report, by its digest.
	parts map[string][]byte
}

// Dispatch joins the server of c, or runs one as l describes if c has no URL. versions holds the version of
// each target. log is called from several goroutines.
func Dispatch(ctx context.Context, c Connection, l Listener, dir string, versions map[string]string, log func(string)) (_ *Dispatcher, err error) {
	d := &Dispatcher{self: hello{Protocol: protocol, Versions: versions}, log: log, waiting: map[string]*pending{}, greeted: map[string]bool{}}
	defer func() {
		if err != nil {
			d.disconnect()
		}
	}()
	var options []nats.Option
	if c.URL == "" {
		d.server, err = l.start(c.Token, dir)
		if err != nil {
			return nil, err
		}
		c, options = Connection{Token: c.Token}, []nats.Option{nats.InProcessServer(d.server)}
	}
	d.conn, err = c.connect(options...)
	if err != nil {
		return nil, err
	}
	_, err = d.conn.Request(helloSubject, nil, heartbeat)
	if err == nil {
		return nil, errors.New("another campaign is being served through this NATS account")
	}
	d.js, err = jetstream.New(d.conn)
	if err != nil {
		return nil, err
	}
	err = d.resetQueue(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot set up JetStream on the NATS server: %w", err)
	}
	for subject, handler := range map[string]nats.MsgHandler{reportSubject: d.receive, objectSubject: d.serveObject, helloSubject: d.greet} {
		_, err := d.conn.Subscribe(subject, handler)
		if err != nil {
			return nil, err
		}
	}
	err = d.conn.Flush()
	if err != nil {
		return nil, err
	}
	if d.server != nil {
		log("waiting for workers at " + urlOf(d.server, l))
	}
	ctx, d.stop = context.WithCancel(ctx)
	d.done = make(chan struct{})
	go d.watch(ctx)
	return d, nil
}

// Close withdraws the tasks that are left.
func (d *Dispatcher) Close() {
	d.stop()
	<-d.done
	ctx, cancel := context.WithTimeout(context.Background(), heartbeat)
	defer cancel()
	d.deleteQueue(ctx)
	d.disconnect()
}

func (d *Dispatcher) disconnect() {
	if d.conn != nil {
		d.conn.Close()
	}
	if d.server != nil {
		d.server.Shutdown()
	}
}

// deleteQueue may fail: what it leaves is either found by resetQueue or wanted by nobody.
func (d *Dispatcher) deleteQueue(ctx context.Context) {
	_ = d.js.DeleteStream(ctx, streamName)
}

// resetQueue makes the queue afresh, with the waiting tasks.
func (d *Dispatcher) resetQueue(ctx context.Context) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.deleteQueue(ctx)
	stream, err := d.js.CreateOrUpdateStream(ctx, jetstream.StreamConfig{
		Name: streamName, Subjects: []string{taskSubject + "*"}, Retention: jetstream.WorkQueuePolicy, Storage: jetstream.MemoryStorage,
	})
	if err != nil {
		return err
	}
	for target := range d.self.Versions {
		_, err := stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: queueOf(target), FilterSubject: taskSubject + queueOf(target), AckWait: silence, MaxAckPending: -1, MaxWaiting: maxWorkers,
		})
		if err != nil {
			return err
		}
	}
	for _, p := range slices.SortedFunc(maps.Values(d.waiting), func(a, b *pending) int { return a.index - b.index }) {
		err := d.conn.PublishMsg(p.message)
		if err != nil {
			return err
		}
	}
	return nil
}

// watch makes the queue afresh when tasks wait but the queue is empty or gone. That repairs any loss, from
// one message to a NATS server that was restarted, so no other write needs to be retried.
func (d *Dispatcher) watch(ctx context.Context) {
	defer close(d.done)
	for wasEmpty := false; sleep(ctx, heartbeat); {
		stream, err := d.js.Stream(ctx, streamName)
		d.mu.Lock()
		empty := len(d.waiting) > 0 && (errors.Is(err, jetstream.ErrStreamNotFound) || err == nil && stream.CachedInfo().State.Msgs == 0)
		d.mu.Unlock()
		if empty && wasEmpty {
			err := d.resetQueue(ctx)
			if err != nil && ctx.Err() == nil {
				d.log("cannot restore the queue yet: " + err.Error())
			}
		}
		wasEmpty = empty
	}
}

// sleep reports false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// Run is a shard.Runner. It returns the first report on the task, however many workers ran it.
func (d *Dispatcher) Run(ctx context.Context, t shard.Task) (shard.Report, error) {
	id, p, err := d.send(t)
	if err != nil {
		return shard.Report{}, err
	}
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.waiting, id)
		d.shared.release(t.Pool)
	}()
	select {
	case report := <-p.report:
		return report, nil
	case <-ctx.Done():
		return shard.Report{}, ctx.Err()
	}
}

func (d *Dispatcher) send(t shard.Task) (id string, p *pending, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	a := assignment{Protocol: protocol, Task: t}
	a.Seeds, a.Pool, err = d.shared.acquire(t)
	if err != nil {
		return "", nil, err
	}
	data, err := json.Marshal(a)
	if err != nil {
		return "", nil, err
	}
	// The ID covers all that the report depends on, so an answer to a task from before a restart is good.
	id = digest(data)
	p = &pending{
		message: &nats.Msg{Subject: taskSubject + queueOf(t.Target), Header: nats.Header{idHeader: {id}}, Data: data},
		index:   t.Index,
		report:  make(chan shard.Report, 1),
		parts:   map[string][]byte{},
	}
	d.waiting[id] = p
	_ = d.conn.PublishMsg(p.message) // see watch
	return id, p, nil
}

func (d *Dispatcher) serveObject(m *nats.Msg) {
	d.mu.Lock()
	data := d.shared.data(m.Header.Get(objectHeader))
	d.mu.Unlock()
	offset := offsetOf(m)
	if data != nil && offset >= 0 && offset <= len(data) {
		answer(m, partAt(data, offset), true)
	} else {
		answer(m, nil, false)
	}
}

// receive takes a part of a report. Only its goroutine touches pending.parts.
func (d *Dispatcher) receive(m *nats.Msg) {
	d.mu.Lock()
	p := d.waiting[m.Header.Get(idHeader)]
	d.mu.Unlock()
	name, offset := m.Header.Get(objectHeader), offsetOf(m)
	if p == nil || offset < 0 || offset > len(p.parts[name]) {
		answer(m, nil, false)
		return
	}
	// A part may come twice.
	if offset == len(p.parts[name]) {
		p.parts[name] = append(p.parts[name], m.Data...)
	}
	if len(m.Data) < partSize {
		var report shard.Report
		data, err := decompress(p.parts[name])
		err = cmp.Or(err, json.Unmarshal(data, &report))
		if err != nil {
			d.log("a worker's report cannot be read: " + err.Error())
			return // the task is run again
		}
		select {
		case p.report <- report:
		default:
		}
	}
	answer(m, nil, true)
}

func (d *Dispatcher) greet(m *nats.Msg) {
	reply, _ := json.Marshal(d.self)
	_ = m.Respond(reply) // the worker asks again
	var worker hello
	if json.Unmarshal(m.Data, &worker) != nil || d.greeted[digest(m.Data)] {
		return
	}
	if len(d.greeted) == maxWorkers {
		clear(d.greeted)
	}
	d.greeted[digest(m.Data)] = true
	for _, target := range slices.Sorted(maps.Keys(d.self.Versions)) {
		switch version, given := worker.Versions[target]; {
		case !given || worker.Protocol != protocol:
			d.log(fmt.Sprintf("worker %s takes no shard of %q", worker.Name, target))
		case version != d.self.Versions[target]:
			d.log(fmt.Sprintf("worker %s runs %q as another build: %s, where this machine has %s", worker.Name, target, version, d.self.Versions[target]))
		default:
			d.log(fmt.Sprintf("worker %s runs %q", worker.Name, target))
		}
	}
}
