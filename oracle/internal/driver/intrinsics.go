package driver

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

func (filter) Compiles(*ir.Module) int { return 0 }

// unknownIntrinsic matches a declaration to which LLVM has given no attributes.
var unknownIntrinsic = regexp.MustCompile(`(?m)^declare .*@llvm\..*\)$`)

func (t opt) Compiles(m *ir.Module) int {
	r, err := t.With(t.bare()).Run(t.probing, judge.Invocation{Input: llvm.Print(m), CPU: probeCPU})
	if err != nil || r.Ending != judge.Finished || unknownIntrinsic.Match(r.Stdout) {
		return 0
	}
	return len(m.Funcs)
}

// Compiles counts a hang as yes, so that the search comes upon it, unless it is on the machine's own intrinsics, which
// may fail in any way where they do not exist. An unknown intrinsic becomes a call by that name.
func (t llc) Compiles(m *ir.Module) int {
	text := llvm.Print(m)
	r, err := t.Run(t.probing, judge.Invocation{Input: text, CPU: min(probeCPU, 8*t.startup+100*time.Millisecond)})
	switch {
	case err != nil || bytes.Contains(r.Stdout, []byte("llvm.")):
		return 0
	case r.Ending == judge.Finished || r.Ending == judge.OutOfTime && ownIntrinsic(text, toolcmd.MachineOf(t.machine(text))) == "":
		return len(m.Funcs)
	}
	return max(0, slices.IndexFunc(m.Funcs, func(f *ir.Func) bool { return f.Name == r.Function }))
}

// ownIntrinsic returns the first of a machine's own words in a program if that is an intrinsic, or else "".
func ownIntrinsic(text []byte, machine toolcmd.Machine) string {
	name := llvm.FirstWord(text, machine.Own...)
	if !strings.HasPrefix(name, "@") {
		return ""
	}
	return name
}

// failsAlone reports whether the machine's own intrinsics in a program fail even with nothing around them. That is how
// one whose feature is off fails, and the message may be any.
func (t llc) failsAlone(text []byte, machine toolcmd.Machine) bool {
	m, err := llvm.Parse("", text)
	if err != nil {
		return false
	}
	alone := &ir.Module{Triple: m.Triple, DataLayout: m.DataLayout, Types: m.Types, Metadata: m.Metadata, NewFloats: m.NewFloats}
	for f := range m.Definitions() {
		for op := range f.Ops() {
			if slices.ContainsFunc(machine.Own, func(start string) bool { return strings.HasPrefix("@"+op.Callee(), start) }) {
				alone.Funcs = append(alone.Funcs, onlyCalling(op, f.Attrs.Fn, len(alone.Funcs)))
			}
		}
	}
	r, err := t.Run(t.probing, judge.Invocation{Input: llvm.Print(alone), CPU: probeCPU, Discard: true})
	return err == nil && (r.Ending == judge.Crashed || r.Ending == judge.Unsupported)
}

// onlyCalling returns a function that makes the same call on its parameters, and on the immediates.
func onlyCalling(call *ir.Op, attrs ir.Attrs, number int) *ir.Func {
	f := ir.NewFunc("f"+strconv.Itoa(number), call.Type())
	f.Attrs.Fn = attrs
	args := slices.Clone(call.CallArgs())
	for i, arg := range args {
		if arg.Kind != ir.ConstInt && arg.Kind != ir.ConstText {
			args[i] = f.AddParam(arg.Type, "")
		}
	}
	at := ir.At(f.Body.NewBlock(""))
	at.Op(ir.Ret, ir.Void(), at.Call(call.Callee(), call.Type(), args...).Results...)
	return f
}
