package judge

// Block names a basic block in the machine code of one build of a compiler.
type Block uint32

// Coverage is the set of a compiler's blocks that have run. A batch reports only those that are not in it, and adds them.
type Coverage interface {
	// Build names the compiler's code. Blocks mean the same wherever it is the same.
	Build() string
	// Know adds the blocks that a campaign has seen run, in a list that only grows. If the campaign is not that
	// of the last call, the set is emptied first.
	Know(campaign string, blocks []Block)
}

// Reach is what a compiler did for one program.
type Reach struct {
	// Blocks lists those that ran for the first time, and those that are watched.
	Blocks []Block
	// Rewrites counts the values that the compiler replaced, if blocks are watched.
	Rewrites int
}

// Trace asks a batch for Outcome.Reach, and is filled in by it. Failures are confirmed without it.
type Trace struct {
	// Watched blocks are reported for every program that runs them, which takes a trap each time.
	Watched []Block

	// Uncredited gets the new blocks that belong to no one program that compiled.
	Uncredited []Block
	// Command is that under which the programs were compiled.
	Command string
}
