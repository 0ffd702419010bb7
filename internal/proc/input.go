package proc

import (
	"bytes"
	"io"
	"sync"
)

// heldInput gives nothing until it is released.
type heldInput struct {
	data     *bytes.Reader
	released chan struct{}
	release  func()
}

func newInput(data []byte, hold bool) *heldInput {
	in := &heldInput{data: bytes.NewReader(data), released: make(chan struct{})}
	in.release = sync.OnceFunc(func() { close(in.released) })
	if !hold {
		in.release()
	}
	return in
}

func (in *heldInput) Read(p []byte) (int, error) {
	<-in.released
	return in.data.Read(p)
}

// WriteTo saves copying in pieces.
func (in *heldInput) WriteTo(w io.Writer) (int64, error) {
	<-in.released
	return in.data.WriteTo(w)
}
