package mutate

// styleRun mutants share the style of the code that is inserted into them, on average.
const styleRun = 40

// depthWeights says how often a mutant has one edit, two, and so on. Repeats are dropped, so near a few seeds the
// search goes deeper by itself as the shallow mutants run out.
func depthWeights() []int { return []int{30, 40, 20, 7, 3} }

type weighted struct {
	weight int
	apply  edit
}

// edits lists the edits with how often each is tried. Those with few outcomes need little weight to be covered,
// and those that leave the most of a pattern standing deserve the most.
func edits() []weighted {
	return []weighted{
		{16, (*Mutator).changeOpcode},
		{9, (*Mutator).changePredicate},
	}
}
