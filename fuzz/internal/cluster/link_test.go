package cluster

import (
	"context"
	"encoding/base64"
	"io"
	"math/rand/v2"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/fuzz/internal/shard"
)

// noise is text that compresses to no less than that many bytes.
func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return base64.RawURLEncoding.EncodeToString(data)
}

// listen hands each connection on loopback to serve, with its number, and returns the URL.
func listen(t *testing.T, serve func(n int, client net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for n := 0; ; n++ {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer client.Close()
				serve(n, client)
			}()
		}
	}()
	return "nats://" + listener.Addr().String()
}

// relay carries a connection to a server at 150 kB/s each way.
func relay(client net.Conn, url string) {
	server, err := net.Dial("tcp", strings.TrimPrefix(url, "nats://"))
	if err != nil {
		return
	}
	defer server.Close()
	go throttle(client, server)
	throttle(server, client)
}

func throttle(to io.Writer, from io.Reader) {
	const bytesPerSecond = 150_000
	buffer := make([]byte, 8<<10)
	for {
		n, err := from.Read(buffer)
		time.Sleep(time.Duration(n) * time.Second / bytesPerSecond)
		_, lost := to.Write(buffer[:n])
		if err != nil || lost != nil {
			return
		}
	}
}

// Each transfer takes longer than any one request may.
func TestSlowLink(t *testing.T) {
	large := noise(1 << 20)
	for name, sizes := range map[string]struct{ seed, report string }{"down": {large, "x"}, "up": {"x", large}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			j := newJournal()
			d, url := dispatch(t, Connection{}, Listener{Address: "0"}, j)
			defer d.Close()
			slow := listen(t, func(_ int, client net.Conn) { relay(client, url) })
			work(t, Connection{URL: slow}, worker(j, func(_ context.Context, task shard.Task) (shard.Report, error) {
				if task.Seeds.Texts()[0] != sizes.seed {
					t.Error("the seed was changed on its way")
				}
				return shard.Report{Version: sizes.report}, nil
			}))
			r, err := d.Run(t.Context(), shard.Task{Target: "builtin", Seeds: search.NewSeeds([]string{sizes.seed})})
			if err != nil || r.Version != sizes.report {
				t.Errorf("%d bytes came back, %v", len(r.Version), err)
			}
		})
	}
}

func TestWorkerWaitsForAnUnreachableServer(t *testing.T) {
	t.Parallel()
	j := newJournal()
	d, url := dispatch(t, Connection{}, Listener{Address: "0"}, j)
	defer d.Close()
	// What a tunnel or a load balancer does while nothing is behind it.
	flaky := listen(t, func(n int, client net.Conn) {
		switch n {
		case 0:
		case 1:
			_ = client.(*net.TCPConn).SetLinger(0)
		case 2:
			_, _ = io.WriteString(client, "HTTP/1.1 503 Service Unavailable\r\n\r\n")
		default:
			relay(client, url)
		}
	})
	work(t, Connection{URL: flaky}, worker(j, echo))
	wantEcho(t, d, 3)
}

func TestWorkerDoesNotWaitOutItsOwnMistakes(t *testing.T) {
	t.Parallel()
	url := listen(t, func(int, net.Conn) {})
	for want, c := range map[string]Connection{
		"malformed":     {URL: "nats://127.0.0.1:99999"},
		"missing.pem":   {URL: url, CAFile: t.TempDir() + "/missing.pem"},
		"missing.creds": {URL: url, CredsFile: t.TempDir() + "/missing.creds"},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		w := worker(nil, echo)
		w.Log = func(string) { cancel() }
		err := w.Work(ctx, c)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %s, got %v", want, err)
		}
		cancel()
	}
}
