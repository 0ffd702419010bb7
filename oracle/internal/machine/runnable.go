package machine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Code is run only if all that it says about itself is listed here. Anything else may need a runtime, change how the
// function is called or change what it computes, and the difference would be reported as a miscompile.
var (
	// copiedFuncAttrs choose the processor, and with it how arguments are passed. The caller needs the same.
	copiedFuncAttrs = strings.Fields(`"target-cpu" "target-features" "min-legal-vector-width" "prefer-vector-width" vscale_range`)
	// harmlessFuncAttrs are promises, hints, and choices among kinds of code that need nothing from outside.
	harmlessFuncAttrs = strings.Fields(`alignstack allockind allocsize alwaysinline argmemonly builtin cold convergent hot
		inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint memory minsize mustprogress nobuiltin nocallback nocf_check
		nocreateundeforpoison noduplicate nofree noimplicitfloat noinline nomerge nonlazybind noprofile norecurse noredzone noreturn
		nosync nounwind null_pointer_is_valid optdebug optforfuzzing optnone optsize readnone readonly sanitize_address
		sanitize_memory sanitize_thread speculatable ssp sspreq sspstrong strictfp uwtable willreturn writeonly
		"alloc-family" "backchain" "branch-target-enforcement" "correctly-rounded-divide-sqrt-fp-math" "disable-tail-calls"
		"frame-pointer" "no-builtins" "no-frame-pointer-elim" "no-frame-pointer-elim-non-leaf" "no-jump-tables" "no-trapping-math"
		"patchable-function-entry" "sign-return-address" "sign-return-address-key" "stack-probe-size"
		"stack-protector-buffer-size" "stackrealign" "tune-cpu" "warn-stack-size" "zero-call-used-regs"`)
	// harmlessSettings are harmless with just this value.
	harmlessSettings = []ir.Attr{`"probe-stack"="inline-asm"`, `"denormal-fp-math"="ieee"`, `"denormal-fp-math"="ieee,ieee"`}

	// copiedValueAttrs say how an argument or a result is passed.
	copiedValueAttrs   = strings.Fields(`alignstack byval inreg nest noext signext sret swiftasync swiftself zeroext`)
	harmlessValueAttrs = strings.Fields(`align allocalign allocptr captures dead_on_return dead_on_unwind dereferenceable
		dereferenceable_or_null initializes noalias nocapture nofpclass nofree nonnull noundef range readnone readonly returned
		writable writeonly`)

	// conventions are those in which an ordinary function can call another, and get its registers back.
	conventions = strings.Fields(`ccc fastcc coldcc tailcc swiftcc swifttailcc preserve_mostcc preserve_allcc preserve_nonecc
		x86_stdcallcc x86_fastcallcc x86_thiscallcc x86_regcallcc x86_64_sysvcc win64cc arm_aapcscc arm_aapcs_vfpcc
		aarch64_vector_pcs aarch64_sve_vector_pcs riscv_vector_cc`)
	// placements say how a function or a variable is linked, and where it is put.
	placements = strings.Fields(`external weak weak_odr linkonce linkonce_odr internal private common appending dso_local
		dso_preemptable default hidden protected dllexport unnamed_addr local_unnamed_addr externally_initialized
		align section comdat partition`)

	// copiedFlags are the module flags that change how functions are called.
	copiedFlags   = []string{"target-abi"}
	harmlessFlags = []string{
		"Debug Info Version", "Dwarf Version", "debug-info-assignment-tracking", "wchar_size", "min_enum_size", "PIC Level", "PIE Level",
		"Code Model", "Large Data Threshold", "SmallDataLimit", "direct-access-external-data", "RtLibUseGOT", "uwtable",
		"frame-pointer", "ProfileSummary", "CG Profile", "EnableSplitLTOUnit", "ThinLTO", "riscv-isa", "cf-protection-branch",
		"cf-protection-return", "branch-target-enforcement", "sign-return-address", "sign-return-address-all",
		"sign-return-address-with-bkey",
	}
)

