// Package cluster carries shards between a campaign and its workers over NATS JetStream.
//
// Tasks wait in a work queue, which gives a silent worker's task to another. Seeds and pools, which many tasks
// share, are fetched from the campaign as objects. A report goes straight to the campaign, and only then does its task leave the
// queue. Nothing here has to survive a restart: the store says which shards are counted, and the campaign asks
// for the others again.
package cluster

import (
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/fixpoint/fixpoint/fuzz/internal/shard"
)

// protocol changes when a worker and a server of different versions would misunderstand each other.
const protocol = 2

const (
	streamName    = "FIXPOINT_TASKS"
	objectSubject = "fixpoint.object"
	taskSubject   = "fixpoint.task."
	reportSubject = "fixpoint.report"
	helloSubject  = "fixpoint.hello"
	// idHeader names the task that a message holds or answers.
	idHeader = "Fixpoint-Task"
	// objectHeader names an object or a report by its digest, and offsetHeader says where a part of it begins.
	objectHeader = "Fixpoint-Object"
	offsetHeader = "Fixpoint-Offset"
	// unwantedHeader is set on the answer that stands for errUnwanted.
	unwantedHeader = "Fixpoint-Unwanted"
)

const (
	// heartbeat is how often a worker says that it is still at a task, and each side looks for the other.
	heartbeat = 2 * time.Second
	// silence is how long a task stays with a worker that says nothing.
	silence = 3 * heartbeat
)

// assignment is a task as it is sent, with the names of the objects that hold its seeds and its pool.
type assignment struct {
	Protocol int        `json:"protocol"`
	Task     shard.Task `json:"task"`
	Seeds    string     `json:"seeds,omitempty"`
	Pool     string     `json:"pool,omitempty"`
}

// hello is what a worker and the server tell each other of themselves.
type hello struct {
	Protocol int    `json:"protocol"`
	Name     string `json:"name,omitempty"`
	// Versions holds the version of each target.
	Versions map[string]string `json:"versions"`
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// queueOf names the consumer, and ends the subject, of one target's tasks.
func queueOf(target string) string { return digest([]byte(target)) }

// Connection says how to reach a NATS server.
type Connection struct {
	// URL may hold a user and password or a token.
	URL   string
	Token string
	// CredsFile is a NATS credentials file.
	CredsFile string
	// CAFile holds the certificates to trust for TLS, which it makes mandatory.
	CAFile string
}

func (c Connection) connect(options ...nats.Option) (*nats.Conn, error) {
	options = append(options, nats.Name("fixpoint"), nats.Timeout(silence), nats.MaxReconnects(-1), nats.ReconnectWait(heartbeat/4),
		// Whatever goes wrong in the background also makes a later call fail.
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
	if c.Token != "" {
		options = append(options, nats.Token(c.Token))
	}
	if c.CredsFile != "" {
		options = append(options, nats.UserCredentials(c.CredsFile))
	}
	if c.CAFile != "" {
		options = append(options, nats.RootCAs(c.CAFile))
	}
	// A file that cannot be read must not pass for a server that cannot be reached.
	for _, option := range options {
		err := option(new(nats.GetDefaultOptions()))
		if err != nil {
			return nil, err
		}
	}
	conn, err := nats.Connect(c.URL, options...)
	return conn, explain(err)
}

// errUnreachable is any failure to connect that waiting may cure.
var errUnreachable = errors.New("cannot reach the NATS server")

// explain never repeats the URL, which may hold a secret.
func explain(err error) error {
	bad, ok := errors.AsType[*url.Error](err)
	if ok {
		return fmt.Errorf("the NATS URL is malformed: %w", bad.Err)
	}
	_, badAddress := errors.AsType[*net.AddrError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case err == nil:
		return nil
	case badAddress:
		return fmt.Errorf("the NATS URL is malformed: %w", err)
	case errors.Is(err, nats.ErrAuthorization), errors.Is(err, nats.ErrAuthExpired), errors.Is(err, nats.ErrAuthRevoked):
		return fmt.Errorf("the server refused the credentials: %w", err)
	case untrusted, errors.Is(err, nats.ErrSecureConnWanted):
		return fmt.Errorf("the NATS server is not trusted: %w", err)
	}
	return fmt.Errorf("%w: %w", errUnreachable, err)
}
