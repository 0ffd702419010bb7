package interp

// selectLanes has one condition for all cells, or one for each lane.
func (m *Machine) selectLanes(in *instr, r []Cell) {
	cells := in.shape.limbs
	if in.lanes == 1 {
		cells = in.shape.cells()
	}
	for lane := range in.lanes {
		cond := r[in.a+lane]
		taken, other := in.b+lane*cells, in.c+lane*cells
		if !cond.Plain() {
			cond = m.settle(cond)
		}
		if cond.Bits == 0 {
			taken, other = other, taken
		}
		result := r[in.dst+lane*cells:][:cells]
		for i := range cells {
			result[i] = r[taken+i]
			if !cond.Plain() {
				result[i] = m.selected(cond, r[taken+i], r[other+i], in.shape.Slots[lane*cells+i].Width)
			}
		}
	}
}

// selected returns the value that a condition took, widened by the one that it might have taken.
func (m *Machine) selected(cond, taken, other Cell, width uint32) Cell {
	switch {
	case cond.Is(Poison):
		return poisoned(cond.State)
	case taken.Is(Poison):
		return poisoned(taken.State | cond.State)
	case cond.Loose == 0 || taken == other:
		taken.State |= cond.State & MayPoison
		if !m.source {
			taken.State |= cond.State & Undef
		}
		return taken
	}
	if taken.Is(Raw) && taken.Loose == Mask(width) && !other.Is(Poison|MayPoison) && !cond.Is(MayPoison) {
		return taken
	}
	loose := taken.Loose | other.Loose | (taken.Bits ^ other.Bits)
	if taken.Object != other.Object || m.moves(taken.Object) && loose != 0 {
		loose = Mask(width)
	}
	state := cond.State | taken.State | other.State&^Poison
	if other.Is(Poison) {
		state |= MayPoison
	}
	c := m.derived(taken.Bits, loose, state)
	c.Object = taken.Object
	return c
}

// laneIndex returns the index of an extractelement or insertelement, which is poison if there is no such lane.
func (m *Machine) laneIndex(in *instr, r []Cell) Cell {
	index := m.settle(r[in.c])
	for _, high := range r[in.c+1 : in.c+limbsOf(in.width)] {
		if !high.Plain() || high.Bits != 0 {
			return poisoned(high.State)
		}
	}
	switch {
	case index.Is(Poison) || index.Bits >= uint64(in.lanes):
		return poisoned(index.State)
	case index.most() >= uint64(in.lanes):
		index.State |= MayPoison
	}
	return index
}

// mayBe reports whether loose bits could make an index name a lane.
func (c Cell) mayBe(lane int32) bool { return (c.Bits^uint64(lane))&^c.Loose == 0 }

func (m *Machine) extract(in *instr, r []Cell) {
	index, limbs := m.laneIndex(in, r), in.shape.limbs
	for i, slot := range in.shape.Slots {
		c := r[in.a+int32(index.Bits)*limbs+int32(i)]
		for lane := int32(0); lane < in.lanes && !index.Plain(); lane++ {
			if index.mayBe(lane) {
				c = m.selected(index, c, r[in.a+lane*limbs+int32(i)], slot.Width)
			}
		}
		r[in.dst+int32(i)] = c
	}
}

func (m *Machine) insert(in *instr, r []Cell) {
	index, limbs := m.laneIndex(in, r), in.shape.limbs
	for i := range in.shape.cells() {
		lane, cond := i/limbs, index
		taken, other := r[in.a+i], r[in.b+i%limbs]
		if index.Bits == uint64(lane) {
			taken, other = other, taken
		}
		if !index.mayBe(lane) {
			cond.Loose = 0
		}
		r[in.dst+i] = m.selected(cond, taken, other, in.shape.Slots[i].Width)
	}
}