// only keeps the attributes with the given names.
func only(attrs ir.Attrs, names ...string) ir.Attrs {
	return slices.DeleteFunc(slices.Clone(attrs), func(a ir.Attr) bool { return !slices.Contains(names, a.Name()) })
}

// firstUnlisted returns an attribute whose name is in none of the lists, or "".
func firstUnlisted(attrs ir.Attrs, lists ...[]string) ir.Attr {
	for _, a := range attrs {
		if !slices.ContainsFunc(lists, func(names []string) bool { return slices.Contains(names, a.Name()) }) {
			return a
		}
	}
	return ""
}

// convention returns the attributes that a call of f needs, and those that its caller needs.
func convention(f *ir.Func) (call ir.AttrSet, caller ir.Attrs) {
	call.Lead, call.Ret = only(f.Attrs.Lead, conventions...), only(f.Attrs.Ret, copiedValueAttrs...)
	for i := range f.Params {
		attrs := only(f.Attrs.Param(i), copiedValueAttrs...)
		if attrs.Has("byval") {
			attrs = append(attrs, only(f.Attrs.Param(i), "align")...)
		}
		call.Params = append(call.Params, attrs)
	}
	return call, only(f.Attrs.Fn, copiedFuncAttrs...)
}

var (
	flagName = regexp.MustCompile(`^!\{\s*i32 \d+,\s*!"([^"]*)"`)
	nodeName = regexp.MustCompile(`!\d+`)
)

// moduleFlags returns the text of the flags that the harness must share with m, or names one that is not known.
func moduleFlags(m *ir.Module) (copied []string, unknown string) {
	i := slices.IndexFunc(m.Metadata, func(node ir.Metadata) bool { return node.Name == "!llvm.module.flags" })
	if i < 0 {
		return nil, ""
	}
	listed := nodeName.FindAllString(m.Metadata[i].Text, -1)
	for _, node := range m.Metadata {
		if !slices.Contains(listed, node.Name) {
			continue
		}
		switch match := flagName.FindStringSubmatch(node.Text); {
		case match == nil:
			return nil, node.Name
		case slices.Contains(copiedFlags, match[1]):
			copied = append(copied, node.Text)
		case !slices.Contains(harmlessFlags, match[1]):
			return nil, match[1]
		}
	}
	return copied, ""
}

