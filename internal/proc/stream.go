package proc

import (
	"os"
	"sync"
	"syscall"
	"time"
)

const (
	// pipeSize is how much a process can write before it has to wait for its reader.
	pipeSize = 64 << 10
	// drainTimeout is how long a daemon that has left the tree may hold a pipe open.
	drainTimeout = 5 * time.Second
)

// stream keeps the start and the end of what a process writes, where tools put what matters.
//
// Tools write a page or a word at a time, and waking a thread for each write costs both sides more than the content.
// So the pipe is kept from the runtime's poller, and a long stream is read at intervals.
type stream struct {
	writeEnd *os.File
	drained  chan struct{}
	limit    int

	mu    sync.Mutex
	data  []byte
	total int64
}

func newStream(limit, expected int) (*stream, error) {
	var fds [2]int
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	err := syscall.Pipe(fds[:])
	if err != nil {
		return nil, os.NewSyscallError("pipe", err)
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	readEnd := os.NewFile(uintptr(fds[0]), "readEnd")
	s := &stream{writeEnd: os.NewFile(uintptr(fds[1]), "writeEnd"), drained: make(chan struct{}), limit: limit}
	s.data = make([]byte, 0, min(limit, expected))
	go func() {
		defer close(s.drained)
		defer readEnd.Close()
		buffer := make([]byte, pipeSize)
		for {
			n, err := readEnd.Read(buffer)
			if err != nil {
				return
			}
			s.add(buffer[:n])
			if s.written() > pipeSize && n < pipeSize/4 {
				time.Sleep(shortestPause)
			}
		}
	}()
	return s, nil
}

func (s *stream) add(p []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.total += int64(len(p))
	s.data = append(s.data, p...)
	if len(s.data) > s.limit+s.limit/2 {
		s.trim()
	}
}

func (s *stream) trim() {
	half := s.limit / 2
	s.data = append(s.data[:half], s.data[len(s.data)-half:]...)
}

func (s *stream) written() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.total
}

// finish returns what was kept of a process that has ended, and whether its middle is missing.
func (s *stream) finish() (data []byte, cut bool) {
	s.writeEnd.Close()
	select {
	case <-s.drained:
	case <-time.After(drainTimeout):
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	cut = s.total > int64(s.limit)
	if cut {
		s.trim()
	}
	data, s.data = s.data, nil
	return data, cut
}
