package lit

import (
	"errors"
	"fmt"
)

const (
	// mostSteps and largestText bound the work of a test that keeps appending a file to itself.
	mostSteps   = 64
	largestText = 64 << 20
)

var errTooLarge = fmt.Errorf("its commands make more than %d MiB of text", largestText>>20)

// stream is the content of a pipe or a file. It is computed only when it is needed.
type stream struct {
	// part is the name that split-file gave it, if any.
	part  string
	steps int
	read  func(Compile) ([]byte, error)
	// err says why the content cannot be known.
	err error
}

func constant(part string, text []byte) stream {
	return stream{part: part, read: func(Compile) ([]byte, error) { return text, nil }}
}

func unknowable(reason string) stream { return stream{err: errors.New(reason)} }

// through returns the stream as a command changes it.
func (s stream) through(change func(Compile, []byte) ([]byte, error)) stream {
	return s.joined(constant("", nil), func(compile Compile, text, _ []byte) ([]byte, error) { return change(compile, text) })
}

// followedBy returns the two streams one after the other.
func (s stream) followedBy(next stream) stream {
	return s.joined(next, func(_ Compile, a, b []byte) ([]byte, error) {
		if len(a)+len(b) > largestText {
			return nil, errTooLarge
		}
		return append(a[:len(a):len(a)], b...), nil
	})
}

func (s stream) joined(other stream, join func(compile Compile, a, b []byte) ([]byte, error)) stream {
	switch {
	case s.err != nil:
		return s
	case other.err != nil:
		return other
	case s.steps+other.steps >= mostSteps:
		return unknowable("its input goes through too many commands")
	}
	return stream{part: s.part, steps: s.steps + other.steps + 1, read: func(compile Compile) ([]byte, error) {
		a, err := s.read(compile)
		if err != nil {
			return nil, err
		}
		b, err := other.read(compile)
		if err != nil {
			return nil, err
		}
		return join(compile, a, b)
	}}
}
