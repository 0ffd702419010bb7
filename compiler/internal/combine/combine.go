// Package combine is the worklist driver: it applies rules and folds until none applies, or until its
// watchdog shows that this will never happen.
package combine

import (
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/compiler/internal/rules"
	"github.com/fixpoint/fixpoint/internal/engine"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// Combiner is a pass made of rules and folds.
type Combiner struct {
	rules   *rules.Set
	folds   [ir.NumOpcodes][]Fold
	local   bool
	drivers sync.Pool
}

// New returns a combiner that tries the folds, then the rules. If local, patterns stay within one block.
func New(folds []Fold, list []*rules.Rule, local bool) *Combiner {
	c := &Combiner{rules: rules.NewSet(list), local: local}
	for code := range ir.NumOpcodes {
		for _, f := range folds {
			if f.On(code) {
				c.folds[code] = append(c.folds[code], f)
			}
		}
	}
	return c
}

// driver is one run of a combiner.
type driver struct {
	*Combiner
	ctx     *pass.Context
	matcher rules.Matcher
	work    worklist
	watch   watchdog
	// touched and dying are scratch lists.
	touched, dying []*ir.Op
}

// Run rewrites a function to a fixpoint, or sets ctx.Loop.
func (c *Combiner) Run(ctx *pass.Context) {
	d, _ := c.drivers.Get().(*driver)
	if d == nil {
		d = &driver{Combiner: c}
	}
	d.ctx, d.matcher.Local, d.matcher.Barred = ctx, c.local, ctx.Barred
	d.matcher.MLIR = ctx.Module.MLIR
	d.fill()
	d.watch.reset(d.work.live)
	for op := d.work.pop(); op != nil && ctx.Loop == nil; op = d.work.pop() {
		// Users first, each link of a chain such as x+1+1+1 would be folded all the way down, in quadratic time.
		if d.watch.alert() && d.work.postpone(op) {
			continue
		}
		rule := d.visit(op)
		if rule != "" {
			ctx.Fired(rule)
			ctx.Loop = d.watch.step(rule, ctx.Func, &d.work)
		}
	}
	c.drivers.Put(d)
}

func (d *driver) fill() {
	d.work.reset(d.ctx.Func)
	d.touched = d.touched[:0]
	d.enrol(d.ctx.Func.Body)
	order := d.ctx.Order
	if order.Direction == engine.Random {
		rand.New(rand.NewPCG(order.Seed, 0)).Shuffle(len(d.touched), func(i, j int) {
			d.touched[i], d.touched[j] = d.touched[j], d.touched[i]
		})
	}
	d.work.start(d.touched, d.ctx.Order.Direction == engine.Reverse)
}

// enrol lists the reachable operations of a region, each after the definitions that dominate it.
// A graph region is left alone, since an operation there may use its own result.
func (d *driver) enrol(r *ir.Region) {
	if r.Graph {
		return
	}
	blocks := r.Blocks
	if len(blocks) > 1 {
		blocks = r.ReversePostorder()
	}
	for _, b := range blocks {
		for op := b.First(); op != nil; op = op.Next() {
			d.work.enrol(op)
			d.touched = append(d.touched, op)
			for _, nested := range op.Regions {
				d.enrol(nested)
			}
		}
	}
}

func isDead(op *ir.Op) bool { return op.Unused() && op.Removable() && len(op.Regions) == 0 }

// visit makes at most one rewrite, and returns its name.
func (d *driver) visit(op *ir.Op) string {
	if isDead(op) {
		d.erase(op)
		return pass.EraseDead
	}
	d.matcher.Known.Reset()
	previous := op.Prev()
	for i := range d.folds[op.Code] {
		f := &d.folds[op.Code][i]
		if d.ctx.Barred != nil && d.ctx.Barred(f.Name) {
			continue
		}
		v := f.Apply(op, &d.matcher.Known)
		if v != nil {
			d.replace(op, previous, v, f.Name)
			return f.Name
		}
	}
	rule := d.matcher.Find(d.rules, op)
	if rule == nil {
		return ""
	}
	oldCondition := op.Args[0]
	v := d.matcher.Apply()
	d.replace(op, previous, v, rule.Name)
	if v == nil {
		d.release(oldCondition)
		d.eraseDying()
	}
	return rule.Name
}

// replace finishes a rewrite that inserted operations between previous and op, and gave v for op's result.
// If v is that result or nil, op was changed in place.
func (d *driver) replace(op, previous *ir.Op, v *ir.Value, rule string) {
	first := op.Block().First()
	if previous != nil {
		first = previous.Next()
	}
	d.touched = d.touched[:0]
	for made := first; made != op; made = made.Next() {
		d.work.enrol(made)
		d.touched = append(d.touched, made)
	}
	old := op.Result()
	if v == old {
		d.touched = append(d.touched, op)
	} else if v.Kind == ir.Result && slices.Contains(d.touched, v.Def) {
		v.Name = old.Name
	}
	if old != nil {
		made := len(d.touched)
		for _, use := range old.Uses() {
			d.touched = append(d.touched, use.Op)
		}
		d.work.sortByRank(d.touched[made:])
	}
	if v != old {
		old.ReplaceWith(v)
		d.erase(op)
	}
	d.work.pushAll(d.touched, d.usersFirst(rule))
}

// usersFirst says in which direction a rewrite requeues. It draws nothing from a running random source,
// which would be part of the state and keep that from ever repeating.
func (d *driver) usersFirst(rule string) bool {
	order := d.ctx.Order
	if order.Direction == engine.Random {
		return rand.NewPCG(order.Seed, uint64(crc32.ChecksumIEEE([]byte(rule)))).Uint64()&1 == 1
	}
	return order.Direction == engine.Reverse
}

// erase removes op and all that only it used.
func (d *driver) erase(op *ir.Op) {
	d.dying = append(d.dying, op)
	d.eraseDying()
}

func (d *driver) eraseDying() {
	var room [4]*ir.Value
	for len(d.dying) > 0 {
		op := d.dying[len(d.dying)-1]
		d.dying = d.dying[:len(d.dying)-1]
		if op.Block() == nil {
			continue
		}
		operands := append(room[:0], op.Args...)
		d.work.forget(op)
		op.Erase()
		for _, v := range operands {
			d.release(v)
		}
	}
}

// release looks again at a value that lost a use: it may be dead, or a rule may have waited for it to have one use.
func (d *driver) release(v *ir.Value) {
	switch {
	case v.Kind != ir.Result || !d.work.knows(v.Def):
	case isDead(v.Def):
		d.dying = append(d.dying, v.Def)
	case len(v.Uses()) == 1:
		d.work.push(v.Uses()[0].Op)
	}
}
