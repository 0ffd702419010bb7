package proc

import "context"

type gateKey struct{}

// WithGate returns a context under which no process starts before wait has returned. That lets long work be
// paused between two runs, where no watchdog is ticking.
func WithGate(ctx context.Context, wait func()) context.Context {
	return context.WithValue(ctx, gateKey{}, wait)
}

func passGate(ctx context.Context) {
	wait, ok := ctx.Value(gateKey{}).(func())
	if ok {
		wait()
	}
}
