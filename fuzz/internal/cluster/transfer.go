package cluster

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"strconv"

	"github.com/nats-io/nats.go"
)

// partSize is how much of an object or a report one request carries. A worker asks for the next part only when it
// has the last, so a slow link is never so full that heartbeats are late, and no limit applies to the whole.
const partSize = 64 << 10

// errUnwanted is the server's answer about an object or a report that no waiting task needs.
var errUnwanted = errors.New("the server no longer knows the task")

func compress(data []byte) []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid, and a buffer takes any write
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

func decompress(packed []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func partAt(data []byte, offset int) []byte { return data[offset:min(len(data), offset+partSize)] }

// offsetOf returns where a message's part begins, or -1.
func offsetOf(m *nats.Msg) int {
	offset, err := strconv.Atoi(m.Header.Get(offsetHeader))
	if err != nil {
		return -1
	}
	return offset
}

func partRequest(subject, name string, offset int) *nats.Msg {
	return &nats.Msg{Subject: subject, Header: nats.Header{objectHeader: {name}, offsetHeader: {strconv.Itoa(offset)}}}
}

// answer sends a part or an acknowledgement. If that is lost the worker asks again.
func answer(m *nats.Msg, data []byte, wanted bool) {
	reply := &nats.Msg{Data: data}
	if !wanted {
		reply.Header = nats.Header{unwantedHeader: {"true"}}
	}
	_ = m.RespondMsg(reply)
}

// request repeats a request that gets no answer, so that a short outage does not undo a long transfer.
func request(ctx context.Context, conn *nats.Conn, m *nats.Msg) (data []byte, err error) {
	const attempts = 3
	for range attempts {
		waiting, cancel := context.WithTimeout(ctx, silence)
		var reply *nats.Msg
		reply, err = conn.RequestMsgWithContext(waiting, m)
		cancel()
		if err != nil {
			continue
		}
		if reply.Header.Get(unwantedHeader) != "" {
			return nil, errUnwanted
		}
		return reply.Data, nil
	}
	return nil, err
}

// download fetches an object. A short part is the last.
func download(ctx context.Context, conn *nats.Conn, name string) ([]byte, error) {
	var packed []byte
	for {
		part, err := request(ctx, conn, partRequest(objectSubject, name, len(packed)))
		if err != nil {
			return nil, err
		}
		packed = append(packed, part...)
		if len(part) < partSize {
			return decompress(packed)
		}
	}
}

// upload sends the report on a task. A short part is the last.
func upload(ctx context.Context, conn *nats.Conn, task string, report []byte) error {
	packed := compress(report)
	name := digest(packed)
	for offset := 0; offset <= len(packed); offset += partSize {
		m := partRequest(reportSubject, name, offset)
		m.Header.Set(idHeader, task)
		m.Data = partAt(packed, offset)
		_, err := request(ctx, conn, m)
		if err != nil {
			return err
		}
	}
	return nil
}
