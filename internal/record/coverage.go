package record

import "github.com/fixpoint/fixpoint/internal/judge"

// Coverage is what one shard added to the coverage of a build.
type Coverage struct {
	// Scope names the build. For a campaign that stays near its seeds, it names the campaign too.
	Scope    string        `json:"scope"`
	Blocks   []judge.Block `json:"blocks"`
	Programs []Kept        `json:"programs,omitempty"`
}

// Kept is a program that was the first to run some blocks.
type Kept struct {
	Text string `json:"text"`
	// Target is the command under which it did.
	Target string `json:"target"`
	// Size counts its instructions.
	Size int `json:"size"`
	// Seeded says that a part of it may come from a file.
	Seeded bool `json:"seeded,omitempty"`
}
