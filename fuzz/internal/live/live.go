// Package live serves a running campaign over HTTP: the report, and metrics for Prometheus.
package live

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/record"
)

// Address reads HOST:PORT. A bare port, with or without its colon, means loopback.
func Address(text string) (host, port string, err error) {
	if !strings.Contains(text, ":") {
		text = ":" + text
	}
	host, port, err = net.SplitHostPort(text)
	if host == "" {
		host = "127.0.0.1"
	}
	return host, port, err
}

// IsLoopback reports whether a host can be reached only from this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

// Serve answers at an address until stop is called, which first gives each open page the final state.
func Serve(address string, report Report, health func() record.Health) (link string, stop func(), err error) {
	host, port, err := Address(address)
	var listener net.Listener
	if err == nil {
		listener, err = net.Listen("tcp", net.JoinHostPort(host, port))
	}
	if err != nil {
		return "", nil, fmt.Errorf("cannot serve the report at %q: %w", address, err)
	}
	mux := http.NewServeMux()
	page := newPage(report, health)
	mux.HandleFunc("GET /{$}", page.serve)
	mux.HandleFunc("GET /next", page.serveNext)
	mux.Handle("GET /metrics", metrics(health))
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: time.Minute}
	if IsLoopback(host) {
		server.Handler = localOnly(mux)
	}
	go server.Serve(listener) //nolint:errcheck // it ends only by Close
	return "http://" + listener.Addr().String() + "/", func() {
		page.end()
		server.Close()
	}, nil
}

// localOnly keeps a web page from reading the findings by pointing a name of its own at loopback.
func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !IsLoopback((&url.URL{Host: r.Host}).Hostname()) {
			http.Error(w, "this report answers only as localhost", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
