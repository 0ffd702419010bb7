package ir

import "slices"

// Holes in [Op.Text] stand for the operands and the successors, each in order.
const (
	TypedHole = '\x01' // an operand with its type
	BareHole  = '\x02' // an operand alone
	LabelHole = '\x03' // the name of a successor
)

// Op is one operation. Args, Results and Succs are for reading; methods change them.
type Op struct {
	Code  Opcode
	Pred  Predicate
	Flags Flags
	// ID is dense among the operations of one function; see [Func.NumOps].
	ID int32

	Args    []*Value
	Results []*Value
	Succs   []*Block
	Regions []*Region
	// From holds the incoming blocks of a Phi.
	From []*Block

	// Elem is the type that an Alloca reserves or a GEP steps through.
	Elem Type
	// Align is in bytes, or 0 for the type's own alignment.
	Align uint64
	// Indices are those of an ExtractValue or InsertValue.
	Indices []int
	// Call is set on every Call and Invoke, and on an intrinsic that has attributes.
	Call *CallInfo
	Meta Attachments
	// Text is the whole of a Spelled operation, with holes. On other operations it holds keywords that are
	// only carried along, such as the ordering of an atomic load.
	Text string

	block      *Block
	prev, next *Op
	// slots[i] is where operand i stands in its value's list of uses, so that dropping a use takes O(1).
	slots []int32
	// edgeArgs[i] is how many of the last operands go to the parameters of successor i. It may be nil.
	edgeArgs []int

	// Inline room makes the usual operation a single allocation.
	result     Value
	resultRoom [1]*Value
	argRoom    [3]*Value
	slotRoom   [3]int32
}

// CallInfo holds what a call has beyond its operands.
type CallInfo struct {
	AttrSet
	// Tail is "tail", "musttail", "notail" or empty.
	Tail string
	// Variadic is the callee's function type if that is variadic, and otherwise void.
	Variadic Type
	// Forwards says that a musttail call passes its caller's variable arguments on.
	Forwards bool
	Bundles  []Bundle
}

// Bundle is an operand bundle. Its operands follow the call's arguments.
type Bundle struct {
	// Tag is spelled with its quotes.
	Tag  string
	Args int
}

// NewOp returns an operation of f that is in no block yet. It has one result, unless t is void.
func (f *Func) NewOp(code Opcode, t Type, args ...*Value) *Op {
	op := &Op{Code: code, ID: f.numOps}
	f.numOps++
	op.Args, op.slots, op.Results = op.argRoom[:0], op.slotRoom[:0], op.resultRoom[:0]
	if !t.IsVoid() {
		f.AddResult(op, t)
	}
	for _, arg := range args {
		op.AddArg(arg)
	}
	return op
}

// AddResult gives an operation of f one more result.
func (f *Func) AddResult(op *Op, t Type) *Value {
	v := &op.result
	if len(op.Results) > 0 {
		v = new(Value)
	}
	v.Kind, v.Type, v.Def, v.ID = Result, t, op, f.nextValueID()
	op.Results = append(op.Results, v)
	return v
}

// Result returns the first result, or nil.
func (op *Op) Result() *Value {
	if len(op.Results) == 0 {
		return nil
	}
	return op.Results[0]
}

// Type returns the type of the first result, or void.
func (op *Op) Type() Type {
	if len(op.Results) == 0 {
		return Void()
	}
	return op.Results[0].Type
}

// Block returns the block that holds op, or nil once it is erased.
func (op *Op) Block() *Block { return op.block }

// Next returns the following operation in the block, or nil.
func (op *Op) Next() *Op { return op.next }

// Prev returns the preceding operation in the block, or nil.
func (op *Op) Prev() *Op { return op.prev }

// AddArg appends an operand.
func (op *Op) AddArg(v *Value) {
	op.Args, op.slots = append(op.Args, v), append(op.slots, 0)
	op.link(len(op.Args) - 1)
}

