package rebuild

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/layout"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

const (
	// A call is logged on standard error as callMark, and then the bytes of each argument and variable followed by argumentMark.
	callMark, argumentMark = "\xfe\x01call\xfe", "\xfe\x01next\xfe"
	// pointedTo is how many bytes are logged behind a pointer.
	pointedTo = 512
	// The interpreter gets through about mostCalls short calls in replayTime.
	mostCalls, replayTime = 100_000, 10 * time.Second
	stepsPerCall          = 1 << 20
	mostHints             = 3
	// Of the variables that the function names, mostVariables are logged, each of up to largestVariable bytes.
	mostVariables, largestVariable = 16, 4 << 10
)

// A call is what a function was given in a run of the program.
type call struct {
	// args are spelled as in a witness.
	args []string
	// variables holds the content of each of the recorder's.
	variables [][]byte
}

// A recorder logs the calls of one function.
type recorder struct {
	module    *ir.Module
	function  *ir.Func
	variables []*ir.Global
	sizes     *layout.Layout
}

// newRecorder reports false if the function has nothing to log, or a parameter that cannot be logged.
func newRecorder(m *ir.Module, name string) (recorder, bool) {
	sizes, err := layout.Parse(m.DataLayout)
	r := recorder{module: m, function: m.Func(name), sizes: sizes}
	if err != nil || slices.ContainsFunc(r.function.Params, func(p *ir.Value) bool { return !isLoggable(p.Type) }) {
		return r, false
	}
	mentioned := llvm.Mentions(alone(m, name))
	for _, g := range m.Globals {
		plain := g.Keyword == "global" && g.Type.IsSized() && !g.Type.HoldsPointers() && !g.Lead.Has("thread_local") && !g.Lead.Has("addrspace")
		if mentioned["@"+g.Name] && plain && sizes.StoreSize(g.Type) <= largestVariable && len(r.variables) < mostVariables {
			r.variables = append(r.variables, g)
		}
	}
	return r, len(r.function.Params)+len(r.variables) > 0
}

// tryRealCalls takes a witness from what the function is given when the program runs.
func (h search) tryRealCalls(ctx context.Context) (bool, error) {
	_, isClang := h.compiler.(*clang)
	if !isClang || h.index == inLinker || len(h.functions) != 1 {
		return false, nil
	}
	r, loggable := newRecorder(h.before, h.functions[0])
	if !loggable {
		return false, nil
	}
	calls, err := h.realCalls(ctx, r)
	if err != nil || len(calls) == 0 {
		return false, err
	}
	tools, err := h.passTools(ctx)
	if err != nil {
		return false, err
	}
	before := withEntries(h.before, h.functions)
	for _, c := range r.differing(ctx, before, withEntries(h.after, h.functions), calls) {
		for _, tool := range tools {
			found, err := h.shows(ctx, tool, r.startingAt(before, c), &verdict.Witness{Args: c.args})
			if found || err != nil {
				return found, err
			}
		}
	}
	return false, nil
}

// startingAt returns the module with the content that the variables had at a call for their initializers.
func (r recorder) startingAt(m *ir.Module, c call) *ir.Module {
	if len(r.variables) == 0 {
		return m
	}
	m = m.ShallowClone()
	for i, logged := range r.variables {
		g := m.Global(logged.Name)
		if g == nil {
			continue
		}
		if !g.Trail.Has("align") {
			g.Trail = g.Trail.With(ir.Attr(fmt.Sprint("align ", r.sizes.Align(g.Type))))
		}
		g.Init = byteString(string(c.variables[i]))
		g.Type, g.Lead = g.Init.Type, nil
	}
	return m
}

func byteString(content string) *ir.Value {
	return &ir.Value{Kind: ir.ConstBytes, Type: ir.Array(uint64(len(content)), ir.Int(8)), Name: content}
}

// differing returns a few of the calls on which the function is well defined before a pass, and does otherwise after it.
func (r recorder) differing(ctx context.Context, before, after *ir.Module, calls []call) (found []call) {
	ctx, cancel := context.WithTimeout(ctx, replayTime)
	defer cancel()
	from, to := before.Func(r.function.Name), after.Func(r.function.Name)
	for _, c := range calls {
		if len(found) == mostHints || ctx.Err() != nil {
			break
		}
		was, err := refine.Run(r.startingAt(before, c), from, c.args, "", stepsPerCall)
		if err != nil || was.Ending != interp.Returned && was.Ending != interp.Exited {
			continue
		}
		is, err := refine.Run(r.startingAt(after, c), to, c.args, "", stepsPerCall)
		if err == nil && (is.Ending != was.Ending || is.Value != was.Value || !slices.Equal(is.Events, was.Events) || !slices.Equal(is.Memory, was.Memory)) {
			found = append(found, c)
		}
	}
	return found
}