// sharedFlags returns the flags that the harness must share with programs that were compiled together.
func sharedFlags(programs []*ir.Module) (all []string) {
	for _, m := range programs {
		flags, _ := moduleFlags(m)
		all = append(all, flags...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// spellFlags returns the lines that give a module some flags.
func spellFlags(flags []string) string {
	if len(flags) == 0 {
		return ""
	}
	var names, nodes []string
	for i, flag := range flags {
		names, nodes = append(names, fmt.Sprint("!", i)), append(nodes, fmt.Sprintf("!%d = %s\n", i, flag))
	}
	return "!llvm.module.flags = !{" + strings.Join(names, ", ") + "}\n" + strings.Join(nodes, "")
}

var (
	// assemblyText matches a callee that is inline assembly. One without text is only a barrier.
	assemblyText = regexp.MustCompile(`^asm\b[^"]*"([^"]+)"`)
	// definesSymbols matches assembly that may have a directive, a label or an assignment.
	definesSymbols = regexp.MustCompile(`(^|[\s;]|\\0[9A])\.|[:=]`)
)

// assemblyOf returns the text of the inline assembly that op calls, or "".
func assemblyOf(op *ir.Op) string {
	for _, v := range op.Args {
		if v.Kind != ir.ConstText {
			continue
		}
		match := assemblyText.FindStringSubmatch(v.Name)
		if match != nil {
			return match[1]
		}
	}
	return ""
}

// unrunnableModule says why no function of m is run, if there is a reason.
func unrunnableModule(m *ir.Module) string {
	if slices.ContainsFunc(m.Extra, func(line string) bool { return strings.HasPrefix(line, "module") }) {
		return "it has module-level assembly"
	}
	_, flag := moduleFlags(m)
	if flag != "" {
		return "it has the module flag " + flag
	}
	// Whether it is null is the linker's choice, not the interpreter's.
	i := slices.IndexFunc(m.Funcs, func(f *ir.Func) bool { return f.Attrs.Lead.Has("extern_weak") })
	if i >= 0 {
		return "@" + m.Funcs[i].Name + " may or may not be defined elsewhere"
	}
	for f := range m.Definitions() {
		for op := range f.Ops() {
			// Even assembly that is never reached can redefine a symbol for the whole object.
			text := assemblyOf(op)
			if text != "" && definesSymbols.MatchString(text) {
				return "@" + f.Name + " has inline assembly"
			}
		}
	}
	return ""
}

// unrunnableFunc says why f is not run when entry is called, if there is a reason.
func unrunnableFunc(f, entry *ir.Func) string {
	attrs := slices.DeleteFunc(slices.Clone(f.Attrs.Fn), func(a ir.Attr) bool {
		return a.Arg() == `"false"` || slices.Contains(harmlessSettings, a) || strings.HasPrefix(string(a), `"no-builtin-`)
	})
	unlisted := []ir.Attr{
		firstUnlisted(attrs, copiedFuncAttrs, harmlessFuncAttrs), firstUnlisted(f.Attrs.Ret, copiedValueAttrs, harmlessValueAttrs),
		firstUnlisted(slices.Concat(f.Attrs.Params...), copiedValueAttrs, harmlessValueAttrs),
		firstUnlisted(slices.Concat(f.Attrs.Lead, f.Place, f.Trail), conventions, placements),
	}
	for _, a := range unlisted {
		if a != "" {
			return "@" + f.Name + " has " + a.Name() + ", which is not known to be harmless"
		}
	}
	if !slices.Equal(only(f.Attrs.Fn, copiedFuncAttrs...), only(entry.Attrs.Fn, copiedFuncAttrs...)) && !passesOnlyIntegers(f, entry) {
		return "@" + f.Name + " is compiled for another processor than its caller"
	}
	for op := range f.Ops() {
		if assemblyOf(op) != "" {
			return "@" + f.Name + " has inline assembly"
		}
		// Another address space may be a segment, or have narrower pointers.
		if inOtherSpace(op.Type()) || slices.ContainsFunc(op.Args, func(v *ir.Value) bool { return inOtherSpace(v.Type) }) {
			return "@" + f.Name + " uses another address space"
		}
	}
	return ""
}

// passesOnlyIntegers reports whether a callee is called alike on every processor, and asks for none of its own.
func passesOnlyIntegers(f, entry *ir.Func) bool {
	return f != entry && len(only(f.Attrs.Fn, copiedFuncAttrs...)) == 0 &&
		!slices.ContainsFunc(append(ir.TypesOf(f.Params), f.Ret), func(t ir.Type) bool { return t.IsVector() || t.IsFloat() || t.IsAggregate() })
}

func inOtherSpace(t ir.Type) bool { return t.IsPointer() && t.AddrSpace() != 0 }

// unrunnableGlobal says why code that names g is not run, if there is a reason.
func unrunnableGlobal(g *ir.Global) string {
	if g.Init == nil && g.Type.Leaves() == 0 {
		return "the size of @" + g.Name + " is not known"
	}
	a := firstUnlisted(slices.Concat(g.Lead, g.Trail, g.Attrs), placements)
	if a != "" {
		return "@" + g.Name + " has " + a.Name() + ", which is not known to be harmless"
	}
	return ""
}

// hasProtector reports whether f may check its stack against a value that libc sets up.
func hasProtector(f *ir.Func) bool { return len(only(f.Attrs.Fn, "ssp", "sspreq", "sspstrong")) > 0 }
