package shard

import "runtime"

// ballastPerJob lets a job allocate about this much between two collections.
const ballastPerJob = 64 << 20

// Ballast spaces out garbage collections until its result is called. Shards keep little and allocate much, so the
// collector would take a third of their time. Untouched ballast takes no memory, and changes no setting of the caller.
func Ballast(jobs int) (release func()) {
	ballast := make([]byte, min(jobs, runtime.GOMAXPROCS(0))*ballastPerJob)
	return func() { runtime.KeepAlive(ballast) }
}
