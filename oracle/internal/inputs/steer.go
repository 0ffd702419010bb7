package inputs

import (
	"math/bits"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// Steering leads inputs towards the other outcome of each comparison. It keeps those that bring the operands of
// some comparison to a new distance, and changes them by about that distance.
type Steering struct {
	seen [1 << 12]uint64
	kept []lead
	// gaps belongs to the input being run, which is kept if novel.
	gaps  []uint64
	novel bool
}

type lead struct {
	input *interp.Input
	// gaps holds the differences between operands that made the input worth keeping, and the operands themselves.
	gaps []uint64
}

const maxLeads, maxGaps = 2048, 12

// Reset forgets all inputs.
func (s *Steering) Reset() { *s = Steering{} }

// Compared is for [interp.Machine.Compared].
func (s *Steering) Compared(op *ir.Op, a, b uint64) {
	distance := uint64(bits.Len64(max(a, b)-min(a, b))) << 1
	if a < b {
		distance++
	}
	site := (uint64(op.ID)<<8 | uint64(op.Pred)) * 0x9e3779b1
	for _, feature := range [...]uint64{site + distance, site + 130 + uint64(bits.OnesCount64(a^b))} {
		word, mask := &s.seen[feature/64%uint64(len(s.seen))], uint64(1)<<(feature%64)
		if *word&mask == 0 {
			*word |= mask
			s.novel = true
			if len(s.gaps) < maxGaps {
				s.gaps = append(s.gaps, b-a, a, b)
			}
		}
	}
}

// Ran is told each input after its runs.
func (s *Steering) Ran(in *interp.Input) {
	if s.novel && len(s.kept) < maxLeads {
		s.kept = append(s.kept, lead{Clone(in), slices.Clone(s.gaps)})
	}
	s.novel, s.gaps = false, s.gaps[:0]
}

// Steer returns a changed copy of an input that was kept, or nil if there is none.
func (g *Generator) Steer(s *Steering) *interp.Input {
	if len(s.kept) == 0 {
		return nil
	}
	// The latest are the closest.
	from := &s.kept[len(s.kept)-1-g.below(1+g.below(len(s.kept)))]
	g.begin(style{poison: g.oneIn(8)})
	copy(g.input.Args, from.input.Args)
	g.input.Surroundings = from.input.Surroundings
	for _, b := range from.input.Buffers {
		start := len(g.storage)
		g.storage = append(g.storage, b.Bytes...)
		b.Bytes = g.storage[start:]
		g.input.Buffers = append(g.input.Buffers, b)
	}
	for again := true; again; again = g.oneIn(3) {
		g.change(from.gaps)
	}
	return &g.input
}

func (g *Generator) change(gaps []uint64) {
	in := &g.input
	i := g.below(len(g.lanes) + len(in.Buffers) + 1)
	switch {
	case i < len(g.lanes):
		l, c := &g.lanes[i], &in.Args[i]
		switch {
		case l.Kind == ir.PointerKind:
		case !c.Plain() || g.oneIn(4):
			g.drawLane(i - l.limb)
		default:
			c.Bits = g.moved(c.Bits, l.Width, gaps)
		}
	case i < len(g.lanes)+len(in.Buffers):
		g.changeContent(in.Buffers[i-len(g.lanes)].Bytes, gaps)
	case !g.loader.Facts.Surroundings:
	case in.Seed == 0 || g.oneIn(3):
		g.drawSurroundings()
	default:
		in.Frequent = g.moved(in.Frequent, 64, gaps)
	}
}

func (g *Generator) changeContent(bytes []interp.Byte, gaps []uint64) {
	accessed := g.loader.Facts.Accessed
	if len(accessed) == 0 {
		return
	}
	shape := accessed[g.below(len(accessed))]
	count := len(bytes) / int(shape.Size)
	if count == 0 {
		return
	}
	bytes = bytes[g.below(1+g.below(count))*int(shape.Size):]
	var value [1]interp.Cell
	if len(shape.Slots) == 1 && !shape.Type.IsPointer() {
		shape.Decode(value[:], bytes)
		shape.Encode(bytes, []interp.Cell{{Bits: g.moved(value[0].Bits, shape.Slots[0].Width, gaps)}})
		return
	}
	g.drawContent(bytes, shape)
}

// moved changes a number in a way that may close a gap.
func (g *Generator) moved(n uint64, width uint32, gaps []uint64) uint64 {
	gap := gaps[g.below(len(gaps)/3)*3]
	switch g.below(8) {
	case 0:
		n += gap + g.nudge()
	case 1:
		n -= gap + g.nudge()
	case 2:
		n = gaps[g.below(len(gaps))] + g.nudge()
	case 3:
		// The operand may be a multiple of the number.
		c := int64(g.constant())
		if c != 0 {
			n += uint64(interp.Signed(gap, width)/c) + g.nudge()
		}
	case 4:
		n += gap << g.below(int(width))
	case 5:
		n += uint64(interp.Signed(gap, width)>>g.below(int(width))) * (1 - 2*uint64(g.below(2)))
	case 6:
		n ^= 1 << g.below(int(width))
	default:
		n += 1 << g.below(int(width)) * (1 - 2*uint64(g.below(2)))
	}
	return n & interp.Mask(width)
}
