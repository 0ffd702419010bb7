// Package mangled is the table of the symbols that Fixpoint looks for in LLVM and MLIR.
//
// Each name is the start of a symbol, as the Itanium C++ ABI spells it. It ends before the parameters that differ
// between releases, so it may match several overloads. `c++filt` reads a name once the rest is added.
package mangled

import "regexp"

// The namespaces.
const (
	LLVM = "_ZN4llvm"
	MLIR = "_ZN4mlir"
)

// Streams. StreamWrite is in every tool that is built on LLVM and has symbols.
const (
	StreamWrite       = "_ZN4llvm11raw_ostream5writeEPKcm"
	VectorStreamTable = "_ZTVN4llvm19raw_svector_ostreamE"
	VectorStreamWrite = "_ZN4llvm19raw_svector_ostream10write_implE"
	// PrettyStackState returns the innermost of the entries that a stack dump lists.
	PrettyStackState = "_ZN4llvm20SavePrettyStackStateEv"
)

// LLVM IR.
const (
	ModulePrint           = "_ZNK4llvm6Module5printERNS_11raw_ostreamE"
	ModuleFunction        = "_ZNK4llvm6Module11getFunctionENS_9StringRefE"
	ModuleSize            = "_ZNK4llvm6Module19getInstructionCountEv"
	FunctionSize          = "_ZNK4llvm8Function19getInstructionCountEv"
	FunctionPrint         = "_ZNK4llvm8Function5printE"
	ValuePrint            = "_ZNK4llvm5Value5printERNS_11raw_ostreamEb"
	ValueName             = "_ZNK4llvm5Value7getNameEv"
	InstructionFunction   = "_ZNK4llvm11Instruction11getFunctionEv"
	InstructionModule     = "_ZNK4llvm11Instruction9getModuleEv"
	InstructionIsDead     = "_ZN4llvm26isInstructionTriviallyDeadE"
	InstructionMoveBefore = "_ZN4llvm11Instruction10moveBeforeE"
	InstructionMoveAfter  = "_ZN4llvm11Instruction9moveAfterE"
	InstructionSalvage    = "_ZN4llvm16salvageDebugInfoERNS_11InstructionE"
	InstructionErase      = "_ZN4llvm11Instruction15eraseFromParentEv"
)

// The pass managers. The last three are called as a pass ends.
const (
	RunModulePasses    = "_ZN4llvm11PassManagerINS_6ModuleENS_15AnalysisManagerIS1_JEEEJEE3runE"
	RunLegacyPasses    = "_ZN4llvm6legacy11PassManager3runE"
	InvalidateFunction = "_ZN4llvm15AnalysisManagerINS_8FunctionEJEE10invalidateE"
	InvalidateModule   = "_ZN4llvm15AnalysisManagerINS_6ModuleEJEE10invalidateE"
	RemoveDeadPasses   = "_ZN4llvm13PMDataManager16removeDeadPassesE"
)

// What starts the passes of a whole module, besides RunModulePasses, and what chooses them.
const (
	RunLegacyPassesImpl = "_ZN4llvm6legacy15PassManagerImpl3runE"
	ParsePipeline       = "_ZN4llvm11PassBuilder17parsePassPipelineERNS_11PassManagerINS_6ModuleE"
)

// PipelineBuilders returns the functions that build a standard pipeline, each with the name that opt has for that.
func PipelineBuilders() map[string]string {
	return map[string]string{
		"_ZN4llvm11PassBuilder22buildO0DefaultPipelineE":             "default",
		"_ZN4llvm11PassBuilder29buildPerModuleDefaultPipelineE":      "default",
		"_ZN4llvm11PassBuilder34buildThinLTOPreLinkDefaultPipelineE": "thinlto-pre-link",
		"_ZN4llvm11PassBuilder27buildThinLTODefaultPipelineE":        "thinlto",
		"_ZN4llvm11PassBuilder30buildLTOPreLinkDefaultPipelineE":     "lto-pre-link",
		"_ZN4llvm11PassBuilder23buildLTODefaultPipelineE":            "lto",
	}
}

// Errors. glibc keeps the text of a failed assertion in AbortMessage.
const (
	FatalError   = "_ZN4llvm18report_fatal_errorERKNS_5TwineEb"
	TwinePrint   = "_ZNK4llvm5Twine5printERNS_11raw_ostreamE"
	AbortMessage = "__abort_msg"
)

// LibrariesChanged is what the dynamic loader calls for debuggers, before and after it loads or unloads any.
const LibrariesChanged = "_dl_debug_state"

// LeakCheck is in a program that LeakSanitizer checks as it exits, which fails under a tracer.
const LeakCheck = "__lsan_do_leak_check"

// LLVM's C interface, which a host may export where it hides the rest.
const (
	IsFunction       = "LLVMIsAFunction"
	GetName          = "LLVMGetValueName2"
	GetParent        = "LLVMGetGlobalParent"
	GetNamedFunction = "LLVMGetNamedFunction"
	GetFirstFunction = "LLVMGetFirstFunction"
	VerifyModule     = "LLVMVerifyModule"
	PrintModule      = "LLVMPrintModuleToString"
	GetTriple        = "LLVMGetTargetMachineTriple"
	GetCPU           = "LLVMGetTargetMachineCPU"
	GetFeatures      = "LLVMGetTargetMachineFeatureString"
)

