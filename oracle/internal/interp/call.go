package interp

import (
	"slices"
)

const maxDepth = 200

// callCost is how many steps a call counts for, beyond those for its frame.
const callCost = 4

// builtin is the model of an intrinsic or of a library function.
type builtin func(m *Machine, in *instr, args, result []Cell)

func (m *Machine) call(in *instr, r []Cell) {
	var callee *Function
	if in.builtin == nil {
		callee = m.callee(in, r[in.a])
	}
	if m.steps < 0 || m.depth == maxDepth {
		m.stop(OutOfSteps, "")
	}
	if m.Ending != running {
		return
	}
	size := int(in.lanes)
	if callee != nil {
		size = max(size, len(callee.registers))
	}
	m.steps -= callCost + size/8
	frame := m.frame(m.depth+1, size)
	args, result := frame[:0], r[in.dst:in.dst+in.shape.cells()]
	for i, from := range in.from {
		args = append(args, r[from:from+in.args[i].cells()]...)
	}
	if m.Trace != nil {
		m.passArguments(in, size)
	}
	var g int
	if in.signature != nil {
		// The callee copies what it takes by value, but after a tail call it cannot read the caller's stack to do so.
		g = m.enter(in.signature, in.args, args, in.signature.tail || !takesByValue(callee))
	}
	outer := m.callTags
	if in.tags != (accessTags{}) {
		m.callTags, m.tagged = in.tags.within(outer), true
	}
	m.depth++
	switch {
	case m.Ending != running:
	case in.builtin != nil:
		in.builtin(m, in, args, result)
	case callee != nil && !callee.IR.IsDeclaration():
		caller := m.variadic
		m.variadic = m.variableArguments(in, callee, args)
		m.invoke(callee, frame, result)
		m.variadic = caller
	default:
		m.callOut(in, callee, r[in.a], args, result)
	}
	m.callTags = outer
	m.depth--
	if in.signature != nil {
		m.leave(g, in.shape, result)
	}
	// The callee's noundef also binds a result that the call's own attributes have made poison.
	if m.source && callee != nil && callee.signature != nil && callee.signature.ret.noUndef && m.Ending == running {
		m.keep(&promise{noUndef: true}, in.shape, result)
	}
}

func takesByValue(f *Function) bool {
	return f != nil && f.signature != nil && slices.ContainsFunc(f.signature.params, func(p promise) bool { return p.byValue != nil })
}

// callee returns the function that a pointer names, or nil for one that is known only by its address.
func (m *Machine) callee(in *instr, p Cell) *Function {
	address, id := m.fixed(p, "call through poison or undef"), m.Root(p.Object)
	switch {
	case id.Class() == Global && m.program.globals[id.Index()].function != nil && m.object(id).address == address:
	case address == 0 && !m.fn.nullIsValid:
		m.undefined("call through null")
		return nil
	case id.Class() == Given:
		return nil
	case id.Class() == Wild && m.source && m.objectAt(address) == 0:
		m.undefined("call through a pointer to no object")
		return nil
	default:
		m.stop(Unsupported, "a call to what is no function")
		return nil
	}
	f := m.program.globals[id.Index()].function
	fits := f.Result == in.shape && len(in.args) >= len(f.Params) && slices.Equal(in.args[:len(f.Params)], f.Params) &&
		f.IR.Variadic == !in.op.Call.Variadic.IsVoid() && (f.IR.Variadic || len(in.args) == len(f.Params))
	if !fits || f.convention != in.convention {
		m.stop(Unsupported, "a call with another type or convention than its callee's")
	}
	return f
}
