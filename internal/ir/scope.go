package ir

// Scope answers which values an operation may use. Adding or moving operations or edges outdates it.
type Scope struct {
	trees map[*Region]*DomTree
	place []int32
}

// NewScope numbers the operations of f. Dominator trees are built when first needed.
func NewScope(f *Func) *Scope {
	s := &Scope{trees: map[*Region]*DomTree{}, place: make([]int32, f.numOps)}
	var n int32
	for op := range f.Ops() {
		s.place[op.ID] = n
		n++
	}
	return s
}

func (s *Scope) tree(r *Region) *DomTree {
	tree := s.trees[r]
	if tree == nil {
		tree = r.Dominators()
		s.trees[r] = tree
	}
	return tree
}

// Usable reports whether v may stand as the given operand. A phi uses its operand on the incoming edge.
func (s *Scope) Usable(v *Value, use Use) bool {
	if v.IsConst() || use.Op.Code == Debug {
		return true
	}
	if use.Op.Code != Phi {
		return s.VisibleAt(v, use.Op)
	}
	end := use.Op.From[use.Index].last
	if v.Def == end {
		return end.Code != Invoke || end.Succs[0] == use.Op.block
	}
	return s.VisibleAt(v, end)
}

// VisibleAt reports whether v is defined on every path that reaches op.
func (s *Scope) VisibleAt(v *Value, op *Op) bool {
	if v.IsConst() {
		return true
	}
	home := v.Block
	if v.Kind == Result {
		home = v.Def.block
		if home == nil {
			return false
		}
	}
	region := op.block.Func().Body
	if home != nil {
		region = home.region
	}
	for op.block.region != region {
		if op.block.region.Isolated {
			return false
		}
		op = op.block.region.Parent
	}
	switch {
	case home == nil || region.Graph:
		return true
	case v.Kind == Result && v.Def.Code == Invoke:
		return s.tree(region).edgeDominates(Edge{v.Def, 0}, op.block)
	case home != op.block:
		return s.tree(region).Dominates(home, op.block)
	}
	return v.Kind == Param || s.place[v.Def.ID] < s.place[op.ID] || !s.tree(region).Reachable(home)
}
