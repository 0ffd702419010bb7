package cluster

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/fixpoint/fixpoint/fuzz/internal/live"
)

// Listener describes the NATS server that a campaign runs itself.
type Listener struct {
	// Address is HOST:PORT. A bare port means loopback, and port 0 any that is free.
	Address string
	// CertFile and KeyFile turn on TLS.
	CertFile, KeyFile string
}

func (l Listener) options(token, dir string) (*server.Options, error) {
	host, port, err := live.Address(l.Address)
	if err != nil {
		return nil, err
	}
	if !live.IsLoopback(host) && token == "" {
		return nil, errors.New("beyond loopback a token is required: set FIXPOINT_TOKEN here and on each worker")
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil {
		return nil, fmt.Errorf("%q is not a port", port)
	}
	o := &server.Options{Host: host, Port: int(number), Authorization: token, JetStream: true, StoreDir: dir, NoSigs: true}
	if number == 0 {
		o.Port = server.RANDOM_PORT
	}
	if l.CertFile != "" || l.KeyFile != "" {
		o.TLSTimeout = silence.Seconds()
		o.TLSConfig, err = server.GenTLSConfig(&server.TLSConfigOpts{CertFile: l.CertFile, KeyFile: l.KeyFile})
	}
	return o, err
}

// start runs a server. JetStream wants a folder even though everything is kept in memory.
func (l Listener) start(token, dir string) (s *server.Server, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot listen at %q: %w", l.Address, err)
		}
	}()
	options, err := l.options(token, dir)
	if err != nil {
		return nil, err
	}
	s, err = server.NewServer(options)
	if err != nil {
		return nil, err
	}
	fatal := fatalLogger{make(chan error, 1)}
	s.SetLogger(fatal, false, false)
	s.Start()
	select {
	case err = <-fatal.first:
	default:
		if s.ReadyForConnections(time.Minute) {
			return s, nil
		}
		err = errors.New("the NATS server did not start")
	}
	s.Shutdown()
	return nil, err
}

func urlOf(s *server.Server, l Listener) string {
	scheme := "nats://"
	if l.CertFile != "" {
		scheme = "tls://"
	}
	host, _, _ := live.Address(l.Address)
	return scheme + net.JoinHostPort(host, strconv.Itoa(s.Addr().(*net.TCPAddr).Port))
}

// fatalLogger keeps the reason why a server could not start, which the server only logs.
type fatalLogger struct{ first chan error }

func (l fatalLogger) Fatalf(format string, args ...any) {
	select {
	case l.first <- fmt.Errorf(format, args...):
	default:
	}
}

func (fatalLogger) Noticef(string, ...any) {}
func (fatalLogger) Warnf(string, ...any)   {}
func (fatalLogger) Errorf(string, ...any)  {}
func (fatalLogger) Debugf(string, ...any)  {}
func (fatalLogger) Tracef(string, ...any)  {}
