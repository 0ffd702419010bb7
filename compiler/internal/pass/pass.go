// Package pass holds what every pass is given.
package pass

import (
	"github.com/fixpoint/fixpoint/internal/engine"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/layout"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Func is a pass. It rewrites c.Func in place and calls c.Fired after each change.
type Func func(c *Context)

// EraseDead is the name under which any pass reports the removal of an unused operation.
const EraseDead = "erase-dead"

// Context is the compilation of one function.
type Context struct {
	engine.Run
	// Module is the source, for its declarations and data layout. It must not be edited.
	Module *ir.Module
	Func   *ir.Func
	// Pass is the name of the running pass.
	Pass string
	// Barred, if set, says which rules a worklist driver must pass over.
	Barred func(rule string) bool
	// Rewrites counts from the first pass on.
	Rewrites int
	// Work holds the steps that each pass has counted with Step.
	Work  []engine.Work
	steps int
	// Loop is set by a pass that gave up.
	Loop *Loop

	layout *layout.Layout
	trees  map[*ir.Region]*ir.DomTree
}

// Loop is why a pass would never end.
type Loop struct {
	Evidence verdict.Evidence
	// Rules lists the last rewrites: for a cycle, exactly one period.
	Rules []string
}

// Fired reports a finished rewrite. The function must be valid at that point.
func (c *Context) Fired(rule string) {
	c.Rewrites++
	if c.Observe != nil {
		c.Observe(c.Func, c.Pass, rule)
	}
}

// Dominators returns the dominator tree of a region, which is kept from pass to pass.
func (c *Context) Dominators(r *ir.Region) *ir.DomTree {
	if c.trees == nil {
		c.trees = map[*ir.Region]*ir.DomTree{}
	}
	if c.trees[r] == nil {
		c.trees[r] = r.Dominators()
	}
	return c.trees[r]
}

// Outdate drops the dominator tree of a region that is erased or whose blocks or edges change.
// Exchanging the two targets of a branch changes nothing.
func (c *Context) Outdate(r *ir.Region) { delete(c.trees, r) }

// Step counts one step of a search, and reports whether the search may go on.
func (c *Context) Step() bool {
	c.steps++
	return c.MostWork == 0 || c.steps <= c.MostWork
}

// Ended notes the steps of the pass that has just run, unless they are few.
func (c *Context) Ended() {
	if c.steps > c.Func.NumOps() {
		c.Work = append(c.Work, engine.Work{Pass: c.Pass, Function: c.Func.Name, Steps: c.steps})
	}
	c.steps = 0
}
