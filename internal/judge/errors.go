package judge

import "errors"

// ErrRejected marks input that a compiler refuses to read.
var ErrRejected = errors.New("input rejected")

// ErrSetup marks a run that shows nothing about the compiler, since the machine let it down.
var ErrSetup = errors.New("nothing was tested")

// Reject returns an error that reads like its cause and is also ErrRejected.
func Reject(cause error) error { return marked{cause, ErrRejected} }

// Missing returns an error that reads like its cause and is also ErrSetup.
func Missing(cause error) error { return marked{cause, ErrSetup} }

type marked struct {
	error
	mark error
}

func (m marked) Unwrap() []error { return []error{m.error, m.mark} }
