package pass

import (
	"sync"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/layout"
)

var defaultLayout = sync.OnceValue(func() *layout.Layout { return parseLayout("") })

// Layout returns the data layout of a module, or nil unless it is LLVM IR and little-endian with 64-bit pointers, which
// is all that the back end knows.
func Layout(m *ir.Module) *layout.Layout {
	if m.MLIR {
		return nil
	}
	if m.DataLayout == "" {
		return defaultLayout()
	}
	return parseLayout(m.DataLayout)
}

func parseLayout(text string) *layout.Layout {
	l, err := layout.Parse(text)
	if err != nil || l.BigEndian || l.IndexBits(0) != 64 || l.LaneBits(ir.Ptr()) != 64 {
		return nil
	}
	return l
}

// Layout returns the result of the function [Layout] for the module.
func (c *Context) Layout() *layout.Layout {
	if c.layout == nil {
		c.layout = Layout(c.Module)
	}
	return c.layout
}
