package toolcmd

import (
	"regexp"
	"strings"
)

// InstCombine is the name of the pass whose rewrites can be followed one by one.
const InstCombine = "instcombine"

// Canonicalize is the name of MLIR's pass that applies the patterns of every dialect.
const Canonicalize = "canonicalize"

// irregularPasses pairs what a tool may print for a pass with its name, where no rule leads from one to the other.
const irregularPasses = `
AggressiveInstCombinePass=aggressive-instcombine;Annotation2MetadataPass=annotation2metadata;ArgumentPromotionPass=argpromotion
CallSiteSplittingPass=callsite-splitting;CodeGenPreparePass=codegenprepare;ConstantHoistingPass=consthoist
ConstantMergePass=constmerge;ControlHeightReductionPass=chr;CorrelatedValuePropagationPass=correlated-propagation
DeadArgumentEliminationPass=deadargelim;EliminateAvailableExternallyPass=elim-avail-extern;Float2IntPass=float2int
ForceFunctionAttrsPass=forceattrs;GlobalDCEPass=globaldce;GlobalOptPass=globalopt;GlobalSplitPass=globalsplit
IndVarSimplifyPass=indvars;InferFunctionAttrsPass=inferattrs;InlinerPass=inline;InstCombinePass=instcombine
InstSimplifyPass=instsimplify;LibCallsShrinkWrapPass=libcalls-shrinkwrap;LoopFullUnrollPass=loop-unroll-full
LoopFusePass=loop-fusion;LoopIdiomRecognizePass=loop-idiom;LoopInstSimplifyPass=loop-instsimplify
LoopLoadEliminationPass=loop-load-elim;LoopSimplifyCFGPass=loop-simplifycfg;LoopStrengthReducePass=loop-reduce
LowerExpectIntrinsicPass=lower-expect;LowerTypeTestsPass=lowertypetests;MemCpyOptPass=memcpyopt;MergeICmpsPass=mergeicmps
MergedLoadStoreMotionPass=mldst-motion;NewGVNPass=newgvn;OpenMPOptCGSCCPass=openmp-opt-cgscc;OpenMPOptPass=openmp-opt
PostOrderFunctionAttrsPass=function-attrs;PromotePass=mem2reg;RegToMemPass=reg2mem;SimplifyCFGPass=simplifycfg
ReversePostOrderFunctionAttrsPass=rpo-function-attrs;SinkingPass=sink;StraightLineStrengthReducePass=slsr
StructurizeCFGPass=structurizecfg;TailCallElimPass=tailcallelim;WholeProgramDevirtPass=wholeprogramdevirt
CodeGen Prepare=codegenprepare;Loop Strength Reduction=loop-reduce;Simplify the CFG=simplifycfg;Constant Hoisting=consthoist
Infer address spaces=infer-address-spaces;Legalizer=legalizer;IRTranslator=irtranslator;InstructionSelect=instruction-select
RegBankSelect=regbankselect;Peephole Optimizations=peephole-opt;Machine Common Subexpression Elimination=machine-cse
Machine Instruction Scheduler=machine-scheduler;Machine code sinking=machine-sink;Control Flow Optimizer=branch-folder
Machine Copy Propagation Pass=machine-cp;Machine InstCombiner=machine-combiner;Register Coalescer=register-coalescer
Simple Register Coalescing=register-coalescer;Greedy Register Allocator=greedy;Type Promotion=type-promotion
Two-Address instruction pass=two-address-instruction;twoaddressinstruction=two-address-instruction
Post-RA pseudo instruction expansion pass=post-ra-pseudos;Prologue/Epilogue Insertion & Frame Finalization=prolog-epilog
Branch Probability Basic Block Placement=block-placement;Early If-Conversion=early-ifcvt;Tail Duplication=tailduplication
`

var (
	// Each back end has its own name for the pass that runs the selection DAG.
	selectionPass = regexp.MustCompile(`DAG->DAG|Instruction Selection$|^(?:[a-z0-9]+-)?isel$|ISelDAGToDAG|DAGISel`)
	classPass     = regexp.MustCompile(`^[A-Z]\w*Pass$`)
	wordStart     = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)
)

// PassName returns the one name of a pass, which tools print by its class, its description or its name in a pipeline.
// A description that is not known stays as it is.
func PassName(printed string) string {
	_, rest, found := strings.Cut(strings.ReplaceAll(irregularPasses, "\n", ";"), ";"+printed+"=")
	if found {
		name, _, _ := strings.Cut(rest, ";")
		return name
	}
	switch {
	case printed != "finalize-isel" && selectionPass.MatchString(printed):
		return "isel"
	case classPass.MatchString(printed):
		return strings.ToLower(wordStart.ReplaceAllString(strings.TrimSuffix(printed, "Pass"), "$1$3-$2$4"))
	}
	return printed
}

// PassSpellings returns the class and the description of a pass, where they do not follow from its name.
func PassSpellings(name string) (spellings []string) {
	for _, pair := range strings.FieldsFunc(irregularPasses, func(r rune) bool { return r == ';' || r == '\n' }) {
		printed, found := strings.CutSuffix(pair, "="+name)
		if found {
			spellings = append(spellings, printed)
		}
	}
	return spellings
}