// SetArg replaces operand i.
func (op *Op) SetArg(i int, v *Value) {
	op.unlink(i)
	op.Args[i] = v
	op.link(i)
}

// SetArgs replaces all operands. The list may alias op.Args.
func (op *Op) SetArgs(args ...*Value) {
	args = slices.Clone(args)
	op.dropArgs()
	for _, arg := range args {
		op.AddArg(arg)
	}
}

// spliceArgs replaces the operands from i up to j.
func (op *Op) spliceArgs(i, j int, with ...*Value) {
	op.SetArgs(slices.Concat(op.Args[:i], with, op.Args[j:])...)
}

func (op *Op) dropArgs() {
	for i := range op.Args {
		op.unlink(i)
	}
	op.Args, op.slots = op.Args[:0], op.slots[:0]
}

func (op *Op) link(i int) {
	v := op.Args[i]
	if !v.IsConst() {
		op.slots[i] = int32(len(v.uses))
		v.uses = append(v.uses, Use{op, i})
	}
}

func (op *Op) unlink(i int) {
	v := op.Args[i]
	if v.IsConst() {
		return
	}
	last := v.uses[len(v.uses)-1]
	v.uses[op.slots[i]] = last
	last.Op.slots[last.Index] = op.slots[i]
	v.uses = v.uses[:len(v.uses)-1]
}

// Callee returns the name of the function that a Call or Invoke calls directly, and otherwise "".
func (op *Op) Callee() string {
	if (op.Code == Call || op.Code == Invoke) && op.Args[0].Kind == ConstGlobal {
		return op.Args[0].Name
	}
	return ""
}

// CallArgs returns the arguments of a Call, an Invoke or an intrinsic, without callee and bundles.
func (op *Op) CallArgs() []*Value {
	if op.Code != Call && op.Code != Invoke {
		return op.Args
	}
	end := len(op.Args)
	for _, bundle := range op.Call.Bundles {
		end -= bundle.Args
	}
	return op.Args[1:end]
}

// Unused reports whether no result of op is used.
func (op *Op) Unused() bool {
	return !slices.ContainsFunc(op.Results, func(v *Value) bool { return len(v.uses) > 0 })
}

// Removable reports whether op could be erased if it were unused.
func (op *Op) Removable() bool {
	return !op.May(Writes) && !op.Code.Is(Terminator|Pad|Pinned) && !op.Flags.Has(Atomic|Volatile)
}

// May reports whether op has any of the effects Reads and Writes that are asked about, itself or in its regions.
func (op *Op) May(effects Traits) bool {
	if !op.Code.Is(Nests) {
		return op.Code.Is(effects)
	}
	for _, r := range op.Regions {
		for nested := range r.Ops() {
			if nested.Code.Is(effects) {
				return true
			}
		}
	}
	return false
}

// SameAction reports whether two operations would do the same to the same operands.
// Regions and successors are not compared.
func (op *Op) SameAction(other *Op) bool {
	return op.Code == other.Code && op.Pred == other.Pred && op.Flags == other.Flags && op.Elem == other.Elem &&
		op.Align == other.Align && op.Text == other.Text && slices.Equal(op.Indices, other.Indices) &&
		slices.Equal(op.Meta, other.Meta) && op.Call.equal(other.Call) &&
		sameTypes(op.Results, other.Results)
}

func (c *CallInfo) equal(d *CallInfo) bool {
	if c == nil || d == nil {
		return c == d
	}
	return c.Equal(&d.AttrSet) && c.Tail == d.Tail && c.Variadic == d.Variadic && c.Forwards == d.Forwards &&
		slices.Equal(c.Bundles, d.Bundles)
}

// CopyAction gives op everything that SameAction compares, except the result types.
func (op *Op) CopyAction(from *Op) {
	op.Code, op.Pred, op.Flags, op.Elem, op.Align = from.Code, from.Pred, from.Flags, from.Elem, from.Align
	op.Text, op.Indices, op.Meta, op.Call = from.Text, from.Indices, from.Meta, from.Call
}
