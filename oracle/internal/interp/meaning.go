package interp

import (
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// This file and library_names.go list all that the interpreter knows by name. A word is either modelled, or it
// cannot matter to what one thread computes. A run that meets any other word records a doubt.

// attribute is what an attribute means on a parameter or result, and on a function or call.
// With neither, it cannot matter.
type attribute struct {
	value    func(to *promise, arg string, p *Program)
	function func(to *signature, arg string)
}

var attributes = withInert(map[string]attribute{
	"noundef":                 {value: func(to *promise, _ string, _ *Program) { to.binds, to.noUndef = true, true }},
	"nonnull":                 {value: func(to *promise, _ string, _ *Program) { to.binds, to.nonNull = true, true }},
	"align":                   {value: (*promise).readAlign},
	"dereferenceable":         {value: (*promise).readDereferenceable},
	"dereferenceable_or_null": {value: (*promise).readOrNull},
	"range":                   {value: func(to *promise, arg string, _ *Program) { to.binds, to.ranges = true, numbersIn(arg) }},
	"nofpclass":               {value: (*promise).readClasses},
	"byval":                   {value: (*promise).readByValue},
	"sret":                    {value: (*promise).readPointee},
	"byref":                   {value: (*promise).readPointee},
	"captures":                {value: func(to *promise, arg string, _ *Program) { to.limits |= captureLimits(arg) }},
	"nocapture":               {value: limiting(captureLimits("none"))},
	"noalias":                 {value: limiting(noAlias)},
	"returned":                {value: func(to *promise, _ string, _ *Program) { to.returned = true }},
	"initializes":             {value: func(to *promise, arg string, _ *Program) { to.initializes = numbersIn(arg) }},
	"writable":                {value: func(to *promise, _ string, _ *Program) { to.writable = true }},
	"dead_on_return":          {value: limiting(deadOnReturn)},
	"allocalign":              {value: func(to *promise, _ string, _ *Program) { to.allocAlign = true }},
	"allocptr":                {value: func(to *promise, _ string, _ *Program) { to.allocPointer = true }},
	"inalloca":                {value: refusing("inalloca")},
	"preallocated":            {value: refusing("preallocated")},
	"swifterror":              {value: refusing("swifterror")},

	"readnone":  {limiting(noRead | noWrite), barring(reading | writing)},
	"readonly":  {limiting(noWrite), barring(writing)},
	"writeonly": {limiting(noRead), barring(reading)},
	"nofree":    {limiting(noFree), func(to *signature, _ string) { to.noFree = true }},

	"memory":                        {function: (*signature).readMemory},
	"argmemonly":                    {function: barring(onHidden | onOther)},
	"inaccessiblememonly":           {function: barring(onArgs | onOther)},
	"inaccessiblemem_or_argmemonly": {function: barring(onOther)},
	"noreturn":                      {function: func(to *signature, _ string) { to.noReturn = true }},
	"willreturn":                    {function: func(to *signature, _ string) { to.willReturn = true }},
	"mustprogress":                  {function: func(to *signature, _ string) { to.mustProgress = true }},
	"nosync":                        {function: func(to *signature, _ string) { to.noSync = true }},
	"norecurse":                     {function: func(to *signature, _ string) { to.noRecurse = true }},
	"speculatable":                  {function: func(to *signature, _ string) { to.speculatable = true }},
	"nocreateundeforpoison":         {function: func(to *signature, _ string) { to.createsNoPoison = true }},
	"returns_twice":                 {function: func(to *signature, _ string) { to.managing = true }},
	"allockind":                     {function: func(to *signature, arg string) { to.managing, to.allocKind = true, arg }},
	"allocsize":                     {function: func(to *signature, arg string) { to.managing, to.allocSize = true, arg }},
	"vscale_range":                  {}, // see VScaleRange
	"null_pointer_is_valid":         {function: func(to *signature, _ string) { to.nullIsValid = true }},
	"denormal_fpenv":                {function: (*signature).readDenormal},
	`"denormal-fp-math"`:            {function: (*signature).readDenormal},
	`"denormal-fp-math-f32"`:        {function: (*signature).readDenormal},
	`"no-nans-fp-math"`:             {function: flagging(ir.NNaN)},
	`"no-infs-fp-math"`:             {function: flagging(ir.NInf)},
	`"no-signed-zeros-fp-math"`:     {function: flagging(ir.NSZ)},
	`"unsafe-fp-math"`:              {function: flagging(ir.Reassoc | ir.NSZ)},
	`"approx-func-fp-math"`:         {function: flagging(ir.Reassoc | ir.NSZ)},
	`"less-precise-fpmad"`:          {function: flagging(ir.Contract)},
},
	// How values are passed, and how code is laid out, hardened or instrumented by a back end.
	`zeroext signext noext inreg nest swiftself swiftasync alignstack immarg elementtype fn_ret_thunk_extern hybrid_patchable
	jumptable nocf_check noimplicitfloat nonlazybind noredzone safestack shadowcallstack speculative_load_hardening ssp sspreq
	sspstrong uwtable "frame-pointer" "indirect-tls-seg-refs" "min-legal-vector-width" "no-jump-tables" "no-stack-arg-probe"
	"patchable-function" "patchable-function-entry" "patchable-function-prefix" "prefer-vector-width" "probe-stack"
	"stack-probe-size" "stack-protector-buffer-size" "stackrealign" "target-abi" "target-cpu" "target-features" "tune-cpu"
	"branch-target-enforcement" "sign-return-address" "sign-return-address-key" "guarded-control-stack" "use-soft-float"
	"no-frame-pointer-elim" "no-frame-pointer-elim-non-leaf" "zero-call-used-regs" "split-stack" "thunk" "warn-stack-size"
	"no-realign-stack" "branch-protection-pauth-lr" "ptrauth-calls" "ptrauth-returns" "ptrauth-auth-traps" "ptrauth-indirect-gotos"
	"kcfi-target" "fentry-call" "backchain" "packed-stack" "trap-func-name" "function-instrument" "xray-instruction-threshold"`,
	// What a compiler should or should not do.
	`alwaysinline cold hot inlinehint minsize noduplicate noinline nomerge optdebug optforfuzzing optnone optsize "nooutline"
	nooutline "disable-tail-calls" "dontcall-error" "dontcall-warn" "no-inline-line-tables" noprofile skipprofile
	"profile-sample-accurate" "use-sample-profile" "function-inline-cost" "inline-remark" "alloc-family" "alloc-variant-zeroed"
	"instcombine-no-verify-fixpoint" "inline-threshold" "call-inline-cost" "call-threshold-bonus" "function-inline-threshold"`,
	// A function that behaves as the C library's is one that these allow.
	`builtin nobuiltin "no-builtins"`,
	// Only passes that change what a program means act on these.
	`disable_sanitizer_instrumentation nosanitize_bounds nosanitize_coverage sanitize_address sanitize_alloc_token
	sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime
	sanitize_realtime_blocking sanitize_thread sanitize_type`,
	// A run has one thread and the default floating-point environment, and nothing in it unwinds or calls back.
	`nounwind convergent nodivergencesource strictfp "no-trapping-math" "correctly-rounded-divide-sqrt-fp-math" dead_on_unwind
	nocallback`,
)

// metadataRole is what a kind of metadata says of an operation. It is zero if that cannot matter.
type metadataRole uint8

const (
	// saysValue is metadata that means what the attribute of its name does.
	saysValue metadataRole = iota + 1
	saysType
	saysFields
	saysScope
	saysOtherScope
	saysInvariant
	saysParallel
	saysCaptures
	saysAccuracy
	saysLoop
)

var metadataKinds = withInert(map[string]metadataRole{
	"noundef": saysValue, "nonnull": saysValue, "align": saysValue, "range": saysValue, "nofpclass": saysValue,
	"dereferenceable": saysValue, "dereferenceable_or_null": saysValue,

	"tbaa": saysType, "tbaa.struct": saysFields, "alias.scope": saysScope, "noalias": saysOtherScope,
	"invariant.load": saysInvariant, "invariant.group": saysInvariant,
	"llvm.access.group": saysParallel, "llvm.mem.parallel_loop_access": saysParallel,
	"captures": saysCaptures, "fpmath": saysAccuracy, "llvm.loop": saysLoop,
},
	// Debug information, profiles and hints.
	`dbg DIAssignID srcloc heapallocsite annotation prof irr_loop unpredictable nontemporal make.implicit memprof callsite
	section_prefix PGOFuncName callee_type inline_history`,
	// Notes for sanitizers, back ends and linkers.
	`nosanitize func_sanitize kcfi_type pcsections alloc_token stack-protector associated exclude implicit.ref`,
	// These bind only other threads, or intrinsics that are not modelled.
	`mmra amdgpu.no.fine.grained.memory amdgpu.no.remote.memory type vcall_visibility coro.outside.frame`,
)

// loopProperties says of each property of a loop, after "llvm.loop." and up to the next dot, whether it may let
// floating-point operations be reordered. Sources that do not end are not compared, so mustprogress cannot matter,
// and parallel_accesses is modelled through llvm.access.group.
var loopProperties = withInert(map[string]bool{"vectorize": true},
	`mustprogress parallel_accesses disable_nonforced distribute estimated_trip_count interleave isdistributed isvectorized
	licm_versioning peeled pipeline unroll unroll_and_jam unswitch align`)

// bundles lists the operand bundles that cannot matter. Those of llvm.assume are in assume.go.
var bundles = withInert(map[string]struct{}{}, `"funclet" "kcfi" "cfguardtarget" "convergencectrl"`)

// linkage is what a keyword on a function or variable says of who sees it and who defines it.
type linkage uint8

const (
	// A definition that a linker may replace is still one that a program can have, so weak ones count as they stand.
	ordinary linkage = iota
	internal
	// discardable definitions may be dropped when nothing in the module uses them.
	discardable
	// copied definitions repeat one that another module has.
	copied
	// optional declarations may be null.
	optional
	// preset variables may be written before the program starts.
	preset
)

var linkages = withInert(map[string]linkage{
	"private": internal, "internal": internal, "linkonce": discardable, "linkonce_odr": discardable,
	"available_externally": copied, "extern_weak": optional, "externally_initialized": preset,
},
	`external weak weak_odr common appending dso_local dso_preemptable default hidden protected dllimport dllexport
	thread_local unnamed_addr local_unnamed_addr addrspace align prefalign section partition comdat code_model
	no_sanitize_address no_sanitize_hwaddress sanitize_memtag sanitize_address_dyninit`)

// withInert adds lists of words that cannot matter to a table.
func withInert[T any](table map[string]T, lists ...string) map[string]T {
	var inert T
	for word := range strings.FieldsSeq(strings.Join(lists, " ")) {
		table[word] = inert
	}
	return table
}

func hasLinkage(lead ir.Attrs, l linkage) bool {
	for _, a := range lead {
		if linkages[string(a)] == l {
			return true
		}
	}
	return false
}

// IsInternal reports whether a linkage hides its function or variable from other modules.
func IsInternal(lead ir.Attrs) bool { return hasLinkage(lead, internal) }

// IsEntry reports whether other modules may call this definition of a function.
func IsEntry(f *ir.Func) bool { return !IsInternal(f.Attrs.Lead) && !hasLinkage(f.Attrs.Lead, copied) }

// IsDiscardable reports whether a compiler may drop a function that its module does not use.
func IsDiscardable(f *ir.Func) bool { return hasLinkage(f.Attrs.Lead, discardable) }

// convention returns the calling convention among the keywords of a function or call, or nothing for that of C.
func convention(lead ir.Attrs) ir.Attr {
	for _, a := range lead {
		_, listed := linkages[a.Name()]
		if !listed && a != "ccc" {
			return a
		}
	}
	return ""
}

// unlisted names a keyword or a kind of metadata on a function or variable that no table has, if there is one.
func unlisted(meta ir.Attachments, keywords ...ir.Attrs) string {
	for _, list := range keywords {
		for _, a := range list {
			_, listed := linkages[a.Name()]
			if !listed {
				return "the keyword " + a.Name()
			}
		}
	}
	for _, a := range meta {
		_, listed := metadataKinds[a.Kind]
		if !listed {
			return "!" + a.Kind + " metadata"
		}
	}
	return ""
}
