package wave

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// labelled returns a copy of f that stands alone, and in which operations and blocks are named by their IDs.
func labelled(f *ir.Func, number int) *ir.Func {
	f = f.Clone()
	f.Name, f.Meta, f.Trail, f.Personality = fmt.Sprint("f", number), nil, nil, nil
	for _, p := range f.Params {
		p.Name = ""
	}
	for op := range f.Ops() {
		if isSink(op) && op.Callee() != "llvm.assume" {
			op.Erase()
			continue
		}
		op.Meta, op.Block().Name = nil, fmt.Sprint("b", op.Block().ID)
		v := op.Result()
		if v != nil {
			v.Name = fmt.Sprint("v", op.ID)
		}
	}
	return f
}

// claim is what the tool printed about one function.
type claim struct {
	name string
	// divergent holds the names of the divergent values, and of the blocks whose terminator is divergent.
	divergent  map[string]bool
	allUniform bool
	blocks     int
}

func (c *claim) uniform(op *ir.Op) bool {
	if op.Code.Is(ir.Terminator) {
		return !c.divergent[fmt.Sprint("b", op.Block().ID)]
	}
	return !c.divergent[fmt.Sprint("v", op.ID)]
}

func parseClaims(printed []byte) (claims []*claim) {
	var block string
	c, inTerminators := &claim{divergent: map[string]bool{}}, false
	for line := range bytes.Lines(printed) {
		switch words := strings.Fields(string(line)); {
		case len(words) == 0:
		case words[0] == "UniformityInfo":
			c = &claim{name: strings.Trim(words[len(words)-1], "':"), divergent: map[string]bool{}}
			claims, block = append(claims, c), ""
		case words[0] == "ALL":
			c.allUniform = true
		case words[0] == "BLOCK" && len(words) > 1:
			block, inTerminators = strings.Trim(words[1], "%:"), false
		case words[0] == "TERMINATORS":
			inTerminators = true
		case words[0] == "END":
			c.blocks++
		case words[0] != "DIVERGENT:" || block == "" || len(words) < 2:
		case inTerminators:
			c.divergent[block] = true
		default:
			c.divergent[strings.TrimPrefix(words[1], "%")] = true
		}
	}
	return claims
}

// complete guards against output that was cut short or has another form, which would read as all uniform.
func complete(claims []*claim, funcs []*ir.Func) bool {
	return slices.EqualFunc(claims, funcs, func(c *claim, f *ir.Func) bool {
		return c.name == f.Name && (c.allUniform || c.blocks == len(f.Body.Blocks))
	})
}
