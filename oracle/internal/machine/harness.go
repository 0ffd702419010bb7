package machine

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

//go:embed runtime.ll
var runtimeText string

// missingFault is where the runtime writes when a function that nothing defines is called. Linux maps nothing so low.
const missingFault = 0x7000

// systemFunction returns a function that makes a system call. It is never inlined, so the registers that the kernel
// changes are those that any callee may.
func (a *architecture) systemFunction(throughLibc bool) string {
	var constraints []string
	for register := range strings.FieldsSeq(a.kernel.registers) {
		constraints = append(constraints, "{"+register+"}")
	}
	instructions := strings.ReplaceAll(a.kernel.instruction, "; ", `\0A`)
	callee, declaration := fmt.Sprintf(`asm sideeffect "%s", "=%s,~{memory}"`, instructions, strings.Join(constraints, ",")), ""
	if throughLibc {
		callee, declaration = "@syscall", "declare iword @syscall(iword, iword, iword, iword, iword)\n"
	}
	const params = "(iword %number, iword %a, iword %b, iword %c, iword %d)"
	return declaration + "define internal iword @fixpoint.system" + params + " noinline {\n  %result = call iword " + callee + params + "\n  ret iword %result\n}\n"
}

// specialize fills in the words of some IR that stand for the machine's sizes and system calls.
func (a *architecture) specialize(text string) string {
	number, calls := strconv.Itoa, a.kernel.calls
	return strings.NewReplacer(
		"iword", "i"+number(8*a.wordBytes), "WORD_BYTES", number(a.wordBytes), "HEADER_BYTES", number(headerWords*a.wordBytes),
		"READ", number(calls.read), "WRITE", number(calls.write), "EXIT", number(calls.exit), "MISSING", number(missingFault),
	).Replace(text)
}

// helpersFor defines those of the called functions that are helpers.
func helpersFor(called []string) (text string) {
	seen := map[string]bool{}
	for _, name := range called {
		if !seen[name] {
			seen[name], text = true, text+helper(name)
		}
	}
	return text
}

// harness returns the module around the code under test: the runtime, the helpers among the functions that the code
// calls, a thunk for each signature, and a definition of each variable that is only declared.
func (r *Runner) harness(jobs []*job, programs []*ir.Module, called []string) (*ir.Module, error) {
	text := runtimeText + r.platform.systemFunction(r.config.NeedsLibc) + spellFlags(sharedFlags(programs))
	if !r.config.NeedsLibc {
		if slices.ContainsFunc(jobs, func(j *job) bool { return copiesArguments(j.fn) }) {
			called = append(slices.Clip(called), "memcpy")
		}
		text += helpersFor(called)
	}
	m, err := llvm.Parse("runtime.ll", []byte(r.platform.specialize(text)))
	if err != nil {
		return nil, err
	}
	m.Triple = r.config.Triple
	for _, f := range m.Funcs {
		// The runtime must start even on a processor that lacks the vector unit which the command names.
		f.Attrs.Fn = f.Attrs.Fn.With("nounwind").With("noimplicitfloat")
	}
	first := map[string]*job{}
	for _, j := range jobs {
		key := fmt.Sprint(signature(j.fn), j.processor.VScale)
		if first[key] == nil {
			first[key], j.thunk = j, "fixpoint.thunk"+strconv.Itoa(len(first))
			j.frame = newFrame(&r.platform.architecture, r.layout, j.processor.VScale, j.fn)
			m.Funcs = append(m.Funcs, j.frame.thunk(j.thunk, j.fn))
		}
		j.frame, j.thunk = first[key].frame, first[key].thunk
	}
	var declared []*ir.Global
	seen := map[string]bool{}
	for _, program := range programs {
		for _, t := range program.Types {
			if !seen[t.Name()] {
				seen[t.Name()], m.Types = true, append(m.Types, t)
			}
		}
		for _, g := range program.Globals {
			if g.Init == nil && !seen["@"+g.Name] && !g.Lead.Has("thread_local") {
				seen["@"+g.Name], declared = true, append(declared, r.storage(g))
			}
		}
	}
	// They come before the runtime's large arrays, where even the smallest code model reaches them.
	m.Globals = append(declared, m.Globals...)
	return m, nil
}

// copiesArguments reports whether a call of f may need memcpy.
func copiesArguments(f *ir.Func) bool { return slices.Concat(f.Attrs.Params...).Has("byval") }

// compileHarness returns the harness as an object that is ready to link.
func (r *Runner) compileHarness(ctx context.Context, compile Compile, jobs []*job, programs []*ir.Module, called []string) (object, error) {
	m, err := r.harness(jobs, programs, called)
	if err != nil {
		return object{}, err
	}
	content, err := compile(ctx, m)
	if err != nil {
		return object{}, Classify(err)
	}
	return r.platform.isolate(content, harnessPrefix, nil)
}

// storage defines a variable that is only declared.
func (r *Runner) storage(g *ir.Global) *ir.Global {
	t := ir.Array(max(1, min(arenaSize, r.layout.AllocSize(g.Type))), ir.Int(8))
	align := uint64(256)
	text, ok := g.Trail.Get("align")
	if ok {
		asked, _ := strconv.ParseUint(text, 10, 64) // the compiler has accepted it
		align = max(align, min(asked, arenaSize))
	}
	return &ir.Global{Name: g.Name, Keyword: "global", Type: t, Init: ir.Zero(t), Trail: ir.Attrs{ir.Attr(fmt.Sprint("align ", align))}}
}
