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
		{4, (*Mutator).changeArity},
		{9, (*Mutator).changePredicate},
		{3, (*Mutator).changeDetail},
		{5, (*Mutator).changeMarker},
		{1, (*Mutator).toggleGoal},
		{16, (*Mutator).changeConstant},
		{3, (*Mutator).changeEqualConstants},
		{5, (*Mutator).hideConstant},
		{3, (*Mutator).hideLeaves},
		{3, (*Mutator).punchLane},
		{9, (*Mutator).changeOperand},
		{3, (*Mutator).swapOperands},
		{2, (*Mutator).fixParam},
		{7, (*Mutator).toggleFlag},
		{5, (*Mutator).toggleAttribute},
		{5, (*Mutator).addUse},
		{4, (*Mutator).insertFreeze},
		{9, (*Mutator).insertOperation},
		{3, (*Mutator).rebuild},
		{4, (*Mutator).remove},
		{2, (*Mutator).move},
		{1, (*Mutator).assume},
		{7, (*Mutator).changeLaneType},
		{4, (*Mutator).changeLaneCount},
		{3, (*Mutator).changeMask},
		{3, (*Mutator).wrap},
		{5, (*Mutator).changeEdge},
		{1, (*Mutator).makeInvoke},
		{3, (*Mutator).extendResult},
		{5, (*Mutator).splice},
	}
}

// details lists the edits that leave a pattern standing and change what a rewrite of it must get right.
func details() []weighted {
	return []weighted{
		{40, (*Mutator).changeConstant},
		{6, (*Mutator).changeEqualConstants},
		{10, (*Mutator).toggleFlag},
		{8, (*Mutator).changePredicate},
		{10, (*Mutator).changeLaneType},
		{3, (*Mutator).changeLaneCount},
		{3, (*Mutator).punchLane},
		{2, (*Mutator).changeDetail},
		{4, (*Mutator).changeMarker},
		{2, (*Mutator).changeMask},
		{2, (*Mutator).swapOperands},
		{2, (*Mutator).addUse},
	}
}