// realCalls runs the last variant that behaves, and returns the different calls of the function.
func (h search) realCalls(ctx context.Context, r recorder) ([]call, error) {
	source, err := h.newPath("logged.ll")
	if err != nil {
		return nil, err
	}
	err = os.WriteFile(source, r.logging(), 0o600)
	if err != nil {
		return nil, err
	}
	program, _, err := h.rebuilt(ctx, source, h.limited(0))
	if err != nil {
		return nil, unlessNotBuilt(err)
	}
	b, err := h.run(ctx, program, confined, h.limits.CPU)
	return r.read(b.stderr), err
}

func isLoggable(t ir.Type) bool {
	if t.IsPointer() {
		return t == ir.Ptr()
	}
	return (t.IsInt() || t.IsFloat()) && !t.IsScalable() && (!t.IsVector() || t.Bits()%8 == 0)
}

// logging returns the module with the function logging its calls. The kernel reads what a pointer points to, so
// one that is null or dangles only makes the write fail.
func (r recorder) logging() []byte {
	const logger = "fixpoint.log"
	m, sizes := r.module.Clone(), r.sizes
	f := m.Func(r.function.Name)
	ir.Before(f.Entry().Start()).Call(logger, ir.Void(), f.Params...)
	size := ir.Int(sizes.IndexBits(0))
	var params []string
	var body strings.Builder
	write := func(pointer string, n int) {
		fmt.Fprintf(&body, "  call %s @write(i32 2, ptr %s, %[1]s %[3]d)\n", size, pointer, n)
	}
	write("@fixpoint.call", len(callMark))
	for i, p := range f.Params {
		value, slot := fmt.Sprintf("%%a%d", i), fmt.Sprintf("%%slot%d", i)
		params = append(params, p.Type.String()+" "+value)
		if p.Type.IsPointer() {
			write(value, pointedTo)
		} else {
			fmt.Fprintf(&body, "  %s = alloca %s\n  store %[2]s %s, ptr %[1]s\n", slot, p.Type, value)
			write(slot, int(sizes.StoreSize(p.Type)))
		}
		write("@fixpoint.argument", len(argumentMark))
	}
	for _, g := range r.variables {
		write("@"+g.Name, int(sizes.StoreSize(g.Type)))
		write("@fixpoint.argument", len(argumentMark))
	}
	text := fmt.Appendf(llvm.Print(m), "define internal void @%s(%s) {\n%s  ret void\n}\n", logger, strings.Join(params, ", "), &body)
	for _, mark := range [][2]string{{"call", callMark}, {"argument", argumentMark}} {
		content := byteString(mark[1])
		text = fmt.Appendf(text, "@fixpoint.%s = private constant %s %s\n", mark[0], content.Type, llvm.FormatConst(content))
	}
	if m.Func("write") == nil {
		text = fmt.Appendf(text, "declare %s @write(i32, ptr, %[1]s)\n", size)
	}
	return text
}

// read returns the different calls of a log, the last first: a program often ends soon after the
// call that goes wrong.
func (r recorder) read(log []byte) (calls []call) {
	f, seen := r.function, map[string]bool{}
	for _, record := range slices.Backward(bytes.Split(log, []byte(callMark))[1:]) {
		fields := bytes.Split(record, []byte(argumentMark))
		// The last field is whatever the program printed before the next call.
		key := string(record[:len(record)-len(fields[len(fields)-1])])
		if len(fields) != len(f.Params)+len(r.variables)+1 || seen[key] {
			continue
		}
		seen[key] = true
		args, buffers := make([]string, len(f.Params)), 0
		for i, p := range f.Params {
			switch {
			case !p.Type.IsPointer():
				args[i] = spellNumbers(fields[i], p.Type, r.sizes)
			case len(fields[i]) == 0:
				args[i] = "null"
			default:
				args[i] = fmt.Sprintf("buf%d:%d=%x", buffers, len(fields[i]), fields[i])
				buffers++
			}
		}
		calls = append(calls, call{args, fields[len(f.Params) : len(fields)-1]})
		if len(calls) == mostCalls {
			break
		}
	}
	return calls
}

// spellNumbers spells a scalar, or the lanes of a vector, given its bytes in memory.
func spellNumbers(content []byte, t ir.Type, sizes *layout.Layout) string {
	var lanes []string
	for lane := range slices.Chunk(slices.Clone(content), (t.Bits()+7)/8) {
		if !sizes.BigEndian {
			slices.Reverse(lane)
		}
		lane[0] &= 0xff >> ((8 - t.Bits()%8) % 8)
		number := "0x" + hex.EncodeToString(lane)
		if t.IsFloat() {
			number = "bits:" + number
		}
		lanes = append(lanes, number)
	}
	return strings.Join(lanes, ",")
}