// A target machine. No back end overrides the method that EmitCode names in its two spellings.
const (
	EmitCode              = "_ZN4llvm24CodeGenTargetMachineImpl17addPassesToEmitMCE"
	EmitCodeBefore20      = "_ZN4llvm17LLVMTargetMachine17addPassesToEmitMCE"
	IsPositionIndependent = "_ZNK4llvm13TargetMachine21isPositionIndependentEv"
)

// The selection DAG.
const (
	DAGCombine            = "_ZN4llvm12SelectionDAG7CombineE"
	DAGSort               = "_ZN4llvm12SelectionDAG22AssignTopologicalOrderEv"
	DAGClear              = "_ZN4llvm12SelectionDAG5clearEv"
	DAGUpdateOperands     = "_ZN4llvm12SelectionDAG18UpdateNodeOperandsE"
	dagReplaceUses        = "_ZN4llvm12SelectionDAG18ReplaceAllUsesWithE"
	DAGReplaceValue       = dagReplaceUses + "NS_7SDValueE"
	DAGReplaceNode        = dagReplaceUses + "PNS_6SDNodeES2_"
	DAGReplaceValues      = dagReplaceUses + "PNS_6SDNodeEPK"
	DAGReplaceOneOfValues = "_ZN4llvm12SelectionDAG25ReplaceAllUsesOfValueWithE"
	DAGEmit               = "_ZN4llvm16SelectionDAGISel17CodeGenAndEmitDAGE"
	NodePrint             = "_ZNK4llvm6SDNode6printrE"
)

// Machine IR.
const (
	MachineFunctionPrint = "_ZNK4llvm15MachineFunction5printE"
	MachineInstrPrint    = "_ZNK4llvm12MachineInstr5printERNS_11raw_ostreamEbbbb"
	MachineInstrFunction = "_ZNK4llvm12MachineInstr5getMFEv"
	MachineInstrIsDead   = "_ZN4llvm15isTriviallyDeadERKNS_12MachineInstrE"
	MachineInstrErase    = "_ZN4llvm12MachineInstr15eraseFromParentEv"
)

// MLIR.
const (
	RunOperationPasses  = "_ZN4mlir11PassManager3runE"
	PipelinePrint       = "_ZNK4mlir13OpPassManager22printAsTextualPipelineE"
	OperationPrint      = "_ZN4mlir9Operation5printERN4llvm11raw_ostreamERKNS_15OpPrintingFlagsE"
	OperationIsDead     = "_ZN4mlir17isOpTriviallyDeadE"
	OperationFold       = "_ZN4mlir9Operation4foldERN4llvm15SmallVector"
	OperationErase      = "_ZN4mlir12RewriterBase7eraseOpE"
	BlockParent         = "_ZN4mlir5Block11getParentOpEv"
	NewPrintingFlags    = "_ZN4mlir15OpPrintingFlagsC1Ev"
	PrintInLocalScope   = "_ZN4mlir15OpPrintingFlags13useLocalScopeE"
	PrintAssumeVerified = "_ZN4mlir15OpPrintingFlags14assumeVerifiedE"
)

// These match whole kinds of function.
var (
	// Dispatcher matches those that take each pass, function, block or phase in turn, and so come to an end.
	Dispatcher = regexp.MustCompile(`^main$|^_ZN4llvm(11PassManagerINS_(8Function|6Module)E|27ModuleToFunctionPassAdaptor|` +
		`13FPPassManager|6legacy|15runPassPipeline|` +
		`16SelectionDAGISel(17CodeGenAndEmitDAG|20SelectAllBasicBlocks|16SelectBasicBlock|20runOnMachineFunction))|` +
		`^_ZN4mlir(6detail17OpToOpPassAdaptor|11PassManager)`)
	// FunctionPasses matches those that run the passes of one function.
	FunctionPasses = regexp.MustCompile(`^_ZN4llvm(13FPPassManager13runOnFunction|11PassManagerINS_8FunctionE)`)
	// ModulePasses matches those that run passes on more than a function, and OperationPasses those that run MLIR's.
	ModulePasses = regexp.MustCompile(`^_ZN4llvm(11PassManagerINS_(6Module|13LazyCallGraph)|\d+(ModuleTo|CGSCCTo)\w+PassAdaptor3run|` +
		`6legacy\d+(Function)?PassManagerImpl3run|13FPPassManager11runOnModule)`)
	OperationPasses = regexp.MustCompile(`^_ZN4mlir(6detail17OpToOpPassAdaptor|11PassManager)\d+run`)
	// FunctionAdaptor matches those of ModulePasses that may run a single pass on each function.
	FunctionAdaptor = regexp.MustCompile(`^_ZN4llvm\d+\w+ToFunctionPassAdaptor3run`)
	// LegacyPasses matches the pass managers with which code is generated.
	LegacyPasses = regexp.MustCompile(`^_ZN4llvm(13FPPassManager|6legacy)`)
	// CodeGenerator matches functions that only a code generator calls.
	CodeGenerator = regexp.MustCompile(`^_ZN4llvm(19MachineFunctionPass|16SelectionDAGISel|10AsmPrinter)`)
	// Compiler matches any function of LLVM, MLIR or clang, and Executor those with which they run a program.
	Compiler = regexp.MustCompile(`^_ZNK?(4llvm|4mlir|5clang)`)
	Executor = regexp.MustCompile(`^_ZN(4llvm(11Interpreter|3orc\d+runAs|\d+\w+\d+runFunction)|4mlir15ExecutionEngine\d+invoke)`)
	// Scheduler matches those that order instructions, which adds none and often takes quadratic time.
	Scheduler = regexp.MustCompile(`ScheduleDAG|Scheduler`)
)
