package cluster

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/fuzz/internal/shard"
	"github.com/fixpoint/fixpoint/internal/record"
)

func builds(target string) map[string]string { return map[string]string{target: "1"} }

// journal is a log that a test can wait on.
type journal chan string

func newJournal() journal { return make(journal, 1000) }

func (j journal) log(line string) { j <- line }

func (j journal) await(text string) string {
	for {
		line := <-j
		if strings.Contains(line, text) {
			return line
		}
	}
}

func dispatch(t testing.TB, c Connection, l Listener, j journal) (d *Dispatcher, url string) {
	t.Helper()
	d, err := Dispatch(context.Background(), c, l, t.TempDir(), builds("builtin"), j.log)
	if err != nil {
		t.Fatal(err)
	}
	if c.URL != "" {
		return d, c.URL
	}
	return d, urlOf(d.server, l)
}

// echo answers with the task's index for a count of programs.
func echo(_ context.Context, t shard.Task) (shard.Report, error) {
	return shard.Report{Result: search.Result{Tally: record.Tally{Programs: t.Index}}}, nil
}

func work(t testing.TB, c Connection, w Worker) {
	var working sync.WaitGroup
	t.Cleanup(working.Wait)
	working.Go(func() {
		err := w.Work(t.Context(), c)
		if err != nil {
			t.Error(err)
		}
	})
}

func worker(j journal, run shard.Runner) Worker {
	return Worker{Name: "w", Versions: builds("builtin"), Run: run, Jobs: 2, Log: j.log}
}

func wantEcho(t testing.TB, d *Dispatcher, index int) {
	t.Helper()
	r, err := d.Run(t.Context(), shard.Task{Target: "builtin", Index: index})
	if err != nil || r.Result.Programs != index {
		t.Errorf("shard %d was answered by %+v, %v", index, r, err)
	}
}

func TestSeedsAndReportsMayOutgrowAMessage(t *testing.T) {
	t.Parallel()
	j := newJournal()
	d, url := dispatch(t, Connection{}, Listener{Address: "0"}, j)
	defer d.Close()
	work(t, Connection{URL: url}, worker(j, func(_ context.Context, t shard.Task) (shard.Report, error) {
		return shard.Report{Version: strings.Join(t.Seeds.Texts(), "")}, nil
	}))
	seeds := search.NewSeeds([]string{"define void @" + noise(2<<20) + "() {\n  ret void\n}\n"})
	r, err := d.Run(t.Context(), shard.Task{Target: "builtin", Seeds: seeds})
	if err != nil || len(r.Version) < 2<<20 {
		t.Errorf("%d bytes came back, %v", len(r.Version), err)
	}
}

func TestCredentials(t *testing.T) {
	t.Parallel()
	_, err := (Listener{Address: "0.0.0.0:0"}).options("", "")
	if err == nil || !strings.Contains(err.Error(), "token is required") {
		t.Errorf("listening beyond loopback without a token gave %v", err)
	}
	j := newJournal()
	d, url := dispatch(t, Connection{Token: "right"}, Listener{Address: "0"}, j)
	defer d.Close()
	for _, token := range []string{"", "wrong"} {
		err := worker(j, echo).Work(t.Context(), Connection{URL: url, Token: token})
		if err == nil || !strings.Contains(err.Error(), "refused the credentials") {
			t.Errorf("with the token %q a worker ended with %v", token, err)
		}
	}
	work(t, Connection{URL: url, Token: "right"}, worker(j, echo))
	wantEcho(t, d, 7)
}

func TestWorkerRefusesOtherTargets(t *testing.T) {
	t.Parallel()
	j := newJournal()
	d, url := dispatch(t, Connection{}, Listener{Address: "0"}, j)
	defer d.Close()
	never := func(_ context.Context, task shard.Task) (shard.Report, error) {
		t.Errorf("a worker ran %q", task.Target)
		return shard.Report{}, nil
	}

	stranger := worker(newJournal(), never)
	stranger.Versions = builds("opt -O2")
	work(t, Connection{URL: url}, stranger)
	j.await(`worker w takes no shard of "builtin"`)

	// A task in the worker's own queue that names another command.
	own := newJournal()
	work(t, Connection{URL: url}, worker(own, never))
	data, _ := json.Marshal(assignment{Protocol: protocol, Task: shard.Task{Target: "./other-compiler"}})
	err := d.conn.PublishMsg(&nats.Msg{Subject: taskSubject + queueOf("builtin"), Data: data})
	if err != nil {
		t.Fatal(err)
	}
	own.await(`refusing shards of "./other-compiler"`)
}

func TestBuildsAreToldApart(t *testing.T) {
	t.Parallel()
	j := newJournal()
	d, url := dispatch(t, Connection{}, Listener{Address: "0"}, j)
	defer d.Close()
	w := worker(newJournal(), echo)
	w.Versions["builtin"] = "2"
	work(t, Connection{URL: url}, w)
	line := j.await("worker w")
	if !strings.Contains(line, "another build: 2, where this machine has 1") {
		t.Errorf("the server says: %s", line)
	}
}

func TestJoinedServerLosesEverything(t *testing.T) {
	t.Parallel()
	l := Listener{Address: "0"}
	first, err := l.start("", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	j, c := newJournal(), Connection{URL: urlOf(first, l)}
	d, _ := dispatch(t, c, Listener{}, j)
	_, err = Dispatch(t.Context(), c, Listener{}, "", builds("builtin"), j.log)
	if err == nil {
		t.Error("two campaigns share one queue")
	}
	work(t, c, worker(j, echo))
	wantEcho(t, d, 1)

	l.Address = first.Addr().String()
	first.Shutdown()
	second, err := l.start("", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer second.Shutdown()
	defer d.Close()
	wantEcho(t, d, 2)
}

// BenchmarkShard measures all but the compiling, with reports of 32 KiB.
func BenchmarkShard(b *testing.B) {
	j := newJournal()
	d, url := dispatch(b, Connection{}, Listener{Address: "0"}, j)
	defer d.Close()
	work(b, Connection{URL: url}, worker(j, func(context.Context, shard.Task) (shard.Report, error) {
		return shard.Report{Version: strings.Repeat("x", 32<<10)}, nil
	}))
	before, _ := d.server.Varz(nil)
	for i := 0; b.Loop(); i++ {
		_, err := d.Run(b.Context(), shard.Task{Target: "builtin", Index: i})
		if err != nil {
			b.Fatal(err)
		}
	}
	after, _ := d.server.Varz(nil)
	b.ReportMetric(float64(after.InMsgs-before.InMsgs)/float64(b.N), "msgs-in/op")
	b.ReportMetric(float64(after.OutMsgs-before.OutMsgs)/float64(b.N), "msgs-out/op")
}
