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

// Trace asks a batch for Outcome.Reach, and is filled in by it. Failures are confirmed without it.
type Trace struct {
	// Uncredited gets the new blocks that belong to no one program that compiled.
	Uncredited []Block
	// Command is that under which the programs were compiled.
	Command string
}
