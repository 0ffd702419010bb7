package record

import "time"

// Health is how a campaign that is being served is doing at this moment. It is not stored.
type Health struct {
	Running bool
	// Left is the time until its deadline, or 0 if it has none.
	Elapsed, Left time.Duration
	// Speed is in programs a second, of late.
	Speed float64
	// Stalled is how long no program has been counted, once that is too long, and otherwise 0.
	Stalled time.Duration
	// Tally adds up those of all targets.
	Tally
	Shards, Findings, Queued int
	Blocks                   int64
	// Error is what has ended the campaign, if something has.
	Error string
}
